// Every frame and animation, to sort and search.

/** The frames' indices, in the order in which the gallery lists them. */
let galleryOrder = report.frames.map((_, index) => index);

/**
 * An order by `measure`, from its largest value down, with empty frames last.
 * @type {(measure: (art: Art) => number) => (a: Frame, b: Frame) => number}
 */
function worstFirst(measure) {
  /** @type {(frame: Frame) => number} */
  const valueOf = ({ art }) => (art ? measure(art) : -1);
  return (a, b) => valueOf(b) - valueOf(a);
}

const naturally = new Intl.Collator(undefined, { numeric: true });

/** @type {Record<string, (a: Frame, b: Frame) => number>} */
const ORDERS = {
  "As found": () => 0,
  Name: (a, b) => naturally.compare(a.name, b.name),
  "Rect error": worstFirst((art) => shapeOf(art, "rect").error),
  "Circle error": worstFirst((art) => shapeOf(art, "circle").error),
  "Recommended shape's error": worstFirst((art) => shapeOf(art, art.recommended).error),
  "Rect's widest gap": worstFirst((art) => shapeOf(art, "rect").gap),
  Size: worstFirst((art) => art.pixels),
};

/**
 * Whether every word in the search box is in the name or the frame's path.
 * @type {(name: string, frame: Frame) => boolean}
 */
function matchesSearch(name, { file }) {
  const words = control("search").value.toLowerCase().split(/\s+/);
  const text = `${name} ${file}`.toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Lists the frames that match, in the chosen order. @type {(cards: HTMLElement[]) => void} */
function listFrames(cards) {
  const { frames } = report;
  const order = ORDERS[control("sort").value];
  galleryOrder = [...frames.keys()].filter((index) =>
    matchesSearch(frames[index].name, frames[index]),
  );
  galleryOrder.sort((a, b) => order(frames[a], frames[b]));
  part("cards").replaceChildren(...galleryOrder.map((index) => cards[index]));
  part("count").textContent = galleryOrder.length
    ? `${galleryOrder.length} of ${cards.length}`
    : "Nothing matches the search.";
}

/** @type {(clips: {clip: Clip, element: HTMLElement}[]) => void} */
function listAnimations(clips) {
  const shown = clips.filter(({ clip }) => matchesSearch(clip.name, report.frames[clip.frames[0]]));
  part("animations").replaceChildren(...shown.map(({ element }) => element));
  part("animations-part").hidden = shown.length === 0;
}

function buildGallery() {
  const cards = report.frames.map((_, index) => frameCard(index));
  const clips = report.about.animations.map((clip) => ({ clip, element: animationCard(clip) }));
  const refresh = () => {
    listFrames(cards);
    listAnimations(clips);
  };
  part("sort").append(...Object.keys(ORDERS).map((name) => html("option", {}, name)));
  part("sort").addEventListener("change", refresh);
  part("search").addEventListener("input", refresh);
  for (const { kind } of report.about.standings) addToggle(kind);
  addToggle("recommended");
  part("pause").addEventListener("click", () => setPaused(!paused));
  setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
  refresh();
}

/** A check box that shows or hides one kind on every card. @type {(kind: string) => void} */
function addToggle(kind) {
  const box = /** @type {HTMLInputElement} */ (
    html("input", { type: "checkbox", id: `show-${kind}` })
  );
  const hasStored = report.about.standings.some((standing) => standing.kind === "hitbox");
  const shownAtFirst = hasStored ? ["hitbox", "recommended"] : ["rect", "circle", "recommended"];
  const apply = () => part("cards").classList.toggle(`hide-${kind}`, !box.checked);
  box.checked = shownAtFirst.includes(kind);
  box.addEventListener("change", apply);
  apply();
  part("toggles").append(html("label", {}, box, kind === "recommended" ? "" : swatch(kind), kind));
}

let paused = false;

/** @type {(pause: boolean) => void} */
function setPaused(pause) {
  paused = pause;
  part("pause").textContent = paused ? "Play" : "Pause";
}

/** An animation playing, with the rect that holds all of it. @type {(clip: Clip) => HTMLElement} */
function animationCard(clip) {
  const frameCount = counted(new Set(clip.frames).size, "frame");
  const note = html("small", {}, `${frameCount}, rect jumps ${clip.jump} px`);
  return card(clip.frames[0], clip.name, [note], (stage) => {
    const frames = clip.frames.map((index) => report.frames[index]);
    const poses = frames.map(poseOf);
    const subject = frames.reduce((all, { art }) => (art ? around(all, art.rect) : all), clip.rect);
    stage.append(drawing(subject, svg("g", {}, ...poses), rectOutline(clip.rect, "stable")));
    play(poses, clip.durations);
  });
}

/** A frame's art with its rect. @type {(frame: Frame) => SVGElement} */
function poseOf({ art }) {
  if (!art) return svg("g");
  return svg("g", {}, spriteImage(art), shapeOutline(shapeOf(art, "rect")));
}

/** A step lasts at least this many ms, so that durations of 0 do not keep the page busy. */
const MIN_STEP_DURATION = 20;

/** Shows the poses in turn, for good. @type {(poses: SVGElement[], durations: number[]) => void} */
function play(poses, durations) {
  for (const pose of poses.slice(1)) pose.setAttribute("visibility", "hidden");
  let step = 0;
  const advance = () => {
    if (!paused && !part("gallery-view").hidden) {
      poses[step].setAttribute("visibility", "hidden");
      step = (step + 1) % poses.length;
      poses[step].removeAttribute("visibility");
    }
    setTimeout(advance, Math.max(durations[step], MIN_STEP_DURATION));
  };
  setTimeout(advance, durations[0]);
}
