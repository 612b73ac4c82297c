// The page's state is its address, `#view?name=value&...`, so reloading, Back and a shared link all
// show the same. The scroll position and the keyboard's place go with the entry in the history.

/**
 * A setting that is "" is left out, and has its default.
 * @typedef {Record<string, string>} Settings
 */

/** Browsers limit how often an address may change, so a drag or a scroll waits for this many ms. */
const ADDRESS_DELAY = 250;

const address = { view: "", settings: /** @type {Settings} */ ({}), hash: "" };
let addressTimer = 0;

/** Shows the view that `address` names. The main script supplies it. */
let redraw = () => {};

/** @type {(view: string, settings?: Settings) => string} */
function linkTo(view, settings = {}) {
  const given = Object.entries(settings).filter(([, value]) => value);
  // These are safe in a link, and make a path easier to read.
  const query = String(new URLSearchParams(given)).replace(/%2F|%2C/g, decodeURIComponent);
  return query ? `#${view}?${query}` : `#${view}`;
}

/** @type {(name: string) => string} */
const setting = (name) => address.settings[name] ?? "";

/** @type {(...names: string[]) => Settings} */
const settingsNamed = (...names) => Object.fromEntries(names.map((name) => [name, setting(name)]));

/** @type {(name: string, usual: number) => number} */
const numberSetting = (name, usual) =>
  setting(name) && Number.isFinite(Number(setting(name))) ? Number(setting(name)) : usual;

/**
 * Changes the view on show, with no new entry in the history.
 * @type {(changes: Settings) => void}
 */
function changeSettings(changes) {
  Object.assign(address.settings, changes);
  writeAddressSoon();
  redraw();
}

function readAddress() {
  clearTimeout(addressTimer);
  const [, view, query] = location.hash.match(/^#([^?]*)\??(.*)/) ?? [];
  address.view = view;
  address.settings = Object.fromEntries(new URLSearchParams(query));
  address.hash = location.hash;
}

function writeAddressSoon() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_DELAY);
}

function writeAddress() {
  // The reader has just left this entry, and the next one is not to be written over.
  if (location.hash !== address.hash) return;
  const place = { scroll: scrollY, focus: document.activeElement?.id };
  const hash = linkTo(address.view, address.settings);
  const isWritten =
    hash === location.hash && JSON.stringify(place) === JSON.stringify(history.state);
  if (isWritten) return;
  history.replaceState(place, "", hash);
  address.hash = location.hash;
}

/**
 * Puts the reader back where they were in this entry, or in a new one at `usualScroll`.
 * @type {(view: HTMLElement, usualScroll: number) => void}
 */
function restorePlace(view, usualScroll = 0) {
  const { scroll = usualScroll, focus = "" } = history.state ?? {};
  const wasOnShow = view.contains(document.activeElement);
  const element = focus ? document.getElementById(focus) : null;
  if (element || !wasOnShow) (element ?? view).focus({ preventScroll: true });
  scrollTo(0, scroll);
}

history.scrollRestoration = "manual";
addEventListener("scroll", writeAddressSoon);
// Each of these may be the last thing that happens before a link is followed or the page reloaded.
for (const type of ["click", "change", "input", "keyup", "pointerup", "scrollend"]) {
  addEventListener(type, writeAddress);
}
