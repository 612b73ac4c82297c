// The playground must say what `collide` and `compare` say, and answer to mouse, keys and touch.
import assert from "node:assert/strict";
import {
  checkAll,
  dragFinger,
  dragMouse,
  holdJobs,
  json,
  link,
  middleOf,
  run,
  scaleOf,
  settled,
  visit,
} from "./reports.js";

const KINDS = ["rect", "circle", "capsule", "obb", "hull", "polygon"];

const offset = async (page) => [
  Number(await page.inputValue("#x")),
  Number(await page.inputValue("#y")),
];

async function verdicts(page) {
  await settled(page);
  return page.locator("#verdicts :is(strong, small)").allTextContents();
}

async function jump(page) {
  await page.click("#jump");
  await settled(page);
}

/** Types each offset in, and reads the verdicts. This runs in the page. */
function verdictsAt(offsets) {
  return offsets.map((at) => {
    for (const [axis, id] of ["x", "y"].entries()) {
      document.getElementById(id).value = at[axis];
      document.getElementById(id).dispatchEvent(new Event("input"));
    }
    const texts = [...document.querySelectorAll("#verdicts :is(strong, small)")].map(
      (each) => each.textContent,
    );
    return [at, ...texts.slice(0, 3), texts[3].includes("shared") ? parseInt(texts[3]) : 0];
  });
}

/** The same from the command on show, with a copy of its moving sprite at each offset. */
function collideAt(command, offsets) {
  const [, start, file, fields, flags] = command.match(
    /^(.* \S+@0,0\S*) (\S+)@-?\d+,-?\d+(\S*) (.*)$/,
  );
  const sprites = offsets.map((at) => `${file}@${at}${fields}`).join(" ");
  const { pairs } = json(`${start} ${sprites} ${flags} --touching hit`);
  return offsets.map((at, index) => {
    const pair = pairs.find(({ a, b }) => a === 0 && b === index + 1) ?? {
      touching: [],
      pixel: false,
    };
    const touching = pair.touching.includes("hitbox");
    const hit = Boolean(pair.hitbox) && !touching;
    const fault = hit ? "false hit" : "missed hit";
    const note = hit !== pair.pixel ? fault : touching ? "touching" : "";
    return [at, hit ? "hit" : "no hit", note, pair.pixel ? "hit" : "no hit", pair.overlap ?? 0];
  });
}

/** A sweep along each axis passes every edge, and the worst case has its neighbours. */
function offsetsAbout([x, y], reach) {
  const steps = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
  const near = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [x + dx, y + dy]));
  return [
    ...near,
    ...steps.flatMap((step) => [
      [step, y],
      [x, step],
    ]),
  ];
}

async function everyPairOfKindsAgrees(page) {
  const notes = new Set();
  for (const [still, moving, fit] of [
    ["hook", "ring", "enclose"],
    ["ring", "hook", "balanced"],
  ]) {
    run(`spritebounds report hook.png ring.png --fit ${fit} -o report.html`);
    for (const movingShape of KINDS) {
      const against = `--against ${moving}.png --against-shape ${movingShape}`;
      const { shapes } = json(
        `spritebounds compare ${still}.png ${against} --fit ${fit} --shapes all`,
      ).frames[0];
      for (const stillShape of KINDS) {
        const settings = {
          still: `${still}.png`,
          moving: `${moving}.png`,
          stillShape,
          movingShape,
        };
        await visit(page, link("playground", { ...settings, x: 99, y: 0 }));
        await jump(page);
        const worst = await offset(page);
        assert.deepEqual(
          worst,
          shapes[stillShape].worst_offset ?? [99, 0],
          JSON.stringify(settings),
        );

        const offsets = offsetsAbout(worst, 26);
        const expected = collideAt(await page.textContent("#collide-line"), offsets);
        assert.deepEqual(await page.evaluate(verdictsAt, offsets), expected);
        for (const [, , note] of expected) notes.add(note);
      }
    }
  }
  assert.deepEqual([...notes].sort(), ["", "false hit", "missed hit", "touching"]);
}

async function pick(page, side, name) {
  await page.click(`#${side}`);
  await page.fill("#picker-search", name);
  await page.waitForSelector("#picker-cards image");
  await page.keyboard.press("Enter");
}

async function theViewSurvivesReloadBackAndSharing(page) {
  run("spritebounds report samples -o report.html", 2);
  await visit(page, link("playground"));
  await pick(page, "still", "ship");
  await pick(page, "moving", "sword");
  await page.selectOption("#moving-shape", { label: "fitted hull" });
  await page.fill("#x", "-12");
  await page.fill("#y", "7");
  await page.click("#zoom-in");
  const view = async () => [
    await page.locator(".side b").allTextContents(),
    await page.textContent("#collide-line"),
    await page.getAttribute("#field-drawing svg", "viewBox"),
    await verdicts(page),
  ];
  const before = await view();
  assert.match(before[1], /ship\.png@0,0.* samples\/sword\.png@-12,7,shape=hull/);
  const shared = page.url();

  await page.reload();
  assert.deepEqual(await view(), before);
  await page.goto("data:text/html,elsewhere");
  await page.goBack();
  assert.deepEqual(await view(), before);
  await visit(page, shared);
  assert.deepEqual(await view(), before);
}

async function theSpriteMovesOnlyWhenAsked(page) {
  await visit(page, link("playground", { still: "samples/ship.png", x: 0, y: 0 }));
  const middle = await middleOf(page, "#field");
  const scale = await scaleOf(page, "field-drawing");
  await dragMouse(page, middle, [20 * scale, -5 * scale]);
  await page.hover("#jump");
  assert.deepEqual(await offset(page), [20, -5]);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Shift+ArrowUp");
  assert.deepEqual(await offset(page), [21, -15]);
  await dragFinger(page, middle, [-30 * scale, 0]);
  assert.deepEqual(await offset(page), [-9, -15]);

  await page.click("#follow");
  await page.mouse.move(...middle);
  const [x, y] = await offset(page);
  await page.mouse.click(middle[0] + 10 * scale, middle[1]);
  await page.mouse.move(middle[0] - 50, middle[1] + 50);
  assert.deepEqual(await offset(page), [x + 10, y]);
}

async function aZoomedViewFollowsTheSprite(page) {
  await visit(
    page,
    link("playground", {
      still: "samples/ship.png",
      moving: "samples/coin.png",
      zoom: 8,
      x: 200,
      y: 0,
    }),
  );
  const [x, , w] = (await page.getAttribute("#field-drawing svg", "viewBox"))
    .split(" ")
    .map(Number);
  assert.ok(x < 210 && x + w > 204, `${x} ${w}`);
}

async function largeArtKeepsThePageAlive(page) {
  run("spritebounds report big.png hook.png --shapes rect -o report.html");
  await visit(page, link("playground", { still: "big.png", moving: "hook.png" }));
  await page.waitForSelector("#close-look image");

  await visit(
    page,
    link("playground", {
      still: "big.png",
      moving: "big.png",
      stillShape: "rect",
      movingShape: "rect",
    }),
  );
  // The page must answer the click before the search is done, and by the real clock.
  await holdJobs(page, false);
  const label = await page.$eval("#jump", (button) => (button.click(), button.textContent));
  assert.equal(label, "Searching…");
  await settled(page);
  const { rect } = json("spritebounds compare big.png --shapes rect").frames[0].shapes;
  assert.deepEqual(await offset(page), rect.worst_offset);
}

await checkAll({}, [
  everyPairOfKindsAgrees,
  theViewSurvivesReloadBackAndSharing,
  theSpriteMovesOnlyWhenAsked,
  aZoomedViewFollowsTheSprite,
  largeArtKeepsThePageAlive,
]);
