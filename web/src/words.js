// Numbers and limiters as people read them.
import { h } from "./dom.js";

/** @param {number} count */
export const grouped = (count) => count.toLocaleString("en-US");

/** @param {number} count @param {string} noun */
export const counted = (count, noun, plural = `${noun}s`) =>
  `${grouped(count)} ${count === 1 ? noun : plural}`;

/** @param {Count} count */
export const known = (count) => (count === null ? "?" : `${count}`);

/** @param {string} path */
export const withoutFolders = (path) => path.replace(/^.*[\\/]/s, "");

/** Orders line 9 before line 10. */
export const naturally = new Intl.Collator("en", { numeric: true }).compare;

/**
 * From the oldest: `gfx908`, `gfx90a`, `gfx1030`.
 * @param {string} a @param {string} b
 */
export function byGeneration(a, b) {
  const padded = (/** @type {string} */ name) => name.replace(/^gfx(?=[6-9])/, "gfx0");
  return padded(a).localeCompare(padded(b), "en");
}

/** @type {Record<string, string>} */
export const sizeSources = {
  option: "from --wg",
  config: "from the configuration",
  launch: "as launched",
  required: "required by the kernel",
  bound: "the declared bound",
  assumed: "assumed",
};

/**
 * A limiter's label with its colour, which never stands alone.
 * @param {Data} data
 * @param {string} limiter
 */
export const limiterTag = (data, limiter) =>
  h("span", { class: "limiter", "data-limiter": limiter }, data.limiters[limiter]);

/** @param {string} verdict */
export const verdictWords = (verdict) => (verdict === "advice" ? "with advice" : verdict);

/** A tie goes to the even number, as in the terminal. @param {number} part @param {number} whole */
export function roundedPercent(part, whole) {
  const share = (100 * part) / whole;
  return `${share % 1 === 0.5 ? 2 * Math.round(share / 2) : Math.round(share)}%`;
}

/** A word that a shell takes as it is. @param {string} word */
export const quoted = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
