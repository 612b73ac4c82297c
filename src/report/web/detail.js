// One frame: its shapes, its map of offsets, its worst false hit and its export command.

/** Each format, and the extension of its file. */
const TARGETS = { json: "json", godot: "tscn", godot3: "tscn", tiled: "tsx", "phaser-arcade": "json", "phaser-matter": "json" };

let showCommand = () => {};

function buildDetail() {
  part("target").append(...Object.keys(TARGETS).map((name) => html("option", {}, name)));
  part("target").addEventListener("change", () => showCommand());
  part("copy").addEventListener("click", async () => {
    getSelection()?.selectAllChildren(part("command"));
    const copied = await navigator.clipboard?.writeText(part("command").textContent ?? "").then(() => true, () => false);
    part("copy").textContent = copied ? "Copied" : "Selected";
  });
}

/** @type {(index: number) => void} */
function showFrame(index) {
  const { name, file, size, art } = report.frames[index];
  part("frame-name").textContent = name;
  part("frame-facts").textContent = `${file} · ${size[0]} × ${size[1]} px · ${art ? counted(art.pixels, "solid pixel") : "empty"}`;
  const place = galleryOrder.indexOf(index);
  /** @type {(id: string, view: string, target: number | undefined) => void} */
  const link = (id, view, target) => (target === undefined ? part(id).removeAttribute("href") : part(id).setAttribute("href", `#${view}/${target}`));
  link("previous", "frame", galleryOrder[place - 1]);
  link("next", "frame", galleryOrder[place + 1]);
  link("try", "playground", art ? index : undefined);
  part("frame-body").hidden = !art;
  if (!art) return;

  const chips = art.shapes.map((shape) => {
    const chip = html("button", { type: "button" }, swatch(shape.kind), shape.kind === art.recommended ? `${shape.kind} (recommended)` : shape.kind);
    chip.addEventListener("click", () => {
      chips.forEach((other) => other.setAttribute("aria-pressed", String(other === chip)));
      showShape(name, art, shape);
    });
    return chip;
  });
  part("frame-kinds").replaceChildren(...chips);
  chips[art.shapes.indexOf(shapeOf(art, art.recommended))].click();

  const headings = ["Shape", "Error", "Hits", "False", "Missed", "Widest gap", "IoU", "Waste"];
  const rows = art.shapes.map((shape) => {
    const counts = shape.counts.map((count) => count.toLocaleString("en"));
    const cells = [percent(shape.error), ...counts, pixels(shape.gap), shape.iou.toFixed(3), percent(shape.waste)];
    return html("tr", {}, html("th", { scope: "row" }, swatch(shape.kind), shape.kind), ...cells.map((cell) => html("td", {}, cell)));
  });
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  part("frame-numbers").replaceChildren(html("thead", {}, head), html("tbody", {}, ...rows));
}

/** @type {(name: string, art: Art, shape: Shape) => void} */
function showShape(name, art, shape) {
  const [hits, wrong, missed] = shape.counts;
  const verdict = wrong ? `${percent(wrong / hits)} of the ${shape.kind}'s hits are false, from up to ${pixels(shape.gap)} away.` : `None of the ${shape.kind}'s hits is false.`;
  part("frame-verdict").textContent = missed ? `${verdict} It misses ${percent(missed / art.trueHits)} of the real hits.` : verdict;
  const bounds = around(art.rect, boundsOf(shape));
  part("frame-shape").replaceChildren(drawing(bounds, shapeOutline(shape, "filled"), spriteImage(art), shapeOutline(shape)));
  part("frame-shape-caption").textContent = `${percent(shape.waste)} of the shape is empty`;
  drawOffsets(art, shape);

  part("frame-worst").replaceChildren();
  part("frame-worst-caption").textContent = shape.worst ? `The worst false hit: ${pixels(shape.gap)} apart` : "No false hit";
  if (shape.worst) {
    const [dx, dy] = shape.worst;
    const pair = [[0, 0], shape.worst].map((offset) => svg("g", { transform: `translate(${offset})` }, spriteImage(art), shapeOutline(shape)));
    const both = around(bounds, { ...bounds, x: bounds.x + dx, y: bounds.y + dy });
    part("frame-worst").append(drawing(both, ...pair, gapLine(nearestPoints(art, art, shape.worst).ends)));
  }

  showCommand = () => {
    const target = /** @type {keyof typeof TARGETS} */ (control("target").value);
    const kind = target === "phaser-arcade" && !["rect", "circle"].includes(shape.kind) ? "auto" : shape.kind;
    const file = `${name.replace(/\.png$/, "").replace(/\W+/g, "_")}-hitbox.${TARGETS[target]}`;
    part("command").textContent = `${art.command} --shape ${kind} --to ${target} -o ${file}`;
    part("copy").textContent = "Copy";
  };
  showCommand();
}

/** Only the lower half of each set is stored; the upper half is that turned half round. @type {(art: Art, shape: Shape) => void} */
function drawOffsets(art, shape) {
  const sets = [art.hits, shape.hits].map(unpackRows);
  const reachX = sets.flat().reduce((most, row) => Math.max(most, Math.abs(row[0] ?? 0), Math.abs(row.at(-1) ?? 0)), 1);
  const reachY = Math.max(...sets.map((rows) => rows.length));
  // A large map is sampled, since it is shown small.
  const step = Math.ceil(Math.max(reachX, reachY) / 400);
  const [halfW, halfH] = [reachX, reachY].map((reach) => Math.ceil(reach / step));
  const [width, height] = [2 * halfW + 1, 2 * halfH + 1];
  const [real, claimed] = sets.map((rows) => {
    const cells = new Uint8Array(width * height);
    for (let y = 0; y <= halfH; y++) {
      const [row, middle] = [rows[y * step] ?? [], (halfH + y) * width + halfW];
      for (let i = 0; i < row.length; i += 2) cells.fill(1, middle + Math.ceil(row[i] / step), middle + Math.ceil(row[i + 1] / step));
    }
    return cells.map((cell, at) => cell | cells[cells.length - 1 - at]);
  });
  const image = new ImageData(width, height);
  squaredGaps(real, width).forEach((squared, at) => {
    const far = Math.min(1, (step * Math.sqrt(squared)) / Math.max(shape.gap, 1));
    if (real[at]) image.data.set(claimed[at] ? [0, 114, 178, 255] : [228, 142, 189, 255], 4 * at);
    else if (claimed[at]) image.data.set([138 + 102 * far, 102 + 126 * far, 20 + 46 * far, 255], 4 * at);
  });
  const canvas = /** @type {HTMLCanvasElement} */ (part("frame-map"));
  [canvas.width, canvas.height] = [width, height];
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
