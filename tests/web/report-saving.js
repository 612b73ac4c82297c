// Rounds of editing, with updates, refits and new art between them. Nothing may be lost or brought back.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { entry, numbers, read, reloadedBy, saveByDownload, type, withEditor } from "./editing.js";
import { checkAll, link, run, settled, visit } from "./reports.js";

const OWN_FIELD = '"team": {"id": 12345678901234567890, "a\\"}": [1.50]}, ';

function startProject() {
  run("rm -rf art hitboxes.json bodies.json && mkdir art");
  for (const name of ["a", "b", "c", "d"]) run(`cp samples/crate.png art/${name}.png`);
  const rules = `[[art]]\npath = "art/*.png"\nshape = "rect"
[[export]]\nto = "phaser-arcade"\noutput = "bodies.json"\n`;
  writeFileSync("spritebounds.toml", rules);
  run("spritebounds update");
  return entry("a").rect.w;
}

/** As a person would in a text editor. */
function editByHand(name, width) {
  const change = (line) =>
    line.includes(`"name": "${name}", "index"`)
      ? line.replace(/"w": [\d.]+/, `"w": ${width}`)
      : line;
  const lines = read("hitboxes.json").split("\n").map(change);
  writeFileSync("hitboxes.json", lines.join("\n"));
}

const widths = (names) => [...names].map((name) => JSON.parse(read("bodies.json"))[name].width);

async function open(page, name) {
  await page.evaluate((id) => (location.hash = `#frame?id=${id}`), `art/${name}.png`);
  await page.waitForSelector(`#frame-name:text-is('${name}')`);
}

async function setWidth(page, name, width) {
  await open(page, name);
  await type(page, "Size width", width);
}

async function byDownload(page) {
  const fitted = startProject();
  editByHand("d", 4);
  run("spritebounds update && cp samples/coin.png art/e.png && spritebounds report -o report.html");
  await visit(page, link("gallery"));
  run("spritebounds update --refit art/d.png");
  editByHand("c", 6);
  writeFileSync("hitboxes.json", read("hitboxes.json").replace('"index"', `${OWN_FIELD}"index"`));

  // The first download is never taken in, so the second must hold its edit too.
  await setWidth(page, "a", 10);
  await saveByDownload(page, null);
  await page.reload();
  await setWidth(page, "b", 11);
  await setWidth(page, "e", 12);
  assert.equal(await page.textContent("#save"), "Save (2)");
  await saveByDownload(page);
  assert.deepEqual(widths("abcde"), [10, 11, 6, fitted, 12]);
  assert.ok(!existsSync("hitboxes-2.json"));

  // On the same old page, after one edit has been refitted and the art of another redrawn.
  run("cp samples/ship.png art/b.png && spritebounds update --refit art/a.png art/b.png");
  const [, redrawn] = widths("ab");
  await open(page, "e");
  await page.click("#reset");
  assert.equal(await page.textContent("#save"), "Save (1)");
  const reset = (await numbers(page))[2];
  await setWidth(page, "c", 13);
  const printed = await saveByDownload(page, 1);
  assert.equal(printed.match(/^conflict/gm).length, 3);
  assert.deepEqual(widths("abcde"), [fitted, redrawn, 6, fitted, reset]);
  run("spritebounds update --edits edits.json --accept art/c.png", 1);
  assert.deepEqual(widths("abc"), [fitted, redrawn, 13]);
  assert.equal(entry("a").team['a"}'][0], 1.5);
  assert.match(read("hitboxes.json"), /12345678901234567890/);

  await setWidth(page, "d", 14);
  run("spritebounds check && spritebounds report -o report.html");
  await page.reload();
  assert.equal(await page.textContent("#save"), "Save (1)");
  await open(page, "a");
  assert.equal((await numbers(page))[2], fitted);
}

async function anEditOfAnEarlierReleaseIsKept(page) {
  const replaced = [{ kind: "rect", ...entry("a").rect }];
  const edit = {
    id: "art/a.png",
    name: "",
    hitbox: [{ ...replaced[0], w: 9 }],
    replaced,
    isSaved: false,
  };
  await page.evaluate(
    (text) => localStorage.setItem(`spritebounds edits ${location.pathname}`, text),
    JSON.stringify([edit]),
  );
  await page.reload();
  await saveByDownload(page);
  assert.deepEqual(widths("a"), [9]);
}

async function byServer(page) {
  const fitted = startProject();
  const save = () => reloadedBy(page, () => page.click("#save"));
  await withEditor(page, [], async (address) => {
    await visit(page, address);
    await setWidth(page, "a", 10);
    await setWidth(page, "b", 11);
    await save();
    assert.deepEqual(widths("abcd"), [10, 11, fitted, fitted]);
    assert.equal(await page.textContent("#saved"), "Saved hitboxes.json and 1 more file");
    await page.keyboard.press("Control+z");
    assert.deepEqual(
      [(await numbers(page))[2], await page.textContent("#save")],
      [fitted, "Save (1)"],
    );
    await page.click("#redo");

    // The page follows the files, and keeps the edits that are not saved yet.
    await setWidth(page, "c", 12);
    await setWidth(page, "d", 13);
    await reloadedBy(page, () => {
      editByHand("d", 6);
      run("spritebounds update --refit art/a.png && cp samples/coin.png art/e.png");
    });
    await page.waitForSelector("#easel .theirs");
    await setWidth(page, "e", 14);
    await reloadedBy(page, () => page.keyboard.press("Control+s"));
    assert.deepEqual(widths("abcde"), [fitted, 11, 12, 6, 14]);
    assert.match(await page.textContent("#save-problems"), /^Your edit of d is not saved/);

    await page.click("#save-problems a");
    await settled(page);
    assert.equal((await numbers(page))[2], 13);
    await page.click("#keep-mine");
    await save();
    await setWidth(page, "b", 15);
    await reloadedBy(page, () => run("cp samples/ship.png art/b.png"));
    assert.match(await page.textContent("#conflict-text"), /art has changed/);
    await page.click("#take-theirs");
    assert.equal(await page.textContent("#save"), "Save");
  });
  run("spritebounds update --accept && spritebounds check");
  assert.deepEqual(widths("abcde"), [fitted, 11, 12, 13, 14]);
}

async function plainArtStartsAHitboxFile(page) {
  run("rm spritebounds.toml hitboxes.json");
  for (const [name, width] of [
    ["a", 20],
    ["c", 21],
  ]) {
    await withEditor(page, [`art/${name}.png`, "--shape", "rect"], async (address) => {
      await visit(page, address);
      await setWidth(page, name, width);
      await reloadedBy(page, () => page.click("#save"));
      assert.equal((await numbers(page))[2], width);
    });
  }
  assert.deepEqual([entry("a").rect.w, entry("c").rect.w], [20, 21]);
}

await checkAll({ viewport: { width: 1280, height: 900 } }, [
  byDownload,
  anEditOfAnEarlierReleaseIsKept,
  byServer,
  plainArtStartsAHitboxFile,
]);
