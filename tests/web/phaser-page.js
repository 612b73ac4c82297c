// A page that has Phaser, the functions of docs/phaser.md, and a game that is stepped by hand.
import { readFileSync } from "node:fs";
import { openPage } from "./browser.js";

/** The manual's blocks of code that define a function. */
function manualFunctions() {
  const manual = readFileSync(new URL("../../docs/phaser.md", import.meta.url), "utf8");
  const blocks = [...manual.matchAll(/```js\n(function .*?)```/gs)];
  return blocks.map(([, code]) => code).join("\n");
}

/** This runs in the page. `image` is a PNG in base64. */
async function startGame(engine, side, image, hitboxes) {
  const picture = new Image();
  picture.src = `data:image/png;base64,${image}`;
  await picture.decode();
  const scene = await new Promise((resolve) => {
    new Phaser.Game({
      type: Phaser.CANVAS,
      antialias: false,
      width: side,
      height: side,
      transparent: true,
      banner: false,
      audio: { noAudio: true },
      physics: { default: engine, matter: { gravity: { y: 0 } }, arcade: {} },
      scene: {
        create() {
          resolve(this);
        },
      },
    });
  });
  scene.cache.json.add("hitboxes", hitboxes);

  // The game is stepped by hand, so that a slow machine skips no frame of an animation.
  const TICK = 1000 / 60;
  const { game } = scene;
  game.loop.sleep();
  let time = game.loop.now;
  return { scene, picture, tick: () => game.step((time += TICK), TICK) };
}

/** Prints what `play` returns, as JSON. */
export async function playInPhaser(packageName, play) {
  const { browser, page, problems } = await openPage();
  try {
    const phaser = new URL(`node_modules/${packageName}/dist/phaser.min.js`, import.meta.url);
    await page.addScriptTag({ path: phaser.pathname });
    await page.addScriptTag({ content: `${manualFunctions()}\n${startGame}` });
    const result = await play(page);
    if (problems.length) throw new Error(problems.join("\n"));
    console.log(JSON.stringify(result));
  } finally {
    await browser.close();
  }
}
