// Elements and drawings. Names reach the page only as text nodes and attribute values, never as markup.

/** @typedef {Record<string, string | number>} Attributes */

/** @type {<T extends Element>(element: T, attributes: Attributes, children: (Node | string)[]) => T} */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
const svg = (tag, attributes = {}, ...children) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input or a select. @type {(id: string) => HTMLInputElement} */
const control = (id) => /** @type {HTMLInputElement} */ (part(id));

/** @type {(kind: string) => HTMLElement} */
const swatch = (kind) => html("i", { class: `swatch ${kind}` });

/** A drawing of `subject` with a little room round it. @type {(subject: Rect, ...children: SVGElement[]) => SVGElement} */
function drawing({ x, y, w, h }, ...children) {
  const room = Math.max(w, h) * 0.05;
  const viewBox = `${x - room} ${y - room} ${w + 2 * room} ${h + 2 * room}`;
  return svg("svg", { viewBox, "aria-hidden": "true", class: Math.max(w, h) < 400 ? "crisp" : "" }, ...children);
}

/** @type {(art: Art) => SVGElement} */
function spriteImage({ image, content: { x, y, w, h } }) {
  return svg("image", { href: `data:image/png;base64,${image}`, x, y, width: w, height: h, preserveAspectRatio: "none" });
}

/** @type {(rect: Rect, classes: string) => SVGElement} */
const rectOutline = ({ x, y, w, h }, classes) => svg("rect", { x, y, width: w, height: h, class: `shape ${classes}` });

/** @type {(shape: Shape, classes?: string) => SVGElement} */
function shapeOutline({ kind, rings, radius: r }, classes = "") {
  let d = rings.map((ring) => `M${ring.join(" ")}Z`).join("");
  if (r > 0) {
    const [ax, ay, bx = ax, by = ay] = rings[0];
    const angle = Math.atan2(by - ay, bx - ax);
    const [sx, sy] = [r * Math.sin(angle), -r * Math.cos(angle)];
    const cap = `A${r} ${r} 0 0 1`;
    d = `M${ax + sx} ${ay + sy}L${bx + sx} ${by + sy}${cap} ${bx - sx} ${by - sy}L${ax - sx} ${ay - sy}${cap} ${ax + sx} ${ay + sy}Z`;
  }
  return svg("path", { d, class: `shape ${kind} ${classes}` });
}

/** @type {(shape: Shape) => Rect} */
function boundsOf({ rings, radius: r }) {
  const numbers = rings.flat();
  return around(...numbers.flatMap((x, at) => (at % 2 ? [] : [{ x: x - r, y: numbers[at + 1] - r, w: 2 * r, h: 2 * r }])));
}

/** @type {(ends: number[]) => SVGElement} */
const gapLine = ([x1, y1, x2, y2]) => svg("line", { x1, y1, x2, y2, class: "gap" });

/** A long name loses its middle, since names tend to differ at their ends. @type {(name: string) => HTMLElement} */
function nameLine(name) {
  const letters = [...name];
  return html("b", {}, ...[letters.slice(0, -7), letters.slice(-7)].map((half) => html("span", {}, half.join(""))));
}

/** @type {Map<Element, () => void>} */
const undrawn = new Map();

/** Cards are drawn only as they come near the screen, which keeps a long gallery quick. */
const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      undrawn.get(target)?.();
      undrawn.delete(target);
      nearScreen.unobserve(target);
    }
  },
  { rootMargin: "900px" },
);

/** @type {(index: number, name: string, notes: HTMLElement[], draw: (stage: HTMLElement) => void) => HTMLElement} */
function card(index, name, notes, draw) {
  const stage = html("div", { class: "stage" });
  const link = html("a", { class: "card", href: `#frame/${index}`, title: `${name}\n${report.frames[index].file}` }, stage, nameLine(name), ...notes);
  undrawn.set(link, () => draw(stage));
  nearScreen.observe(link);
  return link;
}

/** With every shape; the style sheet hides those that are switched off. @type {(index: number) => HTMLElement} */
function frameCard(index) {
  const { name, art } = report.frames[index];
  if (!art) return card(index, name, [html("small", {}, "empty")], () => {});
  const errors = ["rect", "circle"].map((kind) => `${kind} ${percent(shapeOf(art, kind).error)}`).join(" · ");
  const best = shapeOf(art, art.recommended);
  const notes = [html("small", {}, errors), html("small", { class: best.kind }, `use ${best.kind}: ${percent(best.error)}`)];
  return card(index, name, notes, (stage) => {
    const outlines = [...art.shapes.map((shape) => shapeOutline(shape)), shapeOutline(best, "recommended")];
    stage.append(drawing(around(art.rect, ...art.shapes.map(boundsOf)), spriteImage(art), ...outlines));
  });
}
