// What to change, best first, and what the program had to assume.
import { bullets, card, facts, h } from "../dom.js";

/** @typedef {import("../blocks.js").Linker} Linker */

/** @type {Record<string, string>} */
const bases = {
  compiled: "Your own compiler built it",
  computed: "It follows from the code and the model",
  estimated: "It may be off; rebuild to know",
  measured: "Your profile shows it",
};

/** @param {Advice} advice @param {boolean} open @param {Linker} link */
function pieceOf(advice, open, link) {
  const { address, at, basis, code, edit, evidence, finding, outcome, remedy, saves } = advice;
  const places = [at, address !== null && `0x${address.toString(16)}`].filter(Boolean).join(" · ");
  const badge = h("span", { class: "badge", title: bases[basis] }, basis);
  const title = advice.is_minor ? `${finding} (minor)` : finding;
  return h(
    "li",
    { "data-code": code },
    h(
      "details",
      { open },
      h("summary", {}, link(title), h("span", { class: "at" }, link(places))),
      facts([
        ["Change", link(remedy)],
        ["Write", edit !== "" && h("code", { class: "edit" }, edit)],
        ["Gives", outcome !== "" && [outcome, " ", badge]],
        ["Saves", saves !== "" && saves],
        ["Why", evidence.length > 0 && link(evidence.join(" "))],
      ]),
    ),
  );
}

/** More would push the listing out of sight. */
const mostOpen = 2;

/**
 * @param {{ advice: Advice[], remarks: string[] }} kernel
 * @param {boolean} isFromCode @param {Linker} link
 */
export function adviceCard({ advice, remarks }, isFromCode, link) {
  const pieces = advice.map((piece, at) => pieceOf(piece, at < mostOpen && !piece.is_minor, link));
  const isSilent = pieces.length === 0 && remarks.length === 0;
  return card(
    "advice",
    "What to change",
    !isFromCode && h("p", { class: "hint" }, "From the kernel's counts, without all of its code."),
    pieces.length > 0 && h("ol", {}, pieces),
    isSilent && h("p", {}, "The counts show nothing that is worth changing."),
    ...remarks.map((remark) => h("p", {}, link(remark))),
  );
}

/** @param {string[]} notes @param {Linker} link */
export const notesCard = (notes, link) =>
  notes.length > 0 && card("notes", "Notes", bullets(notes.map(link)));
