// The square of the canvas that the easel shows: fitted to the art, or as the reader has zoomed and panned.

/** The room round the art and the hitbox, as a share of their longer side. */
const EASEL_MARGIN = 0.14;

const EASEL_ZOOM_STEP = 1.5;
/** In px of the art: the least that the view can span. */
const MIN_SPAN = 4;

/**
 * The view that the address has, or else one that holds `subject`. The `last` one is kept while it
 * can be, so that the art does not move from under the hand.
 * @type {(subject: Rect, last?: Rect) => Rect}
 */
function viewFor(subject, last) {
  const [x, y, span] = setting("view").split(",").map(Number);
  if (span > 0 && Number.isFinite(x + y + span)) return squareAt([x, y], span / 2);
  if (last && longerSide(subject) >= last.w / 2) {
    const padded = grown(subject, last.w * 0.04);
    if (longerSide(around([last, padded])) <= last.w + TOUCH) return last;
  }
  return squareAt(centreOf(subject), longerSide(subject) * (0.5 + EASEL_MARGIN));
}

/** @type {(view: Rect) => void} */
function keepView(view) {
  const numbers = [...centreOf(view), view.w].map((px) => Number(px.toFixed(2)));
  changeSettings({ view: numbers.join(",") });
}

/** The point `about` stays where it is. @type {(view: Rect, factor: number, about?: Point) => Rect} */
function zoomed(view, factor, about = centreOf(view)) {
  const span = clamp(view.w / factor, MIN_SPAN, 2 * MAX_REACH);
  return squareAt(between(about, centreOf(view), span / view.w), span / 2);
}

function buildViewport() {
  const stage = part("easel");
  const fitAll = () => {
    easel.choice = undefined;
    changeSettings({ view: "" });
  };
  part("closer").addEventListener("click", () => keepView(zoomed(easel.view, EASEL_ZOOM_STEP)));
  part("farther").addEventListener("click", () =>
    keepView(zoomed(easel.view, 1 / EASEL_ZOOM_STEP)),
  );
  part("fit-all").addEventListener("click", fitAll);
  stage.addEventListener("wheel", (event) => {
    // A plain wheel scrolls the page. A pinch on a touchpad comes with Ctrl.
    if (!event.ctrlKey || isDragging) return;
    event.preventDefault();
    const factor = EASEL_ZOOM_STEP ** clamp(-event.deltaY / 50, -1, 1);
    keepView(zoomed(easel.view, factor, pointerIn(stage, event)));
  });
  stage.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    if (["+", "="].includes(event.key)) part("closer").click();
    if (event.key === "-") part("farther").click();
    if (event.key === "0") fitAll();
    const move = event.target === stage && arrowMove(event);
    if (move) keepView(movedRect(easel.view, times(move, easel.view.w / 20)));
  });
}
