// One sprite stands still, and another moves against it.

/** @type {(id: string) => Art} */
const chosenArt = (id) => /** @type {Art} */ (report.frames[Number(control(id).value)].art);

/** A typed offset is held within this many px, which keeps the search for the gap quick. */
const MAX_OFFSET = 20000;

/** The room round the still sprite, as a share of the moving one's size. */
const FIELD_ROOM = 0.9;

/** How many px an arrow key moves the sprite while Shift is held. */
const LONG_STRIDE = 10;

/** @type {Record<string, Pair | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Redraws the field for the two sprites that are chosen. @type {(offset: Pair) => void} */
let showOffset = () => {};

/** @type {() => Pair} */
function typedOffset() {
  /** @type {(id: string) => number} */
  const typed = (id) => clamp(Math.round(Number(control(id).value)), -MAX_OFFSET, MAX_OFFSET);
  return [typed("dx"), typed("dy")];
}

/** @type {(offset: Pair) => void} */
function moveSpriteTo([dx, dy]) {
  control("dx").value = String(dx);
  control("dy").value = String(dy);
  showOffset(typedOffset());
}

function buildPlayground() {
  const namesRepeat = new Set(solidFrames.map(({ frame }) => frame.name)).size < solidFrames.length;
  for (const id of ["still", "moving"]) {
    for (const { frame, index } of solidFrames) {
      const label = namesRepeat ? `${frame.name} (${frame.file})` : frame.name;
      part(id).append(html("option", { value: index }, label));
    }
    part(id).addEventListener("change", setUpField);
  }
  for (const id of ["dx", "dy"])
    part(id).addEventListener("input", () => showOffset(typedOffset()));
  part("field").addEventListener("pointermove", followPointer);
  part("field").addEventListener("pointerdown", followPointer);
  part("playground-view").addEventListener("keydown", followKey);
  part("jump").addEventListener("click", jumpToWorst);
  part("jump-kind").addEventListener("change", jumpToWorst);
  if (solidFrames.length) setUpField();
}

/** @type {(index: number) => void} */
function playWith(index) {
  control("still").value = String(index);
  control("moving").value = String(index);
  setUpField();
}

/** @type {(event: PointerEvent) => void} */
function followPointer(event) {
  const toArt = part("field").querySelector("svg")?.getScreenCTM()?.inverse();
  if (!toArt) return;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toArt);
  const { rect } = chosenArt("moving");
  moveSpriteTo([Math.round(x - rect.x - rect.w / 2), Math.round(y - rect.y - rect.h / 2)]);
}

/** @type {(event: KeyboardEvent) => void} */
function followKey(event) {
  const direction = ARROWS[event.key];
  // A control has its own use for the arrows, and with Alt they are the browser's Back and Forward.
  const inControl =
    event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (!direction || event.altKey || inControl) return;
  event.preventDefault();
  const [dx, dy] = typedOffset();
  const stride = event.shiftKey ? LONG_STRIDE : 1;
  moveSpriteTo([dx + direction[0] * stride, dy + direction[1] * stride]);
}

function jumpToWorst() {
  const kind = control("jump-kind").value;
  const worst = solidFrames.length
    ? worstFalseHit(kind, chosenArt("still"), chosenArt("moving"))
    : null;
  part("jump").textContent = worst ? "Jump to the worst false hit" : "There is no false hit";
  if (worst) moveSpriteTo(worst);
}

/** @typedef {{rect: SVGElement, circle: SVGElement}} Outlines */

/** @type {(art: Art) => Outlines} */
const simpleOutlines = ({ rect, circle }) => ({
  rect: rectOutline(rect, "rect"),
  circle: svg("circle", { cx: circle.x, cy: circle.y, r: circle.r }),
});

/**
 * The part of the still sprite's canvas that is in view.
 * @type {(still: Art, moving: Art) => Rect}
 */
function fieldBounds(still, moving) {
  const { x, y, w, h } = reachOf(still);
  const roomX = reachOf(moving).w * FIELD_ROOM;
  const roomY = reachOf(moving).h * FIELD_ROOM;
  return { x: x - roomX, y: y - roomY, w: w + 2 * roomX, h: h + 2 * roomY };
}

function setUpField() {
  const still = chosenArt("still");
  const moving = chosenArt("moving");
  const stillOutlines = simpleOutlines(still);
  const movingOutlines = simpleOutlines(moving);
  const movingImage = svg("g", {}, spriteImage(moving));
  const movingShapes = svg("g", {}, movingOutlines.rect, movingOutlines.circle);
  const findings = svg("g");
  const layers = [
    spriteImage(still),
    movingImage,
    findings,
    stillOutlines.rect,
    stillOutlines.circle,
    movingShapes,
  ];
  part("field").replaceChildren(drawing(fieldBounds(still, moving), ...layers));
  part("jump").textContent = "Jump to the worst false hit";

  showOffset = (offset) => {
    movingImage.setAttribute("transform", `translate(${offset})`);
    movingShapes.setAttribute("transform", `translate(${offset})`);
    findings.replaceChildren(runTests(still, moving, offset, [stillOutlines, movingOutlines]));
  };
  // Start with the rects overlapping at a corner, where a false hit is likely.
  const startX = still.rect.x + Math.round(still.rect.w * 0.8) - moving.rect.x;
  const startY = still.rect.y + Math.round(still.rect.h * 0.5) - moving.rect.y;
  moveSpriteTo([startX, startY]);
}

/**
 * Shows the three verdicts and colours the outlines by them. Returns what to draw between the
 * sprites: the pixels that they share, or the gap that a shape overlooked.
 * @type {(still: Art, moving: Art, offset: Pair, outlines: Outlines[]) => SVGElement}
 */
function runTests(still, moving, offset, outlines) {
  const shared = sharedRuns(still, moving, offset);
  const area = shared.reduce((sum, run) => sum + run.w, 0);
  let anyShapeHits = false;
  for (const kind of SIMPLE_KINDS) {
    const verdict = judge(kind, overlapDepth(kind, still, moving, offset), area > 0);
    const verdictClass = showVerdict(kind, verdict);
    for (const outline of outlines)
      outline[kind].setAttribute("class", `shape ${kind} ${verdictClass}`);
    anyShapeHits ||= verdict.hit;
  }

  if (anyShapeHits && area === 0) {
    const nearest = nearestPoints(still, moving, offset);
    showVerdict("pixel", { hit: false, wrong: false, note: `${pixels(nearest.gap)} apart` });
    return gapLine(nearest.ends);
  }
  showVerdict("pixel", { hit: area > 0, wrong: false, note: area > 0 ? `${area} px² shared` : "" });
  const path = shared.map(({ x, y, w }) => `M${x} ${y}h${w}v1h${-w}z`).join("");
  return svg("path", { class: "shared", d: path });
}

/** @typedef {{hit: boolean, wrong: boolean, note: string}} Verdict */

/**
 * As in the library, rects that only touch hit and circles do not, and a touch is no false hit.
 * @type {(kind: string, depth: number, pixelsHit: boolean) => Verdict}
 */
function judge(kind, depth, pixelsHit) {
  const overlapping = depth > TOUCH;
  const touching = Math.abs(depth) <= TOUCH;
  const hit = overlapping || (touching && kind === "rect");
  if (pixelsHit && !hit) return { hit, wrong: true, note: "missed hit" };
  if (!pixelsHit && overlapping) return { hit, wrong: true, note: "false hit" };
  return { hit, wrong: false, note: touching ? "touching" : "" };
}

/**
 * Returns the class that goes with the verdict.
 * @type {(test: string, verdict: Verdict) => string}
 */
function showVerdict(test, { hit, wrong, note }) {
  const box = part(`verdict-${test}`);
  const [, answer, remark] = box.children;
  answer.textContent = hit ? "hit" : "no hit";
  remark.textContent = note;
  if (wrong) box.className = "false";
  else box.className = hit ? "hit" : "";
  return box.className;
}
