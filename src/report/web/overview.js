// The headline figures, the frames that fare worst, and what went wrong in the run.

/** How many of the worst frames are shown: one row of cards on a wide screen. */
const WORST_SHOWN = 6;

/** A longer list of problems is cut, since it would slow the page and nobody would read it. */
const MAX_PROBLEMS_LISTED = 5000;

/** The error of the better of the rect and the circle. @type {(art: Art) => number} */
const simpleError = (art) => Math.min(shapeOf(art, "rect").error, shapeOf(art, "circle").error);

function buildOverview() {
  part("headline").textContent = headline();
  showFigures();
  showStandings();
  showWorstFrames();
  part("plot").append(scatterPlot());
  listProblems();
}

/** @type {() => string} */
function headline() {
  if (solidFrames.length === 0) return "No frame has a solid pixel";
  const medians = new Map(report.about.standings.map(({ kind, median }) => [kind, median ?? 0]));
  const [rect, circle] = SIMPLE_KINDS.map((kind) => percent(medians.get(kind) ?? 0));
  const typical = solidFrames.length === 1 ? "" : " of a typical sprite";
  return `The rect${typical} is wrong on ${rect} of its hits, and the circle on ${circle}`;
}

function showFigures() {
  const empty = report.frames.length - solidFrames.length;
  const advised = report.about.standings.filter(({ recommended }) => recommended > 0);

  /** @type {(kind: string, count: number, label: string) => HTMLElement} */
  const figure = (kind, count, label) =>
    html("div", { class: kind }, html("strong", {}, `${count}`), label);
  part("figures").append(
    figure("", report.frames.length, empty ? `frames, ${empty} of them empty` : "frames measured"),
    ...advised.map(({ kind, recommended }) => figure(kind, recommended, `best served by ${kind}`)),
  );
}

/** A bar for each kind's median error. */
function showStandings() {
  const { standings } = report.about;
  // The floor of 1% keeps errors that are all tiny from looking large.
  const longest = Math.max(0.01, ...standings.map((standing) => standing.median ?? 0));
  for (const { kind, median } of standings) {
    const error = median ?? 0;
    const bar = html("i", { class: kind, style: `width: ${(100 * error) / longest}%` });
    part("standings").append(html("span", {}, kind), bar, html("b", {}, percent(error)));
  }
}

function showWorstFrames() {
  const shown = ["hitbox", ...SIMPLE_KINDS];
  const ranked = [...solidFrames].sort((a, b) => simpleError(b.art) - simpleError(a.art));
  const otherKinds = report.about.standings.filter(({ kind }) => !shown.includes(kind));
  part("worst").classList.add("hide-recommended", ...otherKinds.map(({ kind }) => `hide-${kind}`));
  part("worst").append(...ranked.slice(0, WORST_SHOWN).map(({ index }) => frameCard(index)));
}

function listProblems() {
  const { errors, notices } = report.about;
  const leftOut = notices.filter((notice) => notice.urgent).map((notice) => notice.text);
  const warnings = notices.filter((notice) => !notice.urgent).map((notice) => notice.text);
  const urgent = { class: "notice urgent", open: "" };
  addProblemList("Some frames were left out", leftOut, urgent);
  addProblemList(`${counted(errors.length, "file")} failed`, errors, urgent);
  addProblemList(counted(warnings.length, "warning"), warnings, { class: "notice" });
}

/** @type {(summary: string, lines: string[], attributes: Attributes) => void} */
function addProblemList(summary, lines, attributes) {
  if (lines.length === 0) return;
  const items = lines.slice(0, MAX_PROBLEMS_LISTED).map((line) => html("li", {}, line));
  const list = html("details", attributes, html("summary", {}, summary), html("ul", {}, ...items));
  part("problems").append(list);
}
