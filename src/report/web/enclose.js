// Shapes round one part of the art. They follow the reader's edits, so they are fitted in the page.

/** As many corners as Box2D lets a polygon have. */
const MAX_HULL_CORNERS = 8;
/** The circle's centre comes within about 1 in so many of its radius. */
const CIRCLE_ROUNDS = 400;

/** One of each convex kind, round the solid pixels in `area`. @type {(art: Art, area: Hitbox) => Shape[]} */
function fitsToPart(art, area) {
  const pixels = shared(maskOf(art), finished(cellsOf(partsOf(area), 1)));
  const runs = cellCount(pixels) > 0 ? [...eachRun(pixels)] : area.map(boundsOf);
  const hull = convexHull(runs.flatMap(cornersOf));
  const boxes = edgesOf(hull).map(([start, end]) => boxAround(hull, angleOf(start, end)));
  const box = boxes.reduce((a, b) => (b.w * b.h < a.w * a.h ? b : a));
  return [
    { kind: "rect", ...around(runs) },
    circleAround(hull),
    capsuleAround(hull, box.w < box.h ? boxAround(hull, box.angle + Math.PI / 2) : box),
    shapeOfBox("obb", box),
    { kind: "hull", points: withFewCorners(hull) },
  ];
}

/** @type {(points: Point[], angle: number) => Box} */
function boxAround(points, angle) {
  const axes = /** @type {Affine} */ ([direction(angle), direction(angle + Math.PI / 2), [0, 0]]);
  const core = points.map((point) => transformed(inverse(axes), point));
  const bounds = partBounds({ core, radius: 0 });
  return { centre: transformed(axes, centreOf(bounds)), w: bounds.w, h: bounds.h, angle };
}

/** By Bădoiu and Clarkson: ever smaller steps towards the farthest point. @type {(points: Point[]) => Shape} */
function circleAround(points) {
  let centre = points[0];
  const farthest = () =>
    points.reduce((a, b) => (distance(b, centre) > distance(a, centre) ? b : a));
  for (let round = 2; round < CIRCLE_ROUNDS; round++)
    centre = between(centre, farthest(), 1 / round);
  centre = [Math.round(2 * centre[0]) / 2, Math.round(2 * centre[1]) / 2];
  return { kind: "circle", x: centre[0], y: centre[1], r: distance(centre, farthest()) };
}

/** As wide as `box`, and as short as the points allow. @type {(points: Point[], box: Box) => Shape} */
function capsuleAround(points, { centre, h, angle }) {
  const r = h / 2;
  let [first, last] = [0, 0];
  for (const point of points) {
    const along = dot(minus(point, centre), direction(angle));
    const across = dot(minus(point, centre), direction(angle + Math.PI / 2));
    const reach = Math.sqrt(Math.max(r ** 2 - across ** 2, 0));
    first = Math.min(first, along + reach);
    last = Math.max(last, along - reach);
  }
  const [a, b] = [first, last].map((along) => plus(centre, times(direction(angle), along)));
  return { kind: "capsule", a, b, r };
}

/** By Visvalingam: the corner that holds the least area goes first. @type {(ring: Point[]) => Point[]} */
function withFewCorners(ring) {
  const kept = [...ring];
  while (kept.length > MAX_HULL_CORNERS) {
    const areas = edgesOf(kept).map(([corner, next], index) =>
      turn(kept[(index || kept.length) - 1], corner, next),
    );
    kept.splice(areas.indexOf(Math.min(...areas)), 1);
  }
  return kept;
}
