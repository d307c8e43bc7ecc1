// What the source and the instructions both have in their margins.
import { valueAt } from "../data.js";
import { h, percent } from "../dom.js";
import { shareText } from "./trip.js";

/** @typedef {import("./code.js").Code} Code */

/** @type {Record<string, {mark: string, words: string}>} */
export const spillKinds = {
  scratch: { mark: "▲", words: "a VGPR spilled to scratch, or reloaded" },
  agpr: { mark: "△a", words: "a VGPR spilled to an AGPR, or reloaded" },
  lane: { mark: "△s", words: "an SGPR spilled to a VGPR's lane, or reloaded" },
};

/** @param {Code} code @param {Count} live @param {boolean} [isInlined] */
export function liveBar({ budget, peak }, live, isInlined) {
  if (live === null) return h("span", { class: "live" });
  const tone = budget !== null && live > budget ? " over" : "";
  const style = { "--share": percent(live, peak.total_vgprs || 1) };
  const title = isInlined ? "The most that is live in the calls that are inlined here" : null;
  return h("span", { class: `live${tone}${isInlined ? " faint" : ""}`, style, title }, live);
}

/**
 * Empty for code that the trip does not pass.
 * @param {import("./trip.js").TripIndex} trip @param {number | undefined} share
 * @param {number} most The share that fills the bar. @param {boolean} [isInlined]
 */
export function cyclesBar(trip, share, most, isInlined) {
  if (share === undefined) return h("span", { class: "cost" });
  const style = { "--share": percent(Math.min(share, most), most || 1) };
  const whose = isInlined ? ", in the calls that are inlined here" : "";
  const title = `${shareText(share)} of a trip${whose} (${trip.basis})`;
  return h("span", { class: isInlined ? "cost faint" : "cost", style, title }, trip.figure(share));
}

/** @param {Code} code */
export function marginLegend({ lines, trip }) {
  const unit = trip?.per_trip === null ? "share of the samples in" : "cycles of a wave in";
  const code = trip?.is_loop ? "one trip of the hot loop" : "one pass through the function";
  const waits = lines.size > 0 && "; in the source, a wait counts for its loads";
  return h(
    "p",
    { class: "legend margins" },
    h("span", { class: "key live-bar" }, "live VGPRs and AGPRs"),
    trip && h("span", { class: "key cost-bar" }, h("b", {}, trip.basis), ` ${unit} ${code}`, waits),
  );
}

/**
 * The dearest kind of spill among some rows, or else in the functions that they call, and their
 * access with the most excess.
 * @param {Code} code @param {number[]} rows
 */
export function marksOf(code, rows) {
  /** @param {(string | null)[]} kinds */
  const dearest = (kinds) => Object.keys(spillKinds).find((kind) => kinds.includes(kind));
  const own = dearest(rows.map((row) => valueAt(code.instructions.spill, row)));
  const spill = own ?? dearest(rows.flatMap(code.calledSpills));
  const kind = spill && spillKinds[spill];
  const accesses = rows.flatMap((row) => code.accesses.get(row) ?? []).filter(({ mark }) => mark);
  const access = accesses.sort((a, b) => b.excess - a.excess).at(0);
  const tone = spill === "scratch" ? "bad" : "warning";
  const title = kind && (own ? kind.words : `in the function that is called: ${kind.words}`);
  return h(
    "span",
    { class: "mark" },
    kind && h("span", { class: tone, title }, own ? kind.mark : `(${kind.mark})`),
    access && h("span", { class: "warning", title: access.text }, access.mark),
  );
}

/** @param {string[]} texts */
export const longest = (texts) => texts.reduce((most, { length }) => Math.max(most, length), 0);

/** The characters that a row's marks and cycles can take. @param {Code} code */
export function widthsOfMargins({ accesses, calledSpills, instructions, spills, trip }) {
  const own = instructions.spill.values.map((spill) => (spill ? spillKinds[spill].mark : ""));
  const called = spills.flatMap(calledSpills).map((spill) => `(${spillKinds[spill].mark})`);
  const costly = [...accesses.values()].map(({ mark }) => mark);
  return {
    "--marks": longest([...own, ...called]) + longest(costly),
    "--figures": trip?.figure(1).length ?? 0,
  };
}

/**
 * Code beside a stripe of the hue that its line has in both panes. Neighbouring lines differ.
 * @param {string} place Empty for no stripe.
 * @param {import("../dom.js").Child[]} words
 */
export function tinted(place, words) {
  const style = { "--tint": (Number(/\d*$/.exec(place)) * 137) % 360 };
  return h("code", place ? { class: "tinted", style } : {}, words);
}
