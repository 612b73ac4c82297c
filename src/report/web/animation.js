// One animation, playing or step by step, with its hitboxes.

/** The step on show, which the address has only while the animation is paused. */
let shownStep = 0;

function buildAnimation() {
  bindSwitch("onion", "onion");
  part("play").addEventListener("click", () => {
    changeSettings(
      isPlaying() ? { play: "off", step: String(shownStep) } : { play: "on", step: "" },
    );
  });
  part("steps").addEventListener("keydown", (event) => {
    const count = part("steps").children.length;
    const way = Math.sign(arrowMove(event)?.[0] ?? 0);
    if (way === 0) return;
    pauseAt((shownStep + way + count) % count);
    part(`step-${shownStep}`).focus();
  });
}

/** @type {(step: number) => void} */
const pauseAt = (step) => changeSettings({ play: "off", step: String(step) });

/** @type {(clip: Clip) => void} */
function showAnimation(clip) {
  const frames = framesOf(clip);
  const names = boxNames(frames);
  const length = clip.durations.reduce((sum, duration) => sum + duration);
  part("clip-name").textContent = clip.name;
  part("clip-facts").textContent =
    `${frames[0].path} · ${counted(frames.length, "step")} · ${numeral(length)} ms · the rect around it jumps by ${pixels(clip.jump)}`;
  part("play").textContent = isPlaying() ? "Pause" : "Play";
  control("onion").checked = setting("onion") !== "off";
  part("clip-stage").classList.toggle("onion", control("onion").checked && !isPlaying());
  refill(
    "clip-boxes",
    names.map((name) => legendEntry(frames, name, names)),
  );

  const steps = frames.map((_, step) => stepButton(clip, step, names));
  refill("steps", steps);
  const poses = drawPoses(part("clip-stage"), clip);
  /** @type {(step: number) => void} */
  const show = (step) => {
    shownStep = step;
    markStep(poses, step);
    markStep(steps, step);
    pointLink("adjust", linkTo("frame", { id: frames[step].id }));
  };
  show(clamp(Math.round(numberSetting("step", 0)), 0, frames.length - 1));
  players.set(part("clip-stage"), { clip, show });
}

/** @type {(frames: Frame[], name: string, names: string[]) => HTMLElement} */
function legendEntry(frames, name, names) {
  const hitboxes = frames
    .map((frame) => hitboxOf(frame, name))
    .filter((hitbox) => hitbox.length > 0);
  const colour = name === FIRST ? (hitboxes[0]?.[0].kind ?? "hitbox") : boxColour(name, names);
  const share =
    hitboxes.length < frames.length ? `, on ${hitboxes.length} of ${frames.length} steps` : "";
  return html("span", {}, swatch(colour), boxTitle(frames[0], name) + share);
}

/** @type {(clip: Clip, step: number, names: string[]) => HTMLElement} */
function stepButton(clip, step, names) {
  const frame = framesOf(clip)[step];
  const content = cardContent(frame.name, [`${clip.durations[step]} ms`], (stage) => {
    setBackdrop(stage, frame.art ? [frame.art] : []);
    stage.append(drawing(clipBounds(clip), poseOf(frame, names)));
  });
  return button({ id: `step-${step}`, class: "card" }, () => pauseAt(step), ...content);
}
