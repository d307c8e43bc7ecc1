// Reads what is typed into a field or written in a link, as the command line reads it.
import { wholeNumber } from "../fragment.js";

/**
 * @typedef {import("./scenario.js").Settings} Settings
 * @typedef {Exclude<keyof Settings, "target">} Key
 * @typedef {{text: string, message: string}} Fault A text that is no value of its setting.
 */

const largestCount = 2 ** 20;

/** @param {string} text @param {number} least */
function count(text, least) {
  const value = wholeNumber(text);
  return value !== null && value >= least && value <= largestCount ? value : null;
}

/** @param {string} text */
function size(text) {
  const [, digits, unit] = /^(\d+\.?\d*|\.\d+)\s*(?:b|([kmgt])(?:i?b)?)?$/i.exec(text) ?? [];
  // "32.768" may have a thousands separator.
  if (!digits || (!unit && digits.includes("."))) return null;
  const bytes = Number(digits) * 1024 ** (unit ? "kmgt".indexOf(unit.toLowerCase()) + 1 : 0);
  return Number.isInteger(bytes) && bytes < 2 ** 32 ? bytes : null;
}

/** @param {string} text */
function workgroup(text) {
  if (!/^\d+(x\d+){0,2}$/i.test(text)) return null;
  return count(`${text.split(/x/i).reduce((product, side) => product * Number(side), 1)}`, 1);
}

/** @param {Record<string, number | boolean>} choices */
const oneOf = (choices) => (/** @type {string} */ text) =>
  new Map(Object.entries(choices)).get(text) ?? null;

const registers = { parse: (/** @type {string} */ text) => count(text, 0), is: "a whole number" };
const flag = { parse: oneOf({ 0: false, 1: true }), is: "0 or 1" };

/** @type {Record<Key, {parse: (text: string) => number | boolean | null, is: string}>} */
const kinds = {
  vgprs: registers,
  agprs: registers,
  sgprs: registers,
  lds: { parse: size, is: "a size such as 32768 or 32k" },
  wg: { parse: workgroup, is: "a size such as 256 or 32x8" },
  wave: { parse: oneOf({ 32: 32, 64: 64 }), is: "32 or 64" },
  cu_mode: flag,
  padding: flag,
};

export const valueKeys = /** @type {Key[]} */ (Object.keys(kinds));

/**
 * @param {Key} key @param {string} text
 * @returns {{value: number | boolean} | Fault}
 */
export function readValue(key, text) {
  const { is, parse } = kinds[key];
  const value = parse(text.trim());
  if (value !== null) return { value };
  if (wholeNumber(text.trim()) && is === registers.is)
    return { text, message: `${text} is more than ${largestCount}.` };
  return { text, message: text.trim() ? `“${text}” is not ${is}.` : `Enter ${is}.` };
}

/** Without a triple's start, features, case and punctuation. @param {string} name */
const plain = (name) =>
  name
    .toLowerCase()
    .replace(/.*amdgcn-.*?-(?=gfx)|:(xnack|sramecc)[+-]|\((tm|r)\)/g, "")
    .replace(/[^a-z0-9]/g, "");

/** Without makers' words too. @param {string} name */
const bare = (name) => plain(name).replace(/^(amd|instinct|radeon|rx|ai|pro)+|graphics$/g, "");

/** @param {Target} target */
const listedNames = ({ name, products }) => [name, ...products];
/** @param {Target} target */
const allNames = (target) => [...listedNames(target), ...target.other_names];

/**
 * The targets that a whole name can mean: several for a family, such as RDNA3. The nearer reading
 * wins, since "Vega 10" is a die and "Radeon Vega 10" a GPU with another one.
 * @param {Target[]} targets @param {string} text
 */
export function targetsCalled(targets, text) {
  const readings = [plain, bare].flatMap((key) =>
    [listedNames, allNames].map((namesOf) =>
      targets.filter((target) => namesOf(target).some((name) => key(name) === key(text))),
    ),
  );
  return readings.find(({ length }) => length > 0) ?? [];
}

/** Those of a whole name, or else those with the text in any name. */
export function searchTargets(/** @type {Target[]} */ targets, /** @type {string} */ text) {
  const called = targetsCalled(targets, text);
  if (called.length > 0) return called;
  const hasText = (/** @type {string} */ name) => bare(name).includes(bare(text));
  return targets.filter((target) => allNames(target).some(hasText));
}

/**
 * @param {Target[]} candidates What the text can mean: none, or several. @param {string} text
 * @returns {Fault}
 */
export function targetFault(candidates, text) {
  const names = candidates.map(({ name }) => name).join(", ");
  const message = names
    ? `“${text}” can be several targets: ${names}. Choose one.`
    : `No target or product matches “${text}”.`;
  return { text, message };
}
