// Hitboxes that are adjusted in a report must reach the file, and nothing else in it may change.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import {
  dragHandle,
  entry,
  gripAt,
  handle,
  numbers,
  onScreen,
  read,
  saveByDownload,
  type,
} from "./editing.js";
import {
  checkAll,
  dragFinger,
  dragMouse,
  json,
  link,
  middleOf,
  run,
  scaleOf,
  settled,
  visit,
} from "./reports.js";

function changedLines(before, after) {
  const old = before.split("\n");
  assert.equal(after.split("\n").length, old.length);
  return after.split("\n").filter((line, index) => line !== old[index]);
}

async function aDraggedHitboxReachesTheExport(page) {
  const project = `version = 1\n[[art]]\npath = "samples/crate.png"\n[[art]]\npath = "samples/coin.png"
[[export]]\nto = "phaser-arcade"\noutput = "bodies.json"\n`;
  writeFileSync("spritebounds.toml", project);
  run("spritebounds update");
  const before = read("hitboxes.json");
  run("spritebounds report -o report.html");
  const { x, y, w, h } = entry("crate").rect;

  await visit(page, link("gallery"));
  await page.click("#cards a:has-text('crate')");
  await dragHandle(page, "Move", [3, -2]);
  await dragHandle(page, "Bottom right", [-10, -6], dragFinger);
  await page.focus(handle("Left"));
  await page.keyboard.press("ArrowRight");
  const rect = { x: x + 4, y: y - 2, w: w - 11, h: h - 6 };
  assert.deepEqual(await numbers(page), Object.values(rect));

  await page.keyboard.press("Control+z");
  assert.equal((await numbers(page))[0], x + 3);
  await page.click("#redo");
  await page.reload();
  assert.deepEqual(await numbers(page), Object.values(rect));
  assert.equal(await page.textContent("#save"), "Save (1)");

  await saveByDownload(page);
  const [changed, ...others] = changedLines(before, read("hitboxes.json"));
  assert.deepEqual(others, []);
  assert.match(changed, /crate/);
  run("spritebounds update && spritebounds check");
  const body = JSON.parse(read("bodies.json")).crate;
  assert.deepEqual([body.offsetX, body.offsetY, body.width, body.height], Object.values(rect));

  // Once the file has the change, it is no longer an edit.
  run("spritebounds report -o report.html");
  await page.reload();
  assert.ok(await page.isHidden("#reset"));
  assert.deepEqual(await numbers(page), Object.values(rect));
}

async function noGestureLosesAnother(page) {
  const [x, y, , h] = await numbers(page);
  const typeWidth = async (text) => {
    await page.getByLabel("Size width", { exact: true }).selectText();
    await page.keyboard.type(text);
  };
  await typeWidth("12");
  await dragHandle(page, "Move", [2, 0]);
  assert.deepEqual(await numbers(page), [x + 2, y, 12, h]);
  await typeWidth("25");
  await page.keyboard.press("Control+z");
  assert.deepEqual(await numbers(page), [x + 2, y, 12, h]);
  await typeWidth("1");
  await page.click("#mirror");
  const mirrored = entry("crate").size[0] - (x + 2) - 1;
  assert.deepEqual(await numbers(page), [mirrored, y, 1, h]);

  await dragHandle(page, "Move", [-3, 0]);
  assert.deepEqual(await numbers(page), [mirrored - 3, y, 1, h]);
  const [gripX, gripY] = await gripAt(page, "Move");
  await page.mouse.move(gripX, gripY);
  await page.mouse.down();
  await page.mouse.move(gripX + 60, gripY);
  await page.keyboard.press("Escape");
  await page.mouse.up();
  assert.deepEqual(await numbers(page), [mirrored - 3, y, 1, h]);
}

async function aPolygonIsDrawnInAZoomedView(page) {
  const scale = await scaleOf(page, "easel");
  await page.click("#closer");
  assert.ok(Math.abs((await scaleOf(page, "easel")) / scale - 1.5) < 0.01);
  const before = await onScreen(page, [10, 10]);
  await dragMouse(page, before, [40, 30]);
  const after = await onScreen(page, [10, 10]);
  assert.ok(Math.hypot(after[0] - before[0] - 40, after[1] - before[1] - 30) < 1);

  const corners = [
    [10, 10],
    [20, 10],
    [15, 14],
    [20, 20],
    [10, 20],
  ];
  await page.click("#draw");
  for (const corner of [...corners, [8, 15]])
    await page.mouse.click(...(await onScreen(page, corner)));
  await page.keyboard.press("Backspace");
  await page.mouse.click(...(await onScreen(page, corners[0])));
  await page.click("#fit-all");
  await dragMouse(page, await middleOf(page, "#origin-handle"), [
    0,
    5 * (await scaleOf(page, "easel")),
  ]);
  await saveByDownload(page);
  const { polygon, origin, size } = entry("crate");
  assert.deepEqual(polygon.outlines[0].points.sort(), corners.sort());
  assert.deepEqual(origin, [size[0] / 2, size[1] / 2 + 5]);
  run("rm spritebounds.toml hitboxes.json");
}

const DRAGS = {
  rect: [["Top left", [9, 6]]],
  circle: [["Radius", [-12, 0]]],
  capsule: [
    ["First end", [5, -9]],
    ["Radius", [0, 5]],
  ],
  obb: [
    ["Angle", [0, 12]],
    ["Top right", [-4, 4]],
  ],
  hull: [["Size", [-15, 6]]],
  polygon: [
    ["Corner 1", [0, 3]],
    ["Move", [-4, 5]],
  ],
};

async function everyKindIsMeasuredAsCheckMeasuresIt(page) {
  for (const [shape, drags] of Object.entries(DRAGS)) {
    run(`rm -f hitboxes.json && spritebounds report samples/ship.png -o ${shape}.html`);
    await visit(page, link("frame", { id: "samples/ship.png", shape }, `${shape}.html`));
    for (const [label, by] of drags) await dragHandle(page, label, by);
    assert.match(await page.textContent("#export-note"), /Save first/);
    await saveByDownload(page);
    assert.equal(entry("ship").shape, shape);

    const [checked] = json("spritebounds check hitboxes.json").frames;
    // The page rounds to a tenth of a px, and to a hundredth of the IoU.
    for (const [name, slack] of [
      ["overhang", 0.1],
      ["exposed", 0.1],
      ["iou", 0.007],
    ]) {
      const shown = parseFloat(await page.textContent(`#${name}`));
      assert.ok(
        Math.abs(shown - checked[name]) <= slack,
        `${shape} ${name}: ${shown}, not ${checked[name]}`,
      );
    }
    const { hitbox } = json("spritebounds compare hitboxes.json").frames[0].shapes;
    const cells = await page.locator("#frame-numbers .chosen td").allTextContents();
    const counts = cells.slice(-3).map((cell) => Number(cell.replace(",", "")));
    assert.deepEqual(counts, [hitbox.hits, hitbox.false_hits, hitbox.missed_hits], shape);
    run(`${await page.textContent("#export-line")} --force`);

    await page.click("#try");
    await page.click("#jump");
    await settled(page);
    assert.equal(await page.textContent("#verdict-hitbox small"), "false hit");
    const [pair] = json(await page.textContent("#collide-line")).pairs;
    assert.deepEqual([pair.hitbox, pair.pixel, pair.gap], [true, false, hitbox.worst_gap]);
  }
}

async function cornersComeAndGoButNeverCross(page) {
  run("rm hitboxes.json && spritebounds report samples/crate.png --max-vertices 4 -o report.html");
  await visit(page, link("frame", { id: "samples/crate.png", shape: "hull" }));
  const corners = () => page.locator("#handles .corner").count();
  const [, , , , x, y] = await numbers(page);
  const [middleX, middleY] = await middleOf(page, handle("Move"));
  const from = await middleOf(page, handle("New corner after 1"));
  await dragMouse(page, from, [(middleX - from[0]) / 2, (middleY - from[1]) / 2]);
  assert.deepEqual([await corners(), await page.textContent("#kind-own")], [5, "hitbox: polygon"]);

  const [, , , , , , , , , , farX, farY] = await numbers(page);
  await type(page, "Corner 1 x", farX);
  await type(page, "Corner 1 y", farY);
  assert.match(await page.textContent("#edit-note"), /must not cross/);
  await page.click("#reset");
  await page.click("#kind-hull");
  assert.deepEqual((await numbers(page)).slice(4, 6), [x, y]);
  await page.focus(handle("Corner 2"));
  await page.keyboard.press("Delete");
  await page.keyboard.press("Delete");
  assert.equal(await corners(), 3);
}

async function namedHitboxesAreAppliedToAnAnimation(page) {
  const art = "samples/fighter.png --grid 64x48 --animation idle=0-3 --animation attack=4-7";
  run(`spritebounds export ${art} --role body,attack --to json -o fighter.json`);
  run("spritebounds report fighter.json -o fighter.html");
  const before = read("fighter.json");
  await visit(page, link("gallery", { search: "fighter_5" }, "fighter.html"));
  await page.click("#cards a");
  await page.selectOption("#box", "attack");
  await page.click("#remove");
  await page.fill("#new-box", 'the "head", left');
  await page.keyboard.press("Enter");
  await type(page, "Top left x", 20);
  await page.click("text=Copy to attack (4 frames)");
  await saveByDownload(page);

  assert.equal(
    changedLines(before, read("fighter.json")).filter((line) => !line.includes("checksum")).length,
    4,
  );
  const boxes = (step) => entry(`fighter_${step}`, "fighter.json").boxes;
  assert.deepEqual(Object.keys(boxes(5)), ['the "head", left']);
  assert.deepEqual(Object.keys(boxes(6)), ["attack", 'the "head", left']);
  assert.equal(boxes(7)['the "head", left'].rect.x, 20);
  run("spritebounds export fighter.json --to godot -o fighter.tscn");
  assert.match(read("fighter.tscn"), /head/);

  await page.click("#try");
  await page.click("#jump");
  await settled(page);
  const [pair] = json(await page.textContent("#collide-line")).pairs;
  assert.deepEqual([pair.hitbox, pair.pixel], [true, false]);
}

const boundsOf = (page, selector) =>
  page.$eval(selector, (path) => {
    const { x, y, width, height } = path.getBBox();
    return { x, y, w: width, h: height };
  });

async function aPartIsPickedFittedRenamedAndCopied(page) {
  run("spritebounds report fighter.json -o fighter.html");
  const stored = (step) => entry(`fighter_${step}`, "fighter.json");
  await visit(page, link("frame", { id: "samples/fighter.png#fighter_6" }, "fighter.html"));
  const blade = await boundsOf(page, "#easel .other");
  await page.mouse.click(
    ...(await onScreen(page, [blade.x + 0.8 * blade.w, blade.y + blade.h / 2])),
  );
  assert.equal(await page.inputValue("#box"), "attack");
  for (const kind of ["circle", "capsule", "obb", "hull", "rect"]) {
    await page.click(`#kind-${kind}`);
    const { x, w } = await boundsOf(page, "#easel-over .shape");
    assert.ok(x > blade.x - blade.w / 2 && w > blade.w / 2, kind);
  }
  await page.click("#use");
  await page.fill("#new-box", "blade");
  await page.click("#rename");
  await page.check('[aria-label="Copy to fighter_1"]');
  await page.click("text=Copy to the ticked frames (1 frame)");

  // A frame that goes without it has nothing to copy.
  await page.click("#timeline a:has-text('fighter_0')");
  await page.waitForSelector("#frame-name:text-is('fighter_0')");
  assert.equal(await page.locator("#apply button").count(), 0);
  await page.selectOption("#box", "body");
  await page.click("#undo");
  await page.waitForFunction(() => document.getElementById("box").value === "blade");
  await page.click("#redo");
  await saveByDownload(page);
  assert.deepEqual(stored(1).boxes, { blade: stored(6).boxes.blade });
  assert.equal(stored(6).boxes.attack, undefined);
}

async function framesOfOtherSizesMeetAtTheirCentres(page) {
  run("mkdir run && cp samples/coin.png run/run_1.png && cp samples/ship.png run/run_2.png");
  run("spritebounds report run --animation auto -o run.html");
  await visit(page, link("frame", { id: "run/run_1.png" }, "run.html"));
  run(await page.textContent("#export-line"));
  await page.click("#try");
  run(await page.textContent("#collide-line"));

  await visit(page, link("frame", { id: "run/run_1.png", shape: "rect" }, "run.html"));
  await page.click("text=Copy to the whole sprite");
  await saveByDownload(page);
  const [first, second] = ["run_1", "run_2"].map((name) => {
    const { rect, size } = entry(name);
    return [rect.x - size[0] / 2, rect.y - size[1] / 2];
  });
  assert.deepEqual(first, second);
}

async function aSwipeScrollsUntilTheEaselIsTapped(page) {
  run("rm hitboxes.json && spritebounds report samples/crate.png -o report.html");
  await visit(page, link("frame", { id: "samples/crate.png" }));
  const before = await numbers(page);
  const [x, y] = await middleOf(page, "#easel");
  await dragFinger(page, [x + 40, y + 40], [0, -90]);
  await page.waitForFunction(() => scrollY > 0);
  assert.deepEqual([await numbers(page), await page.textContent("#save")], [before, "Save"]);
  await visit(page, link("frame", { id: "samples/crate.png" }));
  await page.tap("#easel", { position: { x: 20, y: 20 } });
  await dragHandle(page, "Move", [0, -4], dragFinger);
  assert.equal((await numbers(page))[1], before[1] - 4);

  await type(page, "Size width", 5);
  await page.tap("#try");
  await page.locator("#jump-miss").scrollIntoViewIfNeeded();
  await page.$eval("#jump-miss", (button) => button.click());
  await settled(page);
  assert.equal(await page.textContent("#verdict-hitbox small"), "missed hit");
  assert.ok((await page.locator("#verdicts").boundingBox()).y >= 0);
}

await checkAll({ viewport: { width: 1280, height: 900 } }, [
  aDraggedHitboxReachesTheExport,
  noGestureLosesAnother,
  aPolygonIsDrawnInAZoomedView,
  everyKindIsMeasuredAsCheckMeasuresIt,
  cornersComeAndGoButNeverCross,
  namedHitboxesAreAppliedToAnAnimation,
  aPartIsPickedFittedRenamedAndCopied,
  framesOfOtherSizesMeetAtTheirCentres,
]);

await checkAll({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true }, [
  aSwipeScrollsUntilTheEaselIsTapped,
]);
