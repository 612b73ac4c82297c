// Finding one's way in a report: its views, its addresses, and its layout on small screens.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync } from "node:fs";
import { checkAll, json, link, makeEveryView, run, settled, visit } from "./reports.js";

const VIEWS = makeEveryView();

const names = (page) => page.locator("#cards b").allTextContents();
const compared = (flags) =>
  JSON.parse(run(`spritebounds compare samples --json ${flags}`, 2)).frames;
const heading = (page) => page.locator("section:not([hidden]) h1").textContent();
const pressed = (page) => page.locator("#frame-kinds [aria-pressed=true]").getAttribute("id");

async function follow(page, selector, view) {
  await page.click(selector);
  await page.waitForSelector(`#${view}-view`);
}

async function everyViewOpens(page) {
  for (const [address, content] of VIEWS) {
    await visit(page, address);
    await page.waitForSelector(content);
  }
  assert.match(await page.textContent("#verdict-pixel strong"), /hit/);
  await visit(page, link("frame", { id: "samples/crate.png", shape: "circle" }));
  const { circle } = json("spritebounds compare samples/crate.png").frames[0].shapes;
  const share = Math.round((100 * circle.false_hits) / circle.hits);
  assert.match(await page.textContent("#frame-verdict"), new RegExp(`^${share}% of its hits`));
}

async function theOverviewLeadsToTheGallery(page) {
  await visit(page, link("overview"));
  assert.match(await page.textContent("#problems"), /broken\.png/);
  await follow(page, "#figure-circle", "gallery");
  const round = compared("").filter((frame) => frame.recommended === "circle");
  assert.deepEqual(
    await names(page),
    round.map(({ name }) => name),
  );
  await page.goBack();
  await follow(page, "#standing-rect", "gallery");
  assert.deepEqual(
    await names(page),
    compared("--sort rect").map(({ name }) => name),
  );
}

async function theSearchLeavesOutTheSharedFolder(page) {
  await visit(page, link("gallery"));
  await page.fill("#search", "samples");
  assert.deepEqual(await names(page), []);
  await page.fill("#search", "SWORD");
  assert.deepEqual(await names(page), ["sword"]);
}

async function theGalleryTabLeadsBackToThePlace(page) {
  await page.setViewportSize({ width: 700, height: 560 });
  await visit(page, link("gallery", { search: "png" }));
  await page.evaluate(() => scrollTo(0, 200));
  await follow(page, "#overview-tab", "overview");
  await follow(page, "#worst a", "frame");
  await page.focus("#kind-polygon");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await page.evaluate(() => document.activeElement.id), "export-copy");
  await follow(page, "#gallery-tab", "gallery");
  assert.deepEqual(
    [await page.inputValue("#search"), await page.evaluate(() => scrollY)],
    ["png", 200],
  );

  await follow(page, "#playground-tab", "playground");
  await page.click("#still");
  await page.goBack();
  await page.waitForSelector("#picker", { state: "hidden" });
}

async function aTieHasNoWinner(page) {
  run("spritebounds report samples/coin.png samples/crate.png -o tie.html");
  await visit(page, link("overview", {}, "tie.html"));
  assert.equal(await heading(page), "No one shape wins: a rect and a circle each suit 1 frame");
}

async function backAndReloadKeepThePlace(page) {
  await page.setViewportSize({ width: 700, height: 420 });
  const place = () => page.evaluate(() => [scrollY, document.activeElement.id]);
  for (const [view, cards] of [
    ["overview", "#worst a"],
    ["gallery", "#cards a"],
  ]) {
    await visit(page, link(view));
    if (view === "gallery") {
      await page.fill("#search", "png");
      await page.selectOption("#sort", "name");
      await page.check("#show-hull");
    }
    const listed = await page.locator(cards).allTextContents();
    await page.locator(cards).last().focus();
    const before = await place();
    assert.ok(before[0] > 100);
    await page.keyboard.press("Enter");
    await page.waitForSelector("#frame-view");
    await page.reload();
    await page.goBack();
    await page.waitForSelector(`#${view}-view`);
    for (let round = 0; round < 2; round++) {
      assert.deepEqual(await page.locator(cards).allTextContents(), listed);
      assert.deepEqual(await place(), before);
      await page.reload();
    }
  }
  assert.equal(await page.inputValue("#search"), "png");
  assert.ok(await page.isChecked("#show-hull"));
  await page.setViewportSize({ width: 1280, height: 720 });
}

async function theShapeGoesAlong(page) {
  await visit(page, link("frame", { id: "samples/ship.png", sort: "name", search: "i" }));
  await page.click("#kind-capsule");
  await page.click("#next");
  await page.waitForSelector("#frame-name:text-is('slime')");
  assert.equal(await pressed(page), "kind-capsule");
  await follow(page, "#try", "playground");
  assert.match(await page.textContent("#collide-line"), /(slime\.png@\S*,shape=capsule.*){2}/);
}

async function anOldLinkFindsItsFrame(page) {
  await visit(page, link("gallery"));
  await follow(page, "#cards a:has-text('ship')", "frame");
  const address = page.url();
  copyFileSync("samples/coin.png", "samples/a-new-one.png");
  run("spritebounds report samples -o report.html", 2);
  await visit(page, address);
  assert.equal(await heading(page), "ship");
  await visit(page, link("frame", { id: "gone.png" }));
  assert.equal(await heading(page), "This report has no frame gone.png");
}

async function exportCommandsRunAndNeverClash(page) {
  run("mkdir twins twins/a twins/b");
  for (const name of ["a/龍", "a/虎", "b/龍", "b/Hero", "a/hero"])
    copyFileSync("samples/ship.png", `twins/${name}.png`);
  run("spritebounds report twins samples/z.json -o twins.html");
  await visit(page, link("gallery", {}, "twins.html"));
  for (const address of await page
    .locator("#cards a")
    .evaluateAll((all) => all.map((a) => a.href))) {
    await visit(page, address);
    run(await page.textContent("#export-line"));
  }
  const written = readdirSync(".").filter((name) => /hitbox.*\.json$/.test(name));
  assert.equal(new Set(written.map((name) => name.toLowerCase())).size, 6);

  await page.click("#kind-hull");
  assert.equal(await page.textContent("#export-note"), "");
  await page.selectOption("#target", "phaser-arcade");
  assert.match(await page.textContent("#export-note"), /Arcade has no hull/);
  run(`${await page.textContent("#export-line")} --force`);
}

async function anAnimationPlaysInOrder(page) {
  await visit(page, link("gallery", {}, "fighter.html"));
  await follow(page, "#animations a", "animation");
  assert.match(await page.textContent("#clip-boxes"), /body.*attack, on 2 of 4 steps.*hurt/);
  for (const step of [3, 0, 1]) await page.waitForSelector(`#step-${step}.now`);
  assert.equal(await page.locator(".poses > g:visible").count(), 1);
  await page.click("#step-2");
  await page.keyboard.press("ArrowLeft");
  await page.reload();
  assert.equal(await page.getAttribute("#steps .now", "id"), "step-1");
  const shownPoses = () => page.locator(".poses > g:visible").count();
  assert.equal(await shownPoses(), 3);
  await page.uncheck("#onion");
  assert.equal(await shownPoses(), 1);
  await follow(page, "#adjust", "frame");
  assert.equal(await heading(page), "fighter_5");
}

async function paleAndEmptyArtAreNotLeftBlank(page) {
  await page.emulateMedia({ colorScheme: "light" });
  run("spritebounds report pale.png -o pale.html && spritebounds report empty.png -o empty.html");
  await visit(page, link("frame", { id: "pale.png" }, "pale.html"));
  assert.equal(await page.$eval("#easel", (stage) => getComputedStyle(stage).colorScheme), "dark");
  await visit(page, link("overview", {}, "empty.html"));
  assert.match(await page.innerText("main"), /^[^%]*No frame has a solid pixel[^%]*$/);
}

/** The visible text that is cut off, or that lies past the side of the screen. */
function cutOffText() {
  const shown = [
    ...document.querySelectorAll(
      "section:not([hidden]) :is(h1, dt, dd, p, strong, .verdicts div, .figures a, .readings div)",
    ),
  ];
  const isCut = (each) =>
    each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > innerWidth;
  return shown.filter(isCut).map((each) => each.textContent);
}

async function everyViewFitsSmallScreens(page) {
  for (const [width, height] of [
    [320, 568],
    [360, 700],
    [768, 1024],
    [1024, 768],
    [568, 320],
    [740, 360],
  ]) {
    await page.setViewportSize({ width, height });
    for (const [address] of VIEWS) {
      await visit(page, address);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, address);
      assert.deepEqual(await page.evaluate(cutOffText), [], `${width} ${address}`);
    }
    // The last view is the playground, whose field and verdicts must be seen together.
    const boxes = () =>
      Promise.all(["#field", "#verdicts"].map((id) => page.locator(id).boundingBox()));
    const before = await boxes();
    assert.ok(
      before.every((box) => box.y + box.height <= height),
      `${width} ${JSON.stringify(before)}`,
    );
    await page.$eval("#jump", (button) => button.click());
    await settled(page);
    assert.deepEqual(await boxes(), before);
  }
}

await checkAll({}, [
  everyViewOpens,
  theOverviewLeadsToTheGallery,
  theSearchLeavesOutTheSharedFolder,
  theGalleryTabLeadsBackToThePlace,
  aTieHasNoWinner,
  backAndReloadKeepThePlace,
  theShapeGoesAlong,
  anOldLinkFindsItsFrame,
  exportCommandsRunAndNeverClash,
  anAnimationPlaysInOrder,
  paleAndEmptyArtAreNotLeftBlank,
  everyViewFitsSmallScreens,
]);
