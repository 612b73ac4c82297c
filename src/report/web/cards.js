// The card that stands for a frame or an animation, in the overview and the gallery.

/** How many of a long name's last letters stay in view. */
const NAME_TAIL = 7;

/**
 * A long name loses its middle, since names tend to differ at their ends. The style sheet cuts the
 * first span short.
 * @type {(name: string) => HTMLElement}
 */
function nameLine(name) {
  const letters = [...name];
  const head = letters.slice(0, -NAME_TAIL).join("");
  const tail = letters.slice(-NAME_TAIL).join("");
  return html("b", {}, html("span", {}, head), html("span", {}, tail));
}

/**
 * How to draw each card that has not come near the screen yet.
 * @type {Map<Element, () => void>}
 */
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

/**
 * @type {(index: number, name: string, notes: HTMLElement[], draw: (stage: HTMLElement) => void) =>
 *   HTMLElement}
 */
function card(index, name, notes, draw) {
  const stage = html("div", { class: "stage" });
  const link = html(
    "a",
    { class: "card", href: `#frame/${index}`, title: `${name}\n${report.frames[index].file}` },
    stage,
    nameLine(name),
    ...notes,
  );
  undrawn.set(link, () => draw(stage));
  nearScreen.observe(link);
  return link;
}

/**
 * With every shape; the style sheet hides those that are switched off.
 * @type {(index: number) => HTMLElement}
 */
function frameCard(index) {
  const { name, art } = report.frames[index];
  if (!art) return card(index, name, [html("small", {}, "empty")], () => {});
  const errors = (storedShape(art) ? ["hitbox", "rect"] : SIMPLE_KINDS)
    .map((kind) => `${kind} ${percent(shapeOf(art, kind).error)}`)
    .join(" · ");
  const best = shapeOf(art, art.recommended);
  const notes = [
    html("small", {}, errors),
    html("small", { class: best.kind }, `use ${best.kind}: ${percent(best.error)}`),
  ];
  return card(index, name, notes, (stage) => {
    const outlines = [
      ...art.shapes.map((shape) => shapeOutline(shape)),
      shapeOutline(best, "recommended"),
    ];
    stage.append(
      drawing(around(art.rect, ...art.shapes.map(boundsOf)), spriteImage(art), ...outlines),
    );
  });
}
