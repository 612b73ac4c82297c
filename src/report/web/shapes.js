// The six kinds of shape: their parts, their bounds, and whether they are sound.

/** @type {(shape: Shape) => Outline[]} */
function outlinesOf(shape) {
  if (shape.kind === "polygon") return shape.outlines;
  if (shape.kind === "rect") return [{ points: cornersOf(shape), holes: [] }];
  return "points" in shape ? [{ points: shape.points, holes: [] }] : [];
}

/** @type {(outline: Outline) => Point[][]} */
const ringsOf = ({ points, holes }) => [points, ...holes];

/** @type {(shape: Shape) => Part[]} */
function shapeParts(shape) {
  if (shape.kind === "circle") return [{ core: [[shape.x, shape.y]], radius: shape.r }];
  if (shape.kind === "capsule") return [{ core: [shape.a, shape.b], radius: shape.r }];
  const outlines = outlinesOf(shape);
  const pieces = shape.kind === "polygon" ? outlines.flatMap(trapezoids) : [outlines[0].points];
  return pieces.map((piece) => ({ core: convexHull(piece), radius: 0 }));
}

/** @type {(hitbox: Hitbox) => Part[]} */
const partsOf = (hitbox) => hitbox.flatMap(shapeParts);

/**
 * Cuts an outline into convex pieces. Between the levels of its corners, its edges pair up as the
 * sides of trapezoids. One grows downwards for as long as it has the same two sides.
 * @type {(outline: Outline) => Point[][]}
 */
function trapezoids(outline) {
  const edges = ringsOf(outline).flatMap(edgesOf);
  const levels = [...new Set(edges.map(([start]) => start[1]))].sort((a, b) => a - b);
  /** @type {{left: [Point, Point], right: [Point, Point], top: number, bottom: number}[]} */
  const found = [];
  for (let level = 1; level < levels.length; level++) {
    const top = levels[level - 1];
    const bottom = levels[level];
    const middle = (top + bottom) / 2;
    const sides = edges.filter((edge) => crossesLevel(edge, top));
    sides.sort((a, b) => xAt(a, middle) - xAt(b, middle));
    for (let side = 1; side < sides.length; side += 2) {
      const left = sides[side - 1];
      const right = sides[side];
      const above = found.find(
        (each) => each.left === left && each.right === right && each.bottom === top,
      );
      if (above) above.bottom = bottom;
      else found.push({ left, right, top, bottom });
    }
  }
  return found.map(({ left, right, top, bottom }) => [
    [xAt(left, top), top],
    [xAt(right, top), top],
    [xAt(right, bottom), bottom],
    [xAt(left, bottom), bottom],
  ]);
}

/** @type {(shape: Shape) => Rect} */
function boundsOf(shape) {
  if ("r" in shape) return partBounds(shapeParts(shape)[0]);
  return partBounds({ core: outlinesOf(shape).flatMap(({ points }) => points), radius: 0 });
}

/** The rect that holds some art and shapes. @type {(art: Art, shapes: Shape[]) => Rect} */
const reachOf = (art, shapes) => around([art.rect, ...shapes.map(boundsOf)]);

/**
 * The shape with `change` made to each of its points.
 * @type {(shape: Shape, change: (point: Point) => Point) => Shape}
 */
function withPoints(shape, change) {
  if (shape.kind === "capsule") return { ...shape, a: change(shape.a), b: change(shape.b) };
  if (shape.kind === "polygon") return withRings(shape, (ring) => ring.map(change));
  if ("points" in shape) return { ...shape, points: shape.points.map(change) };
  const [x, y] = change([shape.x, shape.y]);
  return { ...shape, x, y };
}

/**
 * The same for each ring. One that is left with no points is dropped.
 * @type {(shape: Hull | Polygon, change: (ring: Point[]) => Point[]) => Shape}
 */
function withRings(shape, change) {
  if (shape.kind === "hull") return { ...shape, points: change(shape.points) };
  const outlines = shape.outlines.map(({ points, holes }) => ({
    points: change(points),
    holes: holes.map(change).filter((hole) => hole.length > 0),
  }));
  return { ...shape, outlines: outlines.filter(({ points }) => points.length > 0) };
}

/** @type {(shape: Shape, offset: Point) => Shape} */
const movedShape = (shape, offset) => withPoints(shape, (point) => plus(point, offset));

/** @type {(hitbox: Hitbox, offset: Point) => Hitbox} */
const movedHitbox = (hitbox, offset) => hitbox.map((shape) => movedShape(shape, offset));

/** Left for right, about the upright line at `axis`. @type {(shape: Shape, axis: number) => Shape} */
function mirroredShape(shape, axis) {
  if (shape.kind === "rect") return { ...shape, x: 2 * axis - shape.x - shape.w };
  const mirrored = withPoints(shape, ([x, y]) => [2 * axis - x, y]);
  // Rings must go on running the same way round.
  if (mirrored.kind === "polygon") return withRings(mirrored, (ring) => [...ring].reverse());
  return "points" in mirrored ? { ...mirrored, points: [...mirrored.points].reverse() } : mirrored;
}

/** Corners that agree to within this many px were meant to be the same, as in the library. */
const SAME_PLACE = 1e-4;

/**
 * As in the library, a box that is out of square is a hull, and a hull with a dent is a polygon.
 * @type {(shape: Shape) => Shape}
 */
function withTrueKind(shape) {
  if (!("points" in shape)) return shape;
  const { points } = shape;
  if (shape.kind === "obb" && isRectangle(points)) return shape;
  const isConvex = areaOf(convexHull(points)) - Math.abs(areaOf(points)) < SAME_PLACE;
  return isConvex ? { kind: "hull", points } : { kind: "polygon", outlines: outlinesOf(shape) };
}

/** Its diagonals are equal, and halve each other. @type {(ring: Point[]) => boolean} */
function isRectangle(ring) {
  if (ring.length !== 4) return false;
  const [a, b, c, d] = ring;
  const areEqual = Math.abs(distance(a, c) - distance(b, d)) < SAME_PLACE;
  return areEqual && distance(between(a, c), between(b, d)) < SAME_PLACE;
}

/** In px. A hitbox is kept this near its canvas, so that it can still be measured. */
const MAX_REACH = 20000;

/**
 * Why the library would refuse the shape, or "" if it would not.
 * @type {(shape: Shape) => string}
 */
function faultOf(shape) {
  if ("r" in shape && !(shape.r > 0)) return "A radius must be more than 0.";
  if ("w" in shape && !(shape.w > 0 && shape.h > 0)) return "A side must be more than 0.";
  const outlines = outlinesOf(shape);
  const hasArea = outlines.flatMap(ringsOf).every((ring) => Math.abs(areaOf(ring)) > SAME_PLACE);
  if (!hasArea || !("r" in shape || outlines.length > 0)) return "A shape must have some area.";
  const numbers = cornersOf(boundsOf(shape)).flat();
  if (!numbers.every((number) => Math.abs(number) <= MAX_REACH))
    return "That is too far from the art.";
  if (outlines.some(edgesMeet)) return "Edges must not cross or touch.";
  return outlines.every(holesAreInside) ? "" : "A hole must lie inside its outline.";
}

/** Other than at the corner that joins them. @type {(outline: Outline) => boolean} */
function edgesMeet(outline) {
  const edges = ringsOf(outline).flatMap(edgesOf);
  /** @type {(ours: [Point, Point], theirs: [Point, Point]) => boolean} */
  const straddles = ([a, b], [c, d]) => turn(a, b, c) * turn(a, b, d) < 0;
  /** @type {(edge: [Point, Point], corner: Point) => boolean} */
  const touches = (edge, corner) =>
    !edge.includes(corner) && distance(nearestOnSegment(...edge, corner), corner) < SAME_PLACE;
  return edges.some((ours) =>
    edges.some(
      (theirs) => touches(ours, theirs[0]) || (straddles(ours, theirs) && straddles(theirs, ours)),
    ),
  );
}

/** @type {(outline: Outline) => boolean} */
const holesAreInside = ({ points, holes }) =>
  holes.every(
    (hole) =>
      ringContains(points, hole[0]) &&
      !holes.some((other) => other !== hole && ringContains(other, hole[0])),
  );

/**
 * How deeply two hitboxes overlap when the second is moved by `offset`: about 0 if they only touch,
 * and less if they are apart.
 * @type {(ours: Part[], theirs: Part[], offset: Point) => number}
 */
function overlapDepth(ours, theirs, offset) {
  const theirBounds = theirs.map((part) => movedRect(partBounds(part), offset));
  let deepest = -Infinity;
  for (const our of ours) {
    const ourBounds = partBounds(our);
    for (const [index, bounds] of theirBounds.entries()) {
      const { w, h } = around([ourBounds, bounds]);
      const areApart = w > ourBounds.w + bounds.w + 1 || h > ourBounds.h + bounds.h + 1;
      if (areApart) continue;
      deepest = Math.max(deepest, probe(difference(our, theirs[index]), offset).depth);
    }
  }
  return deepest;
}
