// The report's data, as report/data.rs writes it. The scripts are joined into one, so they share
// their names.

/**
 * @typedef {[number, number]} Point
 * @typedef {{x: number, y: number, w: number, h: number}} Rect
 */
/** @typedef {{points: Point[], holes: Point[][]}} Outline */
/**
 * The shapes have the fields of the hitbox file, and their kind.
 * @typedef {{kind: "rect"} & Rect} RectShape
 * @typedef {{kind: "circle", x: number, y: number, r: number}} Circle
 * @typedef {{kind: "capsule", a: Point, b: Point, r: number}} Capsule
 * @typedef {{kind: "obb", points: Point[]}} Obb
 * @typedef {{kind: "hull", points: Point[]}} Hull
 * @typedef {{kind: "polygon", outlines: Outline[]}} Polygon
 * @typedef {RectShape | Circle | Capsule | Obb | Hull | Polygon} Shape
 */
/** The union of its shapes. Most have one. @typedef {Shape[]} Hitbox */
/**
 * How a shape does against itself, over every offset.
 * @typedef {{error: number, hits: number, falseHits: number, missedHits: number, gap: number}} Play
 * @typedef {Play & {iou: number, waste: number, depth?: number}} Measures
 * @typedef {Measures & {shape: Shape}} Fit
 */
/**
 * `content` is where the image lies on the canvas, and `rect` where its solid pixels do. `own`
 * measures the frame's hitbox, and `badness` ranks it. `refit` is for commands that fit it again.
 * @typedef {{image: string, tone: string, content: Rect, rect: Rect, pixels: number, mask: string,
 *   fits: Fit[], own: Measures | null, badness: number, recommended: string, reason: string,
 *   refit: {export: string, flags: string[]} | null,
 *   export: string, collide: {sprite: string, flags: string[]}}} Art
 */
/** Where the two axes point, and where the origin goes. @typedef {[Point, Point, Point]} Affine */
/**
 * A Godot scene's collision nodes. Their transforms go from the px of a frame.
 * @typedef {{path: string, toNode: Affine, toParent: Affine}} SceneNode
 * @typedef {{nodes: SceneNode[], finding: string | null, obstacle: string | null}} SceneBody
 */
/**
 * `parts` are what its file has, and `stored` is the argument by which a command reads those. `home`
 * is that file's index. `box` names the hitbox that was asked for.
 * @typedef {{id: string, name: string, path: string, stem: string, size: Point, sprite: number,
 *   file: string, fingerprint: string, home: number, stored: string, parts: Record<string, Value>,
 *   bodies: Record<string, SceneBody> | null, box: string | null, art: Art | null}} Frame
 * @typedef {Frame & {art: Art}} SolidFrame
 */
/**
 * A file that hitboxes are kept in. For the kind "none", `shown` says why there is no such file.
 * @typedef {{kind: "game" | "file" | "draft" | "project" | "none", path: string, shown: string}} Home
 */
/**
 * `editor` is there if a server made the page. `exports` has the start of a command for each sprite.
 * @typedef {{id: string, name: string, frames: number[], durations: number[], jump: number}} Clip
 * @typedef {{title: string, editor: {stamp: string, folder: string} | null, scope: object,
 *   homes: Home[], awaitsUpdate: boolean, isWindows: boolean, exports: string[], animations: Clip[],
 *   standings: {kind: string, median: number | null}[], storedMedian: number | null,
 *   notices: {text: string, urgent: boolean}[], errors: string[]}} About
 */

/** @type {{about: About,  frames: Frame[]}} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {{name: string, title: string, extension: string, shapes: string[]}[]} */
const EXPORT_FORMATS = JSON.parse(document.getElementById("formats")?.textContent ?? "");

/** @type {(frame: Frame | undefined) => frame is SolidFrame} */
const isSolid = (frame) => Boolean(frame?.art);

const solidFrames = report.frames.filter(isSolid);
const framesById = new Map(report.frames.map((frame) => [frame.id, frame]));

const framesBySprite = Map.groupBy(report.frames, ({ sprite }) => sprite);

const KINDS = ["rect", "circle", "capsule", "obb", "hull", "polygon"];

/** All the frames of its sprite. @type {(frame: Frame) => Frame[]} */
const siblingsOf = ({ sprite }) => framesBySprite.get(sprite) ?? [];

/** @type {(frame: Frame) => Home} */
const homeOf = ({ home }) => report.about.homes[home];

/** What the audit of a Godot scene says of a frame's bodies. @type {(frame: Frame) => [string, SceneBody][]} */
const findingsOn = ({ bodies }) => Object.entries(bodies ?? {}).filter(([, body]) => body.finding);

/** @type {(art: Art, kind: string) => Fit | undefined} */
const fitOf = (art, kind) => art.fits.find((fit) => fit.shape.kind === kind);

/** Of the hitbox that the frame had when the report was made. @type {(art: Art) => Measures} */
const measuresOf = (art) => art.own ?? fitOf(art, art.recommended) ?? art.fits[0];

/** The frame of each step. @type {(clip: Clip) => Frame[]} */
const framesOf = (clip) => clip.frames.map((index) => report.frames[index]);

/** @type {(frame: Frame) => Clip[]} */
const clipsWith = (frame) =>
  report.about.animations.filter((clip) => framesOf(clip).includes(frame));

/** @type {WeakMap<Art, Runs>} */
const unpackedMasks = new WeakMap();

/** The solid pixels, on the canvas. @type {(art: Art) => Runs} */
function maskOf(art) {
  const mask = unpackedMasks.get(art) ?? { top: art.rect.y, rows: unpackRows(art.mask) };
  unpackedMasks.set(art, mask);
  return mask;
}

/**
 * Undoes report/packing.rs. Each row is a count, then each x as its change from the row above.
 * Each number is a zigzag varint, as in Protocol Buffers, and the whole is base64.
 * @type {(packed: string) => Row[]}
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

  /** @type {Row[]} */
  const rows = [];
  while (position < bytes.length) {
    const above = rows.at(-1) ?? [];
    const length = nextNumber();
    rows.push(Array.from({ length }, (_, index) => nextNumber() + (above[index] ?? 0)));
  }
  return rows;
}
