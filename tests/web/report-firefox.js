// Every view of a report opens in Firefox, and a hitbox can be dragged there. Playwright needs its
// own build of Firefox, so Puppeteer drives the stock one.
import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";
import { onPath, PATIENCE } from "./browser.js";
import { dragMouse, link, makeEveryView } from "./reports.js";

const views = makeEveryView();
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: onPath("firefox-esr"),
  timeout: PATIENCE,
});
const problems = [];
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(String(error)));
  await page.setViewport({ width: 1280, height: 800 });
  for (const [address, content] of views) {
    await page.goto("about:blank");
    await page.goto(address);
    await page.waitForSelector(content, { visible: true });
  }

  await page.goto(link("frame", { id: "samples/crate.png" }));
  const left = () => page.$eval("#field-0-0", (input) => input.valueAsNumber);
  const { x, y, width } = await (await page.waitForSelector("#handles .whole")).boundingBox();
  assert.equal(await left(), 2);
  // The crate is 44 px wide.
  await dragMouse(page, [x + 50, y + 50].map(Math.round), [Math.round(width / 11), 0]);
  await page.reload();
  assert.equal(await left(), 6);
  await page.waitForFunction(() => document.getElementById("exposed").textContent === "4\u00a0px");
} finally {
  await browser.close();
  assert.deepEqual(problems, []);
}
