// The three tests, live. An offset is where the second sprite's canvas lies on the first one's.

/** Shapes within this many px touch, as in the library. */
const TOUCH = 1e-7;

/**
 * How far two rects or two circles overlap; negative when they are apart.
 * @type {(kind: string, a: Art, b: Art, offset: Pair) => number}
 */
function overlapDepth(kind, a, b, [dx, dy]) {
  if (kind === "circle") {
    const distance = Math.hypot(b.circle.x + dx - a.circle.x, b.circle.y + dy - a.circle.y);
    return a.circle.r + b.circle.r - distance;
  }
  const x = b.rect.x + dx - a.rect.x;
  const y = b.rect.y + dy - a.rect.y;
  return Math.min(a.rect.w - x, b.rect.w + x, a.rect.h - y, b.rect.h + y);
}

/**
 * A stretch of one axis, with `end` just outside it.
 * @typedef {{start: number, end: number}} Run
 */

/**
 * Walks two rows together, as a merge does, with the second moved by `shift`. It visits every pair
 * of runs that overlap, and the nearest pair that do not.
 * @type {(ours: number[], theirs: number[], shift: number,
 *   visit: (our: Run, their: Run) => void) => void}
 */
function eachRunPair(ours, theirs, shift, visit) {
  let ourIndex = 0;
  let theirIndex = 0;
  while (ourIndex < ours.length && theirIndex < theirs.length) {
    const our = { start: ours[ourIndex], end: ours[ourIndex + 1] };
    const their = { start: theirs[theirIndex] + shift, end: theirs[theirIndex + 1] + shift };
    visit(our, their);
    if (our.end < their.end) ourIndex += 2;
    else theirIndex += 2;
  }
}

/**
 * The runs that both sprites cover, on the first one's canvas.
 * @type {(a: Art, b: Art, offset: Pair) => Rect[]}
 */
function sharedRuns(a, b, [dx, dy]) {
  const theirs = maskOf(b);
  const shiftX = b.rect.x + dx - a.rect.x;
  const shiftY = b.rect.y + dy - a.rect.y;
  /** @type {Rect[]} */
  const shared = [];
  for (const [y, row] of maskOf(a).entries()) {
    eachRunPair(row, theirs[y - shiftY] ?? [], shiftX, (our, their) => {
      const start = Math.max(our.start, their.start);
      const end = Math.min(our.end, their.end);
      if (start < end) shared.push({ x: a.rect.x + start, y: a.rect.y + y, w: end - start, h: 1 });
    });
  }
  return shared;
}

/**
 * The place in each run that is nearest the other. Where they overlap, it is the overlap's middle.
 * @type {(our: Run, their: Run) => Pair}
 */
function nearestPlaces(our, their) {
  const middle = (Math.max(our.start, their.start) + Math.min(our.end, their.end)) / 2;
  return [clamp(middle, our.start, our.end), clamp(middle, their.start, their.end)];
}

/**
 * The nearest points of two sprites, as x, y, x, y on the first one's canvas. Rows are compared
 * level with each other first, then one apart, and so on, until the rows' own distance is more than
 * the best gap so far.
 * @type {(a: Art, b: Art, offset: Pair) => {gap: number, ends: number[]}}
 */
function nearestPoints(a, b, [dx, dy]) {
  const theirs = maskOf(b);
  const shiftX = b.rect.x + dx - a.rect.x;
  const shiftY = b.rect.y + dy - a.rect.y;
  let best = { gap: Infinity, ends: [0, 0, 0, 0] };

  /** @type {(y: number, row: number[], theirY: number) => void} */
  const compareRows = (y, row, theirY) => {
    const gapY = Math.max(Math.abs(theirY - y) - 1, 0);
    eachRunPair(row, theirs[theirY - shiftY] ?? [], shiftX, (our, their) => {
      const gapX = Math.max(their.start - our.end, our.start - their.end, 0);
      const gap = Math.hypot(gapX, gapY);
      if (gap >= best.gap) return;
      const xs = nearestPlaces(our, their);
      const ys = nearestPlaces({ start: y, end: y + 1 }, { start: theirY, end: theirY + 1 });
      best = {
        gap,
        ends: [a.rect.x + xs[0], a.rect.y + ys[0], a.rect.x + xs[1], a.rect.y + ys[1]],
      };
    });
  };
  for (let rowsApart = 0; rowsApart - 1 < best.gap; rowsApart++) {
    for (const rowStep of [rowsApart, -rowsApart]) {
      for (const [y, row] of maskOf(a).entries()) compareRows(y, row, y + rowStep);
    }
  }
  return best;
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The smallest rect that holds all of `rects`. @type {(...rects: Rect[]) => Rect} */
function around(...rects) {
  const x = Math.min(...rects.map((rect) => rect.x));
  const y = Math.min(...rects.map((rect) => rect.y));
  const right = Math.max(...rects.map((rect) => rect.x + rect.w));
  const bottom = Math.max(...rects.map((rect) => rect.y + rect.h));
  return { x, y, w: right - x, h: bottom - y };
}

/** @type {(circle: Circle) => Rect} */
const circleBounds = ({ x, y, r }) => ({ x: x - r, y: y - r, w: 2 * r, h: 2 * r });

/** The rect that holds a sprite's rect and circle. @type {(art: Art) => Rect} */
const reachOf = ({ rect, circle }) => around(rect, circleBounds(circle));
