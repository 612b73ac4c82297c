// The ways to adjust each kind of shape: handles to drag, and fields to type in. Each gives a new
// shape, which may be unsound.

/**
 * `role` is its class. It is shown `beside` its point by some steps of its own size, if it would
 * hide another.
 * @typedef {{role: string, label: string, at: Point, beside?: Point, movedTo: (to: Point) => Shape,
 *   removed?: () => Shape}} Handle
 * @typedef {{label: string, value: number, setTo: (value: number) => Shape}} Field
 * @typedef {{label: string, fields: Field[], removed?: () => Shape}} FieldRow
 */

/** The corners and the middles of the sides of a box, from -1 to 1. @type {[string, Point][]} */
const BOX_GRIPS = [
  ["Top left", [-1, -1]],
  ["Top", [0, -1]],
  ["Top right", [1, -1]],
  ["Right", [1, 0]],
  ["Bottom right", [1, 1]],
  ["Bottom", [0, 1]],
  ["Bottom left", [-1, 1]],
  ["Left", [-1, 0]],
];

/**
 * A rect at an angle, in radians.
 * @typedef {{centre: Point, w: number, h: number, angle: number}} Box
 */

/** @type {(shape: RectShape | Obb) => Box} */
function boxOf(shape) {
  if (shape.kind === "rect") return { centre: centreOf(shape), w: shape.w, h: shape.h, angle: 0 };
  const [a, b, c] = shape.points;
  return { centre: between(a, c), w: distance(a, b), h: distance(b, c), angle: angleOf(a, b) };
}

/** @type {(box: Box, grip: Point) => Point} */
function pointOnBox({ centre, w, h, angle }, [across, down]) {
  const alongWidth = times(direction(angle), (across * w) / 2);
  const alongHeight = times(direction(angle + Math.PI / 2), (down * h) / 2);
  return plus(centre, plus(alongWidth, alongHeight));
}

/** @type {(kind: "rect" | "obb", box: Box) => Shape} */
function shapeOfBox(kind, box) {
  const [x, y] = pointOnBox(box, [-1, -1]);
  if (kind === "rect") return { kind, x, y, w: box.w, h: box.h };
  const sized = { ...box, w: Math.max(box.w, 0), h: Math.max(box.h, 0) };
  return { kind, points: cornersOf(squareAt([0, 0], 1)).map((grip) => pointOnBox(sized, grip)) };
}

/**
 * The box with one grip moved, and the opposite one kept.
 * @type {(box: Box, grip: Point, to: Point) => Box}
 */
function resizedBox(box, grip, to) {
  const move = minus(to, pointOnBox(box, grip));
  const wider = grip[0] * dot(move, direction(box.angle));
  const taller = grip[1] * dot(move, direction(box.angle + Math.PI / 2));
  const centre = pointOnBox({ ...box, w: wider, h: taller }, grip);
  return { ...box, centre, w: box.w + wider, h: box.h + taller };
}

/**
 * `snap` rounds a length as the reader wishes.
 * @type {(shape: Shape, snap: (px: number) => number) => Handle[]}
 */
function handlesOf(shape, snap) {
  if (shape.kind === "rect" || shape.kind === "obb") return boxHandles(shape);
  if (shape.kind === "hull" || shape.kind === "polygon") return ringHandles(shape);
  const [a, b] = shape.kind === "circle" ? Array(2).fill([shape.x, shape.y]) : [shape.a, shape.b];
  const sideways = direction(shape.kind === "circle" ? 0 : angleOf(a, b) - Math.PI / 2);
  /** @type {Handle} */
  const radius = {
    role: "round",
    label: "Radius",
    at: plus(between(a, b), times(sideways, shape.r)),
    // It is the width that is snapped, so that both sides can lie between pixels.
    movedTo: (to) => ({ ...shape, r: snap(2 * dot(minus(to, a), sideways)) / 2 }),
  };
  if (shape.kind === "circle") return [radius];
  return [
    { role: "corner", label: "First end", at: a, movedTo: (to) => ({ ...shape, a: to }) },
    { role: "corner", label: "Second end", at: b, movedTo: (to) => ({ ...shape, b: to }) },
    radius,
  ];
}

/** @type {(shape: RectShape | Obb) => Handle[]} */
function boxHandles(shape) {
  const box = boxOf(shape);
  /** @type {Handle[]} */
  const handles = BOX_GRIPS.map(([label, grip]) => ({
    role: "corner",
    label,
    at: pointOnBox(box, grip),
    movedTo: (to) => shapeOfBox(shape.kind, resizedBox(box, grip, to)),
  }));
  if (shape.kind === "rect") return handles;
  handles.push({
    role: "round",
    label: "Angle",
    at: pointOnBox(box, [1, 0]),
    beside: direction(box.angle),
    movedTo: (to) => shapeOfBox("obb", { ...box, angle: angleOf(box.centre, to) }),
  });
  return handles;
}

/** @type {(shape: Hull | Polygon, bounds: Rect) => Shape} */
function stretchedTo(shape, bounds) {
  const old = boundsOf(shape);
  return withPoints(shape, ([x, y]) => [
    bounds.x + ((x - old.x) * Math.max(bounds.w, 0)) / old.w,
    bounds.y + ((y - old.y) * Math.max(bounds.h, 0)) / old.h,
  ]);
}

/**
 * The shape with some points in place of one corner. A ring that is left with under three goes.
 * @type {(shape: Hull | Polygon, corner: Point, points: Point[]) => Shape}
 */
const withCorner = (shape, corner, points) =>
  withRings(shape, (ring) => {
    const changed = ring.flatMap((each) => (each === corner ? points : [each]));
    return changed.length < 3 ? [] : changed;
  });

/** @type {(shape: Hull | Polygon) => Handle[]} */
function ringHandles(shape) {
  const edges = outlinesOf(shape).flatMap(ringsOf).flatMap(edgesOf);
  const bounds = boundsOf(shape);
  /** @type {Handle[]} */
  const corners = edges.map(([corner], index) => ({
    role: "corner",
    label: `Corner ${index + 1}`,
    at: corner,
    movedTo: (to) => withCorner(shape, corner, [to]),
    removed: () => withCorner(shape, corner, []),
  }));
  /** @type {Handle[]} */
  const middles = edges.map(([start, end], index) => ({
    // On a short edge it would be in the corners' way.
    role: distance(start, end) > longerSide(bounds) / 6 ? "middle" : "middle crowded",
    label: `New corner after ${index + 1}`,
    at: between(start, end),
    movedTo: (to) => withCorner(shape, start, [start, to]),
  }));
  /** @type {Handle} */
  const size = {
    role: "round",
    label: "Size",
    at: cornersOf(bounds)[2],
    beside: [0.8, 0.8],
    movedTo: ([x, y]) => stretchedTo(shape, { ...bounds, w: x - bounds.x, h: y - bounds.y }),
  };
  return [...corners, size, ...middles];
}

/**
 * A field for each of `labels`' keys in `record`.
 * @type {<T extends Record<K, number>, K extends string>(record: T, labels: Record<K, string>,
 *   toShape: (record: T) => Shape) => Field[]}
 */
const fieldsFor = (record, labels, toShape) =>
  /** @type {(keyof typeof labels)[]} */ (Object.keys(labels)).map((key) => ({
    label: labels[key],
    value: record[key],
    setTo: (value) => toShape({ ...record, [key]: value }),
  }));

/** @type {(label: string, point: Point, toShape: (point: Point) => Shape) => FieldRow} */
const pointRow = (label, [x, y], toShape) => ({
  label,
  fields: fieldsFor({ x, y }, { x: "x", y: "y" }, (moved) => toShape([moved.x, moved.y])),
});

/** @type {(shape: Shape) => FieldRow[]} */
function fieldsOf(shape) {
  const size = { w: "width", h: "height" };
  switch (shape.kind) {
    case "rect":
      return [
        pointRow("Top left", [shape.x, shape.y], ([x, y]) => ({ ...shape, x, y })),
        { label: "Size", fields: fieldsFor(shape, size, (rect) => rect) },
      ];
    case "circle":
      return [
        pointRow("Centre", [shape.x, shape.y], ([x, y]) => ({ ...shape, x, y })),
        { label: "Size", fields: fieldsFor(shape, { r: "radius" }, (circle) => circle) },
      ];
    case "capsule":
      return [
        pointRow("First end", shape.a, (a) => ({ ...shape, a })),
        pointRow("Second end", shape.b, (b) => ({ ...shape, b })),
        { label: "Size", fields: fieldsFor(shape, { r: "radius" }, (capsule) => capsule) },
      ];
    case "obb": {
      const box = boxOf(shape);
      const degrees = { value: (box.angle * 180) / Math.PI };
      /** @type {(degrees: {value: number}) => Shape} */
      const turned = ({ value }) => shapeOfBox("obb", { ...box, angle: (value * Math.PI) / 180 });
      return [
        pointRow("Centre", box.centre, (centre) => shapeOfBox("obb", { ...box, centre })),
        { label: "Size", fields: fieldsFor(box, size, (sized) => shapeOfBox("obb", sized)) },
        { label: "Angle", fields: fieldsFor(degrees, { value: "degrees" }, turned) },
      ];
    }
    default: {
      const bounds = boundsOf(shape);
      const corners = outlinesOf(shape).flatMap(ringsOf).flat();
      return [
        pointRow("Top left", [bounds.x, bounds.y], ([x, y]) =>
          stretchedTo(shape, { ...bounds, x, y }),
        ),
        { label: "Size", fields: fieldsFor(bounds, size, (sized) => stretchedTo(shape, sized)) },
        ...corners.map((corner, index) => ({
          ...pointRow(`Corner ${index + 1}`, corner, (to) => withCorner(shape, corner, [to])),
          removed: () => withCorner(shape, corner, []),
        })),
      ];
    }
  }
}
