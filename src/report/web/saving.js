// The Save button and its dialog. A page cannot write to the disk, so each file is a download.

/** @type {(file: HitboxFile) => Edit[]} */
const editsIn = (file) =>
  editsOf().filter(({ id }) => fileOf(/** @type {Frame} */ (framesById.get(id))) === file);

function buildSaving() {
  part("save").hidden = report.files.length === 0;
  part("save").addEventListener("click", () => {
    showSaveDialog();
    dialog("save-dialog").showModal();
  });
  part("discard").addEventListener("click", () => {
    replaceEdits(new Map());
    dialog("save-dialog").close();
    redraw();
  });
  addEventListener("storage", ({ key }) => {
    if (key !== STORAGE_KEY) return;
    reloadEdits();
    redraw();
  });
  addEventListener("beforeunload", (event) => {
    if (!areEditsKept && editsOf().some(({ isSaved }) => !isSaved)) event.preventDefault();
  });
}

function showSaveButton() {
  const unsaved = editsOf().filter(({ isSaved }) => !isSaved).length;
  part("save").textContent = unsaved ? `Save (${unsaved})` : "Save";
  part("save").classList.toggle("primary", unsaved > 0);
}

function showSaveDialog() {
  const edited = report.files.filter((file) => editsIn(file).length > 0);
  refill("save-files", (edited.length > 0 ? edited : report.files).map(filePanel));
  control("discard").disabled = edited.length === 0;
  part("save-kept").textContent = areEditsKept
    ? "This browser keeps your changes, also after a reload."
    : "This browser cannot keep your changes, so save them before you close the page.";
}

/** @type {(file: HitboxFile, index: number) => HTMLElement} */
function filePanel(file, index) {
  const status = html("p", { role: "status", class: "note" });
  /** @type {(text: string) => void} */
  const saveInto = (text) => {
    status.textContent = save(file, text);
    redraw();
  };
  const newer = /** @type {HTMLInputElement} */ (
    html("input", { type: "file", accept: ".json", hidden: "" })
  );
  newer.addEventListener("change", async () => {
    const text = await newer.files?.[0]?.text();
    newer.value = "";
    if (text !== undefined) saveInto(text);
  });

  const path = quoted(asArgument(file.path));
  const next = report.about.isProject ? "spritebounds update" : `spritebounds check ${path}`;
  const again =
    file.isDraft && !report.about.isProject
      ? [
          " To go on from it later, run ",
          html("code", {}, `spritebounds report ${path} -o report.html`),
          ".",
        ]
      : [];
  return html(
    "div",
    { class: "panel" },
    html("h2", {}, `${counted(editsIn(file).length, "hitbox", "hitboxes")} changed`),
    html(
      "p",
      {},
      file.isDraft ? "Put the download at " : "Put the download in place of ",
      html("code", {}, file.path),
      ", and run ",
      html("code", {}, next),
      ".",
      ...again,
    ),
    html(
      "div",
      { class: "actions" },
      button({ id: `download-${index}`, class: "primary" }, () => saveInto(file.text), "Download"),
      button({}, () => newer.click(), "Add to a newer copy…"),
      newer,
    ),
    html(
      "p",
      { class: "hint" },
      "The download is the file as it was when this report was made. If it has changed since, pick it as the newer copy.",
    ),
    status,
  );
}

/**
 * Downloads `text` with the edits of `file` in it. Returns what to tell the reader.
 * @type {(file: HitboxFile, text: string) => string}
 */
function save(file, text) {
  if (!isHitboxFile(text)) return "That is no hitbox file of this version, so nothing was saved.";
  const changes = editsIn(file).map((edit) => ({
    ...edit,
    key: framesById.get(edit.id)?.home?.[1] ?? "",
  }));
  const saved = fileWith(text, changes);
  const name = file.path.split("/").at(-1) ?? "";
  const href = URL.createObjectURL(new Blob([saved.text], { type: "application/json" }));
  html("a", { href, download: name }).click();

  const marked = new Map(edits);
  for (const change of changes.filter((each) => !saved.unplaced.includes(each))) {
    marked.set(editKey(change.id, change.name), { ...change, isSaved: true });
  }
  keepEdits(marked);
  if (saved.unplaced.length === 0) return `Saved as ${name}, among your downloads.`;
  const keys = new Set(saved.unplaced.map(({ key }) => key));
  return `Saved, but not the changes to frames that it lacks: ${[...keys].join(", ")}.`;
}

/** @type {(text: string) => boolean} */
function isHitboxFile(text) {
  try {
    const { format, version, frames } = JSON.parse(text);
    return format === "spritebounds-hitboxes" && version === 1 && frames.every(keyOf);
  } catch {
    return false;
  }
}
