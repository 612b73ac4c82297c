// The playground's picture: two sprites, what lies between them, and a close look at a small one.

/** The room round the still sprite, as a share of the moving one's size. */
const FIELD_ROOM = 0.9;

/** A sprite that spans less than this share of the view also gets a close look. */
const MIN_SEEN_SHARE = 0.08;
/** That look is so many times as wide as the sprite. */
const CLOSE_LOOK_ROOM = 3;

/**
 * One drawing of the pair, with the parts that change as it moves.
 * @typedef {{drawing: SVGElement, moved: SVGElement[], findings: SVGElement}} Scene
 */

/** The field's, and the close look's. @type {Scene[]} */
let scenes = [];

/** @type {(still: Collider, moving: Collider) => void} */
function setUpField(still, moving) {
  scenes = ["field-drawing", "close-look"].map((id) => {
    const moved = [svg("g", {}, solidArt(moving.art)), outline(moving.hitbox)];
    const findings = svg("g");
    const drawing = svg(
      "svg",
      {},
      solidArt(still.art),
      moved[0],
      findings,
      outline(still.hitbox),
      moved[1],
    );
    refill(id, [drawing]);
    return { drawing, moved, findings };
  });
  for (const id of ["field", "close-look"]) setBackdrop(part(id), [still.art, moving.art]);
}

/**
 * Where the smaller sprite is, on the still one's canvas.
 * @type {(still: Collider, moving: Collider, offset: Point) => Rect}
 */
function smallerOf(still, moving, offset) {
  const ours = reachOf(still.art, still.hitbox);
  const theirs = movedRect(reachOf(moving.art, moving.hitbox), offset);
  return longerSide(ours) < longerSide(theirs) ? ours : theirs;
}

/**
 * `centre` is that of the view, if it is not the still sprite's.
 * @type {(still: Collider, moving: Collider, offset: Point, zoom: number, centre?: Point) => void}
 */
function showField(still, moving, offset, zoom, centre) {
  const ours = reachOf(still.art, still.hitbox);
  const theirs = reachOf(moving.art, moving.hitbox);
  const w = ((ours.w + 2 * FIELD_ROOM * theirs.w) * (1 + 2 * MARGIN)) / zoom;
  const h = ((ours.h + 2 * FIELD_ROOM * theirs.h) * (1 + 2 * MARGIN)) / zoom;
  let view = movedRect({ x: -w / 2, y: -h / 2, w, h }, centre ?? centreOf(ours));
  if (zoom > 1) {
    // A close view follows the moving sprite, so that some of it is always well inside.
    const nearest = nearestInRect(movedRect(moving.art.rect, offset), centreOf(view));
    view = movedRect(
      view,
      minus(nearest, nearestInRect(grown(view, -Math.min(w, h) / 4), nearest)),
    );
  }
  const small = smallerOf(still, moving, offset);
  framed(scenes[0].drawing, view);
  framed(scenes[1].drawing, squareAt(centreOf(small), (CLOSE_LOOK_ROOM * longerSide(small)) / 2));
  for (const layer of scenes.flatMap(({ moved }) => moved))
    filled(layer, { transform: `translate(${offset})` });

  const isSmall = longerSide(small) < MIN_SEEN_SHARE * longerSide(view);
  part("close-look").hidden = !isSmall;
  part("field").classList.toggle("thin", isSmall);
  // It keeps out of the sprite's way.
  part("close-look").classList.toggle("left", centreOf(small)[0] > centreOf(view)[0]);
}

/** @type {(draw: () => SVGElement) => void} */
function showFindings(draw) {
  for (const { findings } of scenes) findings.replaceChildren(draw());
}
