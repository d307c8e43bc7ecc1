// A scenario in the URL. A link gives the answer that it was made with, or says why it does not.
import { keys, readFragment } from "../fragment.js";
import { counted } from "../words.js";
import { changed, counts } from "./scenario.js";
import { readValue, targetFault, targetsCalled, valueKeys } from "./values.js";

/**
 * @typedef {import("./scenario.js").Scenario} Scenario
 * @typedef {import("./scenario.js").Settings} Settings
 * @typedef {Map<keyof Settings, import("./values.js").Fault>} Faults
 */

/** What `gfxocc calc` takes where it is given nothing. */
const unsaid = {
  ...Object.fromEntries(counts.map((key) => [key, null])),
  wg: 256,
  wave: 0,
  cu_mode: false,
  padding: false,
};

export const hasSettings = () => keys.whatIf.some((key) => readFragment().has(key));

/**
 * On a calculator the link is the whole question. On a kernel's page it changes what it names.
 * @param {Data} data @param {Settings} original
 */
export function readLink(data, original) {
  const fragment = readFragment();
  /** @type {Faults} */
  const faults = new Map();
  /** @type {Record<string, unknown>} */
  const changes = data.command === "calc" && hasSettings() ? { ...unsaid } : {};

  const name = fragment.get("target");
  if (name !== null) {
    const candidates = targetsCalled(data.targets, name);
    const target = candidates.length === 1 ? candidates[0].name : null;
    if (data.command !== "calc" && target !== original.target)
      faults.set("target", {
        text: name,
        message: `The link is for ${name}, and this kernel is for ${original.target}.`,
      });
    else if (target) changes.target = target;
    else faults.set("target", targetFault(candidates, name));
  }
  for (const key of valueKeys) {
    const text = fragment.get(key);
    if (text === null) continue;
    const isLeftOut = text === "" && counts.some((each) => each === key);
    const read = isLeftOut ? { value: null } : readValue(key, text);
    if ("value" in read) changes[key] = read.value;
    else faults.set(key, { ...read, text: text.trim() });
  }
  return { wanted: changed(original, changes), faults };
}

/**
 * Padding and the like belong to one page's kernel, so such a link carries its answer.
 * @param {Scenario} scenario @param {Faults} faults Their texts go in as they were typed.
 * @returns {import("../fragment.js").Changes}
 */
export function linkOf({ answer, isCalculable, isPadded, settings }, faults) {
  const { cu_mode, target, wave, wg } = settings;
  return {
    target,
    ...Object.fromEntries(counts.map((key) => [key, settings[key] ?? ""])),
    wg,
    wave,
    cu_mode: Number(cu_mode),
    padding: Number(isPadded),
    waves: isCalculable || faults.size > 0 ? null : answer.waves_per_simd,
    // An empty count is one that is left out, so an empty field is a space.
    ...Object.fromEntries([...faults].map(([key, { text }]) => [key, text || " "])),
  };
}

/** A sentence, if the link was made with another answer. @param {Scenario} scenario */
export function disagreement({ answer }) {
  const waves = readFragment().get("waves");
  if (waves === null || Number(waves) === answer.waves_per_simd) return null;
  return (
    `The page that made this link answered ${counted(Number(waves), "wave")}: it knew more of ` +
    "its kernel, such as the compiler's padding."
  );
}
