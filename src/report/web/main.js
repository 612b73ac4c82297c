// Builds the views, and shows the one that the address names.

/**
 * The settings that each tab was last seen with, so that its link leads back to them.
 * @type {Record<string, Settings>}
 */
const tabSettings = {};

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
  if (view === "frame") tabSettings.gallery = settingsNamed(...GALLERY_SETTINGS);
  else tabSettings[view] = address.settings;
  for (const name of ["overview", "gallery", "playground"]) {
    pointLink(`${name}-tab`, linkTo(name, tabSettings[name]));
    part(`${name}-tab`).ariaCurrent = name === tab ? "page" : null;
  }
};

function followAddress() {
  for (const id of jobs.keys()) stopJob(id);
  setFollowing(false);
  readAddress();
  redraw();
  restorePlace(part(`${route().view}-view`));
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

part("title").textContent = report.about.title;
document.title = `Hitbox report: ${report.about.title}`;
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
requestAnimationFrame(advancePlayers);
