// Live registers along the code, with loops shaded and spills marked.
import { times } from "../data.js";
import { button, fill, h, percent } from "../dom.js";
import { createPlot, steps } from "../plot.js";
import { colour } from "../theme.js";
import { counted } from "../words.js";

/**
 * @typedef {object} Curve The lists have an entry for each instruction.
 * @property {number[]} vgprs
 * @property {number[]} sgprs
 * @property {boolean[]} inLoop
 * @property {number[]} [before] In a diff, the old build's `vgprs`.
 * @property {Count} budget
 * @property {number} peak Its row.
 * @property {{row: number, text?: string}[]} spills `text` takes the place of the row's own.
 * @property {(row: number) => string} describe
 *
 * @typedef {{from: number, to: number}} Span
 */

const mostSteps = 1200;
const markerHeight = 10;

/** The row with the greatest count. @param {number[]} counts @param {Span} span */
function highest(counts, { from, to }) {
  let best = from;
  for (let row = from; row < to; ++row) if (counts[row] > counts[best]) best = row;
  return best;
}

/** @param {Curve} curve @param {boolean} hasChoice */
function legendOf({ before, budget, inLoop, spills }, hasChoice) {
  const key = (/** @type {string} */ name, /** @type {string} */ text) =>
    h("span", { class: `key ${name}` }, text);
  return [
    key("vgprs", "live VGPRs and AGPRs"),
    before && key("before", "in the old build"),
    key("sgprs", "live SGPRs"),
    budget !== null && key("budget", `next level: ≤ ${budget}`),
    inLoop.includes(true) && key("loop", "loop"),
    hasChoice && key("line", "the chosen line"),
    spills.length > 0 && key("spill", "spill or reload"),
  ];
}

/**
 * Fills the plot's height over each run of rows, at least a pixel wide.
 * @param {import("uplot")} plot @param {Span} view @param {string} shade
 * @param {(row: number) => boolean} has
 */
function shadeRuns(plot, view, shade, has) {
  const { bbox, ctx } = plot;
  const pixel = (/** @type {number} */ row) => Math.floor(plot.valToPos(row, "x", true));
  ctx.beginPath();
  for (let row = view.from; row < view.to; ++row) {
    if (!has(row)) continue;
    const left = pixel(row);
    while (row + 1 < view.to && has(row + 1)) ++row;
    ctx.rect(left, bbox.top, Math.max(pixel(row + 1) - left, 1), bbox.height);
  }
  ctx.save();
  ctx.fillStyle = shade;
  ctx.fill();
  ctx.restore();
}

/** @param {import("uplot")} plot @param {number} row */
function drawCursor(plot, row) {
  const { bbox, ctx } = plot;
  ctx.save();
  ctx.fillStyle = colour("text");
  ctx.fillRect(
    Math.floor(plot.valToPos(row + 0.5, "x", true)),
    bbox.top,
    devicePixelRatio,
    bbox.height,
  );
  ctx.restore();
}

/** @param {import("uplot")} plot @param {Span} view @param {Curve} curve */
function drawSpills(plot, view, { spills }) {
  const { bbox, ctx } = plot;
  const [bottom, size] = [bbox.top + bbox.height, 4 * devicePixelRatio];
  const inView = spills.filter(({ row }) => row >= view.from && row < view.to);
  ctx.beginPath();
  for (const x of new Set(
    inView.map(({ row }) => Math.round(plot.valToPos(row + 0.5, "x", true))),
  )) {
    ctx.moveTo(x - size, bottom);
    ctx.lineTo(x, bottom - 2 * size);
    ctx.lineTo(x + size, bottom);
  }
  ctx.save();
  ctx.fillStyle = colour("bad");
  ctx.fill();
  ctx.restore();
}

/**
 * What the pointer means: a mark that it touches, or else the row that its step is drawn for.
 * @param {Curve} curve @param {import("../plot.js").Pointer} pointer @param {Span} step
 * @returns {Curve["spills"][number]}
 */
function pointedAt(curve, { height, mark, perPixel, x }, step) {
  if (mark) return { row: curve.peak };
  const distance = (/** @type {{row: number}} */ { row }) => Math.abs(row + 0.5 - x) / perPixel;
  const near = height <= markerHeight ? curve.spills.filter((spill) => distance(spill) <= 5) : [];
  return near.sort((a, b) => distance(a) - distance(b))[0] ?? { row: highest(curve.vgprs, step) };
}

/** @param {Curve} curve @param {(row: number) => void} [onChoose] */
export function curvePlot(curve, onChoose) {
  const { before, budget, peak, sgprs, vgprs } = curve;
  const whole = { from: 0, to: Math.max(vgprs.length, before?.length ?? 0) };
  const tops = [vgprs, sgprs, before ?? [0]].map((counts) => counts[highest(counts, whole)]);
  let view = whole;
  let chosen = peak;
  /** @type {Set<number>} */
  let related = new Set();

  const stride = () => Math.ceil((view.to - view.from) / mostSteps);
  /** @param {number} index */
  const stepAt = (index) => {
    const from = Math.min(view.from + index * stride(), view.to);
    return { from, to: Math.min(from + stride(), view.to) };
  };
  /** @param {import("../plot.js").Pointer} pointer */
  function find(pointer) {
    const x = Math.min(Math.max(pointer.x, view.from), view.to - 1);
    const step = stepAt(Math.floor((x - view.from) / stride()));
    return step.from < vgprs.length ? pointedAt(curve, pointer, step) : null;
  }

  const readout = h("p", { class: "readout" }, curve.describe(peak));
  const porthole = h("div", { class: "porthole" });
  let visible = { from: 0, to: 0 };
  function placePorthole() {
    const [from, to] = [Math.max(visible.from, view.from), Math.min(visible.to, view.to)];
    porthole.hidden = from >= to;
    porthole.style.left = percent(from - view.from, view.to - view.from);
    porthole.style.width = percent(to - from, view.to - view.from);
  }

  const thin = { fill: undefined, width: 1 };
  const plot = createPlot({
    series: [
      steps("faint", 1, { ...thin, width: 1.5 }),
      steps("sgprs", 1, thin),
      steps("good", 1, { ...thin, dash: [5, 4] }),
      steps("vgprs", 1, { width: 1.5 }),
    ],
    under(on) {
      shadeRuns(on, view, `${colour("faint")}22`, (row) => curve.inLoop[row]);
      shadeRuns(on, view, `${colour("lds")}44`, (row) => related.has(row));
      if (!porthole.isConnected) on.over.append(porthole);
    },
    over(on) {
      if (onChoose && chosen >= view.from && chosen < view.to) drawCursor(on, chosen);
      drawSpills(on, view, curve);
    },
    onPoint(pointer) {
      const found = pointer ? find(pointer) : { row: chosen };
      fill(readout, found ? (found.text ?? curve.describe(found.row)) : "Past the new build's end");
    },
    onChoose(pointer) {
      const found = find(pointer);
      if (found) onChoose?.(found.row);
    },
    onDrag: (min, max) => zoom({ from: Math.floor(min), to: Math.min(Math.ceil(max), whole.to) }),
  });
  const zoomOut = button("Show all", () => zoom(whole), "link");

  /** @param {Span} span */
  function zoom(span) {
    view = span;
    zoomOut.hidden = view === whole;
    placePorthole();
    const spans = times(Math.ceil((view.to - view.from) / stride()) + 1, stepAt);
    // A step is closed by the point after it, which repeats its count.
    /** @param {number[]} counts */
    const heights = (counts) =>
      spans.map((step, at) => {
        const isPast = step.from >= Math.min(counts.length, view.to);
        const drawn = isPast ? spans[at - 1] : step;
        return (drawn && counts[highest(counts, drawn)]) ?? null;
      });
    const mark = { x: peak + 0.5, y: vgprs[peak], label: `peak ${vgprs[peak]}` };
    plot.show(
      {
        data: [
          spans.map(({ from }) => from),
          heights(before ?? []),
          heights(sgprs),
          spans.map(() => budget),
          heights(vgprs),
        ],
        x: { min: view.from, max: view.to },
        y: { max: Math.max(...tops, budget ?? 0, 1) },
        marks: peak >= view.from && peak < view.to ? [{ ...mark, tone: "here" }] : [],
      },
      `Live registers over ${counted(vgprs.length, "instruction")}, at most ${vgprs[peak]}` +
        (before
          ? `; in the old build ${counted(before.length, "instruction")}, at most ${tops[2]}`
          : ""),
    );
  }
  zoom(whole);

  const hint = h("span", { class: "gesture" }, "Drag to zoom ", zoomOut);
  const legend = h("p", { class: "legend" }, legendOf(curve, onChoose !== undefined), hint);
  return {
    element: h("div", { class: "curve" }, legend, plot.element, readout),
    /** @param {number} row @param {number[]} rows Those of its line. */
    show(row, rows) {
      chosen = row;
      related = new Set(rows);
      if (row < view.from || row >= view.to) {
        const width = view.to - view.from;
        const from = Math.min(Math.max(row - (width >> 1), 0), whole.to - width);
        zoom({ from, to: from + width });
      }
      fill(readout, curve.describe(row));
      plot.redraw();
    },
    /** Marks the rows that the listing has in view. @param {number} first @param {number} last */
    showView(first, last) {
      visible = { from: first, to: last + 1 };
      placePorthole();
    },
  };
}
