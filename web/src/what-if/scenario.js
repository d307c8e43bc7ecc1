// A kernel with the reader's changes: from the controls' settings to the answer.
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
 * @property {number} wave 0 for the default of whichever target is chosen.
 * @property {boolean} cu_mode
 * @property {boolean} padding Whether the compiler's padding stays.
 *
 * @typedef {ReturnType<typeof scenarioOf>} Scenario
 */

export const counts = /** @type {const} */ (["vgprs", "agprs", "sgprs", "lds"]);
const compared = /** @type {const} */ (["target", ...counts, "wg", "wave", "cu_mode"]);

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
 * losing it.
 * @param {Settings} settings @param {Partial<Settings>} changes
 * @returns {Settings}
 */
export function changed(settings, changes) {
  const keepsPadding = Object.keys(changes).every((key) => key === "wg");
  return { ...settings, padding: settings.padding && keepsPadding, ...changes };
}

/** @param {Data} data @param {string} name */
function machineOf(data, name) {
  const target = data.targets.find((each) => each.name === name) ?? data.targets[0];
  return { target, architecture: data.architectures[target.architecture] };
}

/**
 * A wave size that is only the target's default does not follow the reader to another target.
 * @param {Data} data @param {Settings} settings
 */
export function withOpenWave(data, settings) {
  const [usual] = machineOf(data, settings.target).architecture.units;
  return settings.wave === usual.wave_size ? { ...settings, wave: 0 } : settings;
}

/**
 * What the target cannot do as it is asked to.
 * @param {Settings} wanted @param {Settings} taken
 */
const refusals = (wanted, { agprs, cu_mode, target, wave }) =>
  [
    !!wanted.agprs && !agprs && `${target} has no AGPRs, so the ${wanted.agprs} are left out.`,
    !!wanted.wave && wanted.wave !== wave && `${target} has only wave${wave}, which is used here.`,
    wanted.cu_mode && !cu_mode && `${target} has no choice of CU mode.`,
  ].filter((sentence) => sentence !== false);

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
  const { target, architecture } = machineOf(data, wanted.target);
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
    scratch_bytes: kernel.scratch_bytes ?? 0,
    ...(settings.padding ? padding : noPadding),
  };
  const machine = { architecture, unit, maxScratch: target.max_scratch[unit.wave_size] };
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
    refusals: refusals(wanted, settings),
    /** Whether `gfxocc calc` can be asked the same question. */
    isCalculable:
      !isPadded && unit.trap_handler && usage.total_vgprs === summed && answer.limits.scratch > 0,
    isChanged:
      compared.some(differs) || answer.waves_per_simd !== kernel["occupancy.waves_per_simd"],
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
