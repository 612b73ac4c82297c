// Adjusting a frame's hitbox: the fields to type in, the live figures, and the buttons.

/** The frame on show, with its hitbox or a fitted shape. @type {() => Choice | undefined} */
function shownChoice() {
  const frame = framesById.get(setting("id"));
  if (!isSolid(frame)) return undefined;
  // A setting cannot be "", so the first hitbox is asked for by its title.
  const wanted = setting("box") || usualBox(frame);
  return choiceOf(frame, wanted === boxTitle(frame, FIRST) ? FIRST : wanted, setting("shape"));
}

function buildEditor() {
  buildEasel({ preview: (hitbox) => isAccepted(hitbox) && showHitbox(hitbox), keep: keepHitbox });
  bindSwitch("snap", "snap");
  part("box").addEventListener("input", () =>
    changeSettings({ box: control("box").value, shape: "" }),
  );
  part("use").addEventListener("click", () => keepHitbox(easel.hitbox));
  part("remove").addEventListener("click", () => keepHitbox([]));
  part("reset").addEventListener("click", () => {
    const choice = shownChoice();
    if (choice) keepHitbox(hitboxInFile(choice.frame, choice.box));
  });
  part("add-box").addEventListener("submit", addBox);
  part("undo").addEventListener("click", () => undoOrRedo("undo"));
  part("redo").addEventListener("click", () => undoOrRedo("redo"));
  addEventListener("keydown", (event) => {
    const isTyping =
      event.target instanceof HTMLInputElement && ["text", "search"].includes(event.target.type);
    const key = event.key.toLowerCase();
    if (isTyping || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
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

/** @type {(hitbox: Hitbox) => void} */
function keepHitbox(hitbox) {
  const choice = shownChoice();
  if (!choice || !isAccepted(hitbox)) return;
  editHitboxes(choice.box, [[choice.frame, hitbox]]);
  changeSettings({ shape: "" });
}

/** @type {(way: "undo" | "redo") => void} */
function undoOrRedo(way) {
  const frame = stepThroughEdits(way);
  // A change that cannot be seen would be a surprise later.
  if (frame && (address.view !== "frame" || frame.id !== setting("id")))
    location.hash = linkTo("frame", { id: frame.id });
  else redraw();
}

/** A new hitbox starts as a rect in the middle of the art. @type {(event: Event) => void} */
function addBox(event) {
  event.preventDefault();
  const frame = shownChoice()?.frame;
  const name = control("new-box").value.trim();
  if (!frame || !name) return;
  control("new-box").value = "";
  changeSettings({ box: name, shape: "" });
  if (easel.hitbox.length > 0) return;
  const { x, y, w, h } = frame.art.rect;
  keepHitbox([
    { kind: "rect", x: x + (w >> 2), y: y + (h >> 2), w: Math.ceil(w / 2), h: Math.ceil(h / 2) },
  ]);
}

/** @type {(choice: Choice) => void} */
function showEditor(choice) {
  const { frame, box, hitbox, isOwn } = choice;
  const siblings = report.frames.filter((each) => each.sprite === frame.sprite);
  const titles = new Set([...boxNames(siblings), box].map((name) => boxTitle(frame, name)));
  showOptions(
    "box",
    [...titles].map((title) => [title, title]),
    boxTitle(frame, box),
  );
  part("box-label").hidden = titles.size < 2;
  part("editing").hidden = !frame.home;
  part("use").hidden = isOwn;
  part("remove").hidden = !isOwn || hitbox.length === 0;
  part("reset").hidden = !edits.has(editKey(frame.id, box));
  control("undo").disabled = otherEdits.undo.length === 0;
  control("redo").disabled = otherEdits.redo.length === 0;
  control("snap").checked = setting("snap") !== "off";
  part("edit-note").textContent =
    hitbox.length > 0 ? "" : "This frame goes without it. Pick a shape above to give it one.";

  const groups = clipsWith(frame).map((clip) => ({ label: clip.name, frames: framesOf(clip) }));
  groups.push({ label: "the whole sprite", frames: siblings });
  refill(
    "apply",
    groups.flatMap(({ label, frames }, index) => applyButton(choice, label, frames, index)),
  );
  setUpEasel(choice);
  showHitbox(hitbox);
}

/**
 * None if there is no other frame.
 * @type {(choice: Choice, label: string, frames: Frame[], index: number) => HTMLElement[]}
 */
function applyButton({ frame, box, hitbox }, label, frames, index) {
  const targets = [...new Set([frame, ...frames])].filter((each) => each.art && each.home);
  const apply = () => {
    /** The hitbox keeps its place about the origin. @type {(target: Frame) => [Frame, Hitbox]} */
    const change = (target) => {
      const shift = minus(originOf(target), originOf(frame));
      return [target, hitbox.map((shape) => movedShape(shape, shift))];
    };
    editHitboxes(box, targets.map(change));
    changeSettings({ shape: "" });
    part("edit-note").textContent = `Applied to ${counted(targets.length, "frame")}.`;
  };
  return targets.length > 1
    ? [button({ id: `apply-${index}` }, apply, `Apply to ${label} (${targets.length} frames)`)]
    : [];
}

/** Shows a hitbox, finished or not, and starts to measure it. @type {(hitbox: Hitbox) => void} */
function showHitbox(hitbox) {
  showOnEasel(hitbox);
  showFields(hitbox);
  const art = easel.frame?.art;
  if (art) startJob("fit", showFit(art, hitbox));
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

/** The fields on show, by row. @type {(FieldRow & {index: number})[]} */
let fieldRows = [];

/** @type {(hitbox: Hitbox) => void} */
function showFields(hitbox) {
  fieldRows = hitbox.flatMap((shape, index) => fieldsOf(shape).map((row) => ({ ...row, index })));
  // The inputs are kept while they can be, since the keyboard may be on its way from one to the next.
  const layout = JSON.stringify(
    fieldRows.map(({ label, fields }) => [label, fields.map((field) => field.label)]),
  );
  if (part("fields").dataset.layout !== layout) refill("fields", fieldRows.map(fieldRow));
  part("fields").dataset.layout = layout;
  for (const [row, { fields }] of fieldRows.entries()) {
    for (const [column, { value }] of fields.entries())
      control(`field-${row}-${column}`).value = String(Number(value.toFixed(2)));
  }
}

/** @type {(fieldRow: FieldRow, row: number) => HTMLElement} */
function fieldRow({ label, fields, removed }, row) {
  /** @type {(shape: Shape | undefined) => void} */
  const keep = (shape) => shape && keepHitbox(withShape(easel.hitbox, fieldRows[row].index, shape));
  const inputs = fields.map((field, column) => {
    const id = `field-${row}-${column}`;
    const input = html("input", {
      id,
      type: "number",
      step: "any",
      "aria-label": `${label} ${field.label}`,
    });
    input.addEventListener("change", () => {
      const value = control(id).valueAsNumber;
      if (Number.isFinite(value)) keep(fieldRows[row].fields[column].setTo(value));
      // A value that was refused gives way to the old one.
      showFields(easel.hitbox);
    });
    return html("label", {}, html("span", {}, field.label), input);
  });
  const remove = button(
    { "aria-label": `Remove ${label}`, title: "Remove it" },
    () => keep(fieldRows[row].removed?.()),
    "×",
  );
  return html("div", {}, html("b", {}, label), ...inputs, removed ? remove : "");
}
