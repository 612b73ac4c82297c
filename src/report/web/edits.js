// The reader's edits, which lie over the parts that each frame has in its file. The browser keeps
// them until they are saved. Each remembers what it started from, so that no other change is lost.

/** A frame's first hitbox, whatever it is called. Each further one is a part of its own name. */
const FIRST = "";
/** The first hitbox's name. */
const NAME = "@name";
const ORIGIN = "@origin";

/** @typedef {Hitbox | Point | string | null} Value */
/**
 * As in edits/list.rs. `id` is the frame that it was made on. `isSaved` says that it is in a download
 * as it stands, and `report` which report that came from.
 * @typedef {{id: string, file: string, name: string, home: string, part: string, fingerprint: string,
 *   from: Value[], to: Value, downloaded?: number, report?: string, isSaved: boolean}} Edit
 * @typedef {{frame: Frame, part: string, value: Value}} Change
 * @typedef {{id: string, part: string, undo: Value, redo: Value}[]} Step
 */

/** @type {(frame: Frame, part: string) => Value} */
const valueInFile = ({ parts }, part) => (Object.hasOwn(parts, part) ? parts[part] : []);

/** Whatever the order of their fields. @type {(a: Value, b: Value) => boolean} */
function areSame(a, b) {
  /** @type {(key: string, value: any) => any} */
  const plain = (_, value) => {
    if (typeof value === "number") return Math.round(value * 1e4);
    return value?.constructor === Object ? Object.entries(value).sort() : value;
  };
  return JSON.stringify(a, plain) === JSON.stringify(b, plain);
}

/** The collision nodes that a hitbox is. @type {(frame: Frame, part: string) => SceneBody | undefined} */
function bodyOf(frame, part) {
  const name = part === FIRST ? String(frame.parts[NAME]) : part;
  return frame.bodies && Object.hasOwn(frame.bodies, name) ? frame.bodies[name] : undefined;
}

/** A node has one edit, whichever frames show it. @type {(frame: Frame, part: string) => string} */
function editKey(frame, part) {
  const body = bodyOf(frame, part);
  const node = body?.obstacle ? undefined : body?.nodes[0];
  return JSON.stringify(
    node ? [frame.file, node.path, node.toParent.slice(0, 2)] : [frame.id, part],
  );
}

/** One of an edit's values, in the px of `frame`. @type {(edit: Edit, value: Value, frame: Frame) => Value} */
function seenOn(edit, value, frame) {
  const own = framesById.get(edit.id);
  if (!own || own === frame) return value;
  const shift = minus(nodeOrigin(frame, edit.part), nodeOrigin(own, edit.part));
  return movedHitbox(/** @type {Hitbox} */ (value), shift);
}

/** Where the origin of a node's parent is. @type {(frame: Frame, part: string) => Point} */
function nodeOrigin(frame, part) {
  const node = bodyOf(frame, part)?.nodes[0];
  return node ? transformed(inverse(node.toParent), [0, 0]) : times(frame.size, 0.5);
}

/** All files on a disk may share one store, and so do all editors on one port. */
const STORAGE_KEY = `spritebounds edits ${report.about.editor?.folder ?? location.pathname}`;

let edits = storedEdits();
/** Whether the browser has the edits, so that they will survive a reload. */
let areEditsKept = true;

/** These outlast a save, which loads the page again. @type {Record<"undo" | "redo", Step[]>} */
const steps = recall(() => sessionStorage, `${STORAGE_KEY} steps`) ?? { undo: [], redo: [] };
const MAX_STEPS = 200;

/** @type {(store: () => Storage, key: string) => any} */
function recall(store, key) {
  try {
    return JSON.parse(store().getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** Returns whether the browser took it. @type {(store: () => Storage, key: string, value: unknown) => boolean} */
function remember(store, key, value) {
  try {
    store().setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The browser may hold edits from release 48979b1, which did not note their art. @type {(edit: any) => Edit} */
function migrated(edit) {
  if (!edit.hitbox) return edit;
  const { id, name: part, replaced, hitbox: to, isSaved } = edit;
  const frame = framesById.get(id);
  const { file = id, name = id, fingerprint = "" } = frame ?? {};
  return {
    id,
    file,
    name,
    home: frame ? homeOf(frame).path : "",
    part,
    fingerprint,
    from: [replaced],
    to,
    isSaved,
  };
}

/** @type {() => Map<string, Edit>} */
function storedEdits() {
  /** @type {Map<string, Edit>} */
  const kept = new Map();
  /** @type {Edit[]} */
  const all = (recall(() => localStorage, STORAGE_KEY) ?? []).map(migrated);
  for (const edit of all) {
    const frame = framesById.get(edit.id);
    const isDownloadedHere = edit.report === document.lastModified;
    // A newer report shows what became of a download, and that may be a refit.
    if (edit.isSaved && !isDownloadedHere) continue;
    if (!frame) kept.set(JSON.stringify([edit.id, edit.part]), edit);
    else if (isDownloadedHere || !areSame(edit.to, valueInFile(frame, edit.part)))
      kept.set(editKey(frame, edit.part), edit);
  }
  return kept;
}

function keepEdits() {
  areEditsKept = remember(() => localStorage, STORAGE_KEY, [...edits.values()]);
  remember(() => sessionStorage, `${STORAGE_KEY} steps`, steps);
}

/** Another tab has changed them, and an undo here would take its work away. */
function reloadEdits() {
  edits = storedEdits();
  steps.undo = [];
  steps.redo = [];
}

/** @type {(frame: Frame, part: string) => Edit | undefined} */
const editOf = (frame, part) => (edits.size > 0 ? edits.get(editKey(frame, part)) : undefined);

/** @type {(frame: Frame, part: string) => Value} */
function partValue(frame, part) {
  const edit = editOf(frame, part);
  return edit ? seenOn(edit, edit.to, frame) : valueInFile(frame, part);
}

/** Why the edit cannot be saved as it is, or "". @type {(edit: Edit) => string} */
function conflictOf(edit) {
  const frame = framesById.get(edit.id);
  if (!frame) return "its art is not here, or cannot be read";
  if (frame.fingerprint !== edit.fingerprint) return "its art has changed since you edited it";
  const inFile = valueInFile(frame, edit.part);
  if (edit.from.some((value) => areSame(value, inFile))) return "";
  return `it has changed in ${homeOf(frame).shown} since you edited it`;
}

/** @type {(change: Change) => void} */
function setValue({ frame, part, value }) {
  const old = editOf(frame, part);
  const inFile = valueInFile(frame, part);
  // To go back is a change too, once a download has taken the edit away.
  if (areSame(value, inFile) && !old?.downloaded) return void edits.delete(editKey(frame, part));
  const starts = old && [...old.from, ...(old.isSaved ? [old.to] : [])];
  const isOnOtherArt = old && old.fingerprint !== framesById.get(old.id)?.fingerprint;
  edits.set(editKey(frame, part), {
    ...old,
    id: frame.id,
    file: frame.file,
    name: frame.name,
    home: homeOf(frame).path,
    part,
    fingerprint: isOnOtherArt ? old.fingerprint : frame.fingerprint,
    from: old && starts ? starts.map((start) => seenOn(old, start, frame)) : [inFile],
    to: value,
    isSaved: false,
  });
}

/** What the last step belongs to, while more may be added to it. @type {object | undefined} */
let openStep;

/**
 * Makes some changes as one step that can be undone. Changes with the same `gesture`, such as the
 * digits of a number, share their step.
 * @type {(changes: Change[], gesture?: object) => void}
 */
function makeChanges(changes, gesture) {
  const real = changes.filter(({ frame, part, value }) => !areSame(value, partValue(frame, part)));
  if (real.length === 0) return;
  const earlier = gesture && gesture === openStep ? steps.undo.pop() : undefined;
  const step = real.map(({ frame, part, value }, index) => {
    const undo = earlier?.[index] ? earlier[index].undo : partValue(frame, part);
    return { id: frame.id, part, undo, redo: value };
  });
  steps.undo = [...steps.undo, step].slice(-MAX_STEPS);
  steps.redo = [];
  openStep = gesture;
  real.forEach(setValue);
  keepEdits();
}

/** Returns what it changed. @type {(way: "undo" | "redo") => Change[]} */
function takeStep(way) {
  const step = steps[way].pop();
  if (!step) return [];
  steps[way === "undo" ? "redo" : "undo"].push(step);
  openStep = undefined;
  const changes = step.flatMap(({ id, part, ...values }) => {
    const frame = framesById.get(id);
    return frame ? [{ frame, part, value: values[way] }] : [];
  });
  changes.forEach(setValue);
  keepEdits();
  return changes;
}

/** Has an edit that conflicts start from what is there now. @type {(edit: Edit) => void} */
function insistOn(edit) {
  const frame = framesById.get(edit.id);
  if (!frame) return;
  edit.fingerprint = frame.fingerprint;
  edit.from = [valueInFile(frame, edit.part)];
  edit.isSaved = false;
  keepEdits();
}

/** Goes back to what the files have, as a step that can be undone. @type {(dropped: Edit[]) => void} */
function dropEdits(dropped) {
  makeChanges(
    dropped.flatMap(({ id, part }) => {
      const frame = framesById.get(id);
      return frame ? [{ frame, part, value: valueInFile(frame, part) }] : [];
    }),
  );
  for (const [key, edit] of edits) if (dropped.includes(edit)) edits.delete(key);
  keepEdits();
}
