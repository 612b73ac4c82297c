// Numbers and names as the page writes them.

/** @type {(share: number) => string} */
function percent(share) {
  // A share that would round to 0% must not read as no error at all.
  if (share > 0 && share < 0.0005) return "<0.1%";
  const decimals = share < 0.1 ? 1 : 0;
  return `${Number((share * 100).toFixed(decimals))}%`;
}

/** @type {(px: number) => string} */
const pixels = (px) => `${Number(px.toFixed(1))}\u00a0px`;

/** @type {(count: number) => string} */
const numeral = (count) => count.toLocaleString("en");

/** @type {(count: number, noun: string, plural?: string) => string} */
const counted = (count, noun, plural = `${noun}s`) =>
  `${numeral(count)} ${count === 1 ? noun : plural}`;

/** @type {(kind: string) => string} */
const kindName = (kind) => (kind === "obb" ? "rotated box" : kind);

/** @type {(hitbox: Hitbox) => string} */
const kindsIn = (hitbox) => hitbox.map((shape) => kindName(shape.kind)).join(" and ") || "none";

/** The share of a shape's hits that are false. @type {(play: Play) => number} */
const falseShare = ({ hits, falseHits }) => (hits > 0 ? falseHits / hits : 0);

/** @type {(play: Play) => string} */
function verdictOn(play) {
  const { hits, falseHits, missedHits, gap } = play;
  const reach = gap > 0 ? `from up to ${pixels(gap)} away` : "with the sprites touching";
  const verdict = falseHits
    ? `${percent(falseShare(play))} of its hits are false, ${reach}.`
    : "None of its hits is false.";
  if (missedHits === 0) return verdict;
  const realHits = hits - falseHits + missedHits;
  return `${verdict} It misses ${percent(missedHits / realHits)} of the real hits.`;
}
