// Live registers along the code. Pointing at the curve shows its source line, and the reverse.
import { axis, createPlot, marksPlugin } from "./chart.js";
import { card, facts, fill, h, percent, plainTable } from "./dom.js";
import { colour } from "./theme.js";
import { counted, naturally, withoutFolders } from "./words.js";

/** @type {Record<string, string>} */
const spillKinds = { scratch: "VGPRs in scratch", agpr: "VGPRs in AGPRs", lane: "SGPRs in lanes" };

/**
 * Shades the stretches of the curve for which `shadeOf` gives a colour.
 * @param {number[]} edges @param {(point: number) => string | null} shadeOf
 * @returns {import("./chart.js").Plugin}
 */
const bandsPlugin = (edges, shadeOf) => ({
  id: "bands",
  beforeDatasetsDraw({ ctx, chartArea, scales }) {
    if (!scales.x) return;
    const pixels = edges.map((edge) => Math.round(scales.x.getPixelForValue(edge)));
    ctx.save();
    for (let point = 0; point + 1 < edges.length; ++point) {
      const shade = shadeOf(point);
      if (!shade) continue;
      ctx.fillStyle = shade;
      const width = pixels[point + 1] - pixels[point];
      ctx.fillRect(pixels[point], chartArea.top, width, chartArea.height);
    }
    ctx.restore();
  },
});

/**
 * @param {Pressure} pressure @param {number[]} edges
 * @returns {import("chart.js").ChartDataset<"line", import("./chart.js").Point[]>[]}
 */
function datasetsOf({ budget, curve, instructions }, edges) {
  /** @param {number[]} counts */
  const steps = (counts) => edges.map((x, at) => ({ x, y: counts[at] ?? counts[at - 1] }));
  const line = { stepped: true, pointRadius: 0, pointHoverRadius: 0, borderWidth: 1.5 };
  const vgprs = steps(curve.total_vgprs);
  const blue = colour("vgprs");
  return [
    { ...line, data: vgprs, borderColor: blue, backgroundColor: `${blue}22`, fill: true },
    { ...line, data: steps(curve.sgprs), borderColor: colour("sgprs"), borderWidth: 1 },
    {
      ...line,
      data: budget === undefined ? [] : [0, instructions].map((x) => ({ x, y: budget })),
      borderColor: colour("good"),
      borderDash: [5, 4],
    },
    {
      data: vgprs.filter((_, at) => curve.spills[at]).map(({ x }) => ({ x, y: 0 })),
      showLine: false,
      clip: 8,
      order: -1,
      pointStyle: "triangle",
      pointRadius: 5,
      pointHoverRadius: 5,
      borderWidth: 0,
      backgroundColor: colour("bad"),
    },
  ];
}

/** @param {Pressure} pressure @param {number} point */
function describePoint({ curve, is_mir, lines }, point) {
  const address = curve.address[point];
  return [
    is_mir ? `#${address}` : `0x${address.toString(16)}`,
    lines[curve.line[point]]?.at,
    counted(curve.total_vgprs[point], "vector register"),
    counted(curve.sgprs[point], "SGPR"),
    curve.loop_depth[point] > 0 && `loop depth ${curve.loop_depth[point]}`,
    curve.spills[point] && "spills",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Pressure} pressure */
function legendOf({ budget, curve }) {
  const key = (/** @type {string} */ name, /** @type {string} */ text) =>
    h("span", { class: `key ${name}` }, text);
  return h(
    "p",
    { class: "legend" },
    key("vgprs", "live VGPRs and AGPRs"),
    key("sgprs", "live SGPRs"),
    budget !== undefined && key("budget", `next level: ≤ ${budget}`),
    curve.loop_depth.some(Boolean) && key("loop", "loop"),
    curve.spills.includes(true) && key("spill", "spill or reload"),
  );
}

/**
 * One element for each of `pressure.lines`.
 * @param {Pressure} pressure @param {(line: number) => void} select
 */
function sourceRows(pressure, select) {
  const spilling = new Set(pressure.spills.map(({ at }) => at));
  return pressure.lines.map((line, index) => {
    const choose = () => select(index);
    const style = { "--share": percent(line.total_vgprs, pressure.peak || 1) };
    return h(
      "li",
      { tabindex: 0, onmouseenter: choose, onfocus: choose },
      h("span", { class: "at", title: line.at }, withoutFolders(line.at)),
      h("span", { class: line.over_budget ? "live over" : "live", style }, line.total_vgprs),
      h("span", { class: "bad", title: "spills" }, spilling.has(line.at) && "▲"),
      h("code", {}, line.text),
    );
  });
}

/** @param {Pressure} pressure */
function linkedCurve(pressure) {
  const { curve, instructions, lines } = pressure;
  const points = curve.line.length;
  const edges = Array.from({ length: points + 1 }, (_, at) => (at * instructions) / points);
  const peak = curve.total_vgprs.indexOf(Math.max(...curve.total_vgprs));
  const readout = h("p", { class: "readout" }, describePoint(pressure, peak));
  let selected = -1;

  const [highlight, loop] = [`${colour("lds")}55`, colour("loop")];
  const shadeOf = (/** @type {number} */ point) => {
    if (selected >= 0 && curve.line[point] === selected) return highlight;
    return curve.loop_depth[point] > 0 ? loop : null;
  };
  const y = curve.total_vgprs[peak];
  const marks = [{ x: edges[peak], y, label: `peak ${y}`, colour: colour("text") }];
  const { element, plot } = createPlot(
    `Live registers over ${counted(instructions, "instruction")}`,
    {
      scales: { x: axis({ title: "instruction", max: instructions }), y: axis({}) },
      plugins: { tooltip: { enabled: false } },
      onHover({ x }) {
        const share = (plot.scales.x.getValueForPixel(x ?? 0) ?? 0) / instructions;
        pointAt(Math.min(Math.max(Math.floor(share * points), 0), points - 1));
      },
    },
    [bandsPlugin(edges, shadeOf), marksPlugin(() => marks)],
  );
  plot.data.datasets = datasetsOf(pressure, edges);
  plot.update();

  /** @param {number} line */
  function select(line) {
    rows[selected]?.classList.remove("selected");
    rows[line]?.classList.add("selected");
    selected = line;
    plot.render();
  }

  /** @param {number} point */
  function pointAt(point) {
    fill(readout, describePoint(pressure, point));
    select(curve.line[point]);
    reveal(rows[selected]);
  }

  /**
   * Unlike `scrollIntoView`, this never moves the page under the pointer.
   * @param {HTMLElement | undefined} row
   */
  function reveal(row) {
    if (row) list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }

  requestAnimationFrame(() => reveal(rows[curve.line[peak]]));
  const rows = sourceRows(pressure, select);
  const inOrder = [...lines.keys()].sort((a, b) => naturally(lines[a].at, lines[b].at));
  const list = h("ol", { class: "source" }, inOrder.map((line) => rows[line]));
  const noLines = "There are no source lines; compile with -gline-tables-only to get them.";
  return [
    legendOf(pressure),
    element,
    readout,
    lines.length ? list : h("p", { class: "hint" }, noLines),
  ];
}

/** @param {Pressure | string} pressure */
export function pressureCard(pressure) {
  const title = "Register pressure";
  if (typeof pressure === "string") return card("pressure", title, h("p", {}, pressure));
  const code = (/** @type {Place} */ place) => h("code", {}, place.text);
  const live = pressure.live_from.map((group) => [group.registers, group.at, code(group)]);
  const spills = pressure.spills.map((spill) => {
    const { kind, loop_depth, stores, loads, at } = spill;
    return [spillKinds[kind], loop_depth, stores, loads, at, code(spill)];
  });
  return card(
    "pressure",
    title,
    facts(pressure.facts.map(({ label, text }) => [label, text])),
    linkedCurve(pressure),
    live.length > 0 && [
      h("h3", {}, "Live at the peak"),
      plainTable(["Registers", "Written at", "Source"], live),
    ],
    spills.length > 0 && [
      h("h3", {}, "Spills"),
      plainTable(["Kind", "Loop depth", "Stores", "Loads", "At", "Source"], spills),
    ],
  );
}
