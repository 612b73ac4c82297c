// The picture on which a hitbox is dragged. Its handles are buttons laid over the drawing, so they
// keep their size, and a keyboard or a finger can use them.

/** Art of up to this many px a side is shown with lines between its pixels. */
const MAX_RULED_SIDE = 64;

/**
 * `preview` is told of a hitbox that is being dragged, and `keep` of one that is finished. Each
 * refuses one that `accepts` does not.
 * @typedef {{accepts: (hitbox: Hitbox) => boolean, preview: (hitbox: Hitbox) => void,
 *   keep: (hitbox: Hitbox, gesture?: object) => void, keepOrigin: (origin: Point) => void}} EaselOwner
 */

/**
 * A handle of the hitbox's shape at `index`.
 * @typedef {Handle & {index: number, bounds?: Rect}} Grip
 */

const easel = {
  owner: /** @type {EaselOwner | undefined} */ (undefined),
  choice: /** @type {Choice | undefined} */ (undefined),
  /** The square of the canvas that is in view. */
  view: squareAt([0, 0], 1),
  hitbox: /** @type {Hitbox} */ ([]),
  grips: /** @type {Grip[]} */ ([]),
};

/** @type {(px: number) => number} */
const snapped = (px) => (setting("snap") === "off" ? Number(px.toFixed(2)) : Math.round(px));

/** @type {(point: Point) => Point} */
const snappedPoint = ([x, y]) => [snapped(x), snapped(y)];

/** @type {(hitbox: Hitbox, index: number, shape: Shape) => Hitbox} */
const withShape = (hitbox, index, shape) =>
  hitbox.map((old, place) => (place === index ? withTrueKind(shape) : old));

/** The hitbox with a grip moved. @type {(hitbox: Hitbox, grip: Grip, by: Point) => Hitbox} */
function gripMoved(hitbox, grip, by) {
  // An axis that was not moved along is not snapped, so a nudge goes only its own way.
  const [x, y] = grip.at.map((old, axis) => (by[axis] === 0 ? old : snapped(old + by[axis])));
  // A radius is snapped as a length, and an angle is none.
  const isPlace = !["Radius", "Angle"].includes(grip.label);
  return withShape(hitbox, grip.index, grip.movedTo(isPlace ? [x, y] : plus(grip.at, by)));
}

/** @type {(owner: EaselOwner) => void} */
function buildEasel(owner) {
  easel.owner = owner;
  buildViewport();
  const stage = part("easel");
  // A finger scrolls the page until it has tapped the easel, and again once it has touched elsewhere.
  stage.addEventListener("click", () => stage.classList.add("awake"));
  addEventListener("pointerdown", ({ target }) => {
    if (target instanceof Element && !target.closest("#easel, button, input, select"))
      stage.classList.remove("awake");
  });
  stage.addEventListener("pointerdown", (down) => {
    const isAsleep = down.pointerType === "touch" && !stage.matches(".awake, .drawing");
    if (!isAsleep) startGesture(down, owner);
  });
  stage.addEventListener("keydown", (event) => {
    const isOrigin = event.target === part("origin-handle");
    const grip = gripOf(event);
    if (!easel.choice || !(grip || isOrigin)) return;
    const move = arrowMove(event);
    const by = move && times(move, setting("snap") === "off" ? 0.25 : 1);
    if (by && grip) owner.keep(gripMoved(easel.hitbox, grip, by));
    else if (by) owner.keepOrigin(plus(originOf(easel.choice.frame), by));
    if (grip?.removed && ["Delete", "Backspace"].includes(event.key)) {
      owner.keep(withShape(easel.hitbox, grip.index, grip.removed()));
    }
  });
}

/** @type {(event: Event) => Grip | undefined} */
const gripOf = ({ target }) =>
  easel.grips[[...part("handles").children].findIndex((each) => each === target)];

/** A drag moves what it starts on, or else the view. @type {(down: PointerEvent, owner: EaselOwner) => void} */
function startGesture(down, owner) {
  const { choice, hitbox, view } = easel;
  const stage = part("easel");
  if (!choice) return;
  const grip = down.button === 0 ? gripOf(down) : undefined;
  const point = pointerIn(stage, down);
  let origin = originOf(choice.frame);

  /** @type {(by: Point) => void} */
  let move = (by) => {
    easel.view = movedRect(view, times(by, -1));
    drawEasel(choice);
    showOnEasel(hitbox);
  };
  let drop = () => keepView(easel.view);
  if (grip) {
    move = (by) => owner.preview(gripMoved(hitbox, grip, by));
    drop = () => owner.keep(easel.hitbox);
  } else if (down.target === part("origin-handle")) {
    move = (by) => showOrigin((origin = snappedPoint(plus(originOf(choice.frame), by))));
    drop = () => owner.keepOrigin(origin);
  }
  followDrag(stage, down, move, (ending) => {
    if (ending === "drop") return drop();
    easel.view = view;
    if (ending === "cancel") redraw();
    else if (pen.corners) addCorner(point, stage.clientWidth / view.w);
    else if (!grip || grip.role === "whole") pickHitboxAt(point, choice);
  });
}

/** Of those that lie there, the smallest, since a larger one has room elsewhere. @type {(point: Point, choice: Choice) => void} */
function pickHitboxAt(point, { frame, box }) {
  const found = boxNames([frame]).filter((name) =>
    partsOf(hitboxOf(frame, name)).some((part) => probe(part, point).depth >= 0),
  );
  /** @type {(name: string) => number} */
  const sizeOf = (name) => {
    const { w, h } = around(hitboxOf(frame, name).map(boundsOf));
    return w * h;
  };
  const [name = box] = found.sort((a, b) => sizeOf(a) - sizeOf(b));
  if (name !== box) changeSettings({ box: boxTitle(frame, name), shape: "" });
}

/** @type {(choice: Choice) => void} */
function setUpEasel(choice) {
  const { frame, art, box, hitbox } = choice;
  const shapes = [...hitbox, ...boxNames([frame]).flatMap((name) => hitboxOf(frame, name))];
  const isSameFrame = frame === easel.choice?.frame;
  easel.view = viewFor(reachOf(art, shapes), isSameFrame ? easel.view : undefined);
  easel.choice = choice;
  drawEasel(choice);
  part("handles").hidden = Boolean(lockOn(frame, box));
  control("origin-handle").disabled = ["game", "none"].includes(homeOf(frame).kind);
  part("origin-handle").hidden = homeOf(frame).kind === "game" && !frame.bodies;
}

/** Draws all that stays the same while a hitbox is dragged. @type {(choice: Choice) => void} */
function drawEasel({ frame, art, box }) {
  const names = boxNames([frame]);
  const others = names.filter((name) => name !== box);
  const edit = editOf(frame, box);
  const inConflict = edit && conflictOf(edit) ? valueInFile(frame, box) : [];
  const layers = [
    svg("g", { id: "easel-under" }),
    solidArt(art),
    pixelRules(easel.view),
    // This tints the solid pixels that the hitbox leaves out.
    svg(
      "mask",
      { id: "uncovered" },
      svg("rect", { ...placed(easel.view), fill: "white" }),
      svg("g", { id: "easel-cover" }),
    ),
    filled(silhouette(art, "exposed"), { mask: "url(#uncovered)" }),
    ...others.map((name) => outline(hitboxOf(frame, name), `other ${boxColour(name, names)}`)),
    outline(/** @type {Hitbox} */ (inConflict), "theirs"),
    svg("g", { id: "easel-over" }),
    svg("g", { id: "easel-gaps" }),
    svg("g", { id: "easel-pen" }),
  ];
  setBackdrop(part("easel"), [art]);
  // A hitbox for one part is meant to leave the rest out.
  part("easel").classList.toggle("partial", isForAPart(frame, box));
  refill("easel-drawing", [framed(svg("svg", {}, ...layers), easel.view)]);
  showOrigin(originOf(frame));
  showPen();
}

/** @type {(origin: Point) => void} */
function showOrigin(origin) {
  filled(part("origin-handle"), { style: gripStyle({ at: origin }) });
}

/** @type {(view: Rect) => SVGElement} */
function pixelRules({ x, y, w }) {
  let path = "";
  for (let line = 0; w <= MAX_RULED_SIDE && line < w; line++) {
    path += `M${Math.ceil(x) + line} ${y}v${w}M${x} ${Math.ceil(y) + line}h${w}`;
  }
  return svg("path", { class: "rules", d: path });
}

/** @type {(hitbox: Hitbox) => void} */
function showOnEasel(hitbox) {
  easel.hitbox = hitbox;
  easel.grips = hitbox.flatMap((shape, index) => {
    const bounds = boundsOf(shape);
    const [corner] = cornersOf(bounds);
    /** @type {Handle} */
    const whole = {
      role: "whole",
      label: `Move the ${kindName(shape.kind)}`,
      at: corner,
      movedTo: (to) => movedShape(shape, minus(to, corner)),
    };
    return [
      { ...whole, index, bounds },
      ...handlesOf(shape, snapped).map((handle) => ({ ...handle, index })),
    ];
  });
  refill("easel-under", [outline(hitbox, "filled")]);
  refill("easel-cover", [outline(hitbox, "cover")]);
  refill("easel-over", [outline(hitbox)]);

  // The buttons are kept and moved, since one of them may be under a finger or have the keyboard.
  const buttons = part("handles");
  while (buttons.children.length > easel.grips.length) buttons.lastChild?.remove();
  for (const [index, grip] of easel.grips.entries()) {
    const element =
      buttons.children[index] ??
      buttons.appendChild(html("button", { type: "button", id: `handle-${index}` }));
    filled(element, {
      class: grip.role,
      "aria-label": grip.label,
      title: grip.label,
      style: gripStyle(grip),
    });
  }
}

/** @type {(grip: {at: Point, bounds?: Rect, beside?: Point}) => string} */
function gripStyle({ at, bounds, beside = [0, 0] }) {
  const { view } = easel;
  /** @type {(px: number) => string} */
  const share = (px) => `${(100 * px) / view.w}%`;
  const [x, y] = bounds ? centreOf(bounds) : at;
  const size = bounds ? `width: ${share(bounds.w)}; height: ${share(bounds.h)}; ` : "";
  const place = `left: ${share(x - view.x)}; top: ${share(y - view.y)}`;
  return `${size}${place}; translate: ${100 * beside[0] - 50}% ${100 * beside[1] - 50}%`;
}
