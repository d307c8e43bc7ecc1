// Makes links into the listing of the lines and addresses that a sentence or a table names.
import { addTo } from "../data.js";
import { h } from "../dom.js";
import { linkWith } from "../fragment.js";
import { stretchesOf } from "../prose.js";
import { withoutFolders } from "../words.js";
import { splitPlace } from "./code.js";

/**
 * @typedef {import("./code.js").Code} Code
 * @typedef {{row: number | undefined, place: string, loop?: Loop}} Goal A line may have no code.
 */

/** The keys of a link to it. @param {Code} code @param {Goal} goal */
export function keysOf(code, { place, row }) {
  if (row === undefined) return { at: null, line: place };
  return { at: code.addresses[row], line: place === code.at(row).at ? null : place };
}

/**
 * @param {Code} code
 * @param {(row: number) => number} weightOf A line alone stands for its heaviest instruction.
 * @param {(goal: Goal) => void} open
 * @returns {import("../prose.js").Linker}
 */
export function linkerOf(code, weightOf, open) {
  /** @type {Map<string, string[]>} By what a text calls them, which may lack their folders. */
  const files = new Map();
  const known = [...code.lines.keys(), ...code.texts.keys()];
  for (const file of new Set(known.map((place) => splitPlace(place).file)))
    for (const name of new Set([file, withoutFolders(file)])) addTo(files, name, file);
  const names = [...files.keys()].map((name) => `|${name.replace(/[^\w]/g, "\\$&")}:\\d+\\b`);
  // A line that is "gone" is one of the old build's.
  const pattern = new RegExp(
    `(?<![\\w./-])(0x[0-9a-f]+\\b|#\\d+\\b${names.join("")})(?! \\(gone\\))`,
  );

  /** @param {number} row @returns {Goal} */
  const goalAt = (row) => ({ row, place: code.at(row).at });
  /** @param {number[]} rows */
  const heaviest = (rows) =>
    rows.reduce((best, row) => (weightOf(row) > weightOf(best) ? row : best));
  /** @param {number} row */
  const faultOf = (row) => code.at(row).spill ?? (code.accesses.get(row)?.mark ? "access" : null);

  /** @param {string} word @returns {Goal | null} */
  function goalOfAddress(word) {
    const row = code.rowByAddress.get(word) ?? code.rowsOf({ address: +word, at: "" }).at(0);
    return row === undefined ? null : goalAt(row);
  }

  /**
   * @param {string} place
   * @param {{address: Count, isExact: boolean, isLoop: boolean}} about An address that is not exact
   *   is that of the whole text, and may be on another line.
   * @returns {Goal | null}
   */
  function goalOfLine(place, { address, isExact, isLoop }) {
    const rows = code.lines.get(place)?.rows ?? [];
    const meant = address === null ? [] : code.rowsOf({ address, at: place });
    const loops = code.loops.filter(({ at }) => at === place);
    const loop = loops.find(({ row }) => meant.includes(row));
    if (loop && (isLoop || !rows.includes(loop.row))) return { row: loop.row, place, loop };
    const onLine = meant.find((row) => rows.includes(row));
    if (onLine !== undefined) return { row: onLine, place };
    if (meant.length > 0 && (isExact || rows.length + loops.length === 0)) return goalAt(meant[0]);
    // "The same happens at" another line: to an instruction of the same kind.
    const fault = meant.length > 0 && faultOf(meant[0]);
    const alike = fault ? rows.filter((row) => faultOf(row) === fault) : [];
    // Otherwise the line of a loop statement stands for its loop.
    const stated = loops.find(({ main }) => main) ?? loops.at(0);
    if (stated && !isExact && alike.length === 0) return { row: stated.row, place, loop: stated };
    if (rows.length === 0) return code.texts.has(place) ? { row: undefined, place } : null;
    // The figure in a line's margin is of its own instructions, not of the calls inlined there.
    const own = rows.filter((row) => code.at(row).at === place);
    return { row: heaviest([alike, own, rows].find(({ length }) => length > 0) ?? rows), place };
  }

  /** @param {string} word @param {Parameters<typeof goalOfLine>[1]} about */
  function goalOf(word, about) {
    if (!word.includes(":")) return goalOfAddress(word);
    const { file, line } = splitPlace(word);
    const places = (files.get(file) ?? []).map((each) => `${each}:${line}`);
    const goals = places.map((place) => goalOfLine(place, about));
    return goals.find((goal, at) => goal?.place === places[at]) ?? goals.find(Boolean);
  }

  return (text, address = null) =>
    stretchesOf(text).flatMap((stretch) =>
      stretch.words.split(pattern).map((word, at) => {
        if (at % 2 === 0) return word;
        const isExact = at === 1 && stretch.address !== null;
        const isLoop = isExact && stretch.isLoop;
        const meant = isExact ? stretch.address : address;
        const goal = goalOf(word, { address: meant, isExact, isLoop });
        if (!goal) return word;
        const onclick = (/** @type {MouseEvent} */ event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          open(goal);
        };
        return h("a", { href: linkWith(keysOf(code, goal)), onclick }, word);
      }),
    );
}
