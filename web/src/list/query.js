// Which rows the list shows, and in what order. Each test and each comparison of texts runs once
// for a distinct value, not once for a row.
import { mapColumn, shownColumn, valueAt } from "../data.js";
import { naturally } from "../words.js";

/** @typedef {(row: number) => boolean} Test */

/**
 * @template Value
 * @param {Column<Value>} column @param {(value: Value) => boolean} accepts
 * @returns {Test}
 */
function where(column, accepts) {
  const accepted = mapColumn(column, accepts);
  return (row) => valueAt(accepted, row);
}

/** @param {Test[]} tests @returns {Test} */
const either = (tests) => (row) => tests.some((test) => test(row));

/** @param {Count} count */
const isPositive = (count) => count !== null && count > 0;

/** @type {Record<string, {label: string, test: (kernels: Frame<Kernel>) => Test}>} */
export const traits = {
  spilling: {
    label: "Spilling",
    test: (k) => either([where(k.vgpr_spills, isPositive), where(k.sgpr_spills, isPositive)]),
  },
  scratch: { label: "Using scratch", test: (k) => where(k.scratch_bytes, isPositive) },
  cannot_launch: {
    label: "Cannot launch",
    test: (k) => where(k["occupancy.waves_per_simd"], (waves) => waves === 0),
  },
  compiler_differs: {
    label: "LLVM says otherwise",
    test: (k) => where(k.notes, (notes) => notes.some(({ code }) => code === "compiler_differs")),
  },
  unknown: {
    label: "Occupancy unknown",
    test: (k) => where(k["occupancy.waves_per_simd"], (waves) => waves === null),
  },
};

/** @param {URLSearchParams} query */
export const wordsOf = (query) => (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);

/** @param {Data} data @param {URLSearchParams} query */
function testsOf({ families, kernels, table }, query) {
  const tests = wordsOf(query).map((word) => {
    const hasWord = (/** @type {string | null} */ text) => !!text?.toLowerCase().includes(word);
    const shown = ["KERNEL", "VARIANT", "SAME RESULT", "FILE"].map((heading) =>
      where(shownColumn(table, heading), ([text]) => hasWord(text)),
    );
    return either([...shown, where(kernels.demangled, hasWord), where(kernels.name, hasWord)]);
  });
  for (const [key, heading] of [
    ["on", "TARGET"],
    ["verdict", "VERDICT"],
  ]) {
    const wanted = query.get(key);
    if (wanted) tests.push(where(shownColumn(table, heading), ([text]) => text === wanted));
  }
  const limiter = query.get("limiter");
  if (limiter) tests.push(where(kernels["occupancy.limited_by"], (by) => !!by?.includes(limiter)));
  const family = query.get("family");
  if (family !== null) {
    const names = families && shownColumn(families, "FAMILY");
    const isWanted = (/** @type {Count} */ index) =>
      !!names && index !== null && valueAt(names, index)[0] === family;
    tests.push(where(families?.of_kernel.index ?? { values: [0] }, isWanted));
  }
  const only = query.get("only");
  if (only) tests.push(Object.hasOwn(traits, only) ? traits[only].test(kernels) : () => false);
  return tests;
}

/** The rows that the filters leave. @param {Data} data @param {URLSearchParams} query */
export function matching(data, query) {
  const tests = testsOf(data, query);
  const rows = [];
  for (let row = 0; row < data.table.length; ++row)
    if (tests.every((test) => test(row))) rows.push(row);
  return rows;
}

/**
 * A number to sort each value of a column by; NaN where it is unknown. A text that starts with a
 * number, such as "0.25 to 4", "≤256" or "2,048", goes by that.
 * @param {Table} table @param {string} heading
 * @returns {Column<number>}
 */
export function textKeys(table, heading) {
  const entries = mapColumn(shownColumn(table, heading), ([text]) => {
    const number = /^[≤~<]?(\d[\d,]*\.?\d*)/.exec(text)?.[1].replaceAll(",", "");
    return { text, number: number ? Number(number) : Number.MAX_VALUE };
  });
  const sorted = [...entries.values].sort(
    (a, b) => a.number - b.number || naturally(a.text, b.text),
  );
  const ranks = new Map(sorted.map(({ text }, rank) => [text, rank]));
  for (const unknown of ["", "?"]) ranks.delete(unknown);
  return mapColumn(entries, ({ text }) => ranks.get(text) ?? NaN);
}

/** @param {Data} data @param {string} heading @returns {Column<number>} */
export function kernelKeys({ kernels, table, verdicts }, heading) {
  if (heading === "WAVES/SIMD")
    return mapColumn(kernels["occupancy.waves_per_simd"], (waves) => waves ?? NaN);
  if (heading === "VERDICT" || heading === "CHANGE")
    return mapColumn(shownColumn(table, heading), ([text]) => verdicts.indexOf(text));
  return textKeys(table, heading);
}

/**
 * Unknown values come last in either order.
 * @param {number[]} rows
 * @param {string} sort A heading, after `-` for descending order; empty to leave the order.
 * @param {(heading: string) => Column<number>} keysOf
 */
export function sortRows(rows, sort, keysOf) {
  if (!sort) return rows;
  const sign = sort.startsWith("-") ? -1 : 1;
  const keys = mapColumn(keysOf(sort.replace(/^-/, "")), (key) =>
    Number.isNaN(key) ? Number.MAX_VALUE : sign * key,
  );
  return rows.sort((a, b) => valueAt(keys, a) - valueAt(keys, b));
}
