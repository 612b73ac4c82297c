// Has two fighters face each other in Phaser, with the code in docs/phaser.md:
// node phaser-duel.js PACKAGE ENGINE SHEET.png HITBOXES.json. For each way that the first faces and each
// side that the second stands on, prints what its attack met, and where its body and its picture were.
import { readFileSync } from "node:fs";
import { playInPhaser } from "./phaser-page.js";

const [packageName, engine, sheet, hitboxes] = process.argv.slice(2);

/** This runs in the page. */
async function fight({ engine, image, hitboxes }) {
  const { scene, picture, tick } = await window.startGame(engine, 200, image, hitboxes);
  scene.textures.addSpriteSheet("fighter", picture, { frameWidth: 64, frameHeight: 48 });
  const frames = scene.anims.generateFrameNumbers("fighter", { start: 4, end: 6 });
  scene.anims.create({ key: "attack", frames, frameRate: 10 });
  const isArcade = engine === "arcade";
  const addSprite = isArcade ? window.addArcadeSprite : window.addMatterSprite;
  const addSensor = isArcade ? window.addArcadeSensor : window.addMatterSensor;
  const isOn = ({ body }) => Boolean(isArcade ? body.enable : body);
  const meet = (a, b) =>
    isOn(a) &&
    isOn(b) &&
    (isArcade ? scene.physics.overlap(a, b) : scene.matter.overlap(a.body, [b.body]));
  const drawnColumns = () => {
    const { data } = scene.game.context.getImageData(0, 0, 200, 200);
    return [...Array(200).keys()].filter((x) =>
      [...Array(200).keys()].some((y) => data[4 * (200 * y + x) + 3] > 127),
    );
  };

  const results = {};
  for (const facing of ["normal", "flipped"]) {
    for (const side of [1, -1]) {
      const [hero, foe] = [0, 22 * side].map((x) => addSprite(scene, 100 + x, 100, "fighter", 0));
      const attack = addSensor(hero, "attack");
      const targets = [
        ["own", hero],
        ["own", addSensor(hero, "hurt")],
        ["foe", addSensor(foe, "hurt")],
      ];
      hero.setFlipX(facing === "flipped");
      foe.setFlipX(side > 0).setVisible(false);
      const met = new Set();
      for (let step = 0; step < 50; step++) {
        if (step === 5) hero.play("attack");
        tick();
        for (const [whose, target] of targets) if (meet(attack, target)) met.add(whose);
      }
      const { center, position } = hero.body;
      const columns = drawnColumns();
      const sprite = (columns[0] + columns.at(-1) + 1) / 2 - 100;
      results[`${facing} ${side}`] = {
        met: [...met],
        is_on: isOn(attack),
        sprite,
        shape: (center ?? position).x - 100,
      };
      hero.destroy();
      foe.destroy();
    }
  }
  return results;
}

await playInPhaser(packageName, (page) =>
  page.evaluate(fight, {
    engine,
    image: readFileSync(sheet, "base64"),
    hitboxes: JSON.parse(readFileSync(hitboxes, "utf8")),
  }),
);
