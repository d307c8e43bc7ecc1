// The source: for each file, the lines of the kernel and of the calls inlined in it.
import { addTo } from "../data.js";
import { h } from "../dom.js";
import { splitPlace } from "./code.js";
import { cyclesBar, liveBar, longest, marksOf, tinted } from "./margin.js";
import { createPane } from "./pane.js";

/**
 * @typedef {import("./code.js").Code} Code
 * @typedef {{heading: string} | {place: string, line: number}} Item
 */

/**
 * The file with the most instructions, which is the kernel's own, comes first.
 * @param {Code} code @returns {Item[]}
 */
function itemsOf({ lines, texts, is_source_left_out, changed_files }) {
  /** @type {Map<string, number[]>} */
  const files = new Map();
  /** @type {Map<string, number>} */
  const weights = new Map();
  for (const place of new Set([...texts.keys(), ...lines.keys()])) {
    const { file, line } = splitPlace(place);
    addTo(files, file, line);
    weights.set(file, (weights.get(file) ?? 0) + (lines.get(place)?.rows.length ?? 0));
  }
  return [...files]
    .sort(([a], [b]) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0))
    .flatMap(([file, numbers]) => {
      const isFound = numbers.some((line) => texts.has(`${file}:${line}`));
      const items = numbers.sort((a, b) => a - b).flatMap((line, at) => {
        const item = { place: `${file}:${line}`, line };
        return isFound && line > numbers[at - 1] + 1 ? [{ heading: "⋮" }, item] : item;
      });
      const lack = changed_files.includes(file) ? "changed since the build" : "not found";
      return [{ heading: isFound || is_source_left_out ? file : `${file} (${lack})` }, ...items];
    });
}

/**
 * A line that has only inlined calls in the trip shows what their instructions take.
 * @param {Code} code @param {import("./trip.js").TripIndex} trip @param {string} place
 */
function cyclesOfLine(code, trip, place) {
  const costs = (code.lines.get(place)?.rows ?? []).flatMap((row) => trip.costs.get(row) ?? []);
  if (trip.lines.has(place) || costs.length === 0)
    return cyclesBar(trip, trip.lines.get(place), trip.mostOfLine);
  const sum = costs.reduce((total, { share }) => total + share, 0);
  return cyclesBar(trip, sum, trip.mostOfLine, true);
}

/**
 * @param {Code} code
 * @param {Set<string>} changed In a diff, the lines that differ.
 * @param {(place: string) => void} onChoose
 */
export function sourcePane(code, changed, onChoose) {
  const items = itemsOf(code);
  const places = items.map((item) => ("place" in item ? item.place : ""));
  /** @type {Map<string, HTMLElement[]>} Made once, since a line may have 100,000 instructions. */
  const margins = new Map();
  /** @type {Map<string, string>} */
  let roles = new Map();

  /** @param {number} index */
  function draw(index) {
    const item = items[index];
    if ("heading" in item) return h("div", { class: "item heading" }, item.heading);
    const { place } = item;
    const line = code.lines.get(place);
    if (!margins.has(place)) {
      const cycles = code.trip ? [cyclesOfLine(code, code.trip, place)] : [];
      margins.set(place, [...cycles, marksOf(code, line?.rows ?? [])]);
    }
    const attributes = {
      class: `item ${line ? "" : "idle"} ${changed.has(place) ? "changed" : ""}`,
      "data-place": place,
      "data-role": roles.get(place),
    };
    return h(
      "div",
      attributes,
      h("span", { class: "number" }, item.line),
      liveBar(code, line ? (line.own ?? line.most) : null, line?.own === null),
      margins.get(place)?.map((each) => each.cloneNode(true)),
      tinted(line ? place : "", [code.texts.get(place)]),
    );
  }

  const pane = createPane({
    name: "source",
    label: "Source lines",
    length: items.length,
    columns: longest([...code.texts.values()]),
    draw,
    isOption: (index) => code.lines.has(places[index]),
    onChoose: (index) => onChoose(places[index]),
  });
  return {
    element: pane.element,
    /** @param {string} place @param {Map<string, string>} related Other lines, with their roles. */
    show(place, related) {
      roles = related;
      pane.show(place ? places.indexOf(place) : -1);
    },
  };
}
