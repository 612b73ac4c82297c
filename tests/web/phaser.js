// Plays exports in Phaser, with the code in docs/phaser.md: node phaser.js PACKAGE JOB.json.
// For each case and step, prints what Phaser draws at each pixel around the sprite, and whether a
// tiny body there overlaps the sprite's.
import { readFileSync } from "node:fs";
import { playInPhaser } from "./phaser-page.js";

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const [packageName, jobFile] = process.argv.slice(2);
const job = readJson(jobFile);

/** This runs in the page. */
async function probeCase({ engine, frames, reach, probeSize, image, atlas, hitboxes }) {
  const side = 2 * reach;
  const { scene, picture, tick } = await window.startGame(engine, side, image, hitboxes);
  const { game } = scene;
  scene.textures.addAtlas("art", picture, atlas);

  const add = engine === "arcade" ? window.addArcadeSprite : window.addMatterSprite;
  const sprite = add(scene, reach, reach, "art", frames[0]);
  const arcadeProbe = scene.physics?.add.body(0, 0, probeSize, probeSize);
  const overlapsAt = (x, y) => {
    if (engine === "arcade") {
      arcadeProbe.position.set(x, y);
      arcadeProbe.updateCenter();
      return scene.physics.overlap(sprite.body, arcadeProbe);
    }
    const probe = scene.matter.bodies.rectangle(x, y, probeSize, probeSize);
    return scene.matter.overlap(probe, [sprite.body]);
  };
  const cells = (test) =>
    Array.from({ length: side * side }, (_, at) => (test(at) ? "#" : ".")).join("");
  const probe = () => {
    const { data } = game.context.getImageData(0, 0, side, side);
    return {
      drawn: cells((at) => data[4 * at + 3] > 127),
      held: cells((at) => overlapsAt((at % side) + 0.5, Math.floor(at / side) + 0.5)),
    };
  };

  tick();
  const probes = [probe()];
  const steps = frames.map((frame) => ({ key: "art", frame }));
  scene.anims.create({ key: "play", frames: steps, frameRate: 10, repeat: -1 });
  sprite.play("play");
  for (const frame of [...frames, ...frames]) {
    do tick();
    while (sprite.frame.name !== frame);
    probes.push(probe());
  }
  game.destroy(true);
  return probes;
}

await playInPhaser(packageName, async (page) => {
  const probes = [];
  for (const { image, atlas, hitboxes } of job.cases) {
    const files = {
      image: readFileSync(image, "base64"),
      atlas: readJson(atlas),
      hitboxes: readJson(hitboxes),
    };
    probes.push(await page.evaluate(probeCase, { ...job, ...files }));
  }
  return probes;
});
