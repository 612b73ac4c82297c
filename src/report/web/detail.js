// One frame: its shapes, its map of offsets, its worst false hit and its export command.

/** Renews the export command for the shape on show. */
let showCommand = () => {};

function buildDetail() {
  part("target").append(...EXPORT_FORMATS.map(({ name }) => html("option", {}, name)));
  part("target").addEventListener("change", () => showCommand());
  part("copy").addEventListener("click", copyCommand);
}

/** A page opened from a file may be denied the clipboard, so the command is selected as well. */
async function copyCommand() {
  getSelection()?.selectAllChildren(part("command"));
  try {
    await navigator.clipboard.writeText(part("command").textContent ?? "");
    part("copy").textContent = "Copied";
  } catch {
    part("copy").textContent = "Selected";
  }
}

/** @type {(index: number) => void} */
function showFrame(index) {
  const { name, file, size, art } = report.frames[index];
  const content = art ? counted(art.pixels, "solid pixel") : "empty";
  part("frame-name").textContent = name;
  part("frame-facts").textContent = `${file} · ${size[0]} × ${size[1]} px · ${content}`;

  const place = galleryOrder.indexOf(index);
  pointLink("previous", "frame", galleryOrder[place - 1]);
  pointLink("next", "frame", galleryOrder[place + 1]);
  pointLink("try", "playground", art ? index : undefined);

  part("frame-body").hidden = !art;
  if (!art) return;
  showKindButtons(name, art);
  showNumbers(art);
}

/**
 * Points a link at a frame in a view, or disables it if there is no frame.
 * @type {(id: string, view: string, frame: number | undefined) => void}
 */
function pointLink(id, view, frame) {
  if (frame === undefined) part(id).removeAttribute("href");
  else part(id).setAttribute("href", `#${view}/${frame}`);
}

/**
 * A button for each shape, with the stored one pressed, or else the recommended one.
 * @type {(name: string, art: Art) => void}
 */
function showKindButtons(name, art) {
  const buttons = art.shapes.map((shape) => {
    const note = { hitbox: " (stored)", [art.recommended]: " (recommended)" }[shape.kind];
    const label = shape.kind + (note ?? "");
    const button = html("button", { type: "button" }, swatch(shape.kind), label);
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      showShape(name, art, shape);
    });
    return button;
  });
  part("frame-kinds").replaceChildren(...buttons);
  buttons[art.shapes.indexOf(storedShape(art) ?? shapeOf(art, art.recommended))].click();
}

/** @type {(art: Art) => void} */
function showNumbers(art) {
  const headings = ["Shape", "Error", "Hits", "False", "Missed", "Widest gap", "IoU", "Waste"];
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  const rows = art.shapes.map((shape) => {
    const counts = shape.counts.map((count) => count.toLocaleString("en"));
    const cells = [
      percent(shape.error),
      ...counts,
      pixels(shape.gap),
      shape.iou.toFixed(3),
      percent(shape.waste),
    ];
    const heading = html("th", { scope: "row" }, swatch(shape.kind), shape.kind);
    return html("tr", {}, heading, ...cells.map((cell) => html("td", {}, cell)));
  });
  part("frame-numbers").replaceChildren(html("thead", {}, head), html("tbody", {}, ...rows));
}

/** @type {(name: string, art: Art, shape: Shape) => void} */
function showShape(name, art, shape) {
  const reason = shape.kind === art.recommended ? ` Recommended: ${art.reason}` : "";
  part("frame-verdict").textContent = verdictOn(art, shape) + reason;

  const bounds = around(art.rect, boundsOf(shape));
  const layers = [shapeOutline(shape, "filled"), spriteImage(art), shapeOutline(shape)];
  part("frame-shape").replaceChildren(drawing(bounds, ...layers));
  part("frame-shape-caption").textContent = `${percent(shape.waste)} of the shape is empty`;

  const map = offsetMap(art, shape);
  const canvas = /** @type {HTMLCanvasElement} */ (part("frame-map"));
  canvas.width = map.width;
  canvas.height = map.height;
  canvas.getContext("2d")?.putImageData(map, 0, 0);

  showWorstFalseHit(art, shape, bounds);
  showCommand = () => {
    part("command").textContent = exportCommand(name, art, shape);
    part("copy").textContent = "Copy";
  };
  showCommand();
}

/** @type {(art: Art, shape: Shape) => string} */
function verdictOn(art, { kind, counts, gap }) {
  const [hits, falseHits, missedHits] = counts;
  const verdict = falseHits
    ? `${percent(falseHits / hits)} of the ${kind}'s hits are false, from up to ${pixels(gap)} away.`
    : `None of the ${kind}'s hits is false.`;
  if (missedHits === 0) return verdict;
  return `${verdict} It misses ${percent(missedHits / art.trueHits)} of the real hits.`;
}

/** @type {(art: Art, shape: Shape, bounds: Rect) => void} */
function showWorstFalseHit(art, shape, bounds) {
  if (!shape.worst) {
    part("frame-worst").replaceChildren();
    part("frame-worst-caption").textContent = "No false hit";
    return;
  }
  const [dx, dy] = shape.worst;
  const sprites = [[0, 0], shape.worst].map((offset) =>
    svg("g", { transform: `translate(${offset})` }, spriteImage(art), shapeOutline(shape)),
  );
  const both = around(bounds, { ...bounds, x: bounds.x + dx, y: bounds.y + dy });
  const gap = gapLine(nearestPoints(art, art, shape.worst).ends);
  part("frame-worst").replaceChildren(drawing(both, ...sprites, gap));
  part("frame-worst-caption").textContent = `The worst false hit: ${pixels(shape.gap)} apart`;
}

/** @type {(name: string, art: Art, shape: Shape) => string} */
function exportCommand(name, art, shape) {
  const format =
    EXPORT_FORMATS.find(({ name }) => name === control("target").value) ?? EXPORT_FORMATS[0];
  const kind = format.shapes.includes(shape.kind) ? shape.kind : "auto";
  const stem = name.replace(/\.png$/, "").replace(/\W+/g, "_");
  const isStored = shape.kind === "hitbox" && art.storedCommand;
  // Left to choose, the export takes the recommended kind, and keeps a capsule untilted.
  const shapeFlag = kind === art.recommended && kind === "capsule" ? "" : ` --shape ${kind}`;
  const start = isStored ? art.storedCommand : art.command + shapeFlag;
  return `${start} --to ${format.name} -o ${stem}-hitbox.${format.extension}`;
}
