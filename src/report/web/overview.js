// Which shape suits the art, which frames need work, and what went wrong in the run.

/** How many of the worst frames are shown: two rows of cards on a wide screen. */
const WORST_SHOWN = 6;

/** A longer list of problems is cut, since it would slow the page and nobody would read it. */
const MAX_PROBLEMS_LISTED = 5000;

/** The kinds that are recommended, the most common first. */
const advisedKinds = KINDS.map((kind) => ({
  kind,
  count: solidFrames.filter(({ art }) => art.recommended === kind).length,
}))
  .filter(({ count }) => count > 0)
  .sort((a, b) => b.count - a.count);

/** Each of the audit's findings once, with the first frame that shows it. */
const findings = new Map(
  solidFrames.toReversed().flatMap((frame) =>
    findingsOn(frame).map(([name, body]) => {
      const title = `${frame.path}#${body.nodes.map(({ path }) => path).join(", ")}`;
      return [title, { frame, name, advice: body.finding ?? "" }];
    }),
  ),
);

function listFindings() {
  const items = [...findings].reverse().map(([title, { frame, name, advice }]) => {
    const link = html("a", { href: linkTo("frame", { id: frame.id, box: name }) }, title);
    return html("p", { class: "notice urgent" }, link, html("br"), advice);
  });
  part("findings").append(...items);
}

function buildOverview() {
  part("headline").textContent = headline();
  part("summary").textContent = summary();
  listFindings();
  listProblems();
  part("overview-body").hidden = solidFrames.length === 0;
  if (solidFrames.length === 0) return;
  showFigures();
  showStandings();
  part("plot").append(scatterPlot());
}

/** @type {() => string} */
function headline() {
  if (solidFrames.length === 0) return "There is nothing to measure";
  if (findings.size > 0)
    return `${counted(findings.size, "shape looks", "shapes look")} like an accident`;
  const [{ kind, count }] = advisedKinds;
  const tied = advisedKinds
    .filter((each) => each.count === count)
    .map((each) => `a ${kindName(each.kind)}`);
  if (tied.length > 1)
    return `No one shape wins: ${new Intl.ListFormat("en").format(tied)} each suit ${counted(count, "frame")}`;
  if (solidFrames.length === 1) return `A ${kindName(kind)} suits this sprite`;
  if (count === solidFrames.length) return `A ${kindName(kind)} suits all of this art`;
  if (count > solidFrames.length / 2) return `A ${kindName(kind)} suits most of this art`;
  return `A ${kindName(kind)} suits more of this art than any other shape`;
}

/** @type {() => string} */
function summary() {
  if (report.frames.length === 0) return "No frame could be read.";
  if (solidFrames.length === 0)
    return "No frame has a solid pixel. If the art is only faint, make the report with a lower --threshold.";
  const count = solidFrames.filter(needsWork).length;
  const judged = solidFrames.filter(isJudgedByError);
  const rule = `over ${percent(MAX_ERROR)} wrong hits, and a gap or a miss of ${pixels(MIN_SEEN_DISTANCE)} or more`;
  const reasons = [judged.some(needsWork) && rule, findings.size > 0 && "a finding of the audit"];
  if (count > 0)
    return `${counted(count, "hitbox needs", "hitboxes need")} work, with ${reasons.filter(Boolean).join(", or ")}.`;
  if (judged.length < solidFrames.length)
    return "No hitbox needs work. Bodies, attacks and a game's own shapes may differ from the art on purpose.";
  const worst = Math.max(...judged.map(({ art }) => measuresOf(art).error));
  if (worst <= MAX_ERROR)
    return `No hitbox needs work: none has over ${percent(MAX_ERROR)} wrong hits.`;
  return `Up to ${percent(worst)} of a hitbox's hits are wrong, but by less than ${pixels(MIN_SEEN_DISTANCE)}, which a player will hardly see.`;
}

function showFigures() {
  /** @type {(only: string, count: number, label: string) => HTMLElement} */
  const figure = (only, count, label) => {
    const href = linkTo("gallery", { only, sort: only === "work" ? "worst" : "" });
    return html(
      "a",
      { id: `figure-${only}`, class: only, href },
      html("strong", {}, numeral(count)),
      label,
    );
  };
  const empty = report.frames.length - solidFrames.length;
  const frames = report.frames.length === 1 ? "frame" : "frames";
  part("figures").append(
    figure("", report.frames.length, empty ? `${frames}, ${empty} empty` : frames),
    figure("work", solidFrames.filter(needsWork).length, "to work on"),
    ...advisedKinds.map(({ kind, count }) => figure(kind, count, `best as a ${kindName(kind)}`)),
  );
}

/** A bar for each kind's median error, which leads to the frames that it serves worst. */
function showStandings() {
  const { standings, storedMedian } = report.about;
  const rows =
    storedMedian === null ? standings : [{ kind: "hitbox", median: storedMedian }, ...standings];
  // The floor of 1% keeps errors that are all tiny from looking large.
  const longest = Math.max(0.01, ...rows.map(({ median }) => median ?? 0));
  for (const { kind, median } of rows) {
    const error = median ?? 0;
    const href = linkTo(
      "gallery",
      kind === "hitbox" ? { sort: "error" } : { sort: kind, show: kind },
    );
    const name = html(
      "a",
      { id: `standing-${kind}`, href },
      kind === "hitbox" ? "hitboxes" : `bounding ${kindName(kind)}`,
    );
    const bar = html("i", { class: kind, style: `width: ${(100 * error) / longest}%` });
    part("standings").append(name, bar, html("b", {}, percent(error)));
  }
}

function showOverview() {
  const sort = "worst";
  const worst = galleryFrames({ sort }).filter(isSolid).slice(0, WORST_SHOWN);
  const cards = worst.map((frame, index) =>
    frameCard(frame, { id: `worst-${index}`, href: linkTo("frame", { id: frame.id, sort }) }),
  );
  refill("worst", cards);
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
