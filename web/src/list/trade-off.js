// A sweep: a plot for each kernel and target, with a row of bars for each result, the best first.
import { showBlocks } from "../blocks.js";
import { addTo, shownAt, shownColumn, valueAt } from "../data.js";
import { fill, h, percent } from "../dom.js";
import { linkToKernel } from "../kernel-links.js";
import { noLinks } from "../prose.js";
import { counted, grouped, known } from "../words.js";
import { kernelLabels } from "./kernels.js";

const mostPlots = 12;
/** Of one plot. The best are all drawn, however many they are. */
const mostResults = 10;

/**
 * @typedef {object} Measure
 * @property {string} label
 * @property {(data: Data, row: number) => Count} of
 * @property {boolean} [isGain] Else it is a cost, which is drawn only where some result has it.
 */

/**
 * @param {"occupancy.waves_per_simd" | "vgpr_spills" | "sgpr_spills" | "scratch_bytes"} key
 * @returns {Measure["of"]}
 */
const field = (key) => (data, row) => valueAt(data.kernels[key], row);

/** @type {Measure[]} */
const measures = [
  { label: "waves per SIMD", of: field("occupancy.waves_per_simd"), isGain: true },
  {
    label: "spills in loops",
    of(data, row) {
      const text = shownAt(data, row, "IN LOOPS");
      return text === "?" ? null : Number(text);
    },
  },
  { label: "spilled VGPRs", of: field("vgpr_spills") },
  { label: "spilled SGPRs", of: field("sgpr_spills") },
  { label: "scratch bytes", of: field("scratch_bytes") },
];

/** @param {Data} data @param {number} row */
const isBest = (data, row) => valueAt(shownColumn(data.table, "VARIANT"), row)[1] === "good";

/** @param {Data} data @param {number} row */
function variantCell(data, row) {
  const [label, basis, why, faults, same] = [
    "VARIANT", "BASIS", "BEST FOR", "FAULTS", "SAME RESULT",
  ].map((heading) => shownAt(data, row, heading));
  return h(
    "th",
    { scope: "row" },
    h("a", { href: linkToKernel(data, row) }, label),
    isBest(data, row) && h("span", { class: "badge good" }, "best"),
    basis === "estimated" && h("span", { class: "badge warning" }, basis),
    why !== "" && h("p", { class: "good" }, why),
    faults !== "" && h("p", { class: "warning" }, `faults: ${faults}`),
    same !== "" && h("p", { class: "same" }, `same result: ${same}`),
  );
}

/** @param {Data} data @param {string} name @param {number[]} rows */
function figureOf(data, name, rows) {
  const shown = rows.filter((row, at) => at < mostResults || isBest(data, row));
  const slots = valueAt(data.kernels["occupancy.max_waves_per_simd"], rows[0]) ?? 0;
  const columns = measures
    .map((measure) => {
      const counts = shown.map((row) => measure.of(data, row) ?? 0);
      return { ...measure, most: Math.max(...counts, measure.isGain ? slots : 0) };
    })
    .filter(({ isGain, most }) => isGain || most > 0);
  /** @param {number} row */
  const barsOf = (row) =>
    columns.map(({ isGain, label, most, of }) => {
      const style = { "--share": percent(of(data, row) ?? 0, most || 1) };
      const bar = h("div", { class: isGain ? "bar" : "bar loss", style }, known(of(data, row)));
      return h("td", { "data-label": label }, bar);
    });
  const headings = ["variant", ...columns.map(({ label }) => label)];
  const more = rows.length - shown.length;
  return h(
    "figure",
    {},
    h("figcaption", {}, `${name} on ${shownAt(data, rows[0], "TARGET")}`),
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, headings.map((text) => h("th", { scope: "col" }, text)))),
      h("tbody", {}, shown.map((row) => h("tr", {}, variantCell(data, row), barsOf(row)))),
    ),
    more > 0 && h("p", { class: "hint" }, `The table has ${counted(more, "more result")}.`),
  );
}

/** @param {Data} data */
export function tradeOffCard(data) {
  const figures = h("div", { class: "figures" });
  const status = h("p", { class: "hint" });
  const caveats = showBlocks(data.caveats, noLinks);
  return {
    element: h("div", { class: "trade-off" }, status, figures, caveats),
    /** @param {number[]} rows Those that the filters leave, in the table's own order. */
    show(rows) {
      /** @type {Map<number, number[]>} */
      const groups = new Map();
      for (const row of rows) addTo(groups, data.groups[row], row);
      // A kernel that no setting changes offers no choice.
      const shown = [...groups.values()]
        .sort((a, b) => Number(a.length === 1) - Number(b.length === 1))
        .slice(0, mostPlots);
      const labels = kernelLabels(data, shown.map(([first]) => first));
      fill(
        figures,
        shown.map((own, at) => {
          const names = new Set(own.map((row) => shownAt(data, row, "KERNEL")));
          // A setting may be an argument of the kernel's template.
          const template = names.size > 1 && `${[...names][0].split("<")[0]}<…>`;
          return figureOf(data, template || labels[at], own);
        }),
      );
      const share =
        `These are ${mostPlots} of ${grouped(groups.size)} kernels; filter to see more.`;
      fill(status, groups.size > mostPlots && share, rows.length === 0 && "No kernel matches.");
    },
  };
}
