// The report's data, as report/data.rs writes it. The scripts are joined into one, so they share
// their names.

/** @typedef {{x: number, y: number, w: number, h: number}} Rect */
/** @typedef {{x: number, y: number, r: number}} Circle */
/** @typedef {[number, number]} Pair */
/** For each row, the x at which each run starts and ends, in turn. @typedef {number[][]} Rows */
/**
 * A shape is its rings of x, y, x, y, grown by `radius`. `counts` are its hits, false hits and
 * missed hits. A stored one has the kind "hitbox".
 * @typedef {{kind: string, rings: number[][], radius: number, error: number, iou: number, waste:
 *   number, counts: [number, number, number], gap: number, worst: Pair | null, hits: string}} Shape
 */
/**
 * `rect` and `circle` are those that `collide` tests; `enclosing` says that the shapes of those
 * names are the same.
 * @typedef {{image: string, content: Rect, rect: Rect, circle: Circle, enclosing: boolean, pixels:
 *   number, mask: string, trueHits: number, hits: string, shapes: Shape[], recommended: string,
 *   reason: string, command: string, storedCommand: string | null}} Art
 */
/** @typedef {{name: string, file: string, size: Pair, art: Art | null}} Frame */
/** @typedef {{name: string, frames: number[], durations: number[], rect: Rect, jump: number}} Clip */
/**
 * @typedef {{title: string, maxError: number, animations: Clip[], standings: {kind: string, median:
 *   number | null, recommended: number}[],
 *   notices: {text: string, urgent: boolean}[], errors: string[]}} About
 */

/** @type {{about: About, frames: Frame[]}} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {{name: string, extension: string, shapes: string[]}[]} */
const EXPORT_FORMATS = JSON.parse(document.getElementById("formats")?.textContent ?? "");

/** The frames that are not empty. */
const solidFrames = report.frames.flatMap((frame, index) =>
  frame.art ? [{ frame, art: frame.art, index }] : [],
);

/** The kinds that are cheapest to test, and that the playground offers. */
const SIMPLE_KINDS = /** @type {const} */ (["rect", "circle"]);

/** @type {(art: Art) => Shape | undefined} */
const storedShape = (art) => art.shapes.find((shape) => shape.kind === "hitbox");
/** @type {(art: Art, kind: string) => Shape} */
const shapeOf = (art, kind) => art.shapes.find((shape) => shape.kind === kind) ?? art.shapes[0];

/**
 * Undoes report/packing.rs. Each row is a count, then each x as its change from the row above.
 * Each number is a zigzag varint, as in Protocol Buffers, and the whole is base64.
 * @type {(packed: string) => Rows}
 */
function unpackRows(packed) {
  const bytes = atob(packed);
  let position = 0;
  const nextNumber = () => {
    let zigzag = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = bytes.charCodeAt(position++);
      zigzag |= (byte & 0x7f) << shift;
      // The top bit of a byte says that another follows.
      if (!(byte & 0x80)) break;
    }
    return (zigzag >>> 1) ^ -(zigzag & 1);
  };

  /** @type {Rows} */
  const rows = [];
  while (position < bytes.length) {
    const above = rows.at(-1) ?? [];
    const length = nextNumber();
    rows.push(Array.from({ length }, (_, index) => nextNumber() + (above[index] ?? 0)));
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
  // A share that would round to 0% must not read as no error at all.
  if (share > 0 && share < 0.0005) return "<0.1%";
  const decimals = share < 0.1 ? 1 : 0;
  return `${Number((share * 100).toFixed(decimals))}%`;
}

/** @type {(px: number) => string} */
const pixels = (px) => `${Number(px.toFixed(1))} px`;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
