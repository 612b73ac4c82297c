// Every frame and animation, to sort and search.

/** The frames' indices, in the order in which the gallery lists them. */
let galleryOrder = report.frames.map((_, index) => index);

/** @type {(measure: (art: Art) => number) => (a: Frame, b: Frame) => number} */
const worstFirst = (measure) => (a, b) => (b.art ? measure(b.art) : -1) - (a.art ? measure(a.art) : -1);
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

function buildGallery() {
  const cards = report.frames.map((_, index) => frameCard(index));
  const clips = report.about.animations.map((clip) => ({ clip, element: animationCard(clip) }));
  const refresh = () => {
    const words = control("search").value.toLowerCase().split(/\s+/);
    /** @type {(name: string, frame: Frame) => boolean} */
    const matches = (name, { file }) => words.every((word) => `${name} ${file}`.toLowerCase().includes(word));
    const order = ORDERS[control("sort").value];
    galleryOrder = report.frames.flatMap((frame, index) => (matches(frame.name, frame) ? [index] : []));
    galleryOrder.sort((a, b) => order(report.frames[a], report.frames[b]));
    part("cards").replaceChildren(...galleryOrder.map((index) => cards[index]));
    part("count").textContent = galleryOrder.length ? `${galleryOrder.length} of ${cards.length}` : "Nothing matches the search.";
    const shown = clips.filter(({ clip }) => matches(clip.name, report.frames[clip.frames[0]]));
    part("animations").replaceChildren(...shown.map(({ element }) => element));
    part("animations-part").hidden = shown.length === 0;
  };
  part("sort").append(...Object.keys(ORDERS).map((name) => html("option", {}, name)));
  part("sort").addEventListener("change", refresh);
  part("search").addEventListener("input", refresh);
  [...report.about.standings.map(({ kind }) => kind), "recommended"].forEach(addToggle);
  part("pause").addEventListener("click", () => setPaused(!paused));
  setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
  refresh();
}

/** @type {(kind: string) => void} */
function addToggle(kind) {
  const box = /** @type {HTMLInputElement} */ (html("input", { type: "checkbox", id: `show-${kind}` }));
  const apply = () => part("cards").classList.toggle(`hide-${kind}`, !box.checked);
  box.checked = ["rect", "circle", "recommended"].includes(kind);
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

/** @type {(clip: Clip) => HTMLElement} */
function animationCard(clip) {
  const notes = [html("small", {}, `${counted(new Set(clip.frames).size, "frame")}, rect jumps ${clip.jump} px`)];
  return card(clip.frames[0], clip.name, notes, (stage) => {
    const frames = clip.frames.map((index) => report.frames[index]);
    const poses = frames.map(({ art }) => svg("g", {}, ...(art ? [spriteImage(art), shapeOutline(shapeOf(art, "rect"))] : [])));
    const subject = frames.reduce((all, { art }) => (art ? around(all, art.rect) : all), clip.rect);
    stage.append(drawing(subject, svg("g", {}, ...poses), rectOutline(clip.rect, "stable")));
    poses.slice(1).forEach((pose) => pose.setAttribute("visibility", "hidden"));
    let step = 0;
    const advance = () => {
      if (!paused && !part("gallery-view").hidden) {
        poses[step].setAttribute("visibility", "hidden");
        step = (step + 1) % poses.length;
        poses[step].removeAttribute("visibility");
      }
      setTimeout(advance, Math.max(frames[step].duration, 20));
    };
    setTimeout(advance, frames[0].duration);
  });
}
