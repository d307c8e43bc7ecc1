// What all plots share on top of Chart.js: the theme, the axes and labelled marks.
import { h } from "./dom.js";
import { colour } from "./theme.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {import("chart.js").Chart<"line", Point[]>} Plot
 * @typedef {import("chart.js").ChartOptions<"line">} Options
 * @typedef {import("chart.js").Plugin<"line">} Plugin
 * @typedef {Point & {label: string, colour: string, isHollow?: boolean}} Mark
 */

export function destroyCharts() {
  for (const chart of Object.values(Chart.instances)) chart.destroy();
}

/**
 * @param {object} settings
 * @param {string} [settings.title]
 * @param {number} [settings.max]
 * @param {number} [settings.step]
 * @param {(value: number) => string} [settings.format]
 */
export const axis = ({ title, max, step, format = String }) => ({
  type: /** @type {const} */ ("linear"),
  min: 0,
  max,
  title: { display: title !== undefined, text: title },
  grid: { color: colour("grid"), drawBorder: false, drawTicks: false },
  ticks: {
    stepSize: step,
    precision: 0,
    padding: 6,
    maxRotation: 0,
    callback: (/** @type {string | number} */ value) => format(Number(value)),
  },
});

/**
 * @param {string} description For those who cannot see it.
 * @param {Options} options
 * @param {Plugin[]} plugins
 */
export function createPlot(description, options, plugins) {
  Chart.defaults.color = colour("faint");
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.font.size = 11;
  const canvas = h("canvas", { role: "img", "aria-label": description });
  const element = h("div", { class: "plot" }, canvas);
  /** @type {Plot} */
  const plot = new Chart(canvas, {
    type: "line",
    data: { datasets: [] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { top: 22, right: 10 } },
      ...options,
      plugins: { legend: { display: false }, ...options.plugins },
    },
    plugins,
  });
  return { element, plot };
}

/** @typedef {{left: number, top: number, width: number}} Box */
const labelHeight = 14;

/**
 * The first corner around a mark where its label is clear of the axes and of the others.
 * @param {Point} at @param {number} width @param {Box[]} taken
 * @param {import("chart.js").ChartArea} area
 */
function placeLabel(at, width, taken, area) {
  const lefts = [at.x + 8, at.x - 8 - width].filter(
    (left) => left >= area.left && left + width <= area.right,
  );
  const tops = [at.y - labelHeight - 4, at.y + 6].filter((top) => top + labelHeight < area.bottom);
  const boxes = tops.flatMap((top) => lefts.map((left) => ({ left, top, width })));
  /** @param {Box} a @param {Box} b */
  const overlap = (a, b) =>
    a.left < b.left + b.width && b.left < a.left + a.width && Math.abs(a.top - b.top) < labelHeight;
  return boxes.find((box) => !taken.some((other) => overlap(box, other)));
}

/**
 * Draws dots with labels; the first is on top. A label for which there is no room is left out.
 * @param {() => Mark[]} marksOf
 * @returns {Plugin}
 */
export const marksPlugin = (marksOf) => ({
  id: "marks",
  afterDatasetsDraw({ chartArea, ctx, scales }) {
    if (!scales.x || !scales.y) return;
    const marks = marksOf().map((mark) => ({
      ...mark,
      label: mark.x > scales.x.max ? `${mark.label}, off the scale` : mark.label,
      x: scales.x.getPixelForValue(Math.min(mark.x, scales.x.max)),
      y: scales.y.getPixelForValue(Math.min(mark.y, scales.y.max)),
    }));
    ctx.save();
    ctx.font = `600 11px ${Chart.defaults.font.family}`;
    ctx.textBaseline = "top";
    ctx.lineJoin = "round";
    const background = colour("card");
    for (const mark of [...marks].reverse()) {
      ctx.beginPath();
      ctx.arc(mark.x, mark.y, mark.isHollow ? 4 : 5.5, 0, 2 * Math.PI);
      ctx.fillStyle = mark.isHollow ? background : mark.colour;
      ctx.strokeStyle = mark.isHollow ? mark.colour : background;
      ctx.lineWidth = 2;
      ctx.fill();
      ctx.stroke();
    }
    /** @type {Box[]} */
    const taken = marks.map(({ x, y }) => ({ left: x - 5, top: y - 9, width: 10 }));
    for (const mark of marks) {
      const box = placeLabel(mark, ctx.measureText(mark.label).width, taken, chartArea);
      if (!box) continue;
      taken.push(box);
      ctx.strokeStyle = background;
      ctx.lineWidth = 3;
      ctx.strokeText(mark.label, box.left, box.top);
      ctx.fillStyle = mark.colour;
      ctx.fillText(mark.label, box.left, box.top);
    }
    ctx.restore();
  },
});
