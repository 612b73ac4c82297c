// Points, rings and convex parts. The y axis points down, and rings run clockwise on the screen.

/** Shapes within this many px touch, as in the library. */
const TOUCH = 1e-7;

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(a: Point, b: Point) => Point} */
const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
/** @type {(a: Point, b: Point) => Point} */
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
/** @type {(a: Point, factor: number) => Point} */
const times = (a, factor) => [a[0] * factor, a[1] * factor];
/** @type {(a: Point, b: Point) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(a: Point, b: Point, share?: number) => Point} */
const between = (a, b, share = 0.5) => plus(a, times(minus(b, a), share));
/** @type {(angle: number) => Point} */
const direction = (angle) => [Math.cos(angle), Math.sin(angle)];
/** @type {(from: Point, to: Point) => number} */
const angleOf = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);

/** @type {(affine: Affine, point: Point) => Point} */
const transformed = ([across, down, origin], [x, y]) =>
  plus(origin, plus(times(across, x), times(down, y)));

/** @type {(affine: Affine) => Affine} */
function inverse([across, down, origin]) {
  const factor = 1 / turn([0, 0], across, down);
  const axes = [times([down[1], -across[1]], factor), times([-down[0], across[0]], factor)];
  return [axes[0], axes[1], transformed([axes[0], axes[1], [0, 0]], times(origin, -1))];
}

/**
 * Above 0 if the way from a by b to c turns right.
 * @type {(a: Point, b: Point, c: Point) => number}
 */
const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/** @type {(ring: Point[]) => [Point, Point][]} */
const edgesOf = (ring) => ring.map((start, index) => [start, ring[(index + 1) % ring.length]]);

/** Below 0 for a ring that runs anticlockwise. @type {(ring: Point[]) => number} */
const areaOf = (ring) => edgesOf(ring).reduce((sum, [a, b]) => sum + turn(ring[0], a, b), 0) / 2;

/** The smallest rect that holds all of `rects`. @type {(rects: Rect[]) => Rect} */
const around = (rects) =>
  rects.reduce((a, b) => {
    const x = Math.min(a.x, b.x);
    const y = Math.min(a.y, b.y);
    return { x, y, w: Math.max(a.x + a.w, b.x + b.w) - x, h: Math.max(a.y + a.h, b.y + b.h) - y };
  });

/** @type {(centre: Point, half: number) => Rect} */
const squareAt = ([x, y], half) => ({ x: x - half, y: y - half, w: 2 * half, h: 2 * half });
/** @type {(rect: Rect) => Point} */
const centreOf = ({ x, y, w, h }) => [x + w / 2, y + h / 2];
/** @type {(rect: Rect) => number} */
const longerSide = ({ w, h }) => Math.max(w, h);
/** @type {(rect: Rect, offset: Point) => Rect} */
const movedRect = (rect, [dx, dy]) => ({ ...rect, x: rect.x + dx, y: rect.y + dy });

/** @type {(rect: Rect) => Point[]} */
const cornersOf = ({ x, y, w, h }) => [
  [x, y],
  [x + w, y],
  [x + w, y + h],
  [x, y + h],
];

/** @type {(start: Point, end: Point, point: Point) => Point} */
function nearestOnSegment(start, end, point) {
  const along = minus(end, start);
  const share = dot(minus(point, start), along) / (dot(along, along) || 1);
  return between(start, end, clamp(share, 0, 1));
}

/**
 * The x at which the line through an edge has this y.
 * @type {(edge: [Point, Point], y: number) => number}
 */
const xAt = ([a, b], y) => a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1]);

/** @type {(edge: [Point, Point], y: number) => boolean} */
const crossesLevel = ([a, b], y) => a[1] <= y !== b[1] <= y;

/** @type {(ring: Point[], point: Point) => boolean} */
function ringContains(ring, [x, y]) {
  const crossings = edgesOf(ring).filter((edge) => crossesLevel(edge, y) && xAt(edge, y) < x);
  return crossings.length % 2 === 1;
}

/** By Andrew's monotone chain. @type {(points: Point[]) => Point[]} */
function convexHull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  /** @type {(points: Point[]) => Point[]} */
  const half = (points) => {
    /** @type {Point[]} */
    const chain = [];
    // A turn as slight as rounding would leave an edge too short to have a direction.
    /** @type {(point: Point) => boolean} */
    const turnsRight = (point) =>
      turn(chain[chain.length - 2], chain[chain.length - 1], point) > 1e-9;
    for (const point of points) {
      while (chain.length > 1 && !turnsRight(point)) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  return sorted.length < 2 ? sorted : [...half(sorted), ...half(sorted.reverse())];
}

/**
 * Every shape is made of these: a point, a segment or a convex ring, grown by a radius.
 * @typedef {{core: Point[], radius: number}} Part
 */

/** @type {(part: Part) => Rect} */
const partBounds = ({ core, radius }) => around(core.map((corner) => squareAt(corner, radius)));

/**
 * How far `point` is inside the part, which is negative outside, and the part's nearest point.
 * @type {(part: Part, point: Point) => {depth: number, nearest: Point}}
 */
function probe({ core, radius }, point) {
  let onCore = core[0];
  let isInCore = core.length > 2;
  for (const [start, end] of edgesOf(core)) {
    const candidate = nearestOnSegment(start, end, point);
    if (distance(candidate, point) < distance(onCore, point)) onCore = candidate;
    isInCore &&= turn(start, end, point) >= 0;
  }
  const away = distance(onCore, point);
  const depth = isInCore ? radius + away : radius - away;
  return { depth, nearest: depth >= 0 ? point : between(onCore, point, radius / away) };
}

/**
 * The Minkowski difference: the offsets by which `theirs` can be moved to meet `ours`.
 * @type {(ours: Part, theirs: Part) => Part}
 */
const difference = (ours, theirs) => ({
  core: convexHull(ours.core.flatMap((our) => theirs.core.map((their) => minus(our, their)))),
  radius: ours.radius + theirs.radius,
});

/**
 * Where the line at `y` enters and leaves the part. If it misses, left is beyond right.
 * @type {(part: Part, y: number) => {left: number, right: number}}
 */
function spanAt({ core, radius }, y) {
  const xs = [];
  for (const [start, end] of edgesOf(core)) {
    const halfChord = Math.sqrt(radius ** 2 - (y - start[1]) ** 2);
    if (halfChord >= 0) xs.push(start[0] - halfChord, start[0] + halfChord);
    const outwards = times(direction(angleOf(start, end) - Math.PI / 2), radius);
    /** @type {[Point, Point]} */
    const side = [plus(start, outwards), plus(end, outwards)];
    if (crossesLevel(side, y)) xs.push(xAt(side, y));
  }
  return { left: Math.min(...xs), right: Math.max(...xs) };
}
