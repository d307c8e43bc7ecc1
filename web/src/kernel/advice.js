// What to change, best first, and what the program had to assume.
import { showBlocks } from "../blocks.js";
import { bullets, card, facts, h } from "../dom.js";
import { noLinks, prose } from "../prose.js";

/** @typedef {import("../prose.js").Linker} Linker */

/** @type {Record<string, string>} */
const bases = {
  compiled: "Your own compiler built it",
  computed: "It follows from the code and the model",
  estimated: "It may be off; rebuild to know",
  measured: "Your profile shows it",
};

/** The manual's page on a rule. @param {Data} data @param {string} code */
function ruleOf(data, code) {
  /** @type {Linker} */
  const withTerms = (text) =>
    text.split(/\B\*(\w[\w -]*)\*\B/).map((part, at) => (at % 2 ? h("em", {}, part) : part));
  return h(
    "details",
    { class: "rule" },
    h("summary", {}, "About ", h("code", {}, code)),
    showBlocks(data.rules[code], withTerms),
  );
}

/** @param {Data} data @param {Advice} advice @param {boolean} open @param {Linker} link */
function pieceOf(data, advice, open, link) {
  const { address, at, basis, code, edit, evidence, finding, outcome, remedy, saves } = advice;
  const places = [at, address !== null && `0x${address.toString(16)}`].filter(Boolean).join(" · ");
  const badge = h("span", { class: "badge", title: bases[basis] }, basis);
  const sentences = (/** @type {string} */ text) => prose(text, link, address);
  const source = advice.is_measured ? "from your profile" : "estimated";
  const minor = "Its cure would save too little to be worth the edit";
  return h(
    "details",
    { class: advice.is_minor ? "piece minor" : "piece", "data-code": code, open },
    h(
      "summary",
      {},
      h("span", { class: "finding" }, sentences(finding)),
      " ",
      advice.is_minor && h("span", { class: "badge", title: minor }, "minor"),
      h("span", { class: "at" }, link(places, address)),
      " ",
      advice.share !== "" &&
        h("span", { class: "saves" }, `saves up to about ${advice.share} (${source})`),
    ),
    facts([
      ["Change", sentences(remedy)],
      ["Write", edit !== "" && h("code", { class: "edit" }, edit)],
      ["Gives", outcome !== "" && [...sentences(outcome), " ", badge]],
      ["Saves", saves !== "" && saves],
      ["Why", evidence.length > 0 && sentences(evidence.join(" "))],
      ["Rule", ruleOf(data, code)],
    ]),
  );
}

/** More would push the listing out of sight. */
const mostOpen = 2;

/**
 * @param {Data} data @param {Pick<Kernel, "advice" | "remarks" | "gaps">} kernel
 * @param {boolean} isFromCode @param {Linker} link
 */
export function adviceCard(data, { advice, gaps, remarks }, isFromCode, link) {
  const pieces = advice.map((piece, at) =>
    h("li", {}, pieceOf(data, piece, at < mostOpen && !piece.is_minor, link)),
  );
  const isSilent = pieces.length === 0 && remarks.length === 0;
  return card(
    "advice",
    "What to change",
    !isFromCode && h("p", { class: "hint" }, "From the kernel's counts, without all of its code."),
    isSilent && h("p", {}, "The counts show nothing that is worth changing."),
    ...remarks.map((remark) => h("p", { class: "remark" }, prose(remark, link))),
    pieces.length > 0 && h("ol", {}, pieces),
    gaps.length > 0 &&
      h(
        "div",
        { class: "gaps" },
        h("h3", { class: "warning" }, "What could not be judged"),
        bullets(gaps.map((gap) => prose(gap, link))),
      ),
  );
}

/** @param {string[]} notes @param {Linker} [link] */
export const notesCard = (notes, link = noLinks) =>
  notes.length > 0 && card("notes", "Notes", bullets(notes.map((note) => prose(note, link))));
