// The program's sentences. They have code between backticks, and may say which instruction their
// next place stands for: as its address between two unit separators, which is not shown. An L after
// the address means the loop that starts there.
import { h } from "./dom.js";

/**
 * @typedef {import("./dom.js").Child} Child
 *
 * @callback Linker Makes links of the lines and addresses in a text.
 * @param {string} text
 * @param {Count} [address] The instruction that the whole text is about.
 * @returns {Child[]}
 */

/**
 * The stretches of a text, each with the instruction that its first place stands for.
 * @param {string} text
 * @returns {{words: string, address: Count, isLoop: boolean}[]}
 */
export function stretchesOf(text) {
  // eslint-disable-next-line no-control-regex
  const parts = text.split(/\x1f(\d+L?)\x1f/);
  return parts.flatMap((words, at) => {
    if (at % 2) return [];
    const mark = parts[at - 1] ?? "";
    return { words, address: mark ? parseInt(mark, 10) : null, isLoop: mark.endsWith("L") };
  });
}

/** @type {Linker} */
export const noLinks = (text) => stretchesOf(text).map(({ words }) => words);

/**
 * A sentence, with its code and options in the type of code. A name or a line of source is no
 * sentence: its backticks are the user's.
 * @param {string} text @param {Linker} [link] @param {Count} [address]
 */
export const prose = (text, link = noLinks, address = null) =>
  text
    .split(/(`[^`]+`|(?<=^|[ (])--[a-z][\w-]*)/)
    .flatMap((part, at) =>
      at % 2 ? h("code", {}, noLinks(part.replaceAll("`", ""))) : link(part, address),
    );
