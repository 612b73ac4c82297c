// A Godot game in the editor. It leaves the shape of game/player.tscn 6 px lower, with a radius of 7.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { dragHandle, numbers, reloadedBy, type, withEditor } from "./editing.js";
import { checkAll, visit } from "./reports.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/godot/project.godot", import.meta.url));

const findingsComeFirst = (page) =>
  withEditor(page, [EXAMPLE], async (address) => {
    await visit(page, address);
    assert.equal(await page.textContent("#headline"), "1 shape looks like an accident");
    assert.equal(await page.textContent("#worst b"), "asteroid");
    assert.equal(await page.textContent("#figure-work strong"), "1");
    await page.click("text=asteroid.tscn#Asteroid/CollisionShape2D");
    await page.waitForSelector("#finding");
    assert.deepEqual(await numbers(page), [0, 0, 28]);
    await page.click("#next");
    await page.waitForSelector("#finding", { state: "hidden" });
  });

const aDraggedShapeReachesTheScene = (page) =>
  withEditor(page, ["game/project.godot"], async (address) => {
    await visit(page, address);
    await page.click("#worst a");
    await page.waitForSelector("#home:has-text('Player/Shape in game/player.tscn')");
    assert.deepEqual(await numbers(page), [0, 0, 15]);
    await dragHandle(page, "Move", [0, 8]);
    await type(page, "Size radius", 7);
    await reloadedBy(page, () => page.click("#save"));
    assert.deepEqual(await numbers(page), [0, 6, 7]);
    await page.selectOption("#box", "Hurtbox");
    assert.deepEqual(await numbers(page), [0, 0, 15]);
    // The shape is now far smaller than its art, as designers' shapes often are.
    await visit(page, address);
    assert.equal(await page.textContent("#figure-work strong"), "0");
  });

await checkAll({ viewport: { width: 1280, height: 900 } }, [
  findingsComeFirst,
  aDraggedShapeReachesTheScene,
]);
