// The three tests, live. An offset is where the second sprite's canvas lies on the first one's.

/** Shapes within this many px touch, as in the library. */
const TOUCH = 1e-7;

/** How far two shapes overlap; negative when they are apart. @type {(kind: string, a: Art, b: Art, offset: Pair) => number} */
function overlapDepth(kind, a, b, [dx, dy]) {
  if (kind === "circle") {
    return a.circle.r + b.circle.r - Math.hypot(b.circle.x + dx - a.circle.x, b.circle.y + dy - a.circle.y);
  }
  const x = b.rect.x + dx - a.rect.x;
  const y = b.rect.y + dy - a.rect.y;
  return Math.min(a.rect.w - x, b.rect.w + x, a.rect.h - y, b.rect.h + y);
}

/**
 * Walks two rows together, with the second moved by `shift`, and visits each pair of runs that may be nearest.
 * @type {(ours: number[], theirs: number[], shift: number, visit: (a0: number, a1: number, b0: number, b1: number) => void) => void}
 */
function eachRunPair(ours, theirs, shift, visit) {
  for (let i = 0, j = 0; i < ours.length && j < theirs.length; ) {
    visit(ours[i], ours[i + 1], theirs[j] + shift, theirs[j + 1] + shift);
    if (ours[i + 1] < theirs[j + 1] + shift) i += 2;
    else j += 2;
  }
}

/** The runs that both sprites cover, on the first one's canvas. @type {(a: Art, b: Art, offset: Pair) => Rect[]} */
function sharedRuns(a, b, [dx, dy]) {
  /** @type {Rect[]} */
  const shared = [];
  const theirs = maskOf(b);
  maskOf(a).forEach((row, y) => {
    eachRunPair(row, theirs[y + a.rect.y - b.rect.y - dy] ?? [], b.rect.x + dx - a.rect.x, (a0, a1, b0, b1) => {
      const w = Math.min(a1, b1) - Math.max(a0, b0);
      if (w > 0) shared.push({ x: a.rect.x + Math.max(a0, b0), y: a.rect.y + y, w, h: 1 });
    });
  });
  return shared;
}

/** The nearest points of two sprites, on the first one's canvas. @type {(a: Art, b: Art, offset: Pair) => {gap: number, ends: number[]}} */
function nearestPoints(a, b, [dx, dy]) {
  /** @type {(a0: number, a1: number, b0: number, b1: number) => number[]} */
  const closest = (a0, a1, b0, b1) => {
    const middle = (Math.max(a0, b0) + Math.min(a1, b1)) / 2;
    return [Math.min(Math.max(middle, a0), a1), Math.min(Math.max(middle, b0), b1)];
  };
  const [ours, theirs, lift] = [maskOf(a), maskOf(b), b.rect.y + dy - a.rect.y];
  let best = { gap: Infinity, ends: [0, 0, 0, 0] };
  for (let apart = 0; apart - 1 < best.gap; apart++) {
    for (const side of [apart, -apart]) {
      ours.forEach((row, y) => {
        eachRunPair(row, theirs[y + side - lift] ?? [], b.rect.x + dx - a.rect.x, (a0, a1, b0, b1) => {
          const gap = Math.hypot(Math.max(b0 - a1, a0 - b1, 0), Math.max(apart - 1, 0));
          if (gap >= best.gap) return;
          const [[ax, bx], [ay, by]] = [closest(a0, a1, b0, b1), closest(y, y + 1, y + side, y + side + 1)];
          best = { gap, ends: [a.rect.x + ax, a.rect.y + ay, a.rect.x + bx, a.rect.y + by] };
        });
      });
    }
  }
  return best;
}

/**
 * For each cell of a grid, the squared gap between the sprites there: its distance from the hits, less one each way.
 * @type {(hits: Uint8Array, width: number) => Float64Array}
 */
function squaredGaps(hits, width) {
  const rise = Float64Array.from(hits, (hit) => (hit ? 0 : Infinity));
  for (let at = width; at < rise.length; at++) rise[at] = Math.min(rise[at], rise[at - width] + 1);
  for (let at = rise.length - width - 1; at >= 0; at--) rise[at] = Math.min(rise[at], rise[at + width] + 1);
  const gaps = new Float64Array(hits.length);
  for (let row = 0; row < gaps.length; row += width) {
    const lifts = rise.subarray(row, row + width).map((height) => Math.max(height - 1, 0) ** 2);
    // The nearest column never moves left as x moves right, so each half of a span searches only its own share.
    /** @type {(from: number, to: number, first: number, last: number) => void} */
    const solve = (from, to, first, last) => {
      if (from > to) return;
      const x = (from + to) >> 1;
      let [least, nearest] = [Infinity, first];
      for (let column = first; column <= last; column++) {
        const squared = Math.max(Math.abs(x - column) - 1, 0) ** 2 + lifts[column];
        if (squared < least) [least, nearest] = [squared, column];
      }
      gaps[row + x] = least;
      solve(from, x - 1, first, nearest);
      solve(x + 1, to, nearest, last);
    };
    solve(0, width - 1, 0, width - 1);
  }
  return gaps;
}

/**
 * The offset of the worst false hit, if there is one. The report holds it for a frame against itself; there are too
 * many other pairs to hold, so those are searched here.
 * @type {(kind: string, a: Art, b: Art) => Pair | null}
 */
function worstFalseHit(kind, a, b) {
  if (a === b && a.enclosing) return shapeOf(a, kind).worst;
  const [ours, theirs] = [reachOf(a), reachOf(b)];
  const [left, top] = [Math.floor(ours.x - theirs.x - theirs.w) - 1, Math.floor(ours.y - theirs.y - theirs.h) - 1];
  const [width, height] = [Math.ceil(ours.w + theirs.w) + 4, Math.ceil(ours.h + theirs.h) + 4];
  const changes = new Int32Array(width * height);
  const corner = (a.rect.y - b.rect.y - top) * width + a.rect.x - b.rect.x - left;
  maskOf(a).forEach((row, y) => {
    maskOf(b).forEach((other, otherY) => {
      const start = corner + (y - otherY) * width;
      for (let i = 0; i < row.length; i += 2) {
        for (let j = 0; j < other.length; j += 2) {
          changes[start + row[i] - other[j + 1] + 1]++;
          changes[start + row[i + 1] - other[j]]--;
        }
      }
    });
  });
  let depth = 0;
  const hits = Uint8Array.from(changes, (change) => Number((depth += change) > 0));
  /** @type {Pair | null} */
  let worst = null;
  let widest = -1;
  squaredGaps(hits, width).forEach((gap, at) => {
    if (gap < widest || hits[at]) return;
    /** @type {Pair} */
    const offset = [left + (at % width), top + Math.floor(at / width)];
    if (overlapDepth(kind, a, b, offset) > TOUCH) [worst, widest] = [offset, gap];
  });
  return worst;
}

/** @type {(...rects: Rect[]) => Rect} */
function around(...rects) {
  const [x, y] = [Math.min(...rects.map((rect) => rect.x)), Math.min(...rects.map((rect) => rect.y))];
  const [right, bottom] = [Math.max(...rects.map((rect) => rect.x + rect.w)), Math.max(...rects.map((rect) => rect.y + rect.h))];
  return { x, y, w: right - x, h: bottom - y };
}

/** The box that holds a sprite's rect and circle. @type {(art: Art) => Rect} */
function reachOf({ rect, circle: { x, y, r } }) {
  return around(rect, { x: x - r, y: y - r, w: 2 * r, h: 2 * r });
}
