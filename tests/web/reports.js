// What the tests of the report share. They run in a folder of art, with `spritebounds` on PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { openPage } from "./browser.js";

/** Runs a command as typed, and returns what it printed. */
export function run(command, status = 0) {
  const result = spawnSync("sh", ["-c", command], { encoding: "utf8", maxBuffer: 1 << 26 });
  assert.equal(result.status, status, `${command}\n${result.stdout}${result.stderr}`);
  return result.stdout;
}

export const json = (command) => JSON.parse(run(`${command} --json`));

/** The address of one view in a report. */
export const link = (view, settings = {}, file = "report.html") =>
  `${pathToFileURL(file).href}#${view}?${new URLSearchParams(settings)}`;

/** Makes reports, and returns each view's address with something that it must show. */
export function makeEveryView() {
  const fighter = "samples/fighter.png --grid 64x48 --animation attack=4-7 --role body,hurt,attack";
  run("spritebounds report samples -o report.html", 2);
  run(`spritebounds report ${fighter} -o fighter.html`);
  return [
    [link("overview"), "#plot a"],
    [link("gallery"), "#cards svg"],
    [link("frame", { id: "samples/ship.png", shape: "hull" }), "#frame-worst svg"],
    [link("animation", { id: "samples/fighter.png#attack" }, "fighter.html"), "#steps svg"],
    [link("playground", { still: "samples/ship.png" }), "#field-drawing svg"],
  ];
}

/**
 * Makes the page as slow as a machine can be: a job stops after its first step, until `holdJobs`
 * lets it go on. A check that reads a result without `settled` then fails every time, and not only
 * on a busy machine. This runs in the page.
 */
function installJobHold() {
  const now = performance.now.bind(performance);
  const later = setTimeout.bind(window);
  const held = [];
  let isHolding = true;
  let skipped = 0;
  performance.now = () => {
    if (isHolding) skipped += 1000;
    return now() + skipped;
  };
  // Only jobs set a timer with no delay.
  window.setTimeout = (work, delay) =>
    isHolding && delay === undefined ? held.push(work) : later(work, delay);
  window.holdJobs = (hold) => {
    isHolding = hold;
    for (const work of held.splice(0)) later(work);
  };
}

export const holdJobs = (page, hold) => page.evaluate((value) => window.holdJobs(value), hold);

/** Lets the page finish what it measures in the background. */
export async function settled(page) {
  await holdJobs(page, false);
  await page.waitForFunction(() => !document.querySelector("[aria-busy]"));
  await holdJobs(page, true);
}

/** Loads the page afresh, as someone does who is sent a link. */
export async function visit(page, address) {
  await page.goto("about:blank");
  await page.goto(address);
  await settled(page);
}

/** The middle of an element, on the screen. */
export async function middleOf(page, selector) {
  await page.locator(selector).scrollIntoViewIfNeeded();
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return [x + width / 2, y + height / 2];
}

/** How many px of the screen one px of art takes in a drawing. */
export const scaleOf = (page, id) =>
  page.locator(`#${id} svg`).evaluate((drawing) => drawing.getScreenCTM().a);

export async function dragMouse(page, [x, y], [dx, dy]) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 4 });
  await page.mouse.up();
}

/** Only in Chromium. */
export async function dragFinger(page, [x, y], [dx, dy]) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", [{ x, y }]);
  for (const share of [0.5, 0.9, 1])
    await touch("touchMove", [{ x: x + dx * share, y: y + dy * share }]);
  await touch("touchEnd", []);
}

/** Runs each check with a page. An error in the page fails them, and so does any request but to the editor. */
export async function checkAll(options, checks) {
  const { browser, page, problems } = await openPage(options);
  await page.addInitScript(installJobHold);
  page.on("request", (request) => {
    if (!/^(data:|blob:|about:|http:\/\/127\.0\.0\.1:|file:.*\.html)/.test(request.url()))
      problems.push(request.url());
  });
  try {
    for (const check of checks) await check(page);
    assert.equal(await page.evaluate(() => window.injected), undefined);
  } finally {
    await browser.close();
    assert.deepEqual(problems, []);
  }
}
