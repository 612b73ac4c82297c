// How a hitbox fits its art, by area and by distance, as `check` measures it.
//
// Both are drawn on a fine lattice. Its cells give the areas, and the farthest of them is then
// followed uphill with exact distances.

/** In px. The pitch doubles on large art, until the lattice has no more than MAX_LATTICE_ROWS. */
const MIN_PITCH = 1 / 8;
const MAX_LATTICE_ROWS = 1024;

/** The climb tries these ways at each step. Its steps shrink to a fiftieth of the pitch. */
const CLIMB_WAYS = Array.from({ length: 16 }, (_, index) => direction((index * Math.PI) / 8));
const CLIMB_STEPS = Array.from({ length: 20 }, (_, round) => 1.5 * 0.8 ** round);

/**
 * An area: its cells on the lattice, and its point that is nearest to any other.
 * @typedef {{cells: Runs, nearest: (point: Point) => Point}} Figure
 */

/**
 * `overhang` leads from the hitbox's farthest point to the art, and `exposed` the other way.
 * @typedef {{iou: number, waste: number, overhang: Gap | null, exposed: Gap | null}} Audit
 */

/** @type {(art: Art, hitbox: Hitbox) => Job<Audit>} */
function* audit(art, hitbox) {
  const side = longerSide(reachOf(art, hitbox));
  const pitch = Math.max(MIN_PITCH, 2 ** Math.ceil(Math.log2(side / MAX_LATTICE_ROWS)));
  const mask = maskOf(art);
  const parts = partsOf(hitbox);
  /** @type {Figure} */
  const solid = {
    cells: resampled(mask, pitch),
    nearest: (point) => gapTo(mask, squareAt(point, 0)).to,
  };
  /** @type {Figure} */
  const shape = {
    cells: yield* cellsOf(parts, pitch),
    nearest: (point) =>
      parts.map((part) => probe(part, point)).reduce((a, b) => (a.depth > b.depth ? a : b)).nearest,
  };
  const inside = cellCount(shared(solid.cells, shape.cells));
  const area = cellCount(shape.cells) || 1;
  return {
    iou: inside / (area + cellCount(solid.cells) - inside),
    waste: 1 - inside / area,
    overhang: yield* farthestPoint(shape, solid, pitch),
    exposed: yield* farthestPoint(solid, shape, pitch),
  };
}

/** @type {(parts: Part[], pitch: number) => Job<Runs>} */
function* cellsOf(parts, pitch) {
  const bounds = parts.map(partBounds);
  const all = around(bounds);
  const [top, bottom] = middlesIn(all.y, all.y + all.h, pitch);
  const rows = [];
  for (let row = top; row < bottom; row++) {
    const y = (row + 0.5) * pitch;
    const met = parts.filter(
      (_, index) => bounds[index].y <= y && y <= bounds[index].y + bounds[index].h,
    );
    const spans = met.map((part) => spanAt(part, y)).filter(({ left, right }) => left < right);
    rows.push(unitedRow(spans.map(({ left, right }) => middlesIn(left, right, pitch))));
    yield;
  }
  return { top, rows };
}

/**
 * `null` if `figure` lies within `other`.
 * @type {(figure: Figure, other: Figure, pitch: number) => Job<Gap | null>}
 */
function* farthestPoint(figure, other, pitch) {
  /** @type {(from: Point) => Gap} */
  const gapFrom = (from) => {
    const to = other.nearest(from);
    return { gap: distance(from, to), from, to };
  };
  /** @type {(cell: Point) => Gap} */
  const gapOfCell = (cell) => gapFrom(times(plus(cell, [0.5, 0.5]), pitch));
  const outside = without(figure.cells, other.cells);
  const start = yield* farthestCell(outside, (cell) => gapOfCell(cell).gap / pitch);
  if (!start) return null;

  let best = gapOfCell(start.cell);
  for (const step of CLIMB_STEPS) {
    for (const way of CLIMB_WAYS) {
      const found = gapFrom(figure.nearest(plus(best.from, times(way, step * pitch))));
      if (found.gap > best.gap) best = found;
    }
    yield;
  }
  return best;
}
