// The picture on which a hitbox is dragged. Its handles are buttons laid over the drawing, so they
// keep their size, and a keyboard or a finger can use them.

/** The room round the art and the hitbox, as a share of their longer side. */
const EASEL_MARGIN = 0.14;

/** Art of up to this many px a side is shown with lines between its pixels. */
const MAX_RULED_SIDE = 64;

/**
 * `preview` is told of a hitbox that is being dragged, and `keep` of one that is finished. Each
 * refuses one that is unsound.
 * @typedef {{preview: (hitbox: Hitbox) => void, keep: (hitbox: Hitbox) => void}} EaselOwner
 */

/**
 * A handle of the hitbox's shape at `index`.
 * @typedef {Handle & {index: number, bounds?: Rect}} Grip
 */

const easel = {
  frame: /** @type {Frame | undefined} */ (undefined),
  /** The square of the canvas that is in view. */
  view: squareAt([0, 0], 1),
  hitbox: /** @type {Hitbox} */ ([]),
  grips: /** @type {Grip[]} */ ([]),
};

/** @type {(px: number) => number} */
const snapped = (px) => (setting("snap") === "off" ? Number(px.toFixed(2)) : Math.round(px));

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
  const stage = part("easel");
  /** @type {(event: Event) => Grip | undefined} */
  const gripOf = ({ target }) =>
    easel.grips[[...part("handles").children].findIndex((each) => each === target)];

  stage.addEventListener("pointerdown", (down) => {
    const grip = gripOf(down);
    if (!grip) return;
    const start = easel.hitbox;
    /** @type {(by: Point) => void} */
    const move = (by) => owner.preview(gripMoved(start, grip, by));
    followDrag(stage, down, move, (isDropped) => (isDropped ? owner.keep(easel.hitbox) : redraw()));
  });
  stage.addEventListener("keydown", (event) => {
    const grip = gripOf(event);
    if (!grip) return;
    const move = arrowMove(event);
    const stride = setting("snap") === "off" ? 0.25 : 1;
    if (move) owner.keep(gripMoved(easel.hitbox, grip, times(move, stride)));
    if (grip.removed && ["Delete", "Backspace"].includes(event.key)) {
      owner.keep(withShape(easel.hitbox, grip.index, grip.removed()));
    }
  });
}

/** Draws all that stays the same during a drag. @type {(choice: Choice) => void} */
function setUpEasel({ frame, art, box, hitbox }) {
  const names = boxNames([frame]);
  const subject = reachOf(art, [...hitbox, ...names.flatMap((name) => hitboxOf(frame, name))]);
  // The view stays still while it can, so that the art does not move from under the hand.
  const padded = grown(subject, longerSide(easel.view) * 0.04);
  const isInView = longerSide(around([easel.view, padded])) <= longerSide(easel.view) + TOUCH;
  if (frame !== easel.frame || !isInView || longerSide(subject) < longerSide(easel.view) / 2) {
    easel.view = squareAt(centreOf(subject), longerSide(subject) * (0.5 + EASEL_MARGIN));
  }
  easel.frame = frame;

  const others = names.filter((name) => name !== box);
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
    svg("g", { id: "easel-over" }),
    svg("g", { id: "easel-gaps" }),
  ];
  setBackdrop(part("easel"), [art]);
  refill("easel-drawing", [framed(svg("svg", {}, ...layers), easel.view)]);
  part("handles").hidden = !frame.home;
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

/** @type {(grip: Grip) => string} */
function gripStyle({ at, bounds, beside = [0, 0] }) {
  const { view } = easel;
  /** @type {(px: number) => string} */
  const share = (px) => `${(100 * px) / view.w}%`;
  const place = `left: ${share(at[0] - view.x)}; top: ${share(at[1] - view.y)}`;
  if (bounds) return `${place}; width: ${share(bounds.w)}; height: ${share(bounds.h)}`;
  return `${place}; translate: ${100 * beside[0] - 50}% ${100 * beside[1] - 50}%`;
}
