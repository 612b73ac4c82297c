// The map of offsets: a cell for each place of one sprite against another, coloured by how the
// hitboxes do there.

/** The map is shown small, so one with more cells than this to a side is sampled. */
const MAX_MAP_SIDE = 400;

/** As red, green, blue and alpha. A false hit brightens as its gap widens. */
const MAP_COLOURS = {
  trueHit: [0, 114, 178, 255],
  missedHit: [228, 142, 189, 255],
  nearFalseHit: [138, 102, 20, 255],
  farFalseHit: [240, 228, 66, 255],
};

/** @type {(duel: Duel) => Job<ImageData>} */
function* offsetMap(duel) {
  /** @type {(...sets: Runs[]) => Rect} */
  const boundsOfAll = (...sets) =>
    around([squareAt([0, 0], 1), ...sets.flatMap((runs) => [...eachRun(runs)])]);
  const pitch = Math.ceil(longerSide(boundsOfAll(duel.real, duel.claimed)) / MAX_MAP_SIDE);
  const real = resampled(duel.real, pitch);
  const claimed = resampled(duel.claimed, pitch);
  const bounds = boundsOfAll(real, claimed);
  const image = new ImageData(bounds.w, bounds.h);

  /** @type {(runs: Runs, colourOf: (cell: Rect) => number[]) => Job<void>} */
  function* paint(runs, colourOf) {
    for (const run of eachRun(runs)) {
      for (let x = run.x; x < run.x + run.w; x++) {
        const cell = (run.y - bounds.y) * bounds.w + x - bounds.x;
        image.data.set(colourOf({ ...run, x, w: 1 }), 4 * cell);
      }
      yield;
    }
  }
  const { trueHit, missedHit, nearFalseHit, farFalseHit } = MAP_COLOURS;
  yield* paint(shared(real, claimed), () => trueHit);
  yield* paint(without(real, claimed), () => missedHit);
  yield* paint(without(claimed, real), (cell) => {
    const share = Math.min(1, (pitch * gapTo(real, cell).gap) / Math.max(duel.gap, 1));
    return nearFalseHit.map((near, channel) => near + (farFalseHit[channel] - near) * share);
  });
  return image;
}
