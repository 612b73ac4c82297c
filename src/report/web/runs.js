// Sets of cells on a grid, held as runs. The cells may be pixels, or offsets between two sprites.

/** The x at which each run starts and the x just past its end, in turn. @typedef {number[]} Row */
/** `top` is the y of the first row. @typedef {{top: number, rows: Row[]}} Runs */

/** @type {(runs: Runs, y: number) => Row} */
const rowAt = ({ top, rows }, y) => rows[y - top] ?? [];

/** @type {(runs: Runs, offset: Point) => Runs} */
const movedRuns = ({ top, rows }, [dx, dy]) => ({
  top: top + dy,
  rows: rows.map((row) => row.map((x) => x + dx)),
});

/** @type {(runs: Runs) => Generator<Rect>} */
function* eachRun({ top, rows }) {
  for (const [index, row] of rows.entries()) {
    for (let run = 0; run < row.length; run += 2) {
      yield { x: row[run], y: top + index, w: row[run + 1] - row[run], h: 1 };
    }
  }
}

/** @type {(runs: Runs) => number} */
function cellCount(runs) {
  let count = 0;
  for (const { w } of eachRun(runs)) count += w;
  return count;
}

/** The row that covers some stretches, which may overlap. @type {(stretches: Point[]) => Row} */
function unitedRow(stretches) {
  /** @type {Row} */
  const row = [];
  for (const [start, end] of stretches.sort((a, b) => a[0] - b[0])) {
    const last = row.length - 1;
    if (start <= row[last]) row[last] = Math.max(row[last], end);
    else if (start < end) row.push(start, end);
  }
  return row;
}

/** The cells of `ours` that `theirs` lacks. @type {(ours: Runs, theirs: Runs) => Runs} */
function without(ours, theirs) {
  /** @type {(our: Row, their: Row) => Row} */
  const subtract = (our, their) => {
    const row = [];
    let ourIndex = 0;
    let theirIndex = 0;
    while (ourIndex < our.length) {
      const x = Math.min(our[ourIndex], their[theirIndex] ?? Infinity);
      if (our[ourIndex] === x) ourIndex++;
      if (their[theirIndex] === x) theirIndex++;
      // An odd number of ends has been passed wherever a run is open.
      const isKept = ourIndex % 2 === 1 && theirIndex % 2 === 0;
      if (isKept !== (row.length % 2 === 1)) row.push(x);
    }
    return row;
  };
  const rows = ours.rows.map((row, index) => subtract(row, rowAt(theirs, ours.top + index)));
  return { top: ours.top, rows };
}

/** @type {(ours: Runs, theirs: Runs) => Runs} */
const shared = (ours, theirs) => without(ours, without(ours, theirs));

/**
 * The same set on a grid whose cells are `pitch` wide. Each is in or out by its middle.
 * @type {(runs: Runs, pitch: number) => Runs}
 */
function resampled(runs, pitch) {
  const top = Math.floor(runs.top / pitch);
  const rows = Array.from({ length: Math.ceil(runs.rows.length / pitch) + 1 }, (_, index) => {
    const ends = rowAt(runs, Math.floor((top + index + 0.5) * pitch));
    const stretches = [...eachRun({ top, rows: [ends] })].map(({ x, w }) =>
      middlesIn(x, x + w, pitch),
    );
    return unitedRow(stretches);
  });
  return { top, rows };
}

/**
 * The cells whose middles lie in a stretch.
 * @type {(left: number, right: number, pitch: number) => Point}
 */
const middlesIn = (left, right, pitch) => [
  Math.ceil(left / pitch - 0.5),
  Math.ceil(right / pitch - 0.5),
];

/** @typedef {{gap: number, from: Point, to: Point}} Gap */

/**
 * The shortest way from `rect`, which may be a point, to a cell. Rows are tried outwards from it,
 * until they alone are farther than the best so far. With none under `limit`, the gap is `limit`.
 * @type {(runs: Runs, rect: Rect, limit?: number) => Gap}
 */
function gapTo(runs, rect, limit = Infinity) {
  const right = rect.x + rect.w;
  const bottom = rect.y + rect.h;
  const lastY = runs.top + runs.rows.length - 1;
  const firstY = clamp(Math.floor(rect.y), runs.top, lastY);
  let best = limit ** 2;
  let nearest = rect;
  for (const step of [1, -1]) {
    for (let y = firstY; runs.top <= y && y <= lastY; y += step) {
      const gapY = Math.max(y - bottom, rect.y - y - 1, 0);
      if (gapY ** 2 >= best) break;
      const row = runs.rows[y - runs.top];
      const next = firstRunPast(row, rect.x);
      for (let run = Math.max(next - 2, 0); run <= next && run < row.length; run += 2) {
        const squared = Math.max(row[run] - right, rect.x - row[run + 1], 0) ** 2 + gapY ** 2;
        if (squared >= best) continue;
        best = squared;
        nearest = { x: row[run], y, w: row[run + 1] - row[run], h: 1 };
      }
    }
  }
  const to = nearestInRect(nearest, centreOf(rect));
  return { gap: nearest === rect ? limit : Math.sqrt(best), from: nearestInRect(rect, to), to };
}

/**
 * The index of the first run that ends after `x`, by halving.
 * @type {(row: Row, x: number) => number}
 */
function firstRunPast(row, x) {
  let low = 0;
  let high = row.length / 2;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (row[2 * middle + 1] > x) high = middle;
    else low = middle + 1;
  }
  return 2 * low;
}

/** @type {(rect: Rect, point: Point) => Point} */
const nearestInRect = ({ x, y, w, h }, point) => [
  clamp(point[0], x, x + w),
  clamp(point[1], y, y + h),
];

/** The shortest way from one set to another. @type {(ours: Runs, theirs: Runs) => Job<Gap>} */
function* gapBetween(ours, theirs) {
  /** @type {Gap} */
  let best = { gap: Infinity, from: [0, 0], to: [0, 0] };
  for (const run of eachRun(ours)) {
    const found = gapTo(theirs, run, best.gap);
    if (found.gap < best.gap) best = found;
    yield;
  }
  return best;
}

/**
 * The cell with the greatest `distanceOf`, in cells; of several, the last. A distance grows by at
 * most 1 from cell to cell, so a near cell rules out those after it. That works best once a far
 * cell is known, so a few rows are walked first.
 * @type {(runs: Runs, distanceOf: (cell: Point) => number) => Job<{cell: Point, gap: number} | null>}
 */
function* farthestCell(runs, distanceOf) {
  let farthest = null;
  for (const rowsApart of [64, 8, 1]) {
    for (const { x, y, w } of eachRun(runs)) {
      if (y % rowsApart !== 0) continue;
      for (let column = x; column < x + w;) {
        /** @type {Point} */
        const cell = [column, y];
        const gap = distanceOf(cell);
        if (!farthest || gap >= farthest.gap) farthest = { cell, gap };
        column += Math.max(1, Math.floor(farthest.gap - gap));
      }
      yield;
    }
  }
  return farthest;
}
