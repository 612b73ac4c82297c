// Every offset of two sprites at once: where they hit, how far apart they are, and the map of it.

/**
 * Marks each offset in `area` at which the two sprites share a pixel: their Minkowski difference.
 * A run of each hits over one stretch of offsets. That stretch is noted as +1 where it starts and
 * -1 where it ends, and a running sum then gives the hits.
 * @type {(a: Art, b: Art, area: Rect) => Uint8Array}
 */
function hitOffsets(a, b, area) {
  const changes = new Int32Array(area.w * area.h);
  const rectsAligned = (a.rect.y - b.rect.y - area.y) * area.w + a.rect.x - b.rect.x - area.x;
  for (const [ourY, ours] of maskOf(a).entries()) {
    for (const [theirY, theirs] of maskOf(b).entries()) {
      const rowsAligned = rectsAligned + (ourY - theirY) * area.w;
      for (let our = 0; our < ours.length; our += 2) {
        for (let their = 0; their < theirs.length; their += 2) {
          changes[rowsAligned + ours[our] - theirs[their + 1] + 1]++;
          changes[rowsAligned + ours[our + 1] - theirs[their]]--;
        }
      }
    }
  }
  let openStretches = 0;
  return Uint8Array.from(changes, (change) => {
    openStretches += change;
    return Number(openStretches > 0);
  });
}

/**
 * Sprites still touch one step from a hit, so the gap along an axis is one less than the steps.
 * @type {(steps: number) => number}
 */
const squaredAxisGap = (steps) => Math.max(Math.abs(steps) - 1, 0) ** 2;

/**
 * For each cell of a grid of offsets, the squared gap between the sprites there. This is a
 * separable distance transform: down the columns first, then along each row.
 * @type {(hits: Uint8Array, width: number) => Float64Array}
 */
function squaredGaps(hits, width) {
  const rowsToHit = Float64Array.from(hits, (hit) => (hit ? 0 : Infinity));
  for (let cell = width; cell < hits.length; cell++) {
    rowsToHit[cell] = Math.min(rowsToHit[cell], rowsToHit[cell - width] + 1);
  }
  for (let cell = hits.length - width - 1; cell >= 0; cell--) {
    rowsToHit[cell] = Math.min(rowsToHit[cell], rowsToHit[cell + width] + 1);
  }
  const gaps = new Float64Array(hits.length);
  for (let rowStart = 0; rowStart < gaps.length; rowStart += width) {
    const verticalGaps = rowsToHit.subarray(rowStart, rowStart + width).map(squaredAxisGap);
    gaps.set(rowGaps(verticalGaps), rowStart);
  }
  return gaps;
}

/**
 * The squared gaps along one row, from each column's squared vertical gap. The nearest column never
 * moves left as x moves right. So solving the middle x of a span splits the columns in two, and
 * each half of the span searches only its own share.
 * @type {(verticalGaps: Float64Array) => Float64Array}
 */
function rowGaps(verticalGaps) {
  const gaps = new Float64Array(verticalGaps.length).fill(Infinity);
  /** @type {(firstX: number, lastX: number, firstColumn: number, lastColumn: number) => void} */
  const solve = (firstX, lastX, firstColumn, lastColumn) => {
    if (firstX > lastX) return;
    const x = Math.floor((firstX + lastX) / 2);
    let nearestColumn = firstColumn;
    for (let column = firstColumn; column <= lastColumn; column++) {
      const gap = squaredAxisGap(x - column) + verticalGaps[column];
      if (gap < gaps[x]) {
        gaps[x] = gap;
        nearestColumn = column;
      }
    }
    solve(firstX, x - 1, firstColumn, nearestColumn);
    solve(x + 1, lastX, nearestColumn, lastColumn);
  };
  solve(0, gaps.length - 1, 0, gaps.length - 1);
  return gaps;
}

/**
 * The offset of the worst false hit, if there is one. The report holds it for a frame against
 * itself. There are too many other pairs to hold, so those are searched here.
 * @type {(kind: string, a: Art, b: Art) => Pair | null}
 */
function worstFalseHit(kind, a, b) {
  if (a === b && a.enclosing) return shapeOf(a, kind).worst;

  // Every offset at which the shapes can meet, with a border for rounding.
  const ours = reachOf(a);
  const theirs = reachOf(b);
  const area = {
    x: Math.floor(ours.x - theirs.x - theirs.w) - 1,
    y: Math.floor(ours.y - theirs.y - theirs.h) - 1,
    w: Math.ceil(ours.w + theirs.w) + 4,
    h: Math.ceil(ours.h + theirs.h) + 4,
  };
  const hits = hitOffsets(a, b, area);
  const gaps = squaredGaps(hits, area.w);

  /** @type {Pair | null} */
  let worst = null;
  let widest = -1;
  for (let cell = 0; cell < gaps.length; cell++) {
    if (gaps[cell] < widest || hits[cell]) continue;
    /** @type {Pair} */
    const offset = [area.x + (cell % area.w), area.y + Math.floor(cell / area.w)];
    if (overlapDepth(kind, a, b, offset) > TOUCH) {
      worst = offset;
      widest = gaps[cell];
    }
  }
  return worst;
}

/** The map is shown small, so one that reaches further than this many px is sampled. */
const MAX_MAP_REACH = 400;

/** The map's colours, as red, green, blue and alpha. A false hit brightens as its gap widens. */
const MAP_COLOURS = {
  trueHit: [0, 114, 178, 255],
  missedHit: [228, 142, 189, 255],
  nearFalseHit: [138, 102, 20, 255],
  farFalseHit: [240, 228, 66, 255],
};

/**
 * A grid with offset 0, 0 in its middle and a cell for every `step` px. A sprite hits itself at an
 * offset and at its opposite, so `lowerHalf` holds only half of the set.
 * @type {(lowerHalf: Rows, step: number, width: number, height: number) => Uint8Array}
 */
function sampleOffsets(lowerHalf, step, width, height) {
  const cells = new Uint8Array(width * height);
  const centre = (cells.length - 1) / 2;
  for (let y = 0; y < height / 2; y++) {
    const row = lowerHalf[y * step] ?? [];
    const rowMiddle = centre + y * width;
    for (let run = 0; run < row.length; run += 2) {
      const start = rowMiddle + Math.ceil(row[run] / step);
      const end = rowMiddle + Math.ceil(row[run + 1] / step);
      cells.fill(1, start, end);
    }
  }
  return cells.map((cell, index) => cell | cells[cells.length - 1 - index]);
}

/**
 * A pixel for each offset of a sprite against itself, coloured by how `shape` does there.
 * @type {(art: Art, shape: Shape) => ImageData}
 */
function offsetMap(art, shape) {
  const artRows = unpackRows(art.hits);
  const shapeRows = unpackRows(shape.hits);
  let reachX = 1;
  for (const row of [...artRows, ...shapeRows]) {
    reachX = Math.max(reachX, Math.abs(row[0] ?? 0), Math.abs(row.at(-1) ?? 0));
  }
  const reachY = Math.max(artRows.length, shapeRows.length);
  const step = Math.ceil(Math.max(reachX, reachY) / MAX_MAP_REACH);
  const width = 2 * Math.ceil(reachX / step) + 1;
  const height = 2 * Math.ceil(reachY / step) + 1;

  const artHits = sampleOffsets(artRows, step, width, height);
  const shapeHits = sampleOffsets(shapeRows, step, width, height);
  const gaps = squaredGaps(artHits, width);
  const { trueHit, missedHit, nearFalseHit, farFalseHit } = MAP_COLOURS;
  const image = new ImageData(width, height);
  for (let cell = 0; cell < gaps.length; cell++) {
    if (artHits[cell]) {
      image.data.set(shapeHits[cell] ? trueHit : missedHit, 4 * cell);
    } else if (shapeHits[cell]) {
      const gap = step * Math.sqrt(gaps[cell]);
      const share = Math.min(1, gap / Math.max(shape.gap, 1));
      const colour = nearFalseHit.map(
        (near, channel) => near + (farFalseHit[channel] - near) * share,
      );
      image.data.set(colour, 4 * cell);
    }
  }
  return image;
}
