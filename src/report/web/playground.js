// One sprite stands still, and another moves against it.

/** @type {(id: string) => Art} */
const chosenArt = (id) => /** @type {Art} */ (report.frames[Number(control(id).value)].art);

/** @type {(offset: Pair) => void} */
let showOffset = () => {};

/** @type {() => Pair} */
function typedOffset() {
  const [dx, dy] = ["dx", "dy"].map((id) => Math.max(-20000, Math.min(20000, Math.round(Number(control(id).value)))));
  return [dx, dy];
}

/** @type {(offset: Pair) => void} */
function moveSpriteTo(offset) {
  [control("dx").value, control("dy").value] = offset.map(String);
  showOffset(typedOffset());
}

function buildPlayground() {
  const repeated = new Set(solidFrames.map(({ frame }) => frame.name)).size < solidFrames.length;
  for (const id of ["still", "moving"]) {
    part(id).append(...solidFrames.map(({ frame, index }) => html("option", { value: index }, repeated ? `${frame.name} (${frame.file})` : frame.name)));
    part(id).addEventListener("change", setUpField);
  }
  for (const id of ["dx", "dy"]) part(id).addEventListener("input", () => showOffset(typedOffset()));
  for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) part("field").addEventListener(type, followPointer);
  part("playground-view").addEventListener("keydown", followKey);
  part("jump").addEventListener("click", jumpToWorst);
  part("jump-kind").addEventListener("change", jumpToWorst);
  if (solidFrames.length) setUpField();
}

/** @type {(index: number) => void} */
function playWith(index) {
  control("still").value = control("moving").value = String(index);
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
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!way || event.altKey || event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  const [[dx, dy], stride] = [typedOffset(), event.shiftKey ? 10 : 1];
  moveSpriteTo([dx + way[0] * stride, dy + way[1] * stride]);
}

function jumpToWorst() {
  const worst = solidFrames.length ? worstFalseHit(control("jump-kind").value, chosenArt("still"), chosenArt("moving")) : null;
  part("jump").textContent = worst ? "Jump to the worst false hit" : "There is no false hit";
  if (worst) moveSpriteTo(worst);
}

function setUpField() {
  const arts = [chosenArt("still"), chosenArt("moving")];
  const [still, moving] = arts;
  const outlines = arts.map(({ rect, circle }) => ({
    rect: rectOutline(rect, "rect"),
    circle: svg("circle", { cx: circle.x, cy: circle.y, r: circle.r }),
  }));
  const sprite = svg("g", {}, spriteImage(moving));
  const movingOutlines = svg("g", {}, outlines[1].rect, outlines[1].circle);
  const findings = svg("g");
  const [ours, theirs] = arts.map(reachOf);
  const [roomX, roomY] = [theirs.w * 0.9, theirs.h * 0.9];
  const field = { x: ours.x - roomX, y: ours.y - roomY, w: ours.w + 2 * roomX, h: ours.h + 2 * roomY };
  part("field").replaceChildren(drawing(field, spriteImage(still), sprite, findings, outlines[0].rect, outlines[0].circle, movingOutlines));
  part("jump").textContent = "Jump to the worst false hit";

  showOffset = (offset) => {
    for (const group of [sprite, movingOutlines]) group.setAttribute("transform", `translate(${offset})`);
    const shared = sharedRuns(still, moving, offset);
    const area = shared.reduce((sum, run) => sum + run.w, 0);
    let misled = false;
    for (const kind of /** @type {const} */ (["rect", "circle"])) {
      const depth = overlapDepth(kind, still, moving, offset);
      const touching = Math.abs(depth) <= TOUCH;
      const hit = depth > TOUCH || (touching && kind === "rect");
      const wrong = area > 0 ? !hit : depth > TOUCH;
      const note = wrong ? (hit ? "false hit" : "missed hit") : touching ? "touching" : "";
      const mood = showVerdict(kind, hit, wrong, note);
      for (const outline of outlines) outline[kind].setAttribute("class", `shape ${kind} ${mood}`);
      misled ||= hit && area === 0;
    }
    const nearest = misled ? nearestPoints(still, moving, offset) : null;
    showVerdict("pixel", area > 0, false, area > 0 ? `${area} px² shared` : nearest ? `${pixels(nearest.gap)} apart` : "");
    const lit = svg("path", { class: "shared", d: shared.map(({ x, y, w }) => `M${x} ${y}h${w}v1h${-w}z`).join("") });
    findings.replaceChildren(nearest ? gapLine(nearest.ends) : lit);
  };
  moveSpriteTo([still.rect.x + Math.round(still.rect.w * 0.8) - moving.rect.x, still.rect.y + Math.round(still.rect.h * 0.5) - moving.rect.y]);
}

/** Returns the class that goes with the verdict. @type {(test: string, hit: boolean, wrong: boolean, note: string) => string} */
function showVerdict(test, hit, wrong, note) {
  const box = part(`verdict-${test}`);
  box.className = wrong ? "false" : hit ? "hit" : "";
  [box.children[1].textContent, box.children[2].textContent] = [hit ? "hit" : "no hit", note];
  return box.className;
}
