// Command lines for what is on show, quoted for a POSIX shell.

/**
 * `note` says what else the reader must know or do.
 * @typedef {{line: string, note: string}} Command
 */

/** @type {(word: string) => string} */
const quoted = (word) =>
  /^[\w./@,+:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** A path that starts with a dash would be taken for a flag. @type {(path: string) => string} */
const asArgument = (path) => (path.startsWith("-") ? `./${path}` : path);

/** @type {(frame: Frame) => string} */
const inItsFile = (frame) => asArgument(`${fileOf(frame)?.path}#${frame.home?.[1]}`);

/**
 * Whether a file must be saved before a command can find the hitbox in it.
 * @type {(choice: Choice) => boolean}
 */
const isOnlyInPage = ({ frame, box }) =>
  Boolean(fileOf(frame)?.isDraft) || edits.has(editKey(frame.id, box));

/**
 * Whether it is the frame's fitted hitbox, which nobody has changed.
 * @type {(choice: Choice) => boolean}
 */
const isAsFitted = ({ frame, art, box, isOwn }) =>
  isOwn && Boolean(art.refit) && box === usualBox(frame) && !edits.has(editKey(frame.id, box));

/**
 * The fitted shape to ask for, if the hitbox is not to be read from a file.
 * @type {(choice: Choice) => Shape | undefined}
 */
const shapeToFit = (choice) =>
  !choice.isOwn || (isOnlyInPage(choice) && !isAsFitted(choice)) ? choice.fit?.shape : undefined;

/** @type {(...choices: Choice[]) => string} */
function savingNote(...choices) {
  const unsaved = choices.find(
    (choice) => !shapeToFit(choice) && !isAsFitted(choice) && isOnlyInPage(choice),
  );
  return unsaved ? `Save first: this reads ${fileOf(unsaved.frame)?.path}.` : "";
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
  let words = ["spritebounds export", quoted(inItsFile(frame))];
  if (fitted) words = [art.export, `--shape ${lacking ? "auto" : fitted.kind}`];
  else if (art.refit && isAsFitted(choice)) words = [art.refit.export];
  else if (box) words.push(quoted(`--box=${box}`));
  words.push(`--to ${format.name} -o`, quoted(`${frame.stem}.${format.extension}`));
  return { line: words.join(" "), note: notes.join(" ").trim() };
}

/** @type {(still: Choice, moving: Choice, offset: Point) => Command} */
function collideCommand(still, moving, offset) {
  /** @type {(choice: Choice, at: Point) => string} */
  const sprite = (choice, at) => {
    const fitted = shapeToFit(choice);
    if (fitted) return quoted(`${choice.art.collide.sprite}@${at},shape=${fitted.kind}`);
    if (isAsFitted(choice)) return quoted(`${choice.art.collide.sprite}@${at}`);
    const box = choice.box ? `,box=${choice.box.replaceAll(",", ",,")}` : "";
    return quoted(`${inItsFile(choice.frame)}@${at}${box}`);
  };
  /** @type {(choice: Choice) => string[]} */
  const flagsOf = (choice) => {
    if (shapeToFit(choice)) return choice.art.collide.flags;
    return (isAsFitted(choice) && choice.art.refit?.flags) || [];
  };
  const flags = new Set([still, moving].flatMap(flagsOf));
  const words = [sprite(still, [0, 0]), sprite(moving, offset), "--tests hitbox,pixel", ...flags];
  return { line: `spritebounds collide ${words.join(" ")}`, note: savingNote(still, moving) };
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
