// Each frame's hitboxes and origin, with the reader's edits.

/** @type {(frame: Frame, name?: string) => Hitbox} */
const hitboxOf = (frame, name = FIRST) => /** @type {Hitbox} */ (partValue(frame, name));

/** Without one of its own, it is the centre, as in most engines. @type {(frame: Frame) => Point} */
const originOf = (frame) =>
  /** @type {Point | null} */ (partValue(frame, ORIGIN)) ?? nodeOrigin(frame, FIRST);

/** The names of the parts that are edited on a frame. @type {(frame: Frame) => string[]} */
function editedParts(frame) {
  const added = [...edits.values()].filter(({ id }) => id === frame.id).map(({ part }) => part);
  return [...Object.keys(frame.parts), ...added].filter((part) => editOf(frame, part));
}

/**
 * The names of the hitboxes on any of `frames`, FIRST first.
 * @type {(frames: Frame[]) => string[]}
 */
function boxNames(frames) {
  const ids = new Set(frames.map(({ id }) => id));
  const edited = [...edits.values()].filter(({ id }) => ids.has(id)).map(({ part }) => part);
  const all = new Set([...frames.flatMap(({ parts }) => Object.keys(parts)), ...edited]);
  /** @type {(name: string) => boolean} */
  const isInUse = (name) =>
    ![FIRST, NAME, ORIGIN].includes(name) && frames.some((frame) => hitboxOf(frame, name).length);
  return [FIRST, ...[...all].filter(isInUse).sort()];
}

/** @type {(frame: Frame, name: string) => string} */
const boxTitle = (frame, name) => name || String(partValue(frame, NAME) ?? "hitbox");

/** The hitbox that the report was asked about. @type {(frame: Frame) => string} */
const usualBox = (frame) => (frame.box && frame.box !== frame.parts[NAME] ? frame.box : FIRST);

/** Why a hitbox cannot be changed, or "". @type {(frame: Frame, name: string) => string} */
function lockOn(frame, name) {
  const { kind, shown } = homeOf(frame);
  if (kind === "none") return shown;
  const obstacle = bodyOf(frame, name)?.obstacle;
  if (obstacle) return `This shape cannot be changed here: ${obstacle}.`;
  return frame.bodies && !bodyOf(frame, name) ? "This sprite has no such shape." : "";
}

/** A hitbox from another frame keeps its place about the origin. @type {(from: Frame, hitbox: Hitbox, to: Frame) => Hitbox} */
const carriedOver = (from, hitbox, to) => movedHitbox(hitbox, minus(originOf(to), originOf(from)));

/** Whether a hitbox is for a part of the art, as a blade is. @type {(frame: Frame, name: string) => boolean} */
const isForAPart = (frame, name) =>
  name !== FIRST || ["attack", "hurt"].includes(boxTitle(frame, name));

/** The shapes that are offered for a hitbox. @type {(frame: SolidFrame, name: string) => Shape[]} */
function offeredShapes(frame, name) {
  // On a frame that goes without the hitbox, the nearest frame that has it tells where the part is.
  const siblings = siblingsOf(frame);
  /** @type {(other: Frame) => number} */
  const stepsTo = (other) => Math.abs(siblings.indexOf(other) - siblings.indexOf(frame));
  const having = isForAPart(frame, name) ? siblings.filter((each) => hitboxOf(each, name)[0]) : [];
  const [model] = having.includes(frame) ? [frame] : having.sort((a, b) => stepsTo(a) - stepsTo(b));
  if (!model) return frame.art.fits.map(({ shape }) => shape);
  return fitsToPart(frame.art, carriedOver(model, hitboxOf(model, name), frame));
}

/**
 * What a frame is shown or tested with: one of its hitboxes, or a fitted shape. `fit` is there
 * whenever the shape is one of those round the whole art.
 * @typedef {Collider & {frame: SolidFrame, box: string, isOwn: boolean, fit: Fit | undefined}} Choice
 */

/**
 * The fitted shape of that kind if there is one, or else the hitbox.
 * @type {(frame: SolidFrame, box: string, kind: string) => Choice}
 */
function choiceOf(frame, box, kind) {
  const { art } = frame;
  const offered = kind ? offeredShapes(frame, box).find((shape) => shape.kind === kind) : undefined;
  const hitbox = offered ? [offered] : hitboxOf(frame, box);
  const fit = art.fits.find(({ shape }) => areSame([shape], hitbox));
  return { frame, art, box, hitbox, isOwn: !offered, fit };
}
