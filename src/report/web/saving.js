// Saving. The editor's page sends the list of edits to its server, and a report downloads that list.

const { editor } = report.about;
const DOWNLOAD_NAME = "edits.json";
/** In ms: how often the editor's page asks whether a file has changed. */
const WATCH_INTERVAL = 1000;
const OUTCOME_KEY = `${STORAGE_KEY} outcome`;

/**
 * What the last save came to. `conflicts` has the server's reasons, by the keys of the edits.
 * @type {{status: string, problems: string[], conflicts: Record<string, string>}}
 */
let outcome = { status: "", problems: [], conflicts: {} };

const unsavedEdits = () => [...edits.values()].filter(({ isSaved }) => !isSaved);

function buildSaving() {
  part("save").hidden = report.about.homes.every(({ kind }) => kind === "none");
  part("save").addEventListener("click", save);
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
    event.preventDefault();
    save();
  });
  part("download").addEventListener("click", download);
  part("discard").addEventListener("click", () => {
    dropEdits([...edits.values()]);
    dialog("save-dialog").close();
    redraw();
  });
  addEventListener("storage", ({ key }) => {
    if (key !== STORAGE_KEY) return;
    reloadEdits();
    redraw();
  });
  addEventListener("beforeunload", (event) => {
    if (!areEditsKept && unsavedEdits().length > 0) event.preventDefault();
  });
  if (!editor) return;
  outcome = recall(() => sessionStorage, OUTCOME_KEY) ?? outcome;
  remember(() => sessionStorage, OUTCOME_KEY, null);
  setTimeout(watchFiles, WATCH_INTERVAL);
}

/** Whether the last save left something that the reader must see. */
const needsAttention = () => outcome.problems.length + Object.keys(outcome.conflicts).length > 0;

function showSaveButton() {
  const unsaved = unsavedEdits().length;
  part("save").textContent = unsaved ? `Save (${unsaved})` : "Save";
  part("save").classList.toggle("primary", unsaved > 0);
  part("saved").textContent = unsaved ? "" : outcome.status;
}

/** @type {(listed: Edit[]) => string} */
function listOf(listed) {
  const lines = listed.map(({ file, name, home, part, fingerprint, from, to, ...edit }) => {
    const downloaded = edit.isSaved ? edit.downloaded : undefined;
    return JSON.stringify({ file, name, home, part, fingerprint, from, to, downloaded });
  });
  const scope = JSON.stringify(report.about.scope);
  return `{"format": "spritebounds-edits", "version": 1,\n"scope": ${scope},\n"edits": [\n${lines.join(",\n")}\n]}\n`;
}

async function save() {
  if (!editor) return showSaveDialog();
  if (edits.size === 0 || document.body.inert) return;
  const sent = [...edits];
  writeAddress();
  // No edit may be made while these are on their way.
  document.body.inert = true;
  part("save").textContent = "Saving…";
  const answer = await send(listOf(sent.map(([, edit]) => ({ ...edit, isSaved: false }))));
  if (answer.error) {
    document.body.inert = false;
    outcome = { status: "", problems: [`The save failed: ${answer.error}`], conflicts: {} };
    redraw();
    return showSaveDialog();
  }
  const { written = [], problems = [], conflicts = {} } = answer;
  const others = written.length > 1 ? ` and ${counted(written.length - 1, "more file")}` : "";
  outcome = { status: `Saved ${written[0] ?? ""}${others}`, problems, conflicts: {} };
  for (const [index, [key]] of sent.entries()) {
    if (conflicts[index]) outcome.conflicts[key] = conflicts[index];
    else edits.delete(key);
  }
  keepEdits();
  remember(() => sessionStorage, OUTCOME_KEY, outcome);
  location.reload();
}

/**
 * @type {(body: string) => Promise<{error?: string, written?: string[], problems?: string[],
 *   conflicts?: Record<number, string>}>}
 */
async function send(body) {
  try {
    const response = await fetch("save", { method: "POST", body });
    return response.ok ? await response.json() : { error: await response.text() };
  } catch {
    return { error: "spritebounds edit has stopped. Start it again, or download the edits." };
  }
}

/** Loads the page again when a file has changed, but not from under the reader's hand. */
async function watchFiles() {
  const stamp = await fetch("stamp").then(
    (response) => (response.ok ? response.text() : undefined),
    () => undefined,
  );
  if (stamp === undefined) {
    outcome.status = "spritebounds edit has stopped";
    return showSaveButton();
  }
  const isTyping = document.hasFocus() && document.querySelector("#new-box:focus:valid");
  const isBusy = isTyping || isDragging || pen.corners || document.body.inert;
  const wouldLoseEdits = !areEditsKept && edits.size > 0;
  if (stamp === editor?.stamp || isBusy || wouldLoseEdits || dialog("save-dialog").open) {
    return void setTimeout(watchFiles, WATCH_INTERVAL);
  }
  writeAddress();
  location.reload();
}

function download() {
  const text = listOf([...edits.values()]);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  html("a", { href, download: DOWNLOAD_NAME }).click();
  for (const edit of unsavedEdits()) {
    Object.assign(edit, { isSaved: true, downloaded: Date.now(), report: document.lastModified });
  }
  keepEdits();
  redraw();
  part("save-status").textContent = `${DOWNLOAD_NAME} is among your downloads.`;
}

function showSaveDialog() {
  const homes = new Set([...edits.values()].map(({ home }) => home));
  part("save-summary").textContent = edits.size
    ? `${counted(edits.size, "edit")} for ${[...homes].join(", ")}.`
    : "There is no edit to save.";
  const conflicts = [...edits].flatMap(([key, edit]) => {
    const reason = conflictOf(edit) || outcome.conflicts[key];
    return reason ? [conflictItem(edit, reason)] : [];
  });
  const problems = outcome.problems.map((problem) => html("li", {}, problem));
  refill("save-problems", [...conflicts, ...problems]);
  part("save-download").hidden = edits.size === 0 || (Boolean(editor) && outcome.status !== "");
  part("save-status").textContent = "";
  control("discard").disabled = edits.size === 0;
  part("save-kept").textContent = areEditsKept
    ? "This browser keeps your edits, also after a reload."
    : "This browser cannot keep your edits, so save them before you close the page.";
  dialog("save-dialog").showModal();
}

/** @type {(edit: Edit, reason: string) => HTMLElement} */
function conflictItem(edit, reason) {
  const frame = framesById.get(edit.id);
  const text = ` is not saved: ${reason}. `;
  if (frame) {
    const link = html("a", { href: linkToPart(frame, edit.part) }, edit.name);
    link.addEventListener("click", () => dialog("save-dialog").close());
    return html("li", {}, "Your edit of ", link, text);
  }
  const drop = () => {
    dropEdits([edit]);
    redraw();
    showSaveDialog();
  };
  return html("li", {}, `Your edit of ${edit.id}`, text, button({}, drop, "Discard it"));
}

/** @type {(frame: Frame, name: string) => string} */
const linkToPart = (frame, name) =>
  linkTo("frame", { id: frame.id, box: boxTitle(frame, name.startsWith("@") ? FIRST : name) });
