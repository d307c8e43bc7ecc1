// A sweep's variants by waves and spills.
import { axis, createPlot, marksPlugin } from "./chart.js";
import { card, h } from "./dom.js";
import { colour } from "./theme.js";

/**
 * Variants with the same result share a mark. The best come first, as they do in the data.
 * @param {Data["variants"]} variants
 */
function resultsOf(variants) {
  /** @type {Map<string, {x: number, y: number, best: boolean, labels: string[]}>} */
  const results = new Map();
  for (const { best, label, spills, waves } of variants) {
    if (waves === null || spills === null) continue;
    const result = results.get(`${waves} ${spills}`) ?? { x: waves, y: spills, best, labels: [] };
    result.labels.push(label);
    results.set(`${waves} ${spills}`, result);
  }
  return [...results.values()];
}

/** @param {Data} data */
export function tradeOffCard(data) {
  const results = resultsOf(data.variants);
  if (results.length === 0) return null;
  const marks = results.map(({ best, labels, x, y }) => ({
    x,
    y,
    label: labels.length > 1 ? `${labels[0]} and ${labels.length - 1} more` : labels[0],
    colour: colour(best ? "good" : "faint"),
    isHollow: !best,
  }));
  const slots = Math.max(...data.summaries.map((summary) => summary.wave_slots));
  const { element, plot } = createPlot(
    "Spills against waves per SIMD for each variant; the table has the same numbers",
    {
      scales: {
        x: axis({ title: "waves per SIMD", max: slots, step: 1 }),
        y: axis({ title: "spilled registers" }),
      },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: { title: () => "", label: (item) => results[item.dataIndex].labels },
        },
      },
    },
    [marksPlugin(() => marks)],
  );
  plot.data.datasets = [{ data: results, showLine: false, pointRadius: 0, pointHitRadius: 12 }];
  plot.update();
  const hint =
    "A filled dot is among the best: no other variant beats it on both waves and spills. " +
    "More waves are not always faster, so time these on a GPU.";
  return card("trade-off", "Waves against spills", h("p", { class: "hint" }, hint), element);
}
