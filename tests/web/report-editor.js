// Hitboxes that are adjusted in a report must reach the file, and nothing else in it may change.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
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

const read = (file) => readFileSync(file, "utf8");
const entry = (file, name) => JSON.parse(read(file)).frames.find((frame) => frame.name === name);
const numbers = (page) =>
  page.$$eval("#fields input", (all) => all.map((input) => input.valueAsNumber));
const handle = (label) => `#handles [aria-label^="${label}"] >> nth=0`;

async function dragHandle(page, label, by, drag = dragMouse) {
  const scale = await scaleOf(page, "easel");
  await drag(
    page,
    await middleOf(page, handle(label)),
    by.map((px) => px * scale),
  );
  await settled(page);
}

async function type(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(String(value));
  await page.keyboard.press("Tab");
}

/** Saves over `file`, from the report's own copy or else from `newer`. */
async function save(page, file, newer) {
  await page.click("#save");
  const download = page.waitForEvent("download");
  if (newer) await page.setInputFiles("#save-files input", newer);
  else await page.click("#download-0");
  await (await download).saveAs(file);
  await page.keyboard.press("Escape");
  await settled(page);
}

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
  // A field of the user's own, and a number that would not survive being parsed and written again.
  const own = '"team": {"id": 12345678901234567890, "a\\"}": [1.50]}, ';
  const before = read("hitboxes.json").replaceAll('"index"', `${own}"index"`);
  writeFileSync("hitboxes.json", before);
  run("spritebounds report -o report.html");
  const { x, y, w, h } = entry("hitboxes.json", "crate").rect;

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

  await save(page, "hitboxes.json");
  const [changed, ...others] = changedLines(before, read("hitboxes.json"));
  assert.deepEqual(others, []);
  assert.ok(changed.includes(own));
  run("spritebounds update && spritebounds check");
  const body = JSON.parse(read("bodies.json")).crate;
  assert.deepEqual([body.offsetX, body.offsetY, body.width, body.height], Object.values(rect));

  // Once the file has the change, it is no longer an edit.
  run("spritebounds report -o report.html");
  await page.reload();
  assert.ok(await page.isHidden("#reset"));
  assert.deepEqual(await numbers(page), Object.values(rect));
}

async function aNewerFileKeepsItsOwnChanges(page) {
  await type(page, "Size width", 7.5);
  const newer = JSON.parse(read("hitboxes.json"));
  newer.frames.find(({ name }) => name === "coin").circle.r = 3;
  const text = JSON.stringify(newer, null, "\t").replaceAll("\n", "\r\n");
  writeFileSync("newer.json", text);
  await save(page, "hitboxes.json", "newer.json");
  assert.equal(entry("hitboxes.json", "crate").rect.w, 7.5);
  assert.equal(entry("hitboxes.json", "coin").circle.r, 3);
  assert.ok(read("hitboxes.json").startsWith(text.slice(0, text.indexOf('"crate"'))));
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
    await save(page, "hitboxes.json");
    assert.equal(entry("hitboxes.json", "ship").shape, shape);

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
  await page.click("text=Apply to attack (4 frames)");
  await save(page, "fighter.json");

  assert.equal(changedLines(before, read("fighter.json")).length, 4);
  const boxes = (step) => entry("fighter.json", `fighter_${step}`).boxes;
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

await checkAll({ viewport: { width: 1280, height: 900 } }, [
  aDraggedHitboxReachesTheExport,
  aNewerFileKeepsItsOwnChanges,
  everyKindIsMeasuredAsCheckMeasuresIt,
  cornersComeAndGoButNeverCross,
  namedHitboxesAreAppliedToAnAnimation,
]);
