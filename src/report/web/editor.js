// Adjusting a frame's hitbox: the buttons, the live figures, and what each of the easel's gestures changes.

/** The frame on show, with its hitbox or a fitted shape. @type {() => Choice | undefined} */
function shownChoice() {
  const frame = framesById.get(setting("id"));
  if (!isSolid(frame)) return undefined;
  // A setting cannot be "", so the first hitbox is asked for by its title.
  const wanted = setting("box") || usualBox(frame);
  return choiceOf(frame, wanted === boxTitle(frame, FIRST) ? FIRST : wanted, setting("shape"));
}

function buildEditor() {
  buildEasel({
    accepts: isAccepted,
    preview: (hitbox) => isAccepted(hitbox) && showHitbox(hitbox),
    keep: keepHitbox,
    keepOrigin,
  });
  buildPen();
  bindSwitch("snap", "snap");
  part("box").addEventListener("input", () =>
    changeSettings({ box: control("box").value, shape: "" }),
  );
  /** @type {(id: string, act: (choice: Choice) => void) => void} */
  const onPress = (id, act) =>
    part(id).addEventListener("click", () => easel.choice && act(easel.choice));
  onPress("use", ({ hitbox }) => keepHitbox(hitbox));
  onPress("remove", () => keepHitbox([]));
  onPress("reset", ({ frame, box }) => keepHitbox(/** @type {Hitbox} */ (valueInFile(frame, box))));
  onPress("mirror", ({ frame, hitbox }) =>
    keepHitbox(hitbox.map((shape) => mirroredShape(shape, originOf(frame)[0]))),
  );
  onPress("add", addBox);
  onPress("rename", renameBox);
  onPress("keep-mine", ({ frame }) => {
    conflictsOn(frame).forEach(insistOn);
    redraw();
  });
  onPress("take-theirs", ({ frame }) => {
    dropEdits(conflictsOn(frame));
    redraw();
  });
  part("naming").addEventListener("submit", (event) => event.preventDefault());
  for (const [axis, id] of ["origin-x", "origin-y"].entries()) bindOriginField(id, axis);

  part("undo").addEventListener("click", () => undoOrRedo("undo"));
  part("redo").addEventListener("click", () => undoOrRedo("redo"));
  addEventListener("keydown", (event) => {
    const isInText =
      event.target instanceof HTMLInputElement && ["text", "search"].includes(event.target.type);
    const key = event.key.toLowerCase();
    if (isInText || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    if (!isDragging) undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
  });
}

/**
 * Whether the hitbox is sound. If not, the reader is told why.
 * @type {(hitbox: Hitbox) => boolean}
 */
function isAccepted(hitbox) {
  const fault = hitbox.map(faultOf).find(Boolean) ?? "";
  part("edit-note").textContent = fault;
  return !fault;
}

/** @type {(hitbox: Hitbox, gesture?: object) => void} */
function keepHitbox(hitbox, gesture) {
  const { choice } = easel;
  if (!choice || !isAccepted(hitbox)) return;
  makeChanges([{ frame: choice.frame, part: choice.box, value: hitbox }], gesture);
  changeSettings({ shape: "" });
}

/**
 * The origins of all of a sprite's animated frames move together, or it would jump as it plays.
 * @type {(origin: Point, gesture?: object) => void}
 */
function keepOrigin(origin, gesture) {
  const frame = easel.choice?.frame;
  if (!frame || !origin.every((px) => Math.abs(px) <= MAX_REACH)) return;
  const animated = new Set(report.about.animations.flatMap(framesOf));
  const others = animated.has(frame) ? siblingsOf(frame).filter((each) => animated.has(each)) : [];
  const shift = minus(origin, originOf(frame));
  const changes = [...new Set([frame, ...others])].map((each) => {
    return { frame: each, part: ORIGIN, value: plus(originOf(each), shift) };
  });
  const isTopLeft = changes.some(({ value }) => areSame(value, [0, 0]));
  if (!isTopLeft) makeChanges(changes, gesture);
  redraw();
  if (isTopLeft)
    part("edit-note").textContent =
      "In a hitbox file, 0, 0 means no origin. For the top left, export with --origin top-left.";
}

/** @type {(id: string, axis: number) => void} */
function bindOriginField(id, axis) {
  let gesture = {};
  part(id).addEventListener("input", () => {
    if (!easel.choice) return;
    const typed = control(id).valueAsNumber;
    const [x, y] = originOf(easel.choice.frame);
    part(id).dataset.typing = "yes";
    keepOrigin(axis === 0 ? [typed, y] : [x, typed], gesture);
    delete part(id).dataset.typing;
  });
  part(id).addEventListener("blur", () => {
    gesture = {};
    if (easel.choice) showNumber(id, originOf(easel.choice.frame)[axis]);
  });
}

/** @type {(way: "undo" | "redo") => void} */
function undoOrRedo(way) {
  typing = undefined;
  const changes = takeStep(way);
  if (changes.length === 0) return;
  // A change that cannot be seen would be a surprise later. Of a hitbox's two names, one has a shape.
  const { frame } = changes[0];
  const own = changes.filter((change) => change.frame === frame);
  const { part: name } = own.find(({ value }) => Array.isArray(value) && value[0]) ?? own[0];
  const box = name === ORIGIN ? setting("box") : boxTitle(frame, name === NAME ? FIRST : name);
  if (address.view === "frame" && frame.id === setting("id")) changeSettings({ box, shape: "" });
  else location.hash = linkTo("frame", { id: frame.id, box });
}

/** The name that was typed, unless the reader has been told why it will not do. @type {(frames: Frame[]) => string} */
function freeName(frames) {
  const name = control("new-box").value.trim();
  const titles = frames.flatMap((frame) => boxNames([frame]).map((each) => boxTitle(frame, each)));
  let fault = "";
  if (!name) fault = "Type a name first.";
  else if (name.startsWith("@")) fault = "A name cannot start with @.";
  else if (titles.includes(name)) fault = `There is a hitbox called ${name} already.`;
  part("edit-note").textContent = fault;
  if (!fault) control("new-box").value = "";
  return fault ? "" : name;
}

/** A new hitbox starts as a rect in the middle of the art. @type {(choice: Choice) => void} */
function addBox({ frame, art }) {
  const name = freeName([frame]);
  if (!name) return;
  changeSettings({ box: name, shape: "" });
  const { x, y, w, h } = art.rect;
  keepHitbox([
    { kind: "rect", x: x + (w >> 2), y: y + (h >> 2), w: Math.ceil(w / 2), h: Math.ceil(h / 2) },
  ]);
}

/** On all of the sprite's frames. @type {(choice: Choice) => void} */
function renameBox({ frame, box }) {
  const frames = [...new Set([frame, ...siblingsOf(frame)])].filter((each) => !lockOn(each, box));
  const name = freeName(frames);
  if (!name) return;
  /** @type {(frame: Frame) => Change[]} */
  const changesOn = (frame) =>
    box === FIRST
      ? [{ frame, part: NAME, value: name }]
      : [
          { frame, part: name, value: hitboxOf(frame, box) },
          { frame, part: box, value: [] },
        ];
  makeChanges(frames.flatMap(changesOn));
  changeSettings({ box: name, shape: "" });
}

/** @type {(frame: Frame) => Edit[]} */
const conflictsOn = (frame) =>
  editedParts(frame)
    .flatMap((name) => editOf(frame, name) ?? [])
    .filter(conflictOf);

/** @type {(choice: Choice) => void} */
function showEditor(choice) {
  const { frame, box, hitbox, isOwn } = choice;
  const names = [...boxNames(frame.bodies ? [frame] : siblingsOf(frame)), box];
  const titles = new Set(names.map((name) => boxTitle(frame, name)));
  showOptions(
    "box",
    [...titles].map((title) => [title, title]),
    boxTitle(frame, box),
  );
  const lock = lockOn(frame, box);
  const isGames = homeOf(frame).kind === "game";
  part("box-label").hidden = titles.size < 2;
  control("changing").disabled = Boolean(lock);
  part("use").hidden = isOwn;
  part("remove").hidden = !isOwn || hitbox.length === 0 || isGames;
  part("reset").hidden = areSame(hitboxOf(frame, box), valueInFile(frame, box));
  part("naming").hidden = isGames;
  part("origin").hidden = isGames;
  control("mirror").disabled = hitbox.length === 0;
  control("undo").disabled = steps.undo.length === 0;
  control("redo").disabled = steps.redo.length === 0;
  control("snap").checked = setting("snap") !== "off";
  for (const [axis, id] of ["origin-x", "origin-y"].entries()) {
    if (!part(id).dataset.typing) showNumber(id, originOf(frame)[axis]);
  }
  part("edit-note").textContent =
    lock ||
    (hitbox.length > 0 ? "" : "This frame goes without it. Pick a shape above, or draw one.");

  showNotices(choice);
  showTimeline(choice);
  setUpEasel(choice);
  showHitbox(hitbox);
}

/** Where the hitbox is kept, what the audit says of it, and any conflict. @type {(choice: Choice) => void} */
function showNotices({ frame, box }) {
  const body = bodyOf(frame, box);
  const { kind, shown } = homeOf(frame);
  const nodes = body?.nodes.map(({ path }) => path).join(", ");
  const place = nodes ? `${nodes} in ${shown}, with the inspector's numbers` : `Kept in ${shown}`;
  part("home").textContent = kind === "none" ? "" : place;
  part("finding").textContent = body?.finding ?? "";
  part("finding").hidden = !body?.finding;

  const [conflict] = conflictsOn(frame);
  part("conflict").hidden = !conflict;
  if (!conflict) return;
  const name = conflict.part.startsWith("@")
    ? conflict.part.slice(1)
    : boxTitle(frame, conflict.part);
  part("conflict-text").textContent =
    `Your edit of the ${name} cannot be saved yet: ${conflictOf(conflict)}. The file's shape is dotted.`;
}

/** Shows a hitbox, finished or not, and starts to measure it. @type {(hitbox: Hitbox) => void} */
function showHitbox(hitbox) {
  showOnEasel(hitbox);
  showFields(hitbox);
  if (easel.choice) startJob("fit", showFit(easel.choice.art, hitbox));
}

/** @type {(art: Art, hitbox: Hitbox) => Job<void>} */
function* showFit(art, hitbox) {
  const found = hitbox.length > 0 ? yield* audit(art, hitbox) : undefined;
  part("fit").hidden = !found;
  const lines = [];
  for (const name of /** @type {const} */ (["overhang", "exposed"])) {
    const gap = found?.[name];
    part(name).textContent = pixels(gap?.gap ?? 0);
    if (gap) lines.push(gapLine(gap, `of-${name}`));
  }
  part("iou").textContent = found?.iou.toFixed(2) ?? "";
  refill("easel-gaps", lines);
}
