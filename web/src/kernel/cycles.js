// Where the cycles of one trip through the hot code go, and what that rests on.
import { showBlocks } from "../blocks.js";
import { bullets, card, h } from "../dom.js";
import { prose } from "../prose.js";

const meaning =
  "A trip is one pass of a wave through the hot loop, or through the whole kernel if it has no " +
  "loop. Its cycles are not the kernel's time. Waiting is no saving: other waves may fill it.";

/** @param {Note} note */
export const isAboutCycles = ({ code }) => code.startsWith("cycles_");

/** Sets each list of bars, with its heading, beside the next. @param {HTMLElement} blocks */
function pairBars(blocks) {
  const lists = [...blocks.querySelectorAll(".bars")];
  const pair = h("div", { class: "grid shares-of-trip" });
  lists.at(-1)?.after(pair);
  pair.append(...lists.map((list) => h("div", {}, list.previousElementSibling, list)));
  return blocks;
}

/**
 * @param {Block[] | undefined} blocks Absent if there are no cycles; the notes then say why.
 * @param {Note[]} notes @param {import("../prose.js").Linker} link
 */
export function cyclesCard(blocks, notes, link) {
  const sentences = notes.length > 0 && bullets(notes.map(({ text }) => prose(text, link)));
  if (!blocks) return sentences && card("cycles", "Cycles", sentences);
  return card(
    "cycles",
    "Cycles of one trip",
    h("p", { class: "hint" }, meaning),
    pairBars(showBlocks(blocks, link)),
    sentences && [h("h3", {}, "Notes on these figures"), sentences],
  );
}
