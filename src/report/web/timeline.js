// The sprite's other frames: a strip to go to one, and to copy the hitbox to some.

/** A strip of more frames would be slow to draw after each edit, so it shows those round this one. */
const MAX_TIMELINE = 120;

/** @type {Set<Frame>} */
const tickedFrames = new Set();

/** @type {(choice: Choice) => void} */
function showTimeline(choice) {
  const { frame, box, hitbox } = choice;
  const siblings = siblingsOf(frame);
  // A scene's frames share their shapes already. To copy no hitbox would delete it from the others.
  const canCopy = !lockOn(frame, box) && !frame.bodies && hitbox.length > 0;
  part("timeline-part").hidden = siblings.length < 2;
  const first = Math.max(siblings.indexOf(frame) - MAX_TIMELINE / 2, 0);
  const shown = siblings.length < 2 ? [] : siblings.slice(first, first + MAX_TIMELINE);
  const { scrollLeft } = part("timeline");
  refill(
    "timeline",
    shown.map((other) => timelineCard(other, choice, canCopy)),
  );
  part("timeline").scrollLeft = scrollLeft;

  const groups = [
    { label: "the ticked frames", frames: siblings.filter((each) => tickedFrames.has(each)) },
    ...clipsWith(frame).map((clip) => ({ label: clip.name, frames: framesOf(clip) })),
    { label: "the whole sprite", frames: siblings },
  ];
  const buttons = groups.flatMap(({ label, frames }, index) =>
    copyButton(choice, label, frames, index),
  );
  refill("apply", canCopy ? buttons : []);
}

/** @type {(frame: Frame, choice: Choice, canCopy: boolean) => HTMLElement} */
function timelineCard(frame, choice, canCopy) {
  const content = cardContent(frame.name, [], (stage) => {
    if (!frame.art) return;
    const hitbox = hitboxOf(frame, choice.box);
    setBackdrop(stage, [frame.art]);
    stage.append(drawing(reachOf(frame.art, hitbox), spriteImage(frame.art), outline(hitbox)));
  });
  const href = linkTo("frame", { ...address.settings, id: frame.id, shape: "" });
  const isShown = frame === choice.frame;
  const card = html(
    "a",
    { id: `go-${frame.id}`, class: isShown ? "card now" : "card", href },
    ...content,
  );
  if (!canCopy || isShown || !frame.art) return html("div", {}, card);

  const name = `Copy to ${frame.name}`;
  const tick = html("input", { type: "checkbox", id: `tick-${frame.id}`, "aria-label": name });
  tick.toggleAttribute("checked", tickedFrames.has(frame));
  tick.addEventListener("input", () => {
    if (!tickedFrames.delete(frame)) tickedFrames.add(frame);
    showTimeline(choice);
  });
  return html("div", {}, card, tick);
}

/**
 * None if there is no other frame.
 * @type {(choice: Choice, label: string, frames: Frame[], index: number) => HTMLElement[]}
 */
function copyButton({ frame, box, hitbox }, label, frames, index) {
  const targets = [...new Set(frames)].filter((each) => each.art && !lockOn(each, box));
  const copy = () => {
    makeChanges(
      [...new Set([frame, ...targets])].map((target) => {
        return { frame: target, part: box, value: carriedOver(frame, hitbox, target) };
      }),
    );
    changeSettings({ shape: "" });
    part("edit-note").textContent = `Copied to ${counted(targets.length, "frame")}.`;
  };
  const text = `Copy to ${label} (${counted(targets.length, "frame")})`;
  return targets.some((each) => each !== frame)
    ? [button({ id: `apply-${index}` }, copy, text)]
    : [];
}
