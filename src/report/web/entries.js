// The text of hitbox files. An edit is spliced into it, so that every other byte stays as it was.

/**
 * A frame's record in a hitbox file. It may have been typed by hand.
 * @typedef {Record<string, any>} Entry
 */

/** The name under which the page knows a frame's first hitbox, whatever the file calls it. */
const FIRST = "";

const KINDS = ["rect", "circle", "capsule", "obb", "hull", "polygon"];

/** @type {(entry: Entry) => string} */
const keyOf = (entry) => entry.key || `${entry.file}#${entry.name}`;

/** A shape that makes no sense is left out. @type {(fields: Entry) => Hitbox} */
function readHitbox(fields) {
  /** @type {(ring: {points: Point[], holes?: Point[][]}) => Outline} */
  const outline = ({ points, holes }) => ({
    points: distinct(points),
    holes: (holes ?? []).map(distinct),
  });
  /** @type {(kind: string, value: any) => Shape} */
  const read = (kind, value) => {
    if (kind === "polygon") {
      const pieces = /** @type {Point[][]} */ (value.pieces ?? []).map((points) => ({ points }));
      return { kind, outlines: (value.outlines?.length ? value.outlines : pieces).map(outline) };
    }
    if (kind !== "obb" && kind !== "hull") return { kind, ...value };
    if (value.holes?.length) return { kind: "polygon", outlines: [outline(value)] };
    return withTrueKind({ kind, points: distinct(value.points) });
  };
  return KINDS.filter((kind) => fields?.[kind]).flatMap((kind) => {
    try {
      const shape = read(kind, fields[kind]);
      return Number.isFinite(longerSide(boundsOf(shape))) ? [shape] : [];
    } catch {
      return [];
    }
  });
}

/** Some tools close a ring by repeating its first point. @type {(ring: Point[]) => Point[]} */
const distinct = (ring) =>
  edgesOf(ring)
    .filter(([a, b]) => distance(a, b) > 0)
    .map(([start]) => start);

/** As the library writes it: on one line, with spaces. @type {(value: unknown) => string} */
const jsonLine = (value) =>
  JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");

/**
 * One value in a JSON object or array. `from` is where its name starts, if it has one.
 * @typedef {{name: string, from: number, start: number, end: number}} Member
 */

/** The members of the object or array that `text` is. @type {(text: string) => Member[]} */
function membersOf(text) {
  /** @type {Member[]} */
  const members = [];
  /** @type {Member | undefined} */
  let open;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(
    /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},:]|[^\s[\]{},:"]+/g,
  )) {
    if ("]}".includes(token)) depth--;
    if (depth === 0 || (depth === 1 && token === ",")) {
      open = undefined;
    } else if (!open) {
      open = { name: "", from: index, start: index, end: index + token.length };
      members.push(open);
    } else if (depth === 1 && token === ":") {
      open.name = JSON.parse(text.slice(open.from, open.end));
      open.start = -1;
    } else {
      if (open.start < 0) open.start = index;
      open.end = index + token.length;
    }
    if ("[{".includes(token)) depth++;
  }
  return members;
}

/** @type {(text: string, name: string) => string | undefined} */
function memberText(text, name) {
  const member = membersOf(text).find((each) => each.name === name);
  return member && text.slice(member.start, member.end);
}

/**
 * A new member goes after the one called `after`, or last.
 * @type {(text: string, name: string, value: string, after?: string) => string}
 */
function withMember(text, name, value, after) {
  const members = membersOf(text);
  const old = members.find((member) => member.name === name);
  if (old) return text.slice(0, old.start) + value + text.slice(old.end);
  const before = members.find((member) => member.name === after) ?? members.at(-1);
  const added = `${JSON.stringify(name)}: ${value}`;
  return before ? `${text.slice(0, before.end)}, ${added}${text.slice(before.end)}` : `{${added}}`;
}

/** @type {(text: string, name: string) => string} */
function withoutMember(text, name) {
  const members = membersOf(text);
  const index = members.findIndex((member) => member.name === name);
  if (index < 0) return text;
  // One comma goes with it.
  const from = members[index - 1]?.end ?? members[index].from;
  const to = index === 0 && members[1] ? members[1].from : members[index].end;
  return text.slice(0, from) + text.slice(to);
}

/**
 * The object `text`, with this hitbox in place of its own. A polygon is written without pieces,
 * which the library cuts better.
 * @type {(text: string, hitbox: Hitbox) => string}
 */
function withHitbox(text, hitbox) {
  /** @type {Map<string, any>} */
  const fields = new Map();
  for (const shape of hitbox) {
    const { kind, ...value } = shape;
    if (!fields.has(kind)) fields.set(kind, value);
    // Each kind has one field. Only a ring changes its kind, and a polygon can hold any number.
    else
      fields.set("polygon", {
        outlines: [...(fields.get("polygon")?.outlines ?? []), ...outlinesOf(shape)],
      });
  }
  let changed = withMember(text, "shape", jsonLine(hitbox[0]?.kind ?? null));
  for (const kind of KINDS) {
    if (fields.has(kind)) changed = withMember(changed, kind, jsonLine(fields.get(kind)), "shape");
    else changed = withoutMember(changed, kind);
  }
  return changed;
}

/** @type {(text: string, name: string, hitbox: Hitbox) => string} */
function entryWith(text, name, hitbox) {
  if (name === FIRST) {
    // The old shape's error would be untrue of this one.
    const unmeasured = memberText(text, "error") ? withMember(text, "error", "null") : text;
    return withHitbox(unmeasured, hitbox);
  }
  /** @type {(text: string | undefined) => string} */
  const asObject = (text) => (text?.startsWith("{") ? text : "{}");
  let boxes = asObject(memberText(text, "boxes"));
  if (hitbox.length === 0) boxes = withoutMember(boxes, name);
  else boxes = withMember(boxes, name, withHitbox(asObject(memberText(boxes, name)), hitbox));
  return membersOf(boxes).length > 0
    ? withMember(text, "boxes", boxes)
    : withoutMember(text, "boxes");
}

/** @typedef {{key: string, name: string, hitbox: Hitbox}} Change */

/**
 * A whole file with some hitboxes changed, and the changes whose frames it lacks.
 * @type {(text: string, changes: Change[]) => {text: string, unplaced: Change[]}}
 */
function fileWith(text, changes) {
  const frames = memberText(text, "frames") ?? "[]";
  const unplaced = new Set(changes);
  let changed = "";
  let copiedTo = 0;
  for (const { start, end } of membersOf(frames)) {
    let entry = frames.slice(start, end);
    const key = keyOf(JSON.parse(entry));
    for (const change of changes.filter((each) => each.key === key)) {
      entry = entryWith(entry, change.name, change.hitbox);
      unplaced.delete(change);
    }
    changed += frames.slice(copiedTo, start) + entry;
    copiedTo = end;
  }
  changed += frames.slice(copiedTo);
  return { text: withMember(text, "frames", changed), unplaced: [...unplaced] };
}
