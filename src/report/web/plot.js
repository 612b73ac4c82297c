// The plot of rect error against circle error, with a mark for each frame.

/** The plot's square, inside a view box that leaves room for the axes' labels. */
const PLOT = { viewBox: "0 0 600 570", left: 84, top: 14, side: 490 };

/** More marks than this are no tab stops: they would trap a keyboard, and the gallery has them. */
const MAX_TAB_STOPS = 30;

/** @type {(art: Art) => number[]} */
const simpleErrors = (art) => ["rect", "circle"].map((kind) => fitOf(art, kind)?.error ?? 0);

/** @type {() => SVGElement} */
function scatterPlot() {
  const errors = solidFrames.flatMap(({ art }) => simpleErrors(art));
  // Both axes end at the first multiple of 10% that holds every error.
  const tenths = Math.ceil(10 * Math.max(0.1, ...errors));
  const plot = svg("svg", {
    viewBox: PLOT.viewBox,
    role: "group",
    "aria-label": "Rect error against circle error",
  });
  plot.append(...plotGrid(tenths), ...plotCaptions());
  plot.append(...solidFrames.map((frame) => plotMark(frame, tenths)));
  return plot;
}

/** @type {(rectError: number, circleError: number, tenths: number) => Point} */
function plotPosition(rectError, circleError, tenths) {
  const scale = (10 * PLOT.side) / tenths;
  return [PLOT.left + rectError * scale, PLOT.top + PLOT.side - circleError * scale];
}

/** @type {(x: number, y: number, anchor: string, text: string) => SVGElement} */
const plotLabel = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);

/** The grid lines and their numbers. @type {(tenths: number) => SVGElement[]} */
function plotGrid(tenths) {
  const { left, top, side } = PLOT;
  // More than six numbers crowd an axis.
  const stride = tenths > 6 ? 2 : 1;
  const parts = [];
  for (let tick = 0; tick <= tenths; tick += stride) {
    const [x, y] = plotPosition(tick / 10, tick / 10, tenths);
    parts.push(svg("path", { class: "grid", d: `M${x} ${top}v${side}M${left} ${y}h${side}` }));
    parts.push(plotLabel(x, top + side + 24, "middle", `${tick * 10}%`));
    parts.push(plotLabel(left - 8, y + 5, "end", `${tick * 10}%`));
  }
  return parts;
}

/** The diagonal of equal error, what each side of it means, and the axes' names. */
function plotCaptions() {
  const { left, top, side } = PLOT;
  const upright = { transform: `translate(18 ${top + side / 2}) rotate(-90)` };
  return [
    svg("path", { class: "even", d: `M${left} ${top + side}l${side} ${-side}` }),
    plotLabel(left + 10, top + 22, "start", "● rect is better"),
    plotLabel(left + side - 10, top + side - 12, "end", "▲ circle is better"),
    plotLabel(left + side / 2, top + side + 56, "middle", "rect error"),
    svg("g", upright, plotLabel(0, 0, "middle", "circle error")),
  ];
}

/**
 * A link to a frame: a dot if its rect is better, and a triangle if its circle is.
 * @type {(frame: SolidFrame, tenths: number) => SVGElement}
 */
function plotMark({ id, name, art }, tenths) {
  const [rectError, circleError] = simpleErrors(art);
  const winner = rectError <= circleError ? "rect" : "circle";
  const [x, y] = plotPosition(rectError, circleError, tenths);
  const mark =
    winner === "rect"
      ? svg("circle", { cx: x, cy: y, r: 4.5 })
      : svg("path", { d: `M${x} ${y - 6}l5.5 10h-11z` });

  const text = `${name}: rect ${percent(rectError)}, circle ${percent(circleError)}`;
  const tabindex = solidFrames.length > MAX_TAB_STOPS ? -1 : 0;
  const link = svg(
    "a",
    { id: `mark-${id}`, href: linkTo("frame", { id }), class: winner, tabindex },
    svg("title", {}, text),
    mark,
  );
  link.addEventListener("pointerenter", () => {
    part("plot-hint").textContent = text;
  });
  return link;
}
