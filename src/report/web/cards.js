// The card that stands for a frame or an animation, in the overview, the gallery and the picker.

/** A list of many more cards than this would keep up with typing no longer. */
const CARDS_AT_ONCE = 600;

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
 * How to draw each stage that has not come near the screen yet.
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

/** Lets go of the cards that were taken out of the page before they were drawn. */
function forgetRemovedCards() {
  for (const stage of [...undrawn.keys()].filter((each) => !each.isConnected)) {
    undrawn.delete(stage);
    nearScreen.unobserve(stage);
  }
}

/** @type {(name: string, notes: string[], draw: (stage: HTMLElement) => void) => HTMLElement[]} */
function cardContent(name, notes, draw) {
  const stage = html("span", { class: "stage" });
  undrawn.set(stage, () => draw(stage));
  nearScreen.observe(stage);
  return [stage, nameLine(name), ...notes.map((note) => html("small", {}, note))];
}

/**
 * A hitbox needs work if more than this share of its hits are false or missed, by enough to be seen.
 */
const MAX_ERROR = 0.25;
const MIN_SEEN_DISTANCE = 2;

/**
 * A body leaves the sword out on purpose, and a game's own shape is for the audit to judge.
 * @type {(frame: Frame) => boolean}
 */
function isJudgedByError(frame) {
  const box = usualBox(frame);
  return !frame.bodies && !isForAPart(frame, box) && boxTitle(frame, box) !== "body";
}

/** @type {(frame: Frame) => boolean} */
function needsWork(frame) {
  if (findingsOn(frame).length > 0) return true;
  const measures = isJudgedByError(frame) && frame.art && measuresOf(frame.art);
  if (!measures) return false;
  return (
    measures.error > MAX_ERROR && Math.max(measures.gap, measures.depth ?? 0) >= MIN_SEEN_DISTANCE
  );
}

/**
 * `shown` are the kinds to draw, where "hitbox" is the frame's own.
 * @type {(frame: Frame, link: Attributes, shown?: string[]) => HTMLElement}
 */
function frameCard(frame, link, shown = ["hitbox"]) {
  const attributes = { class: "card", title: `${frame.name}\n${frame.path}`, ...link };
  const size = `${frame.size[0]} × ${frame.size[1]} px`;
  if (!isSolid(frame))
    return html("a", attributes, ...cardContent(frame.name, ["empty", size, ""], () => {}));
  const { art } = frame;
  const hitbox = hitboxOf(frame, usualBox(frame));
  const state =
    editedParts(frame).length > 0 ? "edited" : `${percent(measuresOf(art).error)} error`;
  const simple = ["rect", "circle"].map(
    (kind) => `${kind}\u00a0${percent(fitOf(art, kind)?.error ?? 0)}`,
  );
  const content = cardContent(
    frame.name,
    [`${kindsIn(hitbox)}, ${state}`, size, simple.join(" · ")],
    (stage) => {
      const shapes = shown.flatMap((kind) =>
        kind === "hitbox" ? hitbox : (fitOf(art, kind)?.shape ?? []),
      );
      setBackdrop(stage, [art]);
      stage.append(drawing(reachOf(art, shapes), spriteImage(art), outline(shapes)));
    },
  );
  content[2].className = `lead-note ${hitbox[0]?.kind ?? ""}`;
  return html("a", attributes, ...content);
}

/**
 * Whether every word of `search` is in the name or the frame's path.
 * @type {(search: string, name: string, frame: Frame) => boolean}
 */
function matchesSearch(search, name, { path }) {
  const text = `${name} ${path}`.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
