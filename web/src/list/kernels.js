// The table of kernels.
import { shownAt, valueAt } from "../data.js";
import { h, percent } from "../dom.js";
import { readFragment } from "../fragment.js";
import { linkToKernel } from "../kernel-links.js";
import { prose } from "../prose.js";
import { limiterTag } from "../words.js";
import { labelsOf } from "./names.js";
import { wordsOf } from "./query.js";
import { sortableTable } from "./table.js";

/** Sentences stand under the kernel's row, where they have room. */
const sentences = ["REASON", "ADVICE", "BEST FOR", "FAULTS", "SAME RESULT"];

/** @type {Record<string, string>} */
const leads = { "BEST FOR": "Best: ", FAULTS: "Faults: ", "SAME RESULT": "Same result: " };

/** @param {Data} data @param {number} row */
function wavesMeter({ kernels }, row) {
  const waves = valueAt(kernels["occupancy.waves_per_simd"], row);
  const slots = valueAt(kernels["occupancy.max_waves_per_simd"], row);
  if (waves === null || slots === null) return "?";
  const [limiter] = valueAt(kernels["occupancy.limited_by"], row) ?? [];
  const style = { "--share": percent(waves, slots) };
  return [
    h("span", { class: "meter", "data-limiter": limiter, style }),
    h("b", {}, waves),
    h("span", { class: "faint" }, `/${slots}`),
  ];
}

/**
 * Around a searched word that the name does not show.
 * @param {Data} data @param {number} row @param {string} name As it is shown.
 */
function hiddenMatch(data, row, name) {
  const signature = valueAt(data.kernels.demangled, row) ?? "";
  for (const word of wordsOf(readFragment())) {
    const at = signature.toLowerCase().indexOf(word);
    if (at < 0 || name.toLowerCase().includes(word)) continue;
    const end = at + word.length;
    const [head, tail] = [
      signature.slice(Math.max(at - 30, 0), at),
      signature.slice(end, end + 30),
    ];
    return h(
      "p",
      { class: "match" },
      `…${head}`,
      h("mark", {}, signature.slice(at, end)),
      `${tail}…`,
    );
  }
  return null;
}

/** @param {Data} data @param {number[]} rows */
export const kernelLabels = (data, rows) =>
  labelsOf(
    rows.map((row) => {
      const name = shownAt(data, row, "KERNEL") || "?";
      return { name, signature: valueAt(data.kernels.demangled, row) ?? name };
    }),
  );

/** @param {Data} data @param {number} row @param {string} [label] */
function nameCell(data, row, label) {
  const title = valueAt(data.kernels.demangled, row);
  return h("a", { href: linkToKernel(data, row), "data-row": row, title }, label);
}

/** @param {Data} data @param {number} row @param {string} label */
function sentencesOf(data, row, label) {
  const texts = sentences.map((heading) => [heading, shownAt(data, row, heading)]);
  if (shownAt(data, row, "VERDICT") === "incomplete")
    texts.push(["GAP", valueAt(data.kernels.gaps, row).at(0) ?? ""]);
  const lines = texts
    .filter(([, text]) => text !== "")
    .map(([heading, text]) => h("p", { "data-sentence": heading }, leads[heading], prose(text)));
  const match = hiddenMatch(data, row, label);
  return match ? [match, ...lines] : lines;
}

/** @param {Data} data @param {(sort: string | null) => void} onSort */
export function kernelTable(data, onSort) {
  /** @type {Map<number, string>} */
  let labels = new Map();
  const table = sortableTable(data.table, {
    name: `kernels of-${data.command}`,
    without: sentences,
    onSort,
    sentencesOf: (row) => sentencesOf(data, row, labels.get(row) ?? ""),
    contentOf(row, heading, [text, tone]) {
      switch (heading) {
        case "KERNEL":
          return nameCell(data, row, labels.get(row));
        case "WAVES/SIMD":
          return wavesMeter(data, row);
        case "LIMIT": {
          const limiters = valueAt(data.kernels["occupancy.limited_by"], row);
          return limiters && tone !== "bad" ? limiters.map((name) => limiterTag(data, name)) : text;
        }
        case "VERDICT":
          return h("span", { class: "badge", "data-verdict": text }, text);
        case "VARIANT":
          return [text, tone === "good" && h("span", { class: "badge good" }, "best")];
        default:
          return text;
      }
    },
  });
  return {
    element: table.element,
    /** @param {number[]} rows @param {string} sort */
    show(rows, sort) {
      labels = new Map(kernelLabels(data, rows).map((label, at) => [rows[at], label]));
      table.show(rows, sort);
    },
  };
}
