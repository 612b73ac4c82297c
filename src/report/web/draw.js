// Drawings of art and shapes, in the px of a frame's canvas.

/** The margin round a drawing, as a share of its longer side. */
const MARGIN = 0.05;

/** Art under this many px is shown enlarged, so its pixels are kept square and not smoothed. */
const MAX_CRISP_SIDE = 400;

/** Art with more runs than this is slow to draw as a path, and goes without a silhouette. */
const MAX_RUNS_DRAWN = 50000;

/** How many colours the style sheet has for named hitboxes. */
const BOX_COLOURS = 4;

/** @type {(classes: string) => HTMLElement} */
const swatch = (classes) => html("i", { class: `swatch ${classes}` });

/** @type {(rect: Rect, margin: number) => Rect} */
const grown = ({ x, y, w, h }, margin) => ({
  x: x - margin,
  y: y - margin,
  w: w + 2 * margin,
  h: h + 2 * margin,
});

/** Has a drawing show `view`. @type {(drawing: SVGElement, view: Rect) => SVGElement} */
const framed = (drawing, view) =>
  filled(drawing, {
    viewBox: `${view.x} ${view.y} ${view.w} ${view.h}`,
    "aria-hidden": "true",
    class: longerSide(view) < MAX_CRISP_SIDE ? "crisp" : "",
  });

/**
 * A drawing of `subject` with a little room round it.
 * @type {(subject: Rect, ...children: SVGElement[]) => SVGElement}
 */
const drawing = (subject, ...children) =>
  framed(svg("svg", {}, ...children), grown(subject, longerSide(subject) * MARGIN));

/**
 * Gives a stage the checks that its art shows best on.
 * @type {(stage: HTMLElement, arts: Art[]) => void}
 */
function setBackdrop(stage, arts) {
  const tones = new Set(arts.map(({ tone }) => tone).filter(Boolean));
  stage.dataset.tone = [...tones].sort().join(" ");
}

/** @type {(offset: Point, ...children: SVGElement[]) => SVGElement} */
const group = (offset, ...children) => svg("g", { transform: `translate(${offset})` }, ...children);

/** @type {(rect: Rect) => Attributes} */
const placed = ({ x, y, w, h }) => ({ x, y, width: w, height: h });

/** @type {(art: Art) => SVGElement} */
const spriteImage = ({ image, content }) =>
  svg("image", {
    href: `data:image/png;base64,${image}`,
    ...placed(content),
    preserveAspectRatio: "none",
  });

/** @type {(runs: Runs) => string} */
const runsPath = (runs) =>
  Array.from(eachRun(runs), ({ x, y, w }) => `M${x} ${y}h${w}v1h${-w}z`).join("");

/** @type {(art: Art, classes: string) => SVGElement} */
function silhouette(art, classes) {
  const mask = maskOf(art);
  const runCount = mask.rows.reduce((sum, row) => sum + row.length / 2, 0);
  return svg("path", { class: classes, d: runCount > MAX_RUNS_DRAWN ? "" : runsPath(mask) });
}

/**
 * The art over its silhouette, which shows wherever a solid pixel is faint.
 * @type {(art: Art) => SVGElement}
 */
const solidArt = (art) => svg("g", {}, silhouette(art, "solid"), spriteImage(art));

/** @type {(shape: Shape) => string} */
function shapePath(shape) {
  if (!("r" in shape)) {
    const rings = outlinesOf(shape).flatMap(ringsOf);
    return rings.map((ring) => `M${ring.join(" ")}Z`).join("");
  }
  // Two straight sides and two half circles. A circle is the case in which the ends are one point.
  const [start, end = start] = shapeParts(shape)[0].core;
  const side = times(direction(angleOf(start, end) - Math.PI / 2), shape.r);
  const halfCircleTo = `A${shape.r} ${shape.r} 0 0 1 `;
  return [
    `M${plus(start, side)}L${plus(end, side)}`,
    halfCircleTo + minus(end, side),
    `L${minus(start, side)}`,
    `${halfCircleTo}${plus(start, side)}Z`,
  ].join("");
}

/**
 * Each shape has its kind's colour, unless `classes` gives another.
 * @type {(hitbox: Hitbox, classes?: string) => SVGElement}
 */
const outline = (hitbox, classes = "") =>
  svg(
    "g",
    {},
    ...hitbox.map((shape) =>
      svg("path", { d: shapePath(shape), class: `shape ${shape.kind} ${classes}` }),
    ),
  );

/**
 * The class that colours a hitbox among those of `names`.
 * @type {(name: string, names: string[]) => string}
 */
const boxColour = (name, names) => `box-${names.indexOf(name) % BOX_COLOURS}`;

/** @type {(gap: Gap, classes?: string) => SVGElement} */
const gapLine = ({ from, to }, classes = "") =>
  svg("path", { d: `M${from}L${to}`, class: `gap ${classes}` });
