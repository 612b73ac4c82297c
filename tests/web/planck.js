// Checks that Box2D keeps every corner of every piece, and prints their count:
// node planck.js MATTER_EXPORT.json
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import planck from "planck";

const PIXELS_PER_METRE = 32;

/** Box2D works in 32-bit floats. */
const toMetres = (px) => Math.fround(px / PIXELS_PER_METRE);
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

const bodies = Object.values(JSON.parse(readFileSync(process.argv[2], "utf8")));
const fixtures = bodies.flatMap((body) => body?.fixtures ?? []);
const pieces = fixtures.flatMap((fixture) => fixture.vertices ?? []);
for (const piece of pieces) {
  const corners = piece.map(({ x, y }) => ({ x: toMetres(x), y: toMetres(y) }));
  const shape = new planck.Polygon(corners);
  const kept = shape.m_vertices.slice(0, shape.m_count);
  const isKept = (corner) => kept.some(({ x, y }) => x === corner.x && y === corner.y);
  assert.ok(corners.every(isKept), JSON.stringify(piece));

  const holds = (x, y) => shape.testPoint(planck.Transform.identity(), { x, y });
  const middleX = mean(corners.map(({ x }) => x));
  const middleY = mean(corners.map(({ y }) => y));
  assert.ok(holds(middleX, middleY));
  assert.ok(!holds(middleX + 100, middleY));
}
console.log(pieces.length);
