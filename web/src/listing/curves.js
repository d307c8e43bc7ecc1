// The two sources of a curve: a listing, and the outline that a kernel without one has.
import { times, valueAt } from "../data.js";
import { counted } from "../words.js";

/** @param {(string | false | undefined)[]} parts */
const joined = (parts) => parts.filter(Boolean).join(" · ");

/** @param {number} vgprs @param {number} sgprs */
const live = (vgprs, sgprs) => `${counted(vgprs, "vector register")} · ${counted(sgprs, "SGPR")}`;

/**
 * @param {import("./code.js").Code} code
 * @returns {import("./curve.js").Curve}
 */
export function curveOfListing(code) {
  /** @template Value @param {Column<Value>} column */
  const all = (column) => times(code.length, (row) => valueAt(column, row));
  return {
    vgprs: all(code.instructions.total_vgprs),
    sgprs: all(code.instructions.sgprs),
    inLoop: all(code.instructions.loop_depth).map(Boolean),
    before: code.old_total_vgprs,
    budget: code.budget,
    peak: code.peak.row,
    spills: code.spills.map((row) => ({ row })),
    describe(row) {
      const { at, sgprs, spill, total_vgprs } = code.at(row);
      const counts = live(total_vgprs, sgprs);
      const source = code.texts.get(at)?.trim();
      const called = code.calledSpills(row).length > 0 && "calls a function that spills";
      return joined([code.addresses[row], at, counts, spill ? `${spill} spill` : called, source]);
    },
  };
}

/**
 * Each point of an outline is the highest instruction of its stretch.
 * @param {Outline} outline
 * @returns {import("./curve.js").Curve}
 */
export function curveOfOutline({ budget, length, points, spills }) {
  const count = points.at.length;
  const pointOf = (/** @type {number} */ row) => Math.floor((row * count) / length);
  const rowOf = (/** @type {number} */ point) => Math.ceil((point * length) / count);
  /** @param {number[]} values */
  const all = (values) => times(length, (row) => values[pointOf(row)]);
  return {
    vgprs: all(points.total_vgprs),
    sgprs: all(points.sgprs),
    inLoop: all(points.loop_depth).map(Boolean),
    budget,
    peak: rowOf(points.total_vgprs.indexOf(Math.max(...points.total_vgprs))),
    spills: spills.map(({ at, kind, point }) => ({
      row: rowOf(point),
      text: `${at} · ${kind} spill`,
    })),
    describe(row) {
      const point = pointOf(row);
      return joined([points.at[point], live(points.total_vgprs[point], points.sgprs[point])]);
    },
  };
}
