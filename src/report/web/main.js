// Builds the views, and shows the one that the address names.

/**
 * The settings that each tab was last seen with, so that its link leads back to them.
 * @type {Record<string, Settings>}
 */
const tabSettings = {};
/** How far each was scrolled. @type {Record<string, number>} */
const tabScrolls = {};

/** The view for the address, and how to draw it. @type {() => {view: string, show: () => void}} */
function route() {
  /** @type {(text: string) => {view: string, show: () => void}} */
  const missing = (text) => ({ view: "missing", show: () => (part("missing").textContent = text) });
  const { view } = address;
  const id = setting("id");
  if (view === "gallery") return { view, show: showGallery };
  if (view === "frame") {
    const frame = framesById.get(id);
    return frame
      ? { view, show: () => showFrame(frame) }
      : missing(`This report has no frame ${id}`);
  }
  if (view === "animation") {
    const clip = report.about.animations.find((each) => each.id === id);
    return clip
      ? { view, show: () => showAnimation(clip) }
      : missing(`This report has no animation ${id}`);
  }
  if (view !== "playground") return { view: "overview", show: showOverview };
  if (solidFrames.length === 0)
    return missing("No frame has a solid pixel, so nothing can collide");
  const lost = SIDES.map(setting).find((each) => each && !isSolid(framesById.get(each)));
  return lost ? missing(`This report has no frame ${lost}`) : { view, show: showPlayground };
}

redraw = () => {
  const { view, show } = route();
  for (const section of document.querySelectorAll("section"))
    section.hidden = section.id !== `${view}-view`;
  show();
  forgetRemovedCards();
  showSaveButton();

  // A frame and an animation have no tab of their own, and count as part of the gallery.
  const tab = ["frame", "animation"].includes(view) ? "gallery" : view;
  if (view === "frame") tabSettings.gallery ??= settingsNamed(...GALLERY_SETTINGS);
  else tabSettings[view] = address.settings;
  for (const name of ["overview", "gallery", "playground"]) {
    pointLink(`${name}-tab`, linkTo(name, tabSettings[name]));
    part(`${name}-tab`).ariaCurrent = name === tab ? "page" : null;
  }
};

function followAddress() {
  for (const id of jobs.keys()) stopJob(id);
  for (const each of document.querySelectorAll("dialog")) each.close();
  setFollowing(false);
  setPen(false);
  typing = undefined;
  tabScrolls[address.view] = scrollY;
  const from = address.view;
  readAddress();
  const { view } = route();
  const isTabAsLeft =
    view !== from && tabSettings[view] && location.hash === linkTo(view, tabSettings[view]);
  redraw();
  // The timeline leads from frame to frame, and must stay under the hand.
  const staysPut = view === "frame" && from === "frame";
  restorePlace(part(`${view}-view`), isTabAsLeft || staysPut ? tabScrolls[view] : 0);
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

part("title").textContent = report.about.title;
part("brand").textContent = editor ? "Hitbox editor" : "Hitbox report";
document.title = `${part("brand").textContent}: ${report.about.title}`;
part("theme").addEventListener("click", switchTheme);
buildSaving();
buildOverview();
buildGallery();
buildAnimation();
buildDetail();
buildPicker();
buildPlayground();
addEventListener("hashchange", followAddress);
followAddress();
if (needsAttention()) showSaveDialog();
requestAnimationFrame(advancePlayers);
