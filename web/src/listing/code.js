// A kernel's listing, with the look-ups that its views need. A place is "file:line".
import { addTo, rowAt, times, valueAt } from "../data.js";
import { indexTrip } from "./trip.js";

/**
 * @typedef {ReturnType<typeof indexListing>} Code
 *
 * @typedef {object} Line What one source line was compiled to.
 * @property {number[]} rows With those of the calls that are inlined there.
 * @property {Count} own The most vector registers live at its own instructions.
 * @property {number} most Likewise at all of `rows`.
 */

/** @param {Listing} listing @param {number} address */
const addressText = ({ is_mir }, address) => (is_mir ? `#${address}` : `0x${address.toString(16)}`);

/**
 * An item, and those that it lies in.
 * @template {{parent: Count}} Item
 * @param {Item[]} items @param {Count} index
 */
export function lineage(items, index) {
  const chain = [];
  for (let at = index; at !== null; at = items[at].parent) chain.push(items[at]);
  return chain;
}

/** @param {Listing} listing */
function linesOf({ calls, instructions, length }) {
  /** @type {Map<string, Line>} */
  const lines = new Map();
  const callers = calls.map((_, index) => lineage(calls, index).map(({ at }) => at));
  for (let row = 0; row < length; ++row) {
    const own = valueAt(instructions.at, row);
    const live = valueAt(instructions.total_vgprs, row);
    const call = valueAt(instructions.call, row);
    for (const place of [own, ...(call === null ? [] : callers[call])]) {
      if (!place) continue;
      const line = lines.get(place) ?? { rows: [], own: null, most: 0 };
      if (line.rows.at(-1) !== row) line.rows.push(row);
      if (place === own) line.own = Math.max(line.own ?? 0, live);
      line.most = Math.max(line.most, live);
      lines.set(place, line);
    }
  }
  return lines;
}

/** @param {Listing} listing */
export function indexListing(listing) {
  const { instructions, length } = listing;
  const addresses = times(length, (row) =>
    addressText(listing, valueAt(instructions.address, row)),
  );
  const rowByAddress = new Map(addresses.map((address, row) => [address, row]));

  /** @type {Map<number, Access>} */
  const accesses = new Map();
  for (const access of listing.accesses) {
    const row = rowByAddress.get(addressText(listing, access.address));
    if (row !== undefined) accesses.set(row, access);
  }
  /** @type {Map<string, string>} */
  const texts = new Map();
  for (const { file, first, lines } of listing.source)
    lines.forEach((text, at) => texts.set(`${file}:${first + at}`, text));
  /** @type {Map<number, number[]>} */
  const arrivals = new Map();
  const rows = [...addresses.keys()];
  for (const row of rows)
    for (const next of valueAt(instructions.successors, row) ?? []) addTo(arrivals, next, row);
  /** @type {Map<number, Callee[]>} */
  const callees = new Map();
  for (const callee of listing.callees) for (const row of callee.rows) addTo(callees, row, callee);
  /** The kinds of spill in the functions that a row calls. @param {number} row */
  const calledSpills = (row) =>
    (callees.get(row) ?? []).flatMap(({ spills }) => Object.keys(spills));

  /**
   * The row of an instruction, or for one in a callee the calls that lead there. In an object that
   * is not linked, functions may share addresses, and only the line tells them apart.
   * @param {Site} site @returns {number[]}
   */
  function rowsOf({ address, at }) {
    const own = rowByAddress.get(addressText(listing, address));
    if (own !== undefined && valueAt(instructions.at, own) === at) return [own];
    const callee = listing.callees.find(({ first, last }) => first <= address && address <= last);
    return callee?.rows ?? (own === undefined ? [] : [own]);
  }

  return {
    ...listing,
    addresses,
    rowByAddress,
    accesses,
    texts,
    lines: linesOf(listing),
    /** By row, the functions that it calls, directly or not. */
    callees,
    calledSpills,
    rowsOf,
    trip: listing.trip && indexTrip(listing.trip, rowsOf),
    /** The rows that spill or reload, or call a function that does. */
    spills: rows.filter(
      (row) => valueAt(instructions.spill, row) !== null || calledSpills(row).length > 0,
    ),
    /** The rows whose access costs more than it must. */
    costly: rows.filter((row) => accesses.get(row)?.mark),
    /** @param {number} row */
    at: (row) => rowAt(instructions, row),
    /** @param {number} row */
    after: (row) => valueAt(instructions.successors, row) ?? [row + 1],
    /** @param {number} row */
    before: (row) => [
      ...(arrivals.get(row) ?? []),
      ...(row > 0 && valueAt(instructions.successors, row - 1) === null ? [row - 1] : []),
    ],
  };
}

/** The loads and stores that a row waits for. @param {Code} code @param {number} row */
export function awaitedRows(code, row) {
  const wait = code.trip?.waits.get(row);
  return wait ? [...wait.loads, ...wait.stores].flatMap(code.rowsOf) : [];
}

/** @param {string} place */
export function splitPlace(place) {
  const colon = place.lastIndexOf(":");
  return { file: place.slice(0, colon), line: Number(place.slice(colon + 1)) };
}

/**
 * The next of ascending rows, from the first again after the last.
 * @param {number[]} rows @param {Count} after
 */
export const nextOf = (rows, after) => rows.find((row) => row > (after ?? -1)) ?? rows.at(0);
