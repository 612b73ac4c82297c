// What the tests of the editor share: gestures on the easel, and the two ways to save.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dragMouse, middleOf, run, scaleOf, settled } from "./reports.js";

export const read = (file) => readFileSync(file, "utf8");
export const entry = (name, file = "hitboxes.json") =>
  JSON.parse(read(file)).frames.find((frame) => frame.name === name);
export const numbers = (page) =>
  page.$$eval("#fields input", (all) => all.map((input) => input.valueAsNumber));
export const handle = (label) => `#handles [aria-label^="${label}"] >> nth=0`;

/** Where to take hold of a handle. The origin may lie at the very middle of a shape. */
export async function gripAt(page, label) {
  const [x, y] = await middleOf(page, handle(label));
  return label === "Move" ? [x + 24, y + 14] : [x, y];
}

/** `by` is in px of the art. */
export async function dragHandle(page, label, by, drag = dragMouse) {
  const scale = await scaleOf(page, "easel");
  await drag(
    page,
    await gripAt(page, label),
    by.map((px) => px * scale),
  );
  await settled(page);
}

/** Where a point of the art is on the screen. */
export const onScreen = (page, point) =>
  page.locator("#easel svg").evaluate((drawing, [x, y]) => {
    const seen = new DOMPoint(x, y).matrixTransform(drawing.getScreenCTM());
    return [seen.x, seen.y];
  }, point);

export async function type(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(String(value));
  await page.keyboard.press("Tab");
}

/** Downloads the edits, and unless `status` is null takes them in. Returns what that printed. */
export async function saveByDownload(page, status = 0) {
  await page.click("#save");
  const download = page.waitForEvent("download");
  await page.click("#download");
  await (await download).saveAs("edits.json");
  await page.keyboard.press("Escape");
  await settled(page);
  return status === null ? "" : run("spritebounds update --edits edits.json", status);
}

/** Does something after which the editor's page loads itself again. */
export async function reloadedBy(page, act) {
  await Promise.all([page.waitForEvent("load"), act()]);
  await settled(page);
}

/** Runs `work` with the link of a `spritebounds edit` that has these arguments. */
export async function withEditor(page, words, work) {
  const options = { stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn("spritebounds", ["edit", ...words, "--no-open", "--port", "0"], options);
  try {
    const [printed] = await once(server.stdout, "data");
    await work(String(printed).match(/http\S+/)[0]);
  } finally {
    await page.goto("about:blank");
    server.kill();
  }
}
