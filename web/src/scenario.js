// A kernel with the reader's changes: from the controls' settings to the answer, and to the URL.
import { readFragment, wholeNumber } from "./fragment.js";
import { lookUp, noPadding, totalVgprs } from "./lookup.js";

/**
 * Named as in the fragment and in `gfxocc calc`. A null count is not given, and does not limit.
 * @typedef {object} Settings
 * @property {string} target
 * @property {Count} vgprs
 * @property {Count} agprs
 * @property {Count} sgprs
 * @property {Count} lds
 * @property {number} wg
 * @property {number} wave
 * @property {boolean} cu_mode
 * @property {boolean} padding Whether the compiler's padding stays.
 *
 * @typedef {ReturnType<typeof scenarioOf>} Scenario
 */

const counts = /** @type {const} */ (["vgprs", "agprs", "sgprs", "lds"]);
const flags = /** @type {const} */ (["cu_mode", "padding"]);
const keys = /** @type {const} */ (["target", ...counts, "wg", "wave", ...flags]);

export const withoutSettings = Object.fromEntries(keys.map((key) => [key, null]));

/**
 * @param {Kernel} kernel It must have an occupancy.
 * @returns {Settings}
 */
export const settingsOf = (kernel) => ({
  target: kernel["what_if.target"] ?? "",
  vgprs: kernel.vgprs,
  agprs: kernel.agprs,
  sgprs: kernel.sgprs,
  lds: kernel.all_lds_bytes,
  wg: kernel.workgroup_size,
  wave: kernel.wave_size ?? 0,
  cu_mode: kernel.cu_mode ?? false,
  padding: true,
});

/**
 * The compiler chose its padding for the old values, so only the launch can change without
 * losing it. Another target starts at its own default wave size.
 * @param {Settings} settings @param {Partial<Settings>} changes
 * @returns {Settings}
 */
export function changed(settings, changes) {
  const keepsPadding = Object.keys(changes).every((key) => key === "wg");
  const wave = "target" in changes ? 0 : settings.wave;
  return { ...settings, wave, padding: settings.padding && keepsPadding, ...changes };
}

/**
 * What the fragment does not give, or gives wrongly, stays as it is.
 * @param {Data} data @param {Settings} settings
 */
export function withFragment(data, settings) {
  const fragment = readFragment();
  /** @type {Partial<Settings>} */
  const changes = {};
  const target = data.targets.find(({ name }) => name === fragment.get("target"));
  if (target && data.command === "calc") changes.target = target.name;
  for (const key of counts) {
    const count = wholeNumber(fragment.get(key));
    if (count !== null || fragment.get(key) === "") changes[key] = count;
  }
  for (const key of /** @type {const} */ (["wg", "wave"])) {
    const count = wholeNumber(fragment.get(key));
    if (count) changes[key] = count;
  }
  for (const key of flags) if (fragment.has(key)) changes[key] = fragment.get(key) === "1";
  return changed(settings, changes);
}

/** @param {Settings} settings */
export function asFragment(settings) {
  const written = (/** @type {Settings[keyof Settings]} */ value) =>
    typeof value === "boolean" ? Number(value) : (value ?? "");
  return Object.fromEntries(keys.map((key) => [key, written(settings[key])]));
}

/**
 * A mode that the target lacks gives way to one that it has.
 * @param {Architecture} architecture @param {Kernel} kernel @param {Settings} wanted
 */
function unitFor(architecture, kernel, wanted) {
  const units = architecture.units.filter(
    (unit) => unit.trap_handler === (kernel.trap_handler ?? true),
  );
  const wave = (units.find((unit) => unit.wave_size === wanted.wave) ?? units[0]).wave_size;
  const ofWave = units.filter((unit) => unit.wave_size === wave);
  return ofWave.find((unit) => unit.cu_mode === wanted.cu_mode) ?? ofWave[0];
}

/** @param {Data} data @param {Kernel} kernel @param {Settings} wanted */
export function scenarioOf(data, kernel, wanted) {
  const target = data.targets.find(({ name }) => name === wanted.target) ?? data.targets[0];
  const architecture = data.architectures[target.architecture];
  const unit = unitFor(architecture, kernel, wanted);
  const original = settingsOf(kernel);
  const agprs = architecture.agprs ? wanted.agprs : original.agprs && 0;
  const settings = { ...wanted, agprs, wave: unit.wave_size, cu_mode: unit.cu_mode };
  const differs = (/** @type {keyof Settings} */ key) => settings[key] !== original[key];

  // A code object may give the total exactly and its parts only as bounds.
  const summed = totalVgprs(architecture, settings.vgprs ?? 0, agprs ?? 0);
  const isTotalAsRead = data.command !== "calc" && !differs("vgprs") && !differs("agprs");
  const padding = {
    padded_vgprs: kernel["what_if.padded_vgprs"] ?? 0,
    padded_sgprs: kernel["what_if.padded_sgprs"] ?? 0,
  };
  const usage = {
    vgprs: settings.vgprs ?? 0,
    agprs: agprs ?? 0,
    total_vgprs: isTotalAsRead ? (kernel.total_vgprs ?? summed) : summed,
    sgprs: settings.sgprs ?? 0,
    lds_bytes: settings.lds ?? 0,
    workgroup_size: settings.wg,
    ...(settings.padding ? padding : noPadding),
  };
  const machine = { architecture, unit };
  const answer = lookUp(machine, usage);
  const bare = lookUp(machine, { ...usage, ...noPadding });
  const isPadded =
    answer.allocated.vgprs !== bare.allocated.vgprs ||
    answer.allocated.sgprs !== bare.allocated.sgprs;
  return {
    settings,
    target,
    machine,
    usage,
    answer,
    isPadded,
    /** Whether `gfxocc calc` can be asked the same question. */
    isCalculable: !isPadded && unit.trap_handler && usage.total_vgprs === summed,
    isChanged:
      keys.some((key) => key !== "padding" && differs(key)) ||
      answer.waves_per_simd !== kernel["occupancy.waves_per_simd"],
  };
}

/**
 * False where a limiter's count is only taken to be small.
 * @param {Scenario} scenario @param {string} limiter
 */
export function isGiven({ settings, usage }, limiter) {
  if (limiter === "vgprs") return settings.vgprs !== null || usage.total_vgprs > 0;
  return limiter === "sgprs" || limiter === "lds" ? settings[limiter] !== null : true;
}

/**
 * The command in parts, between which a line may break.
 * @param {Settings} settings @param {Architecture} architecture
 */
export function calcCommand(settings, { agprs, units }) {
  const given = counts.filter((key) => settings[key] !== null && (key !== "agprs" || agprs));
  return [
    `gfxocc calc -t ${settings.target}`,
    ...given.map((key) => `--${key} ${settings[key]}`),
    `--wg ${settings.wg}`,
    ...(settings.wave === units[0].wave_size ? [] : [`--wave ${settings.wave}`]),
    ...(settings.cu_mode ? ["--cu-mode"] : []),
  ];
}
