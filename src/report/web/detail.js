// One frame: its shapes, how the chosen one plays, and its export command.

function buildDetail() {
  bindSetting("target", "target");
  part("to-export").addEventListener("click", () => part("export-copy").focus());
  buildEditor();
}

/** @type {(frame: Frame) => void} */
function showFrame(frame) {
  const { name, path, size, art } = frame;
  const content = art ? counted(art.pixels, "solid pixel") : "empty";
  const clipLinks = clipsWith(frame).map((clip) =>
    html("a", { href: linkTo("animation", { id: clip.id }) }, clip.name),
  );
  part("frame-name").textContent = name;
  part("frame-facts").replaceChildren(
    `${path} · ${size[0]} × ${size[1]} px · ${content}`,
    ...clipLinks.flatMap((link) => [" · in ", link]),
  );

  // An edit may have taken the frame out of the gallery's list.
  const listed = galleryFrames(address.settings);
  const frames = listed.includes(frame) ? listed : report.frames;
  /** @type {(other: Frame | undefined) => string | undefined} */
  const linkToFrame = (other) => other && linkTo("frame", { ...address.settings, id: other.id });
  pointLink("previous", linkToFrame(frames[frames.indexOf(frame) - 1]));
  pointLink("next", linkToFrame(frames[frames.indexOf(frame) + 1]));

  const choice = shownChoice();
  pointLink("try", choice && playgroundLink(choice));
  part("frame-body").hidden = !choice;
  if (!choice) return;
  showKindButtons(choice);
  showEditor(choice);
  showNumbers(choice);
  showOptions(
    "target",
    EXPORT_FORMATS.map(({ name, title }) => [name, title]),
    setting("target"),
  );
  showCommand("export", exportCommand(choice, control("target").value));
  part("frame-results").hidden = choice.hitbox.length === 0;
  // The game has its own shapes already.
  part("export").hidden = homeOf(frame).kind === "game" && choice.isOwn;
  part("to-export").hidden = part("export").hidden || part("frame-results").hidden;
  part("frame-verdict").textContent = "";
  startJob("frame-results", showPlay(choice));
}

/** @type {(choice: Choice) => void} */
function showKindButtons(choice) {
  const { frame, art, box, isOwn, hitbox } = choice;
  /** @type {(shape: string, isPressed: boolean, colour: string, label: string) => HTMLElement} */
  const chip = (shape, isPressed, colour, label) =>
    button(
      { id: `kind-${shape || "own"}`, "aria-pressed": String(isPressed) },
      () => changeSettings({ shape }),
      swatch(colour),
      label,
    );
  const chips = offeredShapes(frame, box).map(({ kind }) =>
    chip(kind, !isOwn && kind === hitbox[0].kind, kind, kindName(kind)),
  );
  const own = hitboxOf(frame, box);
  const ownChip = chip(
    "",
    isOwn,
    own[0]?.kind ?? "hitbox",
    `${boxTitle(frame, box)}: ${kindsIn(own)}`,
  );
  refill("frame-kinds", [
    ownChip,
    html("span", { class: "hint" }, isForAPart(frame, box) ? "Round this part:" : "Bounding:"),
    ...chips,
  ]);

  const isUntouched = isOwn && !isEdited(choice) && homeOf(frame).kind === "draft" && box === FIRST;
  const bounding = own.length === 1 && !isForAPart(frame, box) && fitOf(art, own[0].kind)?.shape;
  const reasons = isUntouched ? [art.reason] : [];
  if (bounding && !areSame([bounding], own)) {
    reasons.push(
      `The bounding ${kindName(bounding.kind)} differs from this hitbox, since it must hold every pixel of this frame.`,
    );
  }
  part("frame-reason").textContent = reasons.join(" ");
}

/** @type {(kind: string, title: string, measures: Measures) => HTMLElement} */
function numbersRow(kind, title, { error, hits, falseHits, missedHits, gap, iou, waste }) {
  const cells = [
    percent(error),
    pixels(gap),
    iou.toFixed(2),
    percent(waste),
    ...[hits, falseHits, missedHits].map(numeral),
  ];
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, swatch(kind), title),
    ...cells.map((cell) => html("td", {}, cell)),
  );
}

/** The frame's own hitbox is added when it has been measured. @type {(choice: Choice) => void} */
function showNumbers({ art, fit, isOwn }) {
  const rows = art.fits.map((each) => numbersRow(each.shape.kind, kindName(each.shape.kind), each));
  if (fit && !isOwn) rows[art.fits.indexOf(fit)].className = "chosen";
  refill("frame-numbers", rows);
}

/** @type {(choice: Choice) => Job<void>} */
function* showPlay(choice) {
  const { frame, art, box, hitbox, isOwn } = choice;
  if (hitbox.length > 0) {
    const play = yield* duel(choice, choice);
    part("frame-verdict").textContent = verdictOn(play);
    const map = yield* offsetMap(play);
    const canvas = /** @type {HTMLCanvasElement} */ (
      filled(part("frame-map"), { width: map.width, height: map.height })
    );
    canvas.getContext("2d")?.putImageData(map, 0, 0);
    yield* showWorstFalseHit(choice, play);
    yield* showWorstMiss(choice, play);
  }
  const own = choiceOf(frame, box, "");
  if (own.isOwn && own.hitbox.length > 0) {
    const measures = own.fit ?? { ...(yield* duel(own, own)), ...(yield* audit(art, own.hitbox)) };
    const row = numbersRow(own.hitbox[0].kind, boxTitle(frame, box), measures);
    part("frame-numbers").prepend(filled(row, { class: isOwn ? "chosen" : "" }));
  }
}

/**
 * Draws the sprite against itself at `offset`, with a `mark` over them.
 * @type {(id: string, body: Collider, offset: Point | null, mark?: SVGElement) => void}
 */
function showPair(id, { art, hitbox }, offset, mark) {
  setBackdrop(part(id), [art]);
  if (!offset || !mark) return refill(id, []);
  const bounds = reachOf(art, hitbox);
  const places = /** @type {Point[]} */ ([[0, 0], offset]);
  const sprites = places.map((place) => group(place, solidArt(art)));
  const outlines = places.map((place) => group(place, outline(hitbox)));
  refill(id, [drawing(around([bounds, movedRect(bounds, offset)]), ...sprites, mark, ...outlines)]);
}

/** @type {(body: Collider, duel: Duel) => Job<void>} */
function* showWorstFalseHit(body, { worst, gap }) {
  const mask = maskOf(body.art);
  const line = worst ? gapLine(yield* gapBetween(mask, movedRuns(mask, worst))) : undefined;
  showPair("frame-worst", body, worst, line);
  part("frame-worst-caption").textContent = worst
    ? `The worst false hit: ${pixels(gap)} apart`
    : "No false hit";
}

/** @type {(body: Collider, duel: Duel) => Job<void>} */
function* showWorstMiss(body, play) {
  const worst = yield* worstMiss(play);
  const mask = maskOf(body.art);
  const overlap = shared(mask, movedRuns(mask, worst ?? [0, 0]));
  showPair("frame-miss", body, worst, svg("path", { class: "shared", d: runsPath(overlap) }));
  part("frame-miss-caption").textContent = worst
    ? `The worst missed hit: ${cellCount(overlap)}\u00a0px² shared`
    : "No missed hit";
}
