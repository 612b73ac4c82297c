// The dialog in which a sprite is chosen for the playground.

/** Who is to be told of the choice. @type {(frame: SolidFrame) => void} */
let onPicked = () => {};

function buildPicker() {
  part("picker-search").addEventListener("input", listPickerFrames);
  part("picker-search").addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    // Otherwise the same key would press the button that opened the dialog.
    event.preventDefault();
    part("picker-cards").querySelector("button")?.click();
  });
}

/** @type {(title: string, picked: (frame: SolidFrame) => void) => void} */
function pickFrame(title, picked) {
  onPicked = picked;
  part("picker-title").textContent = title;
  control("picker-search").value = "";
  listPickerFrames();
  dialog("picker").showModal();
}

function listPickerFrames() {
  const found = solidFrames.filter((frame) =>
    matchesSearch(control("picker-search").value, frame.name, frame),
  );
  const cards = found.slice(0, CARDS_AT_ONCE).map((frame) => {
    const pick = () => {
      dialog("picker").close();
      onPicked(frame);
    };
    const content = cardContent(frame.name, [frame.path], (stage) =>
      showThumbnail(stage, frame.art),
    );
    return button({ class: "card", title: `${frame.name}\n${frame.path}` }, pick, ...content);
  });
  refill("picker-cards", cards);
  const rest = found.length > cards.length ? ". Search to see the rest." : "";
  part("picker-count").textContent = `${cards.length} of ${solidFrames.length}${rest}`;
  forgetRemovedCards();
}

/** @type {(stage: HTMLElement, art: Art) => void} */
function showThumbnail(stage, art) {
  setBackdrop(stage, [art]);
  stage.replaceChildren(drawing(art.rect, spriteImage(art)));
}
