// The fields in which a hitbox's numbers are typed. Each key changes the hitbox at once, so no later
// click or drag can lose a number.

/** The fields on show, by row. @type {(FieldRow & {index: number})[]} */
let fieldRows = [];

/**
 * The number that is being typed. Each digit starts again from the hitbox as it was before the first.
 * @type {{id: string, field: Field, index: number, start: Hitbox} | undefined}
 */
let typing;

/** @type {(id: string, value: number) => void} */
function showNumber(id, value) {
  control(id).value = String(Number(value.toFixed(2)));
}

/** @type {(hitbox: Hitbox) => void} */
function showFields(hitbox) {
  const nodes = easel.choice && bodyOf(easel.choice.frame, easel.choice.box)?.nodes;
  fieldRows = hitbox.flatMap((shape, index) => {
    const node = nodes?.[index] ?? nodes?.[0];
    return (node ? inspectorRows(shape, node) : fieldsOf(shape)).map((row) => ({ ...row, index }));
  });
  // The inputs are kept while they can be, since the keyboard may be on its way from one to the next.
  const layout = JSON.stringify(
    fieldRows.map(({ label, fields }) => [label, fields.map((field) => field.label)]),
  );
  if (part("fields").dataset.layout !== layout) refill("fields", fieldRows.map(fieldRow));
  part("fields").dataset.layout = layout;
  for (const [row, { fields }] of fieldRows.entries()) {
    for (const [column, { value }] of fields.entries()) {
      if (typing?.id !== `field-${row}-${column}`) showNumber(`field-${row}-${column}`, value);
    }
  }
}

/** @type {(fieldRow: FieldRow, row: number) => HTMLElement} */
function fieldRow({ label, fields, removed }, row) {
  const inputs = fields.map((field, column) => {
    const id = `field-${row}-${column}`;
    const name = `${label} ${field.label}`;
    const input = html("input", { id, type: "number", step: "any", "aria-label": name });
    input.addEventListener("input", () => {
      const { fields, index } = fieldRows[row];
      if (typing?.id !== id) typing = { id, field: fields[column], index, start: easel.hitbox };
      takeNumber(typing, control(id).valueAsNumber);
    });
    input.addEventListener("change", endTyping);
    input.addEventListener("blur", endTyping);
    return html("label", {}, html("span", {}, field.label), input);
  });
  const remove = () => {
    const { removed, index } = fieldRows[row];
    if (removed) easel.owner?.keep(withShape(easel.hitbox, index, removed()));
  };
  const cross = button({ "aria-label": `Remove ${label}`, title: "Remove it" }, remove, "×");
  return html("div", {}, html("b", {}, label), ...inputs, removed ? cross : "");
}

/** @type {(gesture: NonNullable<typeof typing>, value: number) => void} */
function takeNumber(gesture, value) {
  const { field, index, start } = gesture;
  const typed = Number.isFinite(value) ? withShape(start, index, field.setTo(value)) : start;
  // A number that is refused must not leave its first digits behind.
  easel.owner?.keep(typed.some(faultOf) ? start : typed, gesture);
  easel.owner?.accepts(typed);
}

/** A number that was refused gives way to the old one. */
function endTyping() {
  if (!typing) return;
  typing = undefined;
  showFields(easel.hitbox);
}
