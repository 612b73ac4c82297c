// Every whole-pixel offset of two sprites at once: where their pixels hit, where their hitboxes do,
// and where those differ. An offset is where the second sprite's canvas lies on the first one's.

/** A sprite with one of its hitboxes. @typedef {{art: Art, hitbox: Hitbox}} Collider */

/**
 * The last pair's pixel offsets, which stay the same while a hitbox is adjusted.
 * @type {{ours: Art, theirs: Art, offsets: Runs} | undefined}
 */
let lastPair;

/** The offsets at which two sprites share a pixel. @type {(ours: Art, theirs: Art) => Job<Runs>} */
function* pixelOffsets(ours, theirs) {
  if (lastPair?.ours === ours && lastPair.theirs === theirs) return lastPair.offsets;
  const top = ours.rect.y - theirs.rect.y - theirs.rect.h + 1;
  const rows = [];
  for (let dy = top; dy < ours.rect.y + ours.rect.h - theirs.rect.y; dy++) {
    rows.push(yield* pixelOffsetRow(maskOf(ours), maskOf(theirs), dy));
  }
  lastPair = { ours, theirs, offsets: { top, rows } };
  return lastPair.offsets;
}

/**
 * A run of each sprite hits over one stretch of offsets. Most stretches meet, so one of them is
 * grown as they come, and rows that could add nothing to it are passed over.
 * @type {(ours: Runs, theirs: Runs, dy: number) => Job<Row>}
 */
function* pixelOffsetRow(ours, theirs, dy) {
  /** @type {Point[]} */
  const others = [];
  let left = Infinity;
  let right = -Infinity;
  for (let index = 0; index < ours.rows.length; index++) {
    const our = ours.rows[index];
    const their = theirs.rows[ours.top + index - dy - theirs.top];
    if (!their?.length || !our.length) continue;
    if (left <= our[0] - their[their.length - 1] + 1 && our[our.length - 1] - their[0] <= right)
      continue;
    for (let a = 0; a < our.length; a += 2) {
      for (let b = 0; b < their.length; b += 2) {
        const start = our[a] - their[b + 1] + 1;
        const end = our[a + 1] - their[b];
        if (left > right || (start <= right && left <= end)) {
          left = Math.min(left, start);
          right = Math.max(right, end);
        } else {
          others.push([start, end]);
        }
      }
    }
    if (others.length > MAX_LOOSE_STRETCHES) {
      const united = unitedRow([...others.splice(0), [left, right]]);
      const runs = [...eachRun({ top: dy, rows: [united] })].sort((a, b) => b.w - a.w);
      for (const { x, w } of runs) others.push([x, x + w]);
      [left, right] = others[0];
      yield;
    }
  }
  yield;
  return left < right ? unitedRow([...others, [left, right]]) : [];
}

/** Speckled art makes many stretches. So many are united before more are made. */
const MAX_LOOSE_STRETCHES = 20000;

/**
 * The offsets at which two hitboxes overlap.
 * @type {(ours: Hitbox, theirs: Hitbox) => Job<Runs>}
 */
function* shapeOffsets(ours, theirs) {
  const ourBounds = around(ours.map(boundsOf));
  const theirBounds = around(theirs.map(boundsOf));
  const top = Math.floor(ourBounds.y - theirBounds.y - theirBounds.h) - 1;
  /** @type {Point[][]} */
  const stretches = Array.from({ length: Math.ceil(ourBounds.h + theirBounds.h) + 4 }, () => []);
  const theirParts = partsOf(theirs);
  for (const our of partsOf(ours)) {
    for (const part of theirParts.map((their) => difference(our, their))) {
      const { y: firstY, h } = partBounds(part);
      for (let y = Math.ceil(firstY + TOUCH); y < firstY + h - TOUCH; y++) {
        const { left, right } = spanAt(part, y);
        let first = Math.ceil(left);
        let last = Math.floor(right);
        // Shapes that only touch do not hit.
        while (first <= last && probe(part, [first, y]).depth <= TOUCH) first++;
        while (first <= last && probe(part, [last, y]).depth <= TOUCH) last--;
        if (first <= last) stretches[y - top].push([first, last + 1]);
        yield;
      }
    }
  }
  return { top, rows: stretches.map(unitedRow) };
}

/** @typedef {Play & {worst: Point | null, real: Runs, claimed: Runs}} Duel */

/**
 * Error by play, as `compare` measures it.
 * @type {(ours: Collider, theirs: Collider) => Job<Duel>}
 */
function* duel(ours, theirs) {
  const real = yield* pixelOffsets(ours.art, theirs.art);
  const claimed = yield* shapeOffsets(ours.hitbox, theirs.hitbox);
  const wrong = without(claimed, real);
  // Sprites still touch one step from a hit, and so do the cells of those two offsets.
  const worst = yield* farthestCell(wrong, ([x, y]) => gapTo(real, { x, y, w: 1, h: 1 }).gap);
  const hits = cellCount(claimed);
  const falseHits = cellCount(wrong);
  const missedHits = cellCount(without(real, claimed));
  const error = (falseHits + missedHits) / (hits + missedHits);
  return {
    error,
    hits,
    falseHits,
    missedHits,
    gap: worst?.gap ?? 0,
    worst: worst?.cell ?? null,
    real,
    claimed,
  };
}

/** The missed hit at which the hitboxes are farthest from hitting. @type {(duel: Duel) => Job<Point | null>} */
function* worstMiss({ real, claimed }) {
  const missed = without(real, claimed);
  const worst = yield* farthestCell(missed, ([x, y]) => gapTo(claimed, { x, y, w: 1, h: 1 }).gap);
  return worst?.cell ?? null;
}
