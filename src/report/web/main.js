// Builds the views, and shows the one that the address names.

/** Where the gallery was scrolled to when it was left. */
let galleryScroll = 0;

/** An address is `#view` or `#view/frame`. One that names nothing leads to the overview. */
function showView() {
  const [wanted, argument] = location.hash.slice(1).split("/");
  const index = Number(argument);
  const frame = report.frames[index];
  const exists = ["gallery", "playground"].includes(wanted) || (wanted === "frame" && frame);
  const view = exists ? wanted : "overview";

  if (!part("gallery-view").hidden) galleryScroll = scrollY;
  if (view === "frame") showFrame(index);
  if (view === "playground" && frame?.art) playWith(index);

  const shown = part(`${view}-view`);
  for (const section of document.querySelectorAll("section")) section.hidden = section !== shown;
  // A frame has no tab of its own, and counts as part of the gallery.
  const tab = view === "frame" ? "gallery" : view;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${tab}` ? "page" : null;
  }
  if (!shown.contains(document.activeElement)) shown.focus({ preventScroll: true });
  scrollTo(0, view === "gallery" ? galleryScroll : 0);
}

part("title").textContent = report.about.title;
document.title = `Hitbox report: ${report.about.title}`;
part("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
buildOverview();
buildGallery();
buildDetail();
buildPlayground();
history.scrollRestoration = "manual";
addEventListener("hashchange", showView);
showView();
