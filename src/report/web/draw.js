// Elements and drawings. Names reach the page only as text nodes and attribute values, never as
// markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @type {<T extends Element>(element: T, attributes: Attributes, children: (Node | string)[]) => T}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input or a select. @type {(id: string) => HTMLInputElement} */
const control = (id) => /** @type {HTMLInputElement} */ (part(id));

/** @type {(kind: string) => HTMLElement} */
const swatch = (kind) => html("i", { class: `swatch ${kind}` });

/** The margin round a drawing, as a share of its longer side. */
const MARGIN = 0.05;

/** Art under this many px is shown enlarged, so its pixels are kept square and not smoothed. */
const MAX_CRISP_SIDE = 400;

/**
 * A drawing of `subject` with a little room round it.
 * @type {(subject: Rect, ...children: SVGElement[]) => SVGElement}
 */
function drawing({ x, y, w, h }, ...children) {
  const side = Math.max(w, h);
  const margin = side * MARGIN;
  const viewBox = `${x - margin} ${y - margin} ${w + 2 * margin} ${h + 2 * margin}`;
  const attributes = {
    viewBox,
    "aria-hidden": "true",
    class: side < MAX_CRISP_SIDE ? "crisp" : "",
  };
  return svg("svg", attributes, ...children);
}

/** @type {(art: Art) => SVGElement} */
function spriteImage({ image, content: { x, y, w, h } }) {
  return svg("image", {
    href: `data:image/png;base64,${image}`,
    x,
    y,
    width: w,
    height: h,
    preserveAspectRatio: "none",
  });
}

/** @type {(rect: Rect, classes: string) => SVGElement} */
const rectOutline = ({ x, y, w, h }, classes) =>
  svg("rect", { x, y, width: w, height: h, class: `shape ${classes}` });

/**
 * The path round a segment grown by `radius`: two straight sides and two half circles. A circle is
 * the case in which the segment is one point.
 * @type {(segment: number[], radius: number) => string}
 */
function capsulePath([startX, startY, endX = startX, endY = startY], radius) {
  const angle = Math.atan2(endY - startY, endX - startX);
  const normalX = radius * Math.sin(angle);
  const normalY = -radius * Math.cos(angle);
  const halfCircleTo = `A${radius} ${radius} 0 0 1`;
  return [
    `M${startX + normalX} ${startY + normalY}`,
    `L${endX + normalX} ${endY + normalY}`,
    `${halfCircleTo} ${endX - normalX} ${endY - normalY}`,
    `L${startX - normalX} ${startY - normalY}`,
    `${halfCircleTo} ${startX + normalX} ${startY + normalY}Z`,
  ].join("");
}

/** @type {(shape: Shape, classes?: string) => SVGElement} */
function shapeOutline({ kind, rings, radius }, classes = "") {
  const path =
    radius > 0
      ? capsulePath(rings[0], radius)
      : rings.map((ring) => `M${ring.join(" ")}Z`).join("");
  return svg("path", { d: path, class: `shape ${kind} ${classes}` });
}

/** @type {(shape: Shape) => Rect} */
function boundsOf({ rings, radius }) {
  const coordinates = rings.flat();
  const corners = [];
  for (let index = 0; index < coordinates.length; index += 2) {
    corners.push(circleBounds({ x: coordinates[index], y: coordinates[index + 1], r: radius }));
  }
  return around(...corners);
}

/** @type {(ends: number[]) => SVGElement} */
const gapLine = ([x1, y1, x2, y2]) => svg("line", { x1, y1, x2, y2, class: "gap" });
