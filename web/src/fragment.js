// All that the reader has chosen is in the URL's fragment, so that a link shows the same view.

/** @typedef {Record<string, string | number | null>} Changes A null removes its key. */

export const readFragment = () => new URLSearchParams(location.hash.slice(1));

/** @param {Changes} changes */
export function linkWith(changes) {
  const fragment = readFragment();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) fragment.delete(key);
    else fragment.set(key, `${value}`);
  }
  return `#${fragment}`;
}

/**
 * Records a change within a view, without a step in the browser's history.
 * @param {Changes} changes
 */
export const remember = (changes) => history.replaceState(null, "", linkWith(changes));

/**
 * @param {string | null} text
 * @returns {number | null} Null for anything but a whole number.
 */
export const wholeNumber = (text) => (/^\d{1,12}$/.test(text ?? "") ? Number(text) : null);
