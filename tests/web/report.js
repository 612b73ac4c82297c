// Drives a report: node report.js REPORT.html CASES.json. The cases hold what the binary says of
// the same art.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { openPage } from "./browser.js";

const address = pathToFileURL(process.argv[2]).href;
const cases = JSON.parse(readFileSync(process.argv[3], "utf8"));
const { browser, page, problems } = await openPage({ hasTouch: true });
// The page must stand alone, so any other request is a fault.
page.on("request", (request) => {
  const url = request.url();
  if (url !== address && !url.startsWith("data:")) problems.push(url);
});

const names = () => page.locator("#cards b").allTextContents();
const offset = async () => [
  Number(await page.inputValue("#dx")),
  Number(await page.inputValue("#dy")),
];
const choose = (id, name) => page.selectOption(id, String(cases.names.indexOf(name)));

/** The plot leads to a frame, whose export command is printed for the caller to run. */
async function checkOverview() {
  await page.goto(address);
  assert.match(await page.textContent("#problems"), /broken\.png/);
  await page.locator("#plot a").last().dispatchEvent("click");
  await page.waitForSelector("#frame-numbers td");
  assert.equal(await page.textContent("#frame-name"), cases.names.at(-1));
  console.log(await page.textContent("#command"));
}

/** Sorting, searching, hiding shapes and pausing. */
async function checkGallery() {
  await page.click("nav >> text=Gallery");
  assert.deepEqual(await names(), cases.names);
  await page.selectOption("#sort", "Rect error");
  assert.deepEqual(await names(), cases.byRectError);
  const pose = () =>
    page
      .locator("#animations svg > g > g")
      .evaluateAll((poses) => poses.findIndex((each) => !each.hasAttribute("visibility")));
  await page.waitForSelector("#animations .stable", { state: "attached" });
  await page.waitForSelector("#animations svg > g > g:first-child[visibility]", {
    state: "attached",
  });
  await page.click("#pause");
  const pausedAt = await pose();
  await page.fill("#search", "SWORD");
  assert.deepEqual(await names(), ["sword"]);
  await page.waitForSelector("#cards .shape.circle");
  await page.uncheck("#show-circle");
  await page.check("#show-hull");
  assert.deepEqual(
    [await page.isVisible("#cards .shape.circle"), await page.isVisible("#cards .shape.hull")],
    [false, true],
  );
  await page.fill("#search", "");
  assert.equal(await pose(), pausedAt);
}

/** The playground's three tests and its worst false hit must agree with the binary's. */
async function checkVerdicts() {
  await page.click("nav >> text=Playground");
  for (const { still, moving, offsets, worst } of cases.pairs) {
    await choose("#still", still);
    await choose("#moving", moving);
    const shown = await page.evaluate(
      (offsets) =>
        offsets.map(({ at }) => {
          [document.getElementById("dx").value, document.getElementById("dy").value] = at;
          document.getElementById("dx").dispatchEvent(new Event("input"));
          const texts = (selector) =>
            [...document.querySelectorAll(`#verdicts ${selector}`)].map((each) => each.textContent);
          return {
            at,
            hits: texts("strong"),
            notes: texts("small").slice(0, 2),
            overlap: texts("small")[2].includes("shared") ? parseInt(texts("small")[2]) : 0,
          };
        }),
      offsets,
    );
    assert.deepEqual(shown, offsets);
    for (const kind of ["circle", "rect"]) {
      await page.selectOption("#jump-kind", kind);
      await page.fill("#dx", "999");
      await page.click("#jump");
      assert.deepEqual(await offset(), worst[kind] ?? [999, (await offset())[1]]);
    }
  }
}

/** The keyboard, the mouse and a finger each move the sprite. */
async function checkControls() {
  const [x, y] = await offset();
  await page.focus("#field");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Shift+ArrowUp");
  assert.deepEqual(await offset(), [x + 1, y - 10]);
  await page.hover("#field");
  const middle = await offset();
  assert.equal(await page.textContent("#verdict-rect strong"), "hit");
  await page.tap("#field", { position: { x: 20, y: 20 } });
  assert.ok((await offset()).every((value, axis) => value < middle[axis]));
}

/** No view scrolls sideways on a phone. */
async function checkPhoneWidth() {
  await page.setViewportSize({ width: 360, height: 700 });
  for (const view of ["overview", "gallery", "frame/0", "playground"]) {
    await page.evaluate((hash) => (location.hash = hash), view);
    await page.waitForSelector(`#${view.split("/")[0]}-view`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
  }
}

try {
  await checkOverview();
  await checkGallery();
  await checkVerdicts();
  await checkControls();
  await checkPhoneWidth();
  assert.equal(await page.evaluate(() => window.injected), undefined);
  assert.deepEqual(problems, []);
} finally {
  await browser.close();
}
