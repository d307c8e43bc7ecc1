// Occupancy against each resource, with the others held where they are.
import { totalLabel } from "./answer.js";
import { axis, createPlot, marksPlugin } from "./chart.js";
import { card, fill, h } from "./dom.js";
import { levelOf, mostOfOneKind, noPadding, shapeOf, totalVgprs } from "./lookup.js";
import { isGiven } from "./scenario.js";
import { colour } from "./theme.js";
import { counted } from "./words.js";

/**
 * @typedef {import("./chart.js").Point} Point
 * @typedef {import("./chart.js").Mark} Mark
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

/** @param {Steps} steps */
const edgesOf = (steps) => steps.map(([largest]) => largest);

/** @param {Scenario} scenario */
const shapeIn = ({ machine, usage }) => shapeOf(machine.unit, usage.workgroup_size);

/**
 * The counts that come nearest to a total from below, keeping the AGPRs if that is possible.
 * @param {number} total @param {Scenario} scenario
 */
function registersWithin(total, { machine, usage }) {
  const agprs = usage.agprs <= total ? Math.min(usage.agprs, mostOfOneKind(machine)) : 0;
  let vgprs = mostOfOneKind(machine);
  while (vgprs > 0 && totalVgprs(machine.architecture, vgprs, agprs) > total) --vgprs;
  return { vgprs, agprs };
}

/** @type {Resource[]} */
const resources = [
  {
    key: "total_vgprs",
    limiter: "vgprs",
    title: (s) => (s.machine.architecture.agprs?.unified ? "VGPRs+AGPRs" : totalLabel(s)),
    edges: (s) => edgesOf(shapeIn(s).vgprs),
    reset: { ...noPadding, vgprs: 0, agprs: 0 },
    choose: registersWithin,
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

/**
 * The right end of each step.
 * @param {Resource} resource @param {Scenario} scenario
 */
function stepsOf(resource, scenario) {
  const points = resource.edges(scenario).map((x) => {
    const usage = { ...scenario.usage, ...resource.reset, [resource.key]: x };
    return { x, y: levelOf(scenario.machine, usage).waves_per_simd };
  });
  if (resource.key === "workgroup_size") return points;
  return points.filter((point, at) => point.y !== points[at + 1]?.y);
}

/**
 * @param {Resource} resource @param {Scenario} scenario @param {Point[]} steps
 * @returns {(Point & {label: string}) | null}
 */
function nextMark({ key }, { answer, usage }, steps) {
  if (key === "workgroup_size") {
    const distance = (/** @type {Point} */ { x }) => Math.abs(x - usage.workgroup_size);
    const higher = steps.filter(({ y }) => y > answer.waves_per_simd);
    const [nearest] = higher.sort((a, b) => distance(a) - distance(b));
    return nearest ? { ...nearest, label: `${nearest.x} → ${nearest.y}` } : null;
  }
  const most = answer.next?.needs[key];
  if (!answer.next || most === undefined) return null;
  const { needs, waves_per_simd: y } = answer.next;
  const proviso = Object.keys(needs).length > 1 ? ", with the other cuts" : "";
  return { x: most, y, label: `≤ ${most} → ${y}${proviso}` };
}

/**
 * A power of two that divides an axis into at most `parts`.
 * @param {number} max
 */
const tickStep = (max, parts = 6) => 2 ** Math.max(Math.ceil(Math.log2(max / parts)), 0);

/**
 * @param {Resource} resource
 * @param {Kernel | null} before
 * @param {import("./controls.js").Change} change
 * @returns {import("./controls.js").Control}
 */
function stepPlot(resource, before, change) {
  /** @type {Mark[]} */
  let marks = [];
  /** @type {import("./chart.js").Options} */
  const options = {
    interaction: { mode: "nearest", axis: "x", intersect: false },
    plugins: {
      tooltip: {
        displayColors: false,
        callbacks: {
          title: ([item]) => `up to ${item.parsed.x}`,
          label: (item) => `${counted(item.parsed.y, "wave")} per SIMD`,
        },
      },
    },
  };
  const { element, plot } = createPlot("", options, [marksPlugin(() => marks)]);
  const caption = h("figcaption", { class: "limiter", "data-limiter": resource.limiter });

  /** @param {Scenario} scenario @param {Point[]} steps */
  function marksOf(scenario, steps) {
    const here = { x: scenario.usage[resource.key], y: scenario.answer.waves_per_simd };
    /** @type {Mark[]} */
    const all = [];
    if (isGiven(scenario, resource.limiter))
      all.push({ ...here, label: "you are here", colour: colour("text") });
    const next = nextMark(resource, scenario, steps);
    if (next) all.push({ ...next, colour: colour("good"), isHollow: true });
    const x = before?.[resource.key === "lds_bytes" ? "all_lds_bytes" : resource.key];
    const y = before?.["occupancy.waves_per_simd"];
    if (x != null && y != null && x !== here.x)
      all.push({ x, y, label: "before", colour: colour("faint"), isHollow: true });
    return all;
  }

  /** @param {Scenario} scenario */
  function show(scenario) {
    const steps = stepsOf(resource, scenario);
    const max = steps[steps.length - 1].x;
    const slots = scenario.machine.unit.wave_slots;
    const title = resource.title(scenario);
    const line = colour(resource.limiter);
    marks = marksOf(scenario, steps);
    fill(caption, title);
    const inWords = steps.map(({ x, y }) => `${y} up to ${x}`).join(", ");
    plot.canvas.ariaLabel = `Waves per SIMD by ${title}: ${inWords}`;
    plot.data.datasets = [
      {
        data: steps[0].x > 0 ? [{ x: 0, y: steps[0].y }, ...steps] : steps,
        stepped: "after",
        fill: true,
        clip: 4,
        borderColor: line,
        backgroundColor: `${line}22`,
        borderWidth: 2,
        pointRadius: 0,
      },
    ];
    plot.options.scales = {
      x: axis({ max, step: tickStep(max), format: resource.format }),
      y: axis({ max: slots, step: tickStep(slots, 5) }),
    };
    plot.options.onClick = (_event, [nearest]) => {
      const value = nearest && plot.data.datasets[0].data[nearest.index].x;
      if (value) change(resource.choose(value, scenario));
    };
    plot.update();
  }
  return { element: h("figure", {}, caption, element), show };
}

/**
 * @param {Kernel | null} before In a diff, the kernel as it was.
 * @param {import("./controls.js").Change} change
 * @returns {import("./controls.js").Control}
 */
export function stepPlots(before, change) {
  const plots = resources.map((resource) => stepPlot(resource, before, change));
  const hint = "Waves per SIMD as one value changes and the others stay. Click a step to try it.";
  const grid = h("div", { class: "grid" }, plots.map((plot) => plot.element));
  let frame = 0;
  return {
    element: card("step-plots", "Occupancy by resource", h("p", { class: "hint" }, hint), grid),
    show(scenario) {
      // A slider can move many times between two frames.
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => {
        if (grid.isConnected) for (const plot of plots) plot.show(scenario);
      });
    },
  };
}
