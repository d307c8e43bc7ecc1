// Which rows the list shows, and in what order. Each test and each comparison of texts runs once
// for a distinct value, not once for a row.
import { mapColumn, shownColumn, valueAt } from "./data.js";
import { naturally } from "./words.js";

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

/** @param {Data} data @param {URLSearchParams} query */
function testsOf({ kernels, table }, query) {
  const texts = ["KERNEL", "VARIANT", "FILE"].map((heading) =>
    mapColumn(shownColumn(table, heading), ([text]) => text),
  );
  const words = (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const tests = words.map((word) => {
    const hasWord = (/** @type {string | null} */ text) => !!text?.toLowerCase().includes(word);
    // A symbol also spells out its parameters, so only a whole one counts.
    const isSymbol = where(kernels.name, (name) => name?.toLowerCase() === word);
    return either([...texts.map((column) => where(column, hasWord)), isSymbol]);
  });
  for (const [key, heading] of [["on", "TARGET"], ["verdict", "VERDICT"]]) {
    const wanted = query.get(key);
    if (wanted) tests.push(where(shownColumn(table, heading), ([text]) => text === wanted));
  }
  const limiter = query.get("limiter");
  if (limiter) tests.push(where(kernels["occupancy.limited_by"], (by) => !!by?.includes(limiter)));
  const only = query.get("only") ?? "";
  if (Object.hasOwn(traits, only)) tests.push(traits[only].test(kernels));
  return tests;
}

/**
 * A number to sort each value of a column by; NaN where it is unknown.
 * @param {Data} data @param {string} heading
 * @returns {Column<number>}
 */
function sortKeys({ kernels, table }, heading) {
  if (heading === "WAVES/SIMD")
    return mapColumn(kernels["occupancy.waves_per_simd"], (waves) => waves ?? NaN);
  const texts = mapColumn(shownColumn(table, heading), ([text]) => text);
  if (table.headings.some(({ text, fit }) => text === heading && fit === "right"))
    return mapColumn(texts, (text) => parseFloat(text.replace("≤", "")));
  const ranks = new Map([...texts.values].sort(naturally).map((text, rank) => [text, rank]));
  for (const unknown of ["", "?"]) ranks.delete(unknown);
  return mapColumn(texts, (text) => ranks.get(text) ?? NaN);
}

/**
 * `sort` is a heading, after `-` for descending order. Unknown values come last either way.
 * @param {Data} data @param {URLSearchParams} query
 */
export function selectRows(data, query) {
  const tests = testsOf(data, query);
  const rows = [];
  for (let row = 0; row < data.table.length; ++row)
    if (tests.every((test) => test(row))) rows.push(row);

  const sort = query.get("sort");
  if (!sort) return rows;
  const sign = sort.startsWith("-") ? -1 : 1;
  const keys = mapColumn(sortKeys(data, sort.replace(/^-/, "")), (key) =>
    Number.isNaN(key) ? Number.MAX_VALUE : sign * key,
  );
  return rows.sort((a, b) => valueAt(keys, a) - valueAt(keys, b));
}
