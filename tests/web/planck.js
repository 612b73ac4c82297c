// Checks that Box2D keeps every corner of every piece at 32 px/m: node planck.js MATTER_EXPORT.json. Prints the count.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import planck from "planck";

const bodies = Object.values(JSON.parse(readFileSync(process.argv[2], "utf8")));
const pieces = bodies.flatMap((body) => body?.fixtures ?? []).flatMap((fixture) => fixture.vertices ?? []);
for (const piece of pieces) {
  const corners = piece.map(({ x, y }) => ({ x: Math.fround(x / 32), y: Math.fround(y / 32) }));
  const shape = new planck.Polygon(corners);
  const kept = shape.m_vertices.slice(0, shape.m_count);
  assert.ok(corners.every((corner) => kept.some(({ x, y }) => x === corner.x && y === corner.y)), JSON.stringify(piece));
  const middle = { x: corners.reduce((sum, { x }) => sum + x, 0) / corners.length, y: corners.reduce((sum, { y }) => sum + y, 0) / corners.length };
  assert.ok(shape.testPoint(planck.Transform.identity(), middle) && !shape.testPoint(planck.Transform.identity(), { x: middle.x + 100, y: middle.y }));
}
console.log(pieces.length);
