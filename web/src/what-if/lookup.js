// What-if answers, read from the tables that the C++ model wrote. No granule, pool size or
// division is known here: this takes the least of the limits and reads off that level's budget.

/**
 * @typedef {object} Usage
 * @property {number} vgprs
 * @property {number} agprs
 * @property {number} total_vgprs
 * @property {number} sgprs
 * @property {number} lds_bytes
 * @property {number} workgroup_size
 * @property {number} padded_vgprs
 * @property {number} padded_sgprs
 * @property {number} scratch_bytes
 *
 * @typedef {{architecture: Architecture, unit: Unit, maxScratch: number}} Machine
 * @typedef {Partial<Usage> & {padding?: 0}} Needs
 * @typedef {{workgroups: number, waves_per_simd: number, needs: Needs}} NextLevel
 * @typedef {ReturnType<typeof lookUp>} Answer
 */

export const noPadding = { padded_vgprs: 0, padded_sgprs: 0 };

/** @param {Steps} steps @param {number} argument */
const stepAt = (steps, argument) => steps.find(([largest]) => argument <= largest);

/** @param {Steps} steps @param {number} argument */
function workgroupsAt(steps, argument) {
  const step = stepAt(steps, argument);
  return step ? (step[1] ?? Infinity) : 0;
}

/** @param {Unit} unit */
export const largestWorkgroup = (unit) => unit.shapes[unit.shapes.length - 1].size;

/** @param {Unit} unit @param {number} size Too large a size counts as the largest. */
export const shapeOf = (unit, size) =>
  unit.shapes.find((shape) => size <= shape.size) ?? unit.shapes[unit.shapes.length - 1];

/**
 * The most VGPRs, and the most AGPRs, that a wave can name.
 * @param {Machine} machine
 */
export const mostOfOneKind = ({ architecture, unit }) =>
  architecture.agprs ? architecture.agprs.totals.length - 1 : unit.max_vgprs;

/**
 * Infinite where a count is beyond the table.
 * @param {Architecture} architecture @param {number} vgprs @param {number} agprs
 */
export const totalVgprs = (architecture, vgprs, agprs) =>
  architecture.agprs ? (architecture.agprs.totals[vgprs]?.[agprs] ?? Infinity) : vgprs;

/** @param {Machine} machine @param {number} count */
const exceedsOneKind = (machine, count) =>
  machine.architecture.agprs?.unified === true && count > mostOfOneKind(machine);

/**
 * The workgroups that each resource alone allows.
 * @param {Machine} machine @param {Usage} usage
 * @returns {Record<string, number>}
 */
function limitsOf(machine, usage) {
  const { unit } = machine;
  const shape = shapeOf(unit, usage.workgroup_size);
  const isUnnameable = exceedsOneKind(machine, Math.max(usage.vgprs, usage.agprs));
  return {
    vgprs: isUnnameable ? 0 : workgroupsAt(shape.vgprs, usage.total_vgprs),
    sgprs: workgroupsAt(shape.sgprs, usage.sgprs),
    lds: workgroupsAt(unit.lds, usage.lds_bytes),
    wave_slots: shape.wave_slots,
    barriers: shape.barriers ?? Infinity,
    padding: Math.min(
      workgroupsAt(shape.vgprs, usage.padded_vgprs),
      workgroupsAt(shape.padded_sgprs, usage.padded_sgprs),
    ),
    workgroup_size: usage.workgroup_size > shape.size ? 0 : Infinity,
    scratch: usage.scratch_bytes > machine.maxScratch ? 0 : Infinity,
  };
}

/** @param {Machine} machine @param {Usage} usage */
export function levelOf(machine, usage) {
  const workgroups = Math.min(...Object.values(limitsOf(machine, usage)));
  const level = shapeOf(machine.unit, usage.workgroup_size).levels[workgroups - 1];
  return { workgroups, waves_per_simd: level?.waves_per_simd ?? 0 };
}

/**
 * What must fall for this many workgroups to fit.
 * @param {Machine} machine @param {Usage} usage @param {number} workgroups
 * @returns {NextLevel | null}
 */
function wayTo(machine, usage, workgroups) {
  const shape = shapeOf(machine.unit, usage.workgroup_size);
  const budget = shape.levels[workgroups - 1];
  if (!budget) return null;
  /** @type {Needs} */
  const needs = {};
  const met = { ...usage, ...noPadding };
  /** @param {keyof Usage} key @param {number} most */
  const cap = (key, most) => {
    if (met[key] > most) needs[key] = met[key] = most;
  };
  cap("workgroup_size", shape.size);
  if (exceedsOneKind(machine, Math.max(usage.vgprs, usage.agprs))) {
    cap("vgprs", mostOfOneKind(machine));
    cap("agprs", mostOfOneKind(machine));
    met.total_vgprs = totalVgprs(machine.architecture, met.vgprs, met.agprs);
  }
  cap("total_vgprs", budget.total_vgprs);
  cap("sgprs", budget.sgprs ?? machine.unit.max_sgprs);
  cap("lds_bytes", budget.lds_bytes);
  const reached = levelOf(machine, met);
  return reached.workgroups < workgroups ? null : { ...reached, needs };
}

/**
 * The size with the most waves, if that is more than now: a power of two first, then the nearest.
 * @param {Machine} machine @param {Usage} usage
 */
function betterSize(machine, usage) {
  const now = levelOf(machine, usage).waves_per_simd;
  const isPowerOfTwo = (/** @type {number} */ size) => Number((size & (size - 1)) === 0);
  const distance = (/** @type {number} */ size) => Math.abs(size - usage.workgroup_size);
  return machine.unit.shapes
    .map(({ size }) => ({ size, ...levelOf(machine, { ...usage, workgroup_size: size }) }))
    .filter(({ waves_per_simd }) => waves_per_simd > now)
    .sort(
      (a, b) =>
        b.waves_per_simd - a.waves_per_simd ||
        isPowerOfTwo(b.size) - isPowerOfTwo(a.size) ||
        distance(a.size) - distance(b.size),
    )
    .at(0);
}

/** @param {Record<string, number>} limits @param {number} workgroups */
function binding(limits, workgroups) {
  const binds = (/** @type {string} */ limiter) => limits[limiter] === workgroups;
  // No change to the kernel's resources gets past the slots or the barriers.
  const ceiling = ["wave_slots", "barriers"].find(binds);
  return ceiling ? [ceiling] : ["vgprs", "sgprs", "lds", "workgroup_size", "scratch"].filter(binds);
}

/** @param {Machine} machine @param {Usage} usage */
export function lookUp(machine, usage) {
  const { unit } = machine;
  const level = levelOf(machine, usage);
  const limits = limitsOf(machine, usage);
  const unpadded = levelOf(machine, { ...usage, ...noPadding });
  const isPadded = unpadded.workgroups > level.workgroups;
  /** @param {keyof Unit["allocated"]} key @param {number} count */
  const allocated = (key, count) => stepAt(unit.allocated[key], count)?.[1] ?? null;
  return {
    ...level,
    limits,
    limited_by: isPadded ? ["padding"] : binding(limits, level.workgroups),
    next: isPadded
      ? /** @type {NextLevel} */ ({ ...unpadded, needs: { padding: 0 } })
      : wayTo(machine, usage, level.workgroups + 1),
    resized: betterSize(machine, usage),
    keeps: shapeOf(unit, usage.workgroup_size).levels[level.workgroups - 1] ?? null,
    allocated: {
      vgprs: allocated("vgprs", Math.max(usage.total_vgprs, usage.padded_vgprs)),
      sgprs: allocated("sgprs", Math.max(usage.sgprs, usage.padded_sgprs)),
      lds_bytes: allocated("lds_bytes", usage.lds_bytes),
    },
  };
}
