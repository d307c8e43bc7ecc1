// All that the reader has chosen is in the URL's fragment, so that a link shows the same view.

/** @typedef {Record<string, string | number | null>} Changes A null removes its key. */

/** The keys of each view; docs/html.md describes them. */
export const keys = /** @type {const} */ ({
  list: ["q", "on", "limiter", "verdict", "only", "family", "family_sort", "sort", "page"],
  kernel: ["kernel", "for", "in", "copy"],
  listing: ["at", "line", "registers"],
  whatIf: ["target", "vgprs", "agprs", "sgprs", "lds", "wg", "wave", "cu_mode", "padding", "waves"],
});

export const readFragment = () => new URLSearchParams(location.hash.slice(1));

/** What was changed last stands last. @param {Changes} changes */
export function linkWith(changes) {
  const fragment = readFragment();
  for (const [key, value] of Object.entries(changes)) {
    fragment.delete(key);
    if (value !== null) fragment.append(key, `${value}`);
  }
  return `#${fragment}`;
}

/**
 * Records a change within a view, without a step in the browser's history.
 * @param {Changes} changes
 */
export const remember = (changes) => history.replaceState(history.state, "", linkWith(changes));

let timer = 0;
/** @type {Changes} */
let waiting = {};

/** Drops what `rememberSoon` still holds, which belongs to a view that is gone. */
export function forget() {
  clearTimeout(timer);
  waiting = {};
}

/**
 * For changes that come in runs, since browsers limit how often the URL may change.
 * @param {Changes} changes
 */
export function rememberSoon(changes) {
  Object.assign(waiting, changes);
  clearTimeout(timer);
  timer = setTimeout(() => {
    remember(waiting);
    forget();
  }, 150);
}

/**
 * Records a change as a step in the browser's history, which Back undoes.
 * @param {Changes} changes
 */
export function rememberAsStep(changes) {
  remember(waiting);
  forget();
  history.pushState(history.state, "", linkWith(changes));
}

/** Whether Back or Forward led to this step, and the browser has scrolled to where it was. */
export function isRevisited() {
  const isKnown = history.state !== null;
  history.replaceState("visited", "");
  return isKnown;
}

/** @param {readonly string[]} names @returns {Changes} */
export const without = (names) => Object.fromEntries(names.map((key) => [key, null]));

/**
 * @param {string | null} text
 * @returns {number | null} Null for anything but a whole number.
 */
export const wholeNumber = (text) => (/^\d{1,12}$/.test(text ?? "") ? Number(text) : null);
