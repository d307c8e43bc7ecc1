// The headline: waves, what limits them, and the way to the next level.
import { bullets, facts, h } from "../dom.js";
import { prose } from "../prose.js";
import { counted, limiterTag, roundedPercent, sizeSources } from "../words.js";
import { calcCommand } from "./scenario.js";

/** @typedef {import("./scenario.js").Scenario} Scenario */

/** @param {Scenario} scenario */
export function totalLabel({ machine, usage }) {
  if (usage.agprs === 0) return "VGPRs";
  return machine.architecture.agprs?.unified ? "VGPRs+AGPRs" : "VGPRs and AGPRs";
}

/** @param {Scenario} scenario @param {Partial<Record<string, Count>>} most */
function describeMaxima(scenario, most) {
  if ("padding" in most) return "no padding";
  const labels = {
    workgroup_size: "workgroup",
    total_vgprs: totalLabel(scenario),
    vgprs: "VGPRs",
    agprs: "AGPRs",
    sgprs: "SGPRs",
    lds_bytes: "LDS",
  };
  return Object.entries(labels)
    .filter(([key]) => most[key] != null)
    .map(([key, label]) => `${label}\u00a0≤\u00a0${most[key]}`)
    .join(", ");
}

/** @param {number} waves @param {string} how */
const wavesWith = (waves, how) => [h("strong", {}, counted(waves, "wave")), ` with ${how}`];

/**
 * The ways to more waves; where no cut gives any, another size is the next level.
 * @param {Scenario} scenario
 */
function waysUp(scenario) {
  const { next, resized } = scenario.answer;
  const proviso = scenario.usage.lds_bytes > 0 ? ", if each keeps this LDS" : "";
  return [
    next && wavesWith(next.waves_per_simd, describeMaxima(scenario, { ...next.needs })),
    resized && wavesWith(resized.waves_per_simd, `workgroups of ${resized.size}${proviso}`),
  ].filter(Boolean);
}

/**
 * What a changed scenario takes for granted. For the original, the model's notes say it.
 * @param {Data} data @param {Kernel} kernel @param {Scenario} scenario
 */
function assumptions(data, kernel, { settings, target }) {
  const counts = { VGPRs: settings.vgprs, SGPRs: settings.sgprs, LDS: settings.lds };
  const missing = Object.entries(counts).flatMap(([label, count]) => (count === null ? label : []));
  const sentences = [...target.caveats];
  if (missing.length) sentences.push(`Not given, and assumed not to limit: ${missing.join(", ")}.`);
  if (data.command !== "calc" && settings.wg > (kernel.max_workgroup_size ?? Infinity))
    sentences.push(`Workgroups above ${kernel.max_workgroup_size} need a recompile.`);
  if (!settings.padding)
    sentences.push("The counts are taken as given; a compiler may pad them further.");
  return sentences;
}

/** @param {Data} data @param {Kernel} kernel @param {Scenario} scenario */
export function answerOf(data, kernel, scenario) {
  const { answer, isChanged, machine, settings } = scenario;
  const { unit } = machine;
  const share = roundedPercent(answer.waves_per_simd, unit.wave_slots);
  const [next, other] = waysUp(scenario);
  const isWhatIf = isChanged && data.command !== "calc";
  const compiler = kernel["compiler.waves"];
  const isSizeAsRead = settings.wg === kernel.workgroup_size && data.command !== "calc";
  const source = sizeSources[kernel.workgroup_size_from];
  const size = isSizeAsRead ? `${settings.wg} (${source})` : settings.wg;
  const dead = answer.limited_by.includes("scratch")
    ? `the kernel launches only with at most ${machine.maxScratch} bytes of scratch per lane`
    : "no cut and no other workgroup size adds waves";
  const headline = h(
    "div",
    { class: answer.workgroups ? "headline" : "headline bad" },
    h("p", { class: "figure" }, h("b", {}, answer.waves_per_simd), ` / ${unit.wave_slots}`),
    h("p", {}, answer.workgroups ? `waves per SIMD · ${share}` : "cannot launch"),
    isWhatIf && h("p", { class: "badge" }, `what if · now ${kernel["occupancy.waves_per_simd"]}`),
  );
  const details = facts([
    ["Limited by", answer.limited_by.map((limiter) => limiterTag(data, limiter))],
    ["Resident", `${counted(answer.workgroups, "workgroup")} of ${size} per ${unit.name}`],
    ["Next level", next ?? `none: ${dead}`],
    ["Or", other],
    ["Keeps this level", answer.keeps && describeMaxima(scenario, { ...answer.keeps })],
    [
      `LLVM ${kernel["compiler.llvm"]} says`,
      !isChanged && compiler !== null && counted(compiler, "wave"),
    ],
  ]);
  const parts = calcCommand(settings, machine.architecture);
  const command = parts.flatMap((part, at) => [at > 0 && " ", h("span", {}, part)]);
  const footnotes = [
    scenario.isCalculable && h("code", { class: "command" }, command),
    isChanged && bullets(assumptions(data, kernel, scenario).map((text) => prose(text))),
  ];
  return { summary: [headline, details], footnotes };
}
