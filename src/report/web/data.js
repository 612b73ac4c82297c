// The report's data, as report/data.rs writes it. These scripts are joined into one, so they share their names.

/** @typedef {{x: number, y: number, w: number, h: number}} Rect */
/** @typedef {{x: number, y: number, r: number}} Circle */
/** @typedef {[number, number]} Pair */
/** For each row, the x at which each run starts and ends, in turn. @typedef {number[][]} Rows */
/**
 * A shape is its rings of x, y, x, y, grown by `radius`. `counts` are its hits, false hits and missed hits.
 * @typedef {{kind: string, rings: number[][], radius: number, error: number, iou: number, waste: number,
 *   counts: [number, number, number], gap: number, worst: Pair | null, hits: string}} Shape
 */
/**
 * `rect` and `circle` are those that `collide` tests; `enclosing` says that the shapes of those names are the same.
 * @typedef {{image: string, content: Rect, rect: Rect, circle: Circle, enclosing: boolean, pixels: number,
 *   mask: string, trueHits: number, hits: string, shapes: Shape[], recommended: string, command: string}} Art
 */
/** @typedef {{name: string, file: string, size: Pair, duration: number, art: Art | null}} Frame */
/** @typedef {{name: string, frames: number[], rect: Rect, jump: number}} Clip */
/**
 * @typedef {{title: string, maxError: number, animations: Clip[], standings: {kind: string, median: number | null}[],
 *   notices: {text: string, urgent: boolean}[], errors: string[]}} About
 */

/** @type {{about: About, frames: Frame[]}} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** The frames that are not empty. */
const solidFrames = report.frames.flatMap((frame, index) => (frame.art ? [{ frame, art: frame.art, index }] : []));

/** @type {(art: Art, kind: string) => Shape} */
const shapeOf = (art, kind) => art.shapes.find((shape) => shape.kind === kind) ?? art.shapes[0];

/** @type {(packed: string) => Rows} */
function unpackRows(packed) {
  const bytes = atob(packed);
  let at = 0;
  const next = () => {
    let zigzag = 0;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = bytes.charCodeAt(at++);
      zigzag |= (byte & 127) << shift;
    }
    return (zigzag >>> 1) ^ -(zigzag & 1);
  };
  /** @type {Rows} */
  const rows = [];
  while (at < bytes.length) {
    const above = rows.at(-1) ?? [];
    rows.push(Array.from({ length: next() }, (_, index) => next() + (above[index] ?? 0)));
  }
  return rows;
}

/** @type {Map<Art, Rows>} */
const unpackedMasks = new Map();

/** The solid pixels, from the rect's corner. @type {(art: Art) => Rows} */
function maskOf(art) {
  const rows = unpackedMasks.get(art) ?? unpackRows(art.mask);
  unpackedMasks.set(art, rows);
  return rows;
}

/** @type {(share: number) => string} */
function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${Number((share * 100).toFixed(share < 0.1 ? 1 : 0))}%`;
}

/** @type {(px: number) => string} */
const pixels = (px) => `${Number(px.toFixed(1))} px`;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
