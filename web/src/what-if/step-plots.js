// Occupancy against each resource, with the others held where they are.
import { card, fill, h } from "../dom.js";
import { createPlot, steps, tickStep } from "../plot.js";
import { counted } from "../words.js";
import { totalLabel } from "./answer.js";
import { levelOf, noPadding, shapeOf } from "./lookup.js";
import { isGiven } from "./scenario.js";

/**
 * @typedef {import("../plot.js").Point} Point
 * @typedef {import("../plot.js").Mark} Mark
 * @typedef {import("./scenario.js").Scenario} Scenario
 *
 * @typedef {object} Resource
 * @property {"total_vgprs" | "sgprs" | "lds_bytes" | "workgroup_size"} key
 * @property {string} limiter Gives the plot its colour.
 * @property {(scenario: Scenario) => string} title
 * @property {(scenario: Scenario) => number[]} edges The values after which the level may change.
 * @property {Partial<import("./lookup.js").Usage>} reset What no longer holds at other values.
 * @property {(value: number, scenario: Scenario) => Partial<Scenario["settings"]>} choose
 * @property {(value: number) => string} [format]
 */

/** @param {Steps} table */
const edgesOf = (table) => table.map(([largest]) => largest);

/** @param {Scenario} scenario */
const shapeIn = ({ machine, usage }) => shapeOf(machine.unit, usage.workgroup_size);

/**
 * The counts that take just this total, with as nearly today's AGPRs as it allows.
 * @param {number} total @param {Scenario} scenario
 */
function registersOf(total, { machine, usage }) {
  const totals = machine.architecture.agprs?.totals;
  if (!totals) return { vgprs: total };
  const distance = (/** @type {number} */ agprs) => Math.abs(agprs - usage.agprs);
  const pairs = totals.flatMap((row, vgprs) =>
    row.flatMap((each, agprs) => (each === total ? { vgprs, agprs } : [])),
  );
  return pairs.sort((a, b) => distance(a.agprs) - distance(b.agprs) || b.vgprs - a.vgprs)[0];
}

/** @type {Resource[]} */
const resources = [
  {
    key: "total_vgprs",
    limiter: "vgprs",
    title: (s) => (s.machine.architecture.agprs?.unified ? "VGPRs+AGPRs" : totalLabel(s)),
    edges: (s) => edgesOf(shapeIn(s).vgprs),
    reset: { ...noPadding, vgprs: 0, agprs: 0 },
    choose: registersOf,
  },
  {
    key: "lds_bytes",
    limiter: "lds",
    title: () => "LDS per workgroup",
    edges: (s) => edgesOf(s.machine.unit.lds),
    reset: noPadding,
    choose: (lds) => ({ lds }),
    format: (bytes) => (bytes ? `${bytes / 1024}K` : "0"),
  },
  {
    key: "sgprs",
    limiter: "sgprs",
    title: () => "SGPRs",
    edges: (s) => edgesOf(shapeIn(s).sgprs),
    reset: noPadding,
    choose: (sgprs) => ({ sgprs }),
  },
  {
    key: "workgroup_size",
    limiter: "wave_slots",
    title: () => "Workgroup size",
    edges: (s) => s.machine.unit.shapes.map(({ size }) => size),
    reset: {},
    choose: (wg) => ({ wg }),
  },
];

/** @param {Resource} resource @param {Scenario} scenario @param {number} value */
function wavesAt(resource, { machine, usage }, value) {
  return levelOf(machine, { ...usage, ...resource.reset, [resource.key]: value }).waves_per_simd;
}

/**
 * The right end of each step.
 * @param {Resource} resource @param {Scenario} scenario
 */
function endsOf(resource, scenario) {
  const points = resource.edges(scenario).map((x) => ({ x, y: wavesAt(resource, scenario, x) }));
  return points.filter((point, at) => point.y !== points[at + 1]?.y);
}

/**
 * @param {Resource} resource @param {Scenario} scenario
 * @returns {(Point & {label: string}) | undefined}
 */
function nextMark({ key }, { answer: { next, resized } }) {
  if (key === "workgroup_size") {
    const point = resized && { x: resized.size, y: resized.waves_per_simd };
    return point && { ...point, label: `${point.x} → ${point.y}` };
  }
  const most = next?.needs[key];
  if (!next || most === undefined) return undefined;
  const proviso = Object.keys(next.needs).length > 1 ? ", with the other cuts" : "";
  return { x: most, y: next.waves_per_simd, label: `≤ ${most} → ${next.waves_per_simd}${proviso}` };
}

/** @param {Resource} resource @param {Scenario} scenario @param {Kernel | null} before */
function marksOf(resource, scenario, before) {
  const here = { x: scenario.usage[resource.key], y: scenario.answer.waves_per_simd };
  /** @type {Mark[]} */
  const marks = [];
  if (isGiven(scenario, resource.limiter))
    marks.push({ ...here, label: "you are here", tone: "here" });
  const next = nextMark(resource, scenario);
  if (next) marks.push({ ...next, tone: "good", isHollow: true });
  const x = before?.[resource.key === "lds_bytes" ? "all_lds_bytes" : resource.key];
  const y = before?.["occupancy.waves_per_simd"];
  if (x != null && y != null && x !== here.x)
    marks.push({ x, y, label: "before", tone: "faint", isHollow: true });
  return marks;
}

/**
 * @param {Resource} resource
 * @param {Kernel | null} before
 * @param {import("./controls.js").Change} change
 */
function stepPlot(resource, before, change) {
  /** @type {Scenario} */
  let scenario;
  let max = 0;
  /** @param {import("../plot.js").Pointer} pointer */
  const valueUnder = ({ mark, x }) => mark?.x ?? Math.min(Math.max(Math.ceil(x), 1), max);
  const title = h("span", { class: "limiter", "data-limiter": resource.limiter });
  const readout = h("span", { class: "readout" });
  const plot = createPlot({
    series: [steps(resource.limiter, -1)],
    x: { format: resource.format },
    onPoint(pointer) {
      if (!pointer) return fill(readout);
      const value = valueUnder(pointer);
      fill(readout, `${value} → ${counted(wavesAt(resource, scenario, value), "wave")}`);
    },
    onChoose: (pointer) => change(resource.choose(valueUnder(pointer), scenario)),
  });
  const caption = h("figcaption", {}, title, readout);
  return {
    element: h("figure", { "data-resource": resource.key }, caption, plot.element),
    /** @param {Scenario} next */
    show(next) {
      scenario = next;
      const ends = endsOf(resource, scenario);
      const points = ends[0].x > 0 ? [{ x: 0, y: ends[0].y }, ...ends] : ends;
      const slots = scenario.machine.unit.wave_slots;
      const inWords = ends.map(({ x, y }) => `${y} up to ${x}`).join(", ");
      max = ends[ends.length - 1].x;
      fill(title, resource.title(scenario));
      plot.show(
        {
          data: [points.map(({ x }) => x), points.map(({ y }) => y)],
          x: { max, step: tickStep(max) },
          y: { max: slots, step: tickStep(slots, 5) },
          marks: marksOf(resource, scenario, before),
        },
        `Waves per SIMD by ${resource.title(scenario)}: ${inWords}`,
      );
    },
  };
}

/**
 * @param {Kernel | null} before In a diff, the kernel as it was.
 * @param {import("./controls.js").Change} change
 */
export function stepPlots(before, change) {
  const plots = resources.map((resource) => stepPlot(resource, before, change));
  const hint = "Waves per SIMD as one value changes and the others stay. Click to try a value.";
  const grid = h("div", { class: "grid" }, plots.map((plot) => plot.element));
  return {
    element: card("step-plots", "Occupancy by resource", h("p", { class: "hint" }, hint), grid),
    /** @param {Scenario} scenario */
    show: (scenario) => plots.forEach((plot) => plot.show(scenario)),
  };
}
