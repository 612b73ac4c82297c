// Builds the views, and shows the one that the address names.

let galleryScroll = 0;

function showView() {
  const [wanted, argument] = location.hash.slice(1).split("/");
  const index = Number(argument);
  const frame = report.frames[index];
  const view = ["gallery", "playground"].includes(wanted) || (wanted === "frame" && frame) ? wanted : "overview";
  if (!part("gallery-view").hidden) galleryScroll = scrollY;
  if (view === "frame") showFrame(index);
  if (view === "playground" && frame?.art) playWith(index);
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== `${view}-view`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${view === "frame" ? "gallery" : view}` ? "page" : null;
  }
  if (!part(`${view}-view`).contains(document.activeElement)) part(`${view}-view`).focus({ preventScroll: true });
  scrollTo(0, view === "gallery" ? galleryScroll : 0);
}

part("title").textContent = report.about.title;
document.title = `Hitbox report: ${report.about.title}`;
part("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
buildOverview();
buildGallery();
buildDetail();
buildPlayground();
history.scrollRestoration = "manual";
addEventListener("hashchange", showView);
showView();
