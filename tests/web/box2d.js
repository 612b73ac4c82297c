// Hands each piece of an export to Box2D: node box2d.js MATTER_EXPORT.json VERSION PIXELS_PER_METRE
// Prints how many pieces there are, how many it kept, and how many kept all their corners.
import { readFileSync } from "node:fs";

const [file, version, pixelsPerMetre] = process.argv.slice(2);

/** Box2D works in 32-bit floats. */
const toMetres = (px) => Math.fround(px / Number(pixelsPerMetre));

/** Each of these gives a function that counts the corners that Box2D keeps of a piece. */
async function loadBox2d2() {
  const { default: planck } = await import("planck");
  return (corners) => {
    // It puts a box in the place of a piece that it cannot use.
    const shape = new planck.Polygon(corners);
    const kept = shape.m_vertices.slice(0, shape.m_count);
    const isKept = (corner) => kept.some(({ x, y }) => x === corner.x && y === corner.y);
    return corners.filter(isKept).length;
  };
}

async function loadBox2d3() {
  // This build starts no threads, which would keep the script from ending.
  const build = await import("./node_modules/box2d3-wasm/build/dist/es/compat/Box2D.compat.mjs");
  const { b2ComputeHull, b2Vec2 } = await build.default();
  return (corners) => b2ComputeHull(corners.map(({ x, y }) => new b2Vec2(x, y))).count;
}

const countKeptCorners = await (version === "2" ? loadBox2d2() : loadBox2d3());
const bodies = Object.values(JSON.parse(readFileSync(file, "utf8")));
const fixtures = bodies.flatMap((body) => body?.fixtures ?? []);
const pieces = fixtures.flatMap((fixture) => fixture.vertices ?? []);
const counts = { pieces: pieces.length, kept: 0, whole: 0 };
for (const piece of pieces) {
  const kept = countKeptCorners(piece.map(({ x, y }) => ({ x: toMetres(x), y: toMetres(y) })));
  counts.kept += Number(kept >= 3);
  counts.whole += Number(kept === piece.length);
}
console.log(JSON.stringify(counts));
