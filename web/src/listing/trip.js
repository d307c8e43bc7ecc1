// The cycles of one trip through the hot code, by the rows and lines of a listing.
import { addTo, rowAt, times } from "../data.js";
import { grouped } from "../words.js";

/** @typedef {ReturnType<typeof indexTrip>} TripIndex */

/** @param {number} share */
export const shareText = (share) =>
  share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;

/** @param {Iterable<number>} values */
const greatest = (values) => [...values].reduce((most, value) => Math.max(most, value), 0);

/** @param {Trip} trip @param {(site: Site) => number[]} rowsOf */
export function indexTrip(trip, rowsOf) {
  const sites = times(trip.length, (at) => rowAt(trip.instructions, at));
  const places = sites.map(rowsOf);
  const inTrip = new Set(places.filter(({ length }) => length === 1).flat());
  /** Null if several calls of the trip lead there, since its cycles are then of them all. */
  const rowOf = (/** @type {number[]} */ rows) => {
    const passed = rows.filter((row) => inTrip.has(row));
    return passed.length === 1 ? passed[0] : null;
  };

  /** @type {Map<number, {share: number, waiting: number}>} A call has those of its callees. */
  const costs = new Map();
  sites.forEach(({ share, waiting }, at) => {
    const row = rowOf(places[at]);
    if (row === null) return;
    const sum = costs.get(row) ?? { share: 0, waiting: 0 };
    costs.set(row, { share: sum.share + share, waiting: sum.waiting + waiting });
  });

  /** @type {Map<number, Wait>} The dearest first; of those behind one call, only that one. */
  const waits = new Map();
  /** @type {Map<number, number[]>} For a load or a store, the rows that wait for it. */
  const waitsFor = new Map();
  for (const wait of trip.waits) {
    const row = rowOf(rowsOf(wait));
    if (row === null || waits.has(row)) continue;
    waits.set(row, wait);
    for (const own of new Set([...wait.loads, ...wait.stores].flatMap(rowsOf)))
      if (own !== row) addTo(waitsFor, own, row);
  }

  const { basis, is_loop, per_trip } = trip;
  const lines = new Map(trip.lines.map(({ at, share }) => [at, share]));
  /** Cycles, or for PC samples, which have none, the share. @param {number} share */
  function figure(share) {
    if (per_trip === null) return shareText(share);
    return share > 0 && share * per_trip < 0.5 ? "<1" : grouped(Math.round(share * per_trip));
  }
  return {
    basis,
    is_loop,
    per_trip,
    costs,
    lines,
    waits,
    waitsFor,
    figure,
    mostOfRow: greatest([...costs.values()].map(({ share }) => share)),
    mostOfLine: greatest(lines.values()),
  };
}
