// Each frame's hitboxes: those of its file, and over them the reader's edits, which the browser
// keeps.

/** For each file, its entries by key. */
const entriesByKey = report.files.map(({ text }) => {
  /** @type {Entry[]} */
  const entries = JSON.parse(text).frames;
  // Of two with one key, the library takes the first.
  return new Map(entries.reverse().map((entry) => [keyOf(entry), entry]));
});

/** @type {(frame: Frame) => Entry} */
const entryOf = ({ home }) => (home && entriesByKey[home[0]].get(home[1])) ?? {};

/** @type {(frame: Frame) => HitboxFile | undefined} */
const fileOf = ({ home }) => report.files[home?.[0] ?? -1];

/** @type {(frame: Frame) => Point} */
const originOf = (frame) => (Array.isArray(entryOf(frame).origin) ? entryOf(frame).origin : [0, 0]);

/** @type {(frame: Frame, name: string) => Hitbox} */
const hitboxInFile = (frame, name) =>
  readHitbox(name === FIRST ? entryOf(frame) : entryOf(frame).boxes?.[name]);

/**
 * `replaced` is what the file had when the edit was made.
 * @typedef {{id: string, name: string, hitbox: Hitbox, replaced: Hitbox, isSaved: boolean}} Edit
 * @typedef {Map<string, Edit>} Edits
 */

/** @type {(id: string, name: string) => string} */
const editKey = (id, name) => JSON.stringify([id, name]);

/** @type {(a: Hitbox, b: Hitbox) => boolean} */
const areSame = (a, b) => withHitbox("{}", a) === withHitbox("{}", b);

/** All files on a disk may share one store, so each report has its own key. */
const STORAGE_KEY = `spritebounds edits ${location.pathname}`;

/** A map is never changed once it is here, so an earlier one can be put back. */
let edits = storedEdits();
/** Whether the browser has the edits, so that they will survive a reload. */
let areEditsKept = true;

/**
 * Each with the frame to show when it is put back.
 * @type {Record<"undo" | "redo", {edits: Edits, frame?: Frame}[]>}
 */
const otherEdits = { undo: [], redo: [] };

/** @type {() => Edits} */
function storedEdits() {
  /** The report may have been made again since. @type {(edit: Edit) => boolean} */
  const isStillNeeded = ({ id, name, hitbox, replaced, isSaved }) => {
    const frame = framesById.get(id);
    if (!frame) return !isSaved;
    const inFile = hitboxInFile(frame, name);
    return !areSame(hitbox, inFile) && (!isSaved || areSame(replaced, inFile));
  };
  try {
    /** @type {Edit[]} */
    const all = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
    return new Map(all.filter(isStillNeeded).map((edit) => [editKey(edit.id, edit.name), edit]));
  } catch {
    return new Map();
  }
}

/** @type {(changed: Edits) => void} */
function keepEdits(changed) {
  edits = changed;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify([...edits.values()]));
    areEditsKept = true;
  } catch {
    areEditsKept = false;
  }
}

/** @type {(frame: Frame, name?: string) => Hitbox} */
const hitboxOf = (frame, name = FIRST) =>
  edits.get(editKey(frame.id, name))?.hitbox ?? hitboxInFile(frame, name);

/** Those of one frame, or of all that this report shows. @type {(frame?: Frame) => Edit[]} */
const editsOf = (frame) =>
  [...edits.values()].filter(({ id }) => (frame ? id === frame.id : framesById.get(id)?.home));

/**
 * The names of the hitboxes on any of `frames`, FIRST first.
 * @type {(frames: Frame[]) => string[]}
 */
function boxNames(frames) {
  const inFile = frames.flatMap((frame) => {
    const names = Object.keys(entryOf(frame).boxes ?? {});
    return names.filter((name) => hitboxInFile(frame, name).length > 0);
  });
  const ids = new Set(frames.map(({ id }) => id));
  const added = editsOf().filter(({ id }) => ids.has(id));
  return [...new Set([FIRST, ...inFile, ...added.map(({ name }) => name)])].sort();
}

/** @type {(frame: Frame, name: string) => string} */
const boxTitle = (frame, name) => name || entryOf(frame).box || "hitbox";

/** The hitbox that the report was asked about. @type {(frame: Frame) => string} */
const usualBox = (frame) => (frame.box && frame.box !== entryOf(frame).box ? frame.box : FIRST);

/**
 * Gives some frames a hitbox, as one step that can be undone.
 * @type {(name: string, changes: [Frame, Hitbox][]) => void}
 */
function editHitboxes(name, changes) {
  const real = changes.filter(([frame, hitbox]) => !areSame(hitbox, hitboxOf(frame, name)));
  const changed = new Map(edits);
  for (const [frame, hitbox] of real) {
    const replaced = hitboxInFile(frame, name);
    const key = editKey(frame.id, name);
    if (areSame(hitbox, replaced)) changed.delete(key);
    else changed.set(key, { id: frame.id, name, hitbox, replaced, isSaved: false });
  }
  if (real.length > 0) replaceEdits(changed, changes[0][0]);
}

/** @type {(changed: Edits, frame?: Frame) => void} */
function replaceEdits(changed, frame) {
  otherEdits.undo.push({ edits, frame });
  otherEdits.redo = [];
  keepEdits(changed);
}

/**
 * Returns the frame on which the step was made.
 * @type {(way: "undo" | "redo") => Frame | undefined}
 */
function stepThroughEdits(way) {
  const step = otherEdits[way].pop();
  if (!step) return undefined;
  otherEdits[way === "undo" ? "redo" : "undo"].push({ edits, frame: step.frame });
  keepEdits(step.edits);
  return step.frame;
}

/** Another tab has changed them, and an undo here would take its work away. */
function reloadEdits() {
  edits = storedEdits();
  otherEdits.undo = [];
  otherEdits.redo = [];
}

/**
 * What a frame is shown or tested with: one of its hitboxes, or a fitted shape. `fit` is there
 * whenever the shape is a fitted one.
 * @typedef {Collider & {frame: SolidFrame, box: string, isOwn: boolean, fit: Fit | undefined}} Choice
 */

/**
 * The fitted shape of that kind if there is one, or else the hitbox.
 * @type {(frame: SolidFrame, box: string, kind: string) => Choice}
 */
function choiceOf(frame, box, kind) {
  const { art } = frame;
  const fit = fitOf(art, frame.home ? kind : kind || art.recommended);
  if (fit) return { frame, art, box, hitbox: [fit.shape], isOwn: false, fit };
  const hitbox = hitboxOf(frame, box);
  const sameFit = art.fits.find(({ shape }) => areSame([shape], hitbox));
  return { frame, art, box, hitbox, isOwn: true, fit: sameFit };
}
