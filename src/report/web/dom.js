// Making and finding elements. Names reach the page only as text nodes and attribute values, never
// as markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @type {<T extends Element>(element: T, attributes: Attributes, children?: (Node | string)[]) =>
 *   T}
 */
function filled(element, attributes, children = []) {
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

/** An input, a select or a button. @type {(id: string) => HTMLInputElement} */
const control = (id) => /** @type {HTMLInputElement} */ (part(id));

/** @type {(id: string) => HTMLDialogElement} */
const dialog = (id) => /** @type {HTMLDialogElement} */ (part(id));

/** @type {(attributes: Attributes, act: () => void, ...label: (Node | string)[]) => HTMLElement} */
function button(attributes, act, ...label) {
  const element = html("button", { type: "button", ...attributes }, ...label);
  element.addEventListener("click", act);
  return element;
}

/**
 * Replaces an element's children. If one had the keyboard, its namesake gets it.
 * @type {(id: string, children: Node[]) => void}
 */
function refill(id, children) {
  const focused = part(id).contains(document.activeElement) && document.activeElement?.id;
  part(id).replaceChildren(...children);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * Each option is a value and its label.
 * @type {(id: string, options: string[][], chosen: string) => void}
 */
function showOptions(id, options, chosen) {
  const listed = JSON.stringify(options);
  // An open list would close if it were made again.
  if (part(id).dataset.listed !== listed) {
    part(id).replaceChildren(...options.map(([value, label]) => html("option", { value }, label)));
    part(id).dataset.listed = listed;
  }
  control(id).value = options.some(([value]) => value === chosen) ? chosen : options[0][0];
}

/** Without `href`, the link is disabled. @type {(id: string, href: string | undefined) => void} */
function pointLink(id, href) {
  if (href) part(id).setAttribute("href", href);
  else part(id).removeAttribute("href");
}

/**
 * Has a select or a text box change the setting of that name.
 * @type {(id: string, name: string) => void}
 */
function bindSetting(id, name) {
  part(id).addEventListener("input", () => changeSettings({ [name]: control(id).value }));
}

/** The same for a check box that is on by default. @type {(id: string, name: string) => void} */
function bindSwitch(id, name) {
  part(id).addEventListener("input", () =>
    changeSettings({ [name]: control(id).checked ? "" : "off" }),
  );
}

/** How many px an arrow key moves something while Shift is held. */
const LONG_STRIDE = 10;

/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The move that a key asks for, if any. @type {(event: KeyboardEvent) => Point | undefined} */
function arrowMove(event) {
  const way = ARROWS[event.key];
  // With Alt they are the browser's Back and Forward.
  if (!way || event.altKey || event.metaKey) return undefined;
  event.preventDefault();
  return times(way, event.shiftKey ? LONG_STRIDE : 1);
}

/**
 * Where the pointer is, in the units of a stage's drawing.
 * @type {(stage: HTMLElement, event: MouseEvent) => Point}
 */
function pointerIn(stage, { clientX, clientY }) {
  const toDrawing = stage.querySelector("svg")?.getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toDrawing);
  return [x, y];
}

let isDragging = false;

/**
 * Follows a pointer that has gone down on `stage`. `move` is told how far it has come, in the units
 * of the drawing. Escape cancels the drag.
 * @type {(stage: HTMLElement, down: PointerEvent, move: (by: Point) => void,
 *   end: (ending: "drop" | "click" | "cancel") => void) => void}
 */
function followDrag(stage, down, move, end) {
  if (down.button > 1 || !down.isPrimary) return;
  // The drawing may move during the drag, so the way is measured on the screen.
  const scale = stage.querySelector("svg")?.getScreenCTM()?.a ?? 1;
  const dragging = new AbortController();
  /** @type {(ending: "drop" | "click" | "cancel") => void} */
  const finish = (ending) => {
    dragging.abort();
    isDragging = false;
    end(ending);
  };
  isDragging = true;
  /**
   * @type {(type: "pointermove" | "pointerup" | "pointercancel", act: (event: PointerEvent) =>
   *   void) => void}
   */
  const on = (type, act) => {
    /** @type {(event: PointerEvent) => void} */
    const listener = (event) => void (event.pointerId === down.pointerId && act(event));
    stage.addEventListener(type, listener, { signal: dragging.signal });
  };
  stage.setPointerCapture(down.pointerId);
  let hasMoved = false;
  on("pointermove", (event) => {
    // A click is seldom quite still.
    /** @type {Point} */
    const way = [event.clientX - down.clientX, event.clientY - down.clientY];
    hasMoved ||= Math.hypot(...way) > (down.pointerType === "touch" ? 6 : 2);
    if (hasMoved) move(times(way, 1 / scale));
  });
  on("pointerup", () => finish(hasMoved ? "drop" : "click"));
  on("pointercancel", () => finish("cancel"));
  addEventListener("keydown", (event) => event.key === "Escape" && finish("cancel"), {
    signal: dragging.signal,
  });
}
