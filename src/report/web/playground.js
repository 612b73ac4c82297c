// One sprite stands still, and another moves against it.

const SIDES = ["still", "moving"];

/** What each button looks for. */
const JUMPS = new Map([
  ["jump", "false hit"],
  ["jump-miss", "missed hit"],
]);

const ZOOM_STEP = 1.5;
const MIN_ZOOM = 0.25;
const MAX_ZOOM = 256;

/** The pair that the field was drawn for. */
let drawnPair = "";

/**
 * A side's `Shape` is a fitted kind, and its `Box` one of its own hitboxes.
 * @type {(side: string) => Choice}
 */
function sideChoice(side) {
  const named = framesById.get(setting(side));
  const frame = isSolid(named) ? named : solidFrames[0];
  const box = setting(`${side}Box`);
  return choiceOf(frame, boxNames([frame]).includes(box) ? box : FIRST, setting(`${side}Shape`));
}

/** @type {(choice: Choice) => string} */
function playgroundLink({ frame, box, isOwn, hitbox }) {
  const shape = isOwn ? "" : hitbox[0].kind;
  const settings = SIDES.flatMap((side) => [
    [side, frame.id],
    [`${side}Shape`, shape],
    [`${side}Box`, box],
  ]);
  return linkTo("playground", Object.fromEntries(settings));
}

/**
 * At first the sprites' rects overlap at a corner, where a false hit is likely.
 * @type {() => Point}
 */
function currentOffset() {
  const [still, moving] = SIDES.map((side) => sideChoice(side).art.rect);
  const x = numberSetting("x", still.x + still.w - 0.2 * Math.min(still.w, moving.w) - moving.x);
  const y = numberSetting("y", still.y + still.h - 0.5 * Math.min(still.h, moving.h) - moving.y);
  return [clamp(Math.round(x), -MAX_REACH, MAX_REACH), clamp(Math.round(y), -MAX_REACH, MAX_REACH)];
}

/** @type {(offset: Point) => void} */
const moveSpriteTo = ([x, y]) =>
  changeSettings({ x: String(Math.round(x)), y: String(Math.round(y)) });

/** @type {() => number} */
const currentZoom = () => clamp(numberSetting("zoom", 1), MIN_ZOOM, MAX_ZOOM);

/**
 * A view that is zoomed in is centred on the smaller sprite, or between two of a size.
 * @type {(factor: number) => void}
 */
function zoomBy(factor) {
  const zoom = Number(clamp(currentZoom() * factor, MIN_ZOOM, MAX_ZOOM).toPrecision(3));
  const [still, moving] = SIDES.map(sideChoice);
  const small = centreOf(smallerOf(still, moving, currentOffset()));
  const rects = [still.art.rect, movedRect(moving.art.rect, currentOffset())];
  const [x, y] = rects.reduce((point, rect) => nearestInRect(rect, point), small).map(Math.round);
  changeSettings(
    zoom > 1.01
      ? { zoom: String(zoom), viewX: String(x), viewY: String(y) }
      : { zoom: zoom < 0.99 ? String(zoom) : "", viewX: "", viewY: "" },
  );
}

function buildPlayground() {
  for (const side of SIDES) {
    /** @type {(frame: SolidFrame) => void} */
    const choose = ({ id }) => {
      // The other side is named too, so that a link to this view lasts.
      const pair = Object.fromEntries(SIDES.map((each) => [each, sideChoice(each).frame.id]));
      changeSettings({ ...pair, [side]: id, x: "", y: "", zoom: "", viewX: "", viewY: "" });
    };
    part(side).addEventListener("click", () => pickFrame(`The ${side} sprite`, choose));
    part(`${side}-shape`).addEventListener("input", () => {
      const [shape, box] = JSON.parse(control(`${side}-shape`).value);
      changeSettings({ [`${side}Shape`]: shape, [`${side}Box`]: box });
    });
  }
  for (const axis of ["x", "y"]) {
    // Half of a typed number, such as "-", has no value yet.
    part(axis).addEventListener(
      "input",
      () => control(axis).value && changeSettings({ [axis]: control(axis).value }),
    );
  }
  part("zoom-in").addEventListener("click", () => zoomBy(ZOOM_STEP));
  part("zoom-out").addEventListener("click", () => zoomBy(1 / ZOOM_STEP));
  for (const id of JUMPS.keys())
    part(id).addEventListener("click", () => startJob(id, jumpToWorst(id)));
  part("follow").addEventListener("click", () => setFollowing(!isFollowing()));
  listenToField(part("field"));
}

/** @type {() => boolean} */
const isFollowing = () => part("follow").ariaPressed === "true";

/** @type {(follow: boolean) => void} */
function setFollowing(follow) {
  part("follow").ariaPressed = String(follow);
}

/** @type {(field: HTMLElement) => void} */
function listenToField(field) {
  field.addEventListener("pointerdown", (down) => {
    setFollowing(false);
    const start = currentOffset();
    followDrag(
      field,
      down,
      (by) => moveSpriteTo(plus(start, by)),
      (ending) => ending === "cancel" && moveSpriteTo(start),
    );
  });
  field.addEventListener("pointermove", (event) => {
    if (isFollowing())
      moveSpriteTo(minus(pointerIn(field, event), centreOf(sideChoice("moving").art.rect)));
  });
  field.addEventListener("keydown", (event) => {
    const move = arrowMove(event);
    if (move) moveSpriteTo(plus(currentOffset(), move));
    if (event.ctrlKey || event.metaKey) return;
    if (["+", "="].includes(event.key)) zoomBy(ZOOM_STEP);
    if (event.key === "-") zoomBy(1 / ZOOM_STEP);
  });
  field.addEventListener("wheel", (event) => {
    // A plain wheel scrolls the page. A pinch on a touchpad comes with Ctrl.
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomBy(ZOOM_STEP ** clamp(-event.deltaY / 50, -1, 1));
  });
}

function showPlayground() {
  const [still, moving] = SIDES.map(sideChoice);
  const pair = JSON.stringify(
    [still, moving].map(({ frame, box, isOwn, hitbox }) => [frame.id, box, isOwn, hitbox]),
  );
  if (pair !== drawnPair) setUpField(still, moving);
  drawnPair = pair;
  showSide("still", still);
  showSide("moving", moving);

  const offset = currentOffset();
  for (const [index, axis] of ["x", "y"].entries()) {
    if (control(axis).valueAsNumber !== offset[index]) control(axis).value = String(offset[index]);
  }
  /** @type {Point | undefined} */
  const centre = setting("viewX")
    ? [numberSetting("viewX", 0), numberSetting("viewY", 0)]
    : undefined;
  showField(still, moving, offset, currentZoom(), centre);
  showCommand("collide", collideCommand(still, moving, offset));
  for (const [id, sought] of JUMPS) {
    stopJob(id);
    part(id).textContent = `Jump to the worst ${sought}`;
  }
  startJob("verdicts", runTests(still, moving, offset));
}

/** @type {(side: string, choice: Choice) => void} */
function showSide(side, { frame, art, box, isOwn, hitbox }) {
  if (part(side).dataset.frame !== frame.id) showThumbnail(part(`${side}-picture`), art);
  filled(part(side), { "data-frame": frame.id, title: frame.path });
  part(`${side}-name`).textContent = frame.name;
  const own = boxNames([frame]).map((name) => [
    JSON.stringify(["", name]),
    `${boxTitle(frame, name)}: ${kindsIn(hitboxOf(frame, name))}`,
  ]);
  const fitted = offeredShapes(frame, box).map(({ kind }) => [
    JSON.stringify([kind, box]),
    `fitted ${kindName(kind)}`,
  ]);
  showOptions(
    `${side}-shape`,
    [...own, ...fitted],
    JSON.stringify(isOwn ? ["", box] : [hitbox[0].kind, box]),
  );
}

/** @type {(id: string) => Job<void>} */
function* jumpToWorst(id) {
  const [still, moving] = SIDES.map(sideChoice);
  part(id).textContent = "Searching…";
  const haveShapes = still.hitbox.length > 0 && moving.hitbox.length > 0;
  const play = haveShapes ? yield* duel(still, moving) : undefined;
  const worst = play && (id === "jump" ? play.worst : yield* worstMiss(play));
  if (!worst) {
    part(id).textContent = `There is no ${JUMPS.get(id)}`;
    return;
  }
  moveSpriteTo(worst);
  zoomBy(1);
  writeAddress();
}

/**
 * Shows the verdicts, and draws the pixels that the sprites share or the gap that their hitboxes
 * overlooked. As in the library, hitboxes that only touch do not hit.
 * @type {(still: Collider, moving: Collider, offset: Point) => Job<void>}
 */
function* runTests(still, moving, offset) {
  const movedMask = movedRuns(maskOf(moving.art), offset);
  const overlap = shared(maskOf(still.art), movedMask);
  const area = cellCount(overlap);
  const depth = overlapDepth(partsOf(still.hitbox), partsOf(moving.hitbox), offset);
  const hit = depth > TOUCH;
  const isWrong = hit !== area > 0;
  const touching = Math.abs(depth) <= TOUCH ? "touching" : "";
  const fault = hit ? "false hit" : "missed hit";
  showVerdict("hitbox", hit, isWrong ? fault : touching, isWrong);
  showVerdict("pixel", area > 0, area > 0 ? `${area} px² shared` : "");
  showFindings(() => svg("path", { class: "shared", d: runsPath(overlap) }));
  if (!hit || area > 0) return;

  const nearest = yield* gapBetween(maskOf(still.art), movedMask);
  showVerdict("pixel", false, `${pixels(nearest.gap)} apart`);
  showFindings(() => gapLine(nearest));
}

/** @type {(test: string, hit: boolean, note: string, isWrong?: boolean) => void} */
function showVerdict(test, hit, note, isWrong = false) {
  const box = part(`verdict-${test}`);
  const [, answer, remark] = box.children;
  answer.textContent = hit ? "hit" : "no hit";
  remark.textContent = note;
  box.classList.toggle("hit", hit);
  box.classList.toggle("wrong", isWrong);
}
