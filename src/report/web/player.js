// Animations as drawings that play.

/** A step lasts at least this many ms, so that one with a duration of 0 is seen. */
const MIN_STEP_DURATION = 20;

/** The step that is on show at a time in ms. @type {(clip: Clip, time: number) => number} */
function stepAt(clip, time) {
  const durations = clip.durations.map((duration) => Math.max(duration, MIN_STEP_DURATION));
  let left = time % durations.reduce((sum, duration) => sum + duration);
  return durations.findIndex((duration) => (left -= duration) < 0);
}

/** The frames meet at their origins, as in an engine. @type {(frame: Frame) => Point} */
const aligning = (frame) => times(originOf(frame), -1);

/**
 * The first hitbox has its kind's colour.
 * @type {(frame: Frame, names: string[]) => SVGElement[]}
 */
const namedOutlines = (frame, names) =>
  names.map((name) => outline(hitboxOf(frame, name), name === FIRST ? "" : boxColour(name, names)));

/** What a drawing must hold to show every step. @type {(clip: Clip) => Rect} */
function clipBounds(clip) {
  const names = boxNames(framesOf(clip));
  const all = framesOf(clip)
    .filter(isSolid)
    .map((frame) => {
      const shapes = names.flatMap((name) => hitboxOf(frame, name));
      return movedRect(reachOf(frame.art, shapes), aligning(frame));
    });
  return all.length > 0 ? around(all) : squareAt([0, 0], 1);
}

/** @type {(frame: Frame, names: string[]) => SVGElement} */
const poseOf = (frame, names) =>
  group(
    aligning(frame),
    ...(frame.art ? [spriteImage(frame.art)] : []),
    ...namedOutlines(frame, names),
  );

/**
 * Draws every step on `stage`, and returns them. The style sheet shows those with a class.
 * @type {(stage: HTMLElement, clip: Clip) => SVGElement[]}
 */
function drawPoses(stage, clip) {
  const frames = framesOf(clip);
  const names = boxNames(frames);
  const poses = frames.map((frame) => poseOf(frame, names));
  setBackdrop(
    stage,
    frames.filter(isSolid).map(({ art }) => art),
  );
  stage.replaceChildren(drawing(clipBounds(clip), svg("g", { class: "poses" }, ...poses)));
  return poses;
}

/**
 * Gives the pose of `step` the class "now", and its neighbours "near".
 * @type {(poses: Element[], step: number) => void}
 */
function markStep(poses, step) {
  for (const [index, pose] of poses.entries()) {
    const stepsAway = Math.abs(index - step);
    pose.classList.toggle("now", stepsAway === 0);
    pose.classList.toggle(
      "near",
      stepsAway === 1 || (stepsAway > 0 && stepsAway === poses.length - 1),
    );
  }
}

/**
 * For each stage that plays, its clip and how to show a step.
 * @type {Map<HTMLElement, {clip: Clip, show: (step: number) => void, step?: number}>}
 */
const players = new Map();

/** The reader's choice, or else their system's. @type {() => boolean} */
const isPlaying = () =>
  setting("play")
    ? setting("play") === "on"
    : !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @type {(time: number) => void} */
function advancePlayers(time) {
  requestAnimationFrame(advancePlayers);
  for (const [stage, player] of players) {
    const step = stepAt(player.clip, time);
    if (!stage.isConnected) players.delete(stage);
    else if (step !== player.step && isPlaying() && !stage.closest("[hidden]")) {
      player.step = step;
      player.show(step);
    }
  }
}
