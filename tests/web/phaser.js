// Loads an export in Phaser, as docs/exports.md says to, and probes it: node phaser.js JOB.json.
// Prints, for each frame, what Phaser draws and what its body holds at each pixel centre around it.
import { readFileSync } from "node:fs";
import { openPage } from "./browser.js";

const job = JSON.parse(readFileSync(process.argv[2], "utf8"));
const read = (file) => JSON.parse(readFileSync(file, "utf8"));
const { browser, page, problems } = await openPage();
try {
  await page.addScriptTag({
    path: new URL("node_modules/phaser/dist/phaser.min.js", import.meta.url).pathname,
  });
  const inputs = {
    ...job,
    image: readFileSync(job.image, "base64"),
    atlas: read(job.atlas),
    hitboxes: read(job.hitboxes),
  };
  const probes = await page.evaluate(async ({ engine, image, atlas, hitboxes, reach }) => {
    const picture = new Image();
    picture.src = `data:image/png;base64,${image}`;
    await picture.decode();
    const scene = await new Promise(
      (resolve) =>
        new Phaser.Game({
          type: Phaser.CANVAS,
          antialias: false,
          width: 2 * reach,
          height: 2 * reach,
          transparent: true,
          banner: false,
          audio: { noAudio: true },
          physics: { default: engine, matter: { gravity: { y: 0 } }, arcade: {} },
          scene: {
            create() {
              resolve(this);
            },
          },
        }),
    );
    scene.textures.addAtlas("art", picture, atlas);
    const results = {};
    for (const name of scene.textures
      .get("art")
      .getFrameNames()
      .filter((name) => hitboxes[name])) {
      const box = hitboxes[name];
      let sprite;
      if (engine === "arcade") {
        sprite = scene.physics.add
          .sprite(reach, reach, "art", name)
          .setOrigin(box.originX, box.originY);
        if (box.shape === "circle") sprite.body.setCircle(box.radius, box.offsetX, box.offsetY);
        else sprite.body.setSize(box.width, box.height, false).setOffset(box.offsetX, box.offsetY);
      } else {
        sprite = scene.matter.add.sprite(
          reach + box.originOffset.x,
          reach + box.originOffset.y,
          "art",
          name,
          { shape: box },
        );
      }
      for (let frame = 0; frame < 3; frame++)
        await new Promise((resolve) => scene.game.events.once("postrender", resolve));
      const { data } = scene.game.context.getImageData(0, 0, 2 * reach, 2 * reach);
      const holds = (x, y) =>
        engine === "arcade"
          ? sprite.body.hitTest(x, y)
          : scene.matter.containsPoint(sprite.body, x, y);
      const cells = (test) =>
        Array.from({ length: 4 * reach * reach }, (_, at) => (test(at) ? "#" : ".")).join("");
      results[name] = {
        drawn: cells((at) => data[4 * at + 3] > 127),
        body: cells((at) => holds((at % (2 * reach)) + 0.5, Math.floor(at / (2 * reach)) + 0.5)),
      };
      sprite.destroy();
    }
    return results;
  }, inputs);
  if (problems.length) throw new Error(problems.join("\n"));
  console.log(JSON.stringify(probes));
} finally {
  await browser.close();
}
