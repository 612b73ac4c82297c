// Every frame and animation, to sort and search.

/** These go along to a frame's page, whose Previous and Next follow the gallery's order. */
const GALLERY_SETTINGS = ["search", "sort", "only", "show", "cards"];

const fittedKinds = report.about.standings.map(({ kind }) => kind);

/** @typedef {{label: string, compare: (a: Frame, b: Frame) => number}} Order */

/**
 * From the largest value down, with empty frames last.
 * @type {(label: string, measure: (art: Art, frame: Frame) => number) => Order}
 */
function largestFirst(label, measure) {
  /** @type {(frame: Frame) => number} */
  const valueOf = (frame) => (frame.art ? measure(frame.art, frame) : -1);
  return { label, compare: (a, b) => valueOf(b) - valueOf(a) };
}

const naturally = new Intl.Collator(undefined, { numeric: true });

/** @type {Map<string, Order>} */
const ORDERS = new Map([
  ["", { label: "As found", compare: () => 0 }],
  ["name", { label: "Name", compare: (a, b) => naturally.compare(a.name, b.name) }],
  ["size", largestFirst("Size", (art) => art.pixels)],
  [
    "worst",
    largestFirst("Worst hitbox for its size", (art, frame) =>
      findingsOn(frame).length > 0 ? Number.MAX_VALUE : art.badness,
    ),
  ],
  ["error", largestFirst("Error of the hitbox", (art) => measuresOf(art).error)],
  ["gap", largestFirst("Widest gap of the hitbox", (art) => measuresOf(art).gap)],
  ["miss", largestFirst("Deepest missed hit", (art) => measuresOf(art).depth ?? 0)],
]);
for (const kind of fittedKinds) {
  ORDERS.set(
    kind,
    largestFirst(`Error of the ${kindName(kind)}`, (art) => fitOf(art, kind)?.error ?? 0),
  );
}

/** @type {Map<string, {label: string, holds: (frame: Frame) => boolean}>} */
const FILTERS = new Map([
  ["", { label: "All frames", holds: () => true }],
  ["work", { label: "To work on", holds: needsWork }],
  ["edited", { label: "Edited", holds: (frame) => editedParts(frame).length > 0 }],
]);
for (const kind of KINDS) {
  FILTERS.set(kind, {
    label: `Best as a ${kindName(kind)}`,
    holds: ({ art }) => art?.recommended === kind,
  });
}

/**
 * The frames that the gallery lists with these settings.
 * @type {(settings: Settings) => Frame[]}
 */
function galleryFrames({ search = "", sort = "", only = "" }) {
  const found = report.frames.filter((frame) => matchesSearch(search, frame.name, frame));
  const kept = found.filter(FILTERS.get(only)?.holds ?? (() => true));
  return kept.sort(ORDERS.get(sort)?.compare ?? (() => 0));
}

/** @type {() => string[]} */
const shownKinds = () => (setting("show") || "hitbox").split(",");

/** @type {() => number} */
const cardsWanted = () => numberSetting("cards", CARDS_AT_ONCE);

function buildGallery() {
  part("more").addEventListener("click", () =>
    changeSettings({ cards: String(cardsWanted() + CARDS_AT_ONCE) }),
  );
  for (const name of ["search", "sort", "only"]) bindSetting(name, name);
  for (const kind of ["hitbox", ...fittedKinds]) {
    const box = html("input", { type: "checkbox", id: `show-${kind}` });
    box.addEventListener("input", () => {
      const shown = ["hitbox", ...fittedKinds].filter((each) => control(`show-${each}`).checked);
      changeSettings({ show: shown.join(",") || "none" });
    });
    part("toggles").append(
      html("label", {}, box, kind === "hitbox" ? "" : swatch(kind), kindName(kind)),
    );
  }
  part("pause").addEventListener("click", () =>
    changeSettings({ play: isPlaying() ? "off" : "on" }),
  );
}

function showGallery() {
  const settings = settingsNamed(...GALLERY_SETTINGS);
  /** @type {(choices: Map<string, {label: string}>) => string[][]} */
  const options = (choices) => Array.from(choices, ([value, { label }]) => [value, label]);
  if (control("search").value !== settings.search) control("search").value = settings.search;
  showOptions("sort", options(ORDERS), settings.sort);
  showOptions("only", options(FILTERS), settings.only);
  for (const kind of ["hitbox", ...fittedKinds])
    control(`show-${kind}`).checked = shownKinds().includes(kind);

  const frames = galleryFrames(settings);
  part("more").hidden = frames.length <= cardsWanted();
  const cards = frames.slice(0, cardsWanted()).map((frame) => {
    const link = { id: `card-${frame.id}`, href: linkTo("frame", { id: frame.id, ...settings }) };
    return frameCard(frame, link, shownKinds());
  });
  refill("cards", cards);
  part("count").textContent = frames.length
    ? `${frames.length} of ${report.frames.length}`
    : "Nothing matches.";

  const clips = report.about.animations.filter(
    (clip) => !settings.only && matchesSearch(settings.search, clip.name, framesOf(clip)[0]),
  );
  refill("animations", clips.map(animationCard));
  part("animations-part").hidden = clips.length === 0;
  part("pause").textContent = isPlaying() ? "Pause" : "Play";
}

/** @type {(clip: Clip) => HTMLElement} */
function animationCard(clip) {
  const { path } = framesOf(clip)[0];
  const content = cardContent(clip.name, [counted(clip.frames.length, "step"), path], (stage) => {
    const poses = drawPoses(stage, clip);
    markStep(poses, 0);
    players.set(stage, { clip, show: (step) => markStep(poses, step) });
  });
  const href = linkTo("animation", { id: clip.id });
  return html(
    "a",
    { id: `clip-${clip.id}`, class: "card", href, title: `${clip.name}\n${path}` },
    ...content,
  );
}
