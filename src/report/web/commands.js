// Command lines for what is on show, quoted for the shell of the system that made the page.

/**
 * `note` says what else the reader must know or do.
 * @typedef {{line: string, note: string}} Command
 */

/** As `command.rs` quotes. @type {(word: string) => string} */
function quoted(word) {
  if (/^[\w./,+:=-][\w./@,+:=-]*$/.test(word)) return word;
  if (!report.about.isWindows) return `'${word.replaceAll("'", "'\\''")}'`;
  const escaped = word.replaceAll('"', '""').replace(/[$`“”„]/g, "`$&");
  return `"${escaped.replace(/\p{Cc}/gu, "?").replace(/\\$/, "/")}"`;
}

/** @type {(choice: Choice) => boolean} */
const isEdited = ({ frame, box }) => Boolean(editOf(frame, box));

/**
 * Whether it is the frame's fitted hitbox, which nobody has changed and one command can fit again.
 * @type {(choice: Choice) => boolean}
 */
const isAsFitted = (choice) =>
  choice.isOwn &&
  Boolean(choice.art.refit) &&
  choice.box === usualBox(choice.frame) &&
  !isEdited(choice);

/**
 * The fitted shape to ask for, if the hitbox is not to be read from a file.
 * @type {(choice: Choice) => Shape | undefined}
 */
const shapeToFit = (choice) => (!choice.isOwn || isEdited(choice) ? choice.fit?.shape : undefined);

/** Whether it has a hitbox that no file has. @type {(choice: Choice) => boolean} */
const isOnlyFitted = (choice) =>
  ["draft", "none"].includes(homeOf(choice.frame).kind) &&
  choice.isOwn &&
  !isEdited(choice) &&
  !isAsFitted(choice);

/** @type {(frame: Frame) => string} */
const spriteFile = ({ stem }) => `${stem}-sprite.json`;

/** The argument by which a command reads the hitbox. @type {(choice: Choice) => string} */
const inItsFile = (choice) =>
  isOnlyFitted(choice) ? `${spriteFile(choice.frame)}#${choice.frame.name}` : choice.frame.stored;

/**
 * `line`, after the commands that write what it reads. One frame cannot be fitted alone if its shape
 * went by the others, so its whole sprite is exported first.
 * @type {(choices: Choice[], line: string) => string}
 */
function prepared(choices, line) {
  const first = choices
    .filter(isOnlyFitted)
    .map(
      ({ frame }) =>
        `${report.about.exports[frame.sprite]} --to json -o ${quoted(spriteFile(frame))}`,
    );
  if (report.about.awaitsUpdate) first.unshift("spritebounds update");
  // The PowerShell that comes with Windows has no &&.
  return [...new Set(first), line].join(report.about.isWindows ? "\n" : " && ");
}

/** @type {(...choices: Choice[]) => string} */
function savingNote(...choices) {
  const unsaved = choices.find(
    (choice) => !shapeToFit(choice) && (isEdited(choice) || !choice.isOwn),
  );
  if (!unsaved) return "";
  const first = unsaved.isOwn ? "Save first" : "Use this shape, and save first";
  return `${first}: this reads ${homeOf(unsaved.frame).shown}.`;
}

/** @type {(choice: Choice, target: string) => Command} */
function exportCommand(choice, target) {
  const { frame, art, box, hitbox } = choice;
  const format = EXPORT_FORMATS.find(({ name }) => name === target) ?? EXPORT_FORMATS[0];
  const fitted = shapeToFit(choice);
  const lacking = hitbox.find(({ kind }) => !format.shapes.includes(kind));
  const notes = [savingNote(choice)];
  if (lacking) {
    const standIn =
      fitted || isAsFitted(choice)
        ? "the rect or the circle that suits the art"
        : "the rect or the circle around it";
    notes.push(`${format.title} has no ${kindName(lacking.kind)}, so this exports ${standIn}.`);
  }
  let words = ["spritebounds export", quoted(inItsFile(choice))];
  if (fitted) words = [art.export, `--shape ${lacking ? "auto" : fitted.kind}`];
  else if (art.refit && isAsFitted(choice)) words = [art.refit.export];
  else if (box) words.push(quoted(`--box=${box}`));
  words.push(`--to ${format.name} -o`, quoted(`${frame.stem}.${format.extension}`));
  return { line: prepared([choice], words.join(" ")), note: notes.join(" ").trim() };
}

/** @type {(still: Choice, moving: Choice, offset: Point) => Command} */
function collideCommand(still, moving, offset) {
  /** @type {(choice: Choice, at: Point) => string} */
  const sprite = (choice, at) => {
    const fitted = shapeToFit(choice);
    if (fitted) return quoted(`${choice.art.collide.sprite}@${at},shape=${fitted.kind}`);
    if (isAsFitted(choice)) return quoted(`${choice.art.collide.sprite}@${at}`);
    const box = choice.box ? `,box=${choice.box.replaceAll(",", ",,")}` : "";
    return quoted(`${inItsFile(choice)}@${at}${box}`);
  };
  /** @type {(choice: Choice) => string[]} */
  const flagsOf = (choice) => {
    if (shapeToFit(choice)) return choice.art.collide.flags;
    return (isAsFitted(choice) && choice.art.refit?.flags) || [];
  };
  const flags = new Set([still, moving].flatMap(flagsOf));
  const words = [sprite(still, [0, 0]), sprite(moving, offset), "--tests hitbox,pixel", ...flags];
  const line = prepared([still, moving], `spritebounds collide ${words.join(" ")}`);
  return { line, note: savingNote(still, moving) };
}

/**
 * Fills the elements `ID-line` and `ID-note`, and has `ID-copy` copy it.
 * @type {(id: string, command: Command) => void}
 */
function showCommand(id, { line, note }) {
  part(`${id}-line`).textContent = line;
  part(`${id}-note`).textContent = note;
  part(`${id}-copy`).textContent = "Copy";
  part(`${id}-copy`).onclick = async () => {
    // A page opened from a file may be denied the clipboard, so the command is selected as well.
    getSelection()?.selectAllChildren(part(`${id}-line`));
    try {
      await navigator.clipboard.writeText(line);
      part(`${id}-copy`).textContent = "Copied";
    } catch {
      part(`${id}-copy`).textContent = "Selected";
    }
  };
}
