// What is resident on one unit: the waves in their slots, and what they take of each pool.
import { times } from "../data.js";
import { card, h, percent } from "../dom.js";
import { counted, grouped } from "../words.js";
import { totalLabel } from "./answer.js";
import { shapeOf } from "./lookup.js";
import { isGiven } from "./scenario.js";

/** @typedef {import("./scenario.js").Scenario} Scenario */

/** @param {Scenario} scenario @param {string} limiter */
function allowance({ answer }, limiter) {
  const workgroups = answer.limits[limiter];
  const text = workgroups === Infinity ? "no limit" : `allows ${counted(workgroups, "workgroup")}`;
  return answer.limited_by.includes(limiter)
    ? h("strong", { class: "allowance binds" }, text)
    : h("span", { class: "allowance" }, text);
}

/**
 * @param {Scenario} scenario @param {string} limiter @param {string} title
 * @param {HTMLElement | null} picture @param {string} caption
 */
const row = (scenario, limiter, title, picture, caption) =>
  h(
    "div",
    { class: "pool", "data-limiter": limiter },
    h("span", { class: "limiter" }, title),
    isGiven(scenario, limiter) ? allowance(scenario, limiter) : h("span"),
    picture,
    h("p", { class: "hint" }, caption),
  );

/**
 * The waves of each workgroup under its number, dealt out over the SIMDs.
 * @param {Scenario} s
 */
function slots(s) {
  const { unit } = s.machine;
  const { waves } = shapeOf(unit, s.usage.workgroup_size);
  /** @param {number} simd @param {number} slot */
  const cell = (simd, slot) => {
    const workgroup = Math.floor((slot * unit.simds + simd) / waves);
    if (workgroup >= s.answer.workgroups) return h("i");
    return h("i", { class: workgroup % 2 ? "wave odd" : "wave" }, workgroup + 1);
  };
  const cells = times(unit.simds, (simd) => [
    h("span", {}, `SIMD ${simd}`),
    ...times(unit.wave_slots, (slot) => cell(simd, slot)),
  ]);
  const style = { "--slots": unit.wave_slots };
  const picture = h("div", { class: "slots", style, "aria-hidden": "true" }, cells.flat());
  const caption =
    `Each workgroup is ${counted(waves, "wave")} of ${unit.wave_size}; ` +
    `${s.answer.workgroups * waves} of ${unit.simds * unit.wave_slots} slots are filled.`;
  return row(s, "wave_slots", "Wave slots", picture, caption);
}

/**
 * A pool cut into equal shares, each solid as far as it is used.
 * @param {Scenario} scenario
 * @param {object} pool
 * @param {string} pool.limiter
 * @param {string} pool.title
 * @param {number} pool.size
 * @param {number} pool.used
 * @param {Count} pool.allocated Null if it is more than can be allocated.
 * @param {boolean} pool.isPerWave
 * @param {number} [pool.trap]
 */
function poolRow(scenario, { limiter, title, size, used, allocated, isPerWave, trap = 0 }) {
  const { answer, machine } = scenario;
  const holder = isPerWave ? "wave" : "workgroup";
  if (allocated === null)
    return row(scenario, limiter, title, null, `More than a ${holder} can have.`);
  const count = isPerWave ? Math.ceil(answer.waves_per_simd) : answer.workgroups;
  const each = allocated + trap;
  const style = { width: percent(each, size), "--used": percent(used, each) };
  const bar = h("div", { class: "shares" }, times(count, () => h("i", { style })));
  const caption =
    `A ${holder} uses ${grouped(used)} and is given ${grouped(allocated)}` +
    `${trap ? `, plus ${trap} for the trap handler` : ""}; ` +
    `${grouped(size - count * each)} of ${grouped(size)} are free ` +
    `on ${isPerWave ? "the fullest SIMD" : `the ${machine.unit.name}`}.`;
  return row(scenario, limiter, title, bar, caption);
}

/** @param {Scenario} scenario */
function pools(scenario) {
  const { answer, machine, usage } = scenario;
  const { unit } = machine;
  const vgprs = { limiter: "vgprs", title: totalLabel(scenario), size: unit.vgpr_file };
  const sgprs = { limiter: "sgprs", title: "SGPRs", size: unit.sgpr_file, trap: unit.trap_sgprs };
  const lds = { limiter: "lds", title: "LDS bytes", size: unit.lds_pool };
  return [
    { ...vgprs, used: usage.total_vgprs, allocated: answer.allocated.vgprs, isPerWave: true },
    { ...sgprs, used: usage.sgprs, allocated: answer.allocated.sgprs, isPerWave: true },
    { ...lds, used: usage.lds_bytes, allocated: answer.allocated.lds_bytes, isPerWave: false },
  ].map((pool) => {
    const inWords = (/** @type {string} */ text) =>
      row(scenario, pool.limiter, pool.title, null, text);
    if (pool.size === 0) return inWords(`Every wave has its own ${unit.max_sgprs}.`);
    if (!isGiven(scenario, pool.limiter)) return inWords("Not given, and assumed not to limit.");
    if (pool.allocated === 0) return inWords("None is used.");
    return poolRow(scenario, pool);
  });
}

/** @param {Scenario} scenario */
export function unitPicture(scenario) {
  const { answer, isPadded, machine, usage } = scenario;
  const scratch =
    `A lane uses ${grouped(usage.scratch_bytes)} bytes, ` +
    `and can have at most ${grouped(machine.maxScratch)}.`;
  const barriers = "A workgroup of two or more waves takes one.";
  const padding = "The compiler asks for more registers than the kernel uses.";
  const left = [
    slots(scenario),
    answer.limits.barriers < Infinity && row(scenario, "barriers", "Barriers", null, barriers),
    isPadded && row(scenario, "padding", "Padding", null, padding),
    answer.limits.scratch === 0 && row(scenario, "scratch", "Scratch", null, scratch),
  ];
  const columns = h("div", { class: "grid" }, h("div", {}, left), h("div", {}, pools(scenario)));
  return card("unit", `Inside one ${machine.unit.name}`, columns);
}
