// A card for each target: how its kernels spread over the levels, and what limits them.
import { shownColumn, valueAt } from "../data.js";
import { h, percent } from "../dom.js";
import { byGeneration, counted, grouped, limiterTag } from "../words.js";

/** @typedef {Record<string, number>} Bin Kernels by their first limiter. */

/**
 * For each target, its kernels by waves per SIMD, rounded up.
 * @param {Data} data
 */
function histograms({ kernels, summaries, table }) {
  /** @type {Map<string, Bin[]>} */
  const all = new Map();
  for (const { target, wave_slots } of summaries)
    all.set(target, Array.from({ length: wave_slots + 1 }, () => ({})));
  const targets = shownColumn(table, "TARGET");
  const verdicts = ["VERDICT", "CHANGE"].map((heading) => shownColumn(table, heading));
  for (let row = 0; row < table.length; ++row) {
    const waves = valueAt(kernels["occupancy.waves_per_simd"], row);
    if (waves === null || verdicts.some((each) => valueAt(each, row)[0] === "removed")) continue;
    const bin = all.get(valueAt(targets, row)[0])?.[Math.ceil(waves)];
    const limiter = valueAt(kernels["occupancy.limited_by"], row)?.[0];
    if (bin && limiter) bin[limiter] = (bin[limiter] ?? 0) + 1;
  }
  return all;
}

/** @param {Data} data @param {Bin[]} bins */
function histogram(data, bins) {
  const totals = bins.map((bin) => Object.values(bin).reduce((sum, count) => sum + count, 0));
  const tallest = Math.max(...totals);
  const columns = bins.map((bin, waves) => {
    const parts = Object.keys(data.limiters)
      .filter((limiter) => bin[limiter])
      .map((limiter) => {
        const style = { height: percent(bin[limiter], tallest) };
        return h("i", { "data-limiter": limiter, style });
      });
    const title = `Up to ${counted(waves, "wave")} per SIMD: ${counted(totals[waves], "kernel")}`;
    const isLabelled = bins.length <= 11 || waves % 4 === 0;
    return h("span", { title }, h("span", {}, parts), h("small", {}, isLabelled && waves));
  });
  return h("span", { class: "histogram", "aria-hidden": "true" }, columns);
}

/** @param {Data} data @param {Summary} summary @param {Bin[]} bins */
function cardContent(data, summary, bins) {
  const { cannot_launch, kernels, limited_by, median_waves, spilling } = summary;
  const limiters = Object.entries(limited_by)
    .sort(([, a], [, b]) => b - a)
    .map(([limiter, count]) => h("span", {}, limiterTag(data, limiter), grouped(count)));
  const median =
    median_waves === null
      ? "occupancy unknown"
      : ["median ", h("b", {}, median_waves), ` of ${summary.wave_slots} waves per SIMD`];
  return [
    h("span", { class: "heading" }, h("b", {}, summary.target), counted(kernels, "kernel")),
    h("span", { class: "faint" }, median),
    median_waves !== null && histogram(data, bins),
    h(
      "span",
      { class: "tally" },
      limiters,
      spilling > 0 && h("span", { class: "warning" }, `${grouped(spilling)} spilling`),
      cannot_launch > 0 && h("span", { class: "bad" }, `${grouped(cannot_launch)} cannot launch`),
    ),
  ];
}

/**
 * Pressing a card narrows the table to its target.
 * @param {Data} data
 * @param {(changes: import("../fragment.js").Changes) => void} change
 */
export function overview(data, change) {
  const bins = histograms(data);
  const summaries = [...data.summaries].sort((a, b) => byGeneration(a.target, b.target));
  const cards = summaries.map((summary) => {
    const button = h(
      "button",
      { type: "button", class: "card target-card" },
      cardContent(data, summary, bins.get(summary.target) ?? []),
    );
    button.addEventListener("click", () =>
      change({ on: button.ariaPressed === "true" ? null : summary.target }),
    );
    return button;
  });
  return {
    element: h("section", { class: "overview", "aria-label": "Targets" }, cards),
    /** @param {string | null} chosen */
    show(chosen) {
      summaries.forEach(({ target }, at) => (cards[at].ariaPressed = `${target === chosen}`));
    },
  };
}
