// The headline figures, and the plot of rect error against circle error.

/** @type {(art: Art) => number} */
const simpleError = (art) => Math.min(shapeOf(art, "rect").error, shapeOf(art, "circle").error);

function buildOverview() {
  const { standings, maxError } = report.about;
  const [rect, circle] = standings.map((standing) => standing.median ?? 0);
  const typical = solidFrames.length === 1 ? "" : " of a typical sprite";
  part("headline").textContent = solidFrames.length
    ? `The rect${typical} is wrong on ${percent(rect)} of its hits, and the circle on ${percent(circle)}`
    : "No frame has a solid pixel";
  const served = solidFrames.filter(({ art }) => simpleError(art) <= maxError).length;
  const circleWins = solidFrames.filter(({ art }) => shapeOf(art, "circle").error < shapeOf(art, "rect").error).length;
  const empty = report.frames.length - solidFrames.length;
  const figures = [
    ["", report.frames.length, empty ? `frames, ${empty} of them empty` : "frames measured"],
    ["rect", solidFrames.length - circleWins, "better off with a rect"],
    ["circle", circleWins, "better off with a circle"],
    ["", solidFrames.length - served, `over ${percent(maxError)} error with either`],
  ];
  part("figures").append(...figures.map(([kind, value, label]) => html("div", { class: kind }, html("strong", {}, `${value}`), `${label}`)));

  const longest = Math.max(0.01, ...standings.map((standing) => standing.median ?? 0));
  for (const { kind, median } of standings) {
    const bar = html("i", { class: kind, style: `width: ${(100 * (median ?? 0)) / longest}%` });
    part("standings").append(html("span", {}, kind), bar, html("b", {}, percent(median ?? 0)));
  }
  const worst = [...solidFrames].sort((a, b) => simpleError(b.art) - simpleError(a.art)).slice(0, 6);
  part("worst").classList.add("hide-recommended", ...standings.slice(2).map(({ kind }) => `hide-${kind}`));
  part("worst").append(...worst.map(({ index }) => frameCard(index)));
  part("plot").append(scatterPlot());
  listProblems();
}

function listProblems() {
  const { errors, notices } = report.about;
  /** @type {(summary: string, lines: string[], urgent: boolean) => void} */
  const list = (summary, lines, urgent) => {
    const attributes = /** @type {Attributes} */ (urgent ? { class: "notice urgent", open: "" } : { class: "notice" });
    const items = html("ul", {}, ...lines.slice(0, 5000).map((line) => html("li", {}, line)));
    if (lines.length) part("problems").append(html("details", attributes, html("summary", {}, summary), items));
  };
  /** @type {(urgent: boolean) => string[]} */
  const texts = (urgent) => notices.filter((notice) => notice.urgent === urgent).map((notice) => notice.text);
  list("Some frames were left out", texts(true), true);
  list(`${counted(errors.length, "file")} failed`, errors, true);
  list(counted(texts(false).length, "warning"), texts(false), false);
}

function scatterPlot() {
  const [left, top, side] = [84, 14, 490];
  const errors = solidFrames.map(({ art }) => ["rect", "circle"].map((kind) => shapeOf(art, kind).error));
  const tenths = Math.ceil(10 * Math.max(0.1, ...errors.flat()));
  /** @type {(across: number, up: number) => Pair} */
  const at = (across, up) => [left + (across * 10 * side) / tenths, top + side - (up * 10 * side) / tenths];
  /** @type {(x: number, y: number, anchor: string, text: string) => SVGElement} */
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
  const plot = svg("svg", { viewBox: "0 0 600 570", role: "group", "aria-label": "Rect error against circle error" });
  for (let tick = 0; tick <= tenths; tick += tenths > 6 ? 2 : 1) {
    const [x, y] = at(tick / 10, tick / 10);
    plot.append(svg("path", { class: "grid", d: `M${x} ${top}v${side}M${left} ${y}h${side}` }));
    plot.append(label(x, top + side + 24, "middle", `${tick * 10}%`), label(left - 8, y + 5, "end", `${tick * 10}%`));
  }
  plot.append(
    svg("path", { class: "even", d: `M${left} ${top + side}l${side} ${-side}` }),
    label(left + 10, top + 22, "start", "● rect is better"),
    label(left + side - 10, top + side - 12, "end", "▲ circle is better"),
    label(left + side / 2, top + side + 56, "middle", "rect error"),
    svg("g", { transform: `translate(18 ${top + side / 2}) rotate(-90)` }, label(0, 0, "middle", "circle error")),
  );
  solidFrames.forEach(({ frame, index }, place) => {
    const [rect, circle] = errors[place];
    const [x, y] = at(rect, circle);
    const text = `${frame.name}: rect ${percent(rect)}, circle ${percent(circle)}`;
    const mark = rect <= circle ? svg("circle", { cx: x, cy: y, r: 4.5 }) : svg("path", { d: `M${x} ${y - 6}l5.5 10h-11z` });
    // Hundreds of tab stops would trap a keyboard, and the gallery has the same links.
    const tabindex = solidFrames.length > 30 ? -1 : 0;
    const link = svg("a", { href: `#frame/${index}`, class: rect <= circle ? "rect" : "circle", tabindex }, svg("title", {}, text), mark);
    link.addEventListener("pointerenter", () => (part("plot-hint").textContent = text));
    plot.append(link);
  });
  return plot;
}
