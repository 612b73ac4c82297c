// A Godot node's fields, with the numbers that the inspector has for it. The easel is in the px of
// the art, which a scaled or a turned sprite makes different.

/** @type {(shape: Shape, node: SceneNode) => FieldRow[]} */
function inspectorRows(shape, { toNode, toParent }) {
  if (shape.kind === "hull" || shape.kind === "polygon") {
    const corners = outlinesOf(shape).flatMap(ringsOf).flat();
    return corners.map((corner, index) => ({
      ...pointRow(`Corner ${index + 1}`, transformed(toNode, corner), (to) =>
        withCorner(shape, corner, [transformed(inverse(toNode), to)]),
      ),
      removed: () => withCorner(shape, corner, []),
    }));
  }
  const centre = centreOf(boundsOf(shape));
  const position = pointRow("Position", transformed(toParent, centre), (to) =>
    movedShape(shape, minus(transformed(inverse(toParent), to), centre)),
  );
  return [position, { label: "Size", fields: sizeFields(shape, [toNode[0], toNode[1], [0, 0]]) }];
}

/** @type {(shape: RectShape | Obb | Circle | Capsule, toNode: Affine) => Field[]} */
function sizeFields(shape, toNode) {
  /** What one px in a direction is to the node. @type {(angle: number) => Point} */
  const inNode = (angle) => transformed(toNode, direction(angle));
  /** @type {(label: string, px: number, angle: number, toShape: (px: number) => Shape) => Field} */
  const length = (label, px, angle, toShape) => {
    const scale = Math.hypot(...inNode(angle));
    return { label, value: px * scale, setTo: (value) => toShape(value / scale) };
  };
  if (shape.kind === "circle") return [length("radius", shape.r, 0, (r) => ({ ...shape, r }))];
  if (shape.kind === "capsule") {
    const angle = distance(shape.a, shape.b) ? angleOf(shape.a, shape.b) : Math.PI / 2;
    const height = distance(shape.a, shape.b) + 2 * shape.r;
    /** @type {(r: number, height: number) => Shape} */
    const sized = (r, height) => {
      const half = times(direction(angle), Math.max(height / 2 - r, 0));
      const centre = between(shape.a, shape.b);
      return { ...shape, a: minus(centre, half), b: plus(centre, half), r };
    };
    return [
      length("radius", shape.r, angle, (r) => sized(r, height)),
      length("height", height, angle, (px) => sized(Math.min(shape.r, px / 2), px)),
    ];
  }
  const box = boxOf(shape);
  const [across, down] = inNode(box.angle).map(Math.abs);
  const labels = across >= down ? ["width", "height"] : ["height", "width"];
  const fields = [
    length(labels[0], box.w, box.angle, (w) => shapeOfBox(shape.kind, { ...box, w })),
    length(labels[1], box.h, box.angle + Math.PI / 2, (h) => shapeOfBox(shape.kind, { ...box, h })),
  ];
  return across >= down ? fields : fields.reverse();
}
