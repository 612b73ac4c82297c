// Drawing a polygon on the easel, a click for each corner.

/** `corners` is there while a polygon is being drawn. @type {{corners?: Point[]}} */
const pen = {};

/** In px of the screen: a click this near the first corner closes the polygon. */
const CLOSING_DISTANCE = 12;

/** @type {(isDown: boolean) => void} */
function setPen(isDown) {
  pen.corners = isDown ? [] : undefined;
  showPen();
}

/** `pointer` is where the next corner would be. @type {(pointer?: Point) => void} */
function showPen(pointer) {
  const { corners } = pen;
  part("easel").classList.toggle("drawing", Boolean(corners));
  part("draw").ariaPressed = String(Boolean(corners));
  part("draw").textContent = corners ? "Finish the polygon" : "Draw a polygon";
  const points = [...(corners ?? []), ...(corners && pointer ? [pointer] : [])];
  const dots = points.map((point) => `M${point}h0`).join("");
  part("easel-pen")?.replaceChildren(
    svg("polyline", { class: "shape polygon", points: points.join(" ") }),
    svg("path", { class: "gap polygon dots", d: dots }),
  );
}

/** `scale` is the screen's px for one of the art's. @type {(point: Point, scale: number) => void} */
function addCorner(point, scale) {
  const { corners = [] } = pen;
  const corner = snappedPoint(point);
  const isAtStart = corners.length > 2 && distance(point, corners[0]) * scale < CLOSING_DISTANCE;
  const isRepeated = corners.some((other) => distance(other, corner) === 0);
  // A double click ends it too.
  if (isAtStart || (isRepeated && corners.length > 2)) return finishPolygon();
  if (!isRepeated) corners.push(corner);
  showPen();
}

/** One that is unsound stays open, so that its last corners can be taken back. */
function finishPolygon() {
  const { corners = [] } = pen;
  if (corners.length < 3) return setPen(false);
  const points = areaOf(corners) < 0 ? [...corners].reverse() : corners;
  const hitbox = [withTrueKind({ kind: "hull", points })];
  if (!easel.owner?.accepts(hitbox)) return;
  setPen(false);
  easel.owner.keep(hitbox);
}

function buildPen() {
  part("draw").addEventListener("click", () => {
    if (pen.corners) return finishPolygon();
    setPen(true);
    part("edit-note").textContent =
      "Click each corner, and then the first again. Backspace takes one back, and Escape all.";
  });
  part("easel").addEventListener("pointermove", (event) => {
    if (pen.corners) showPen(snappedPoint(pointerIn(part("easel"), event)));
  });
  addEventListener("keydown", (event) => {
    if (!pen.corners || event.target instanceof HTMLInputElement) return;
    if (event.key === "Enter") finishPolygon();
    else if (event.key === "Escape") setPen(false);
    else if (event.key === "Backspace") pen.corners.pop();
    else return;
    event.preventDefault();
    showPen();
  });
}
