// Shortens the long names of a template's instantiations to what tells them apart: namespaces go
// first, and then the arguments that all of them share.
import { addTo } from "../data.js";

const longestWhole = 64;
/** A shorter stretch is not worth an ellipsis. */
const longestKept = 16;
/** Below this, brackets are only text. */
const deepest = 16;

/**
 * `tile<int, 4>` is the lead "tile<", two items, and the end ">".
 * @typedef {{before: string, lead: string, items: Term[]}} List `before` is all up to its items.
 * @typedef {{text: string, lists: List[], end: string}} Term
 */

/** @param {string} text @returns {Term} */
function termOf(text, level = 0) {
  /** @type {List[]} */
  const lists = [];
  let [depth, from] = [0, 0];
  for (const { 0: sign, index = 0 } of level < deepest ? text.matchAll(/[<(]|[>)]|, /g) : []) {
    if ("<(".includes(sign)) {
      if (depth++ > 0) continue;
      const before = text.slice(0, index + 1);
      lists.push({ before, lead: before.slice(from), items: [] });
      from = index + 1;
    } else if (depth > 0 && (sign === ", " ? depth === 1 : --depth === 0)) {
      lists[lists.length - 1].items.push(termOf(text.slice(from, index), level + 1));
      from = sign === ", " ? index + sign.length : index;
    }
  }
  return depth > 0 ? { text, lists: [], end: text } : { text, lists, end: text.slice(from) };
}

/** @param {Term} term @param {Term[]} rivals Those that stand in its place in other names. */
function shortened({ end, lists }, rivals) {
  const parts = lists.map(({ before, items, lead }, at) => {
    // The others have already been told apart by what comes before this list.
    let others = rivals.flatMap(({ lists: theirs }) =>
      theirs[at]?.before === before ? [theirs[at].items] : [],
    );
    let shared = "";
    /** @type {string[]} */
    const shown = [];
    const endRun = () => shared && shown.push(shared.length > longestKept ? "…" : shared);
    items.forEach((item, index) => {
      const peers = others.map((each) => each[index]);
      if (peers.every((peer) => peer?.text === item.text)) {
        shared += shared ? `, ${item.text}` : item.text;
        return;
      }
      endRun();
      shared = "";
      shown.push(shortened(item, peers.filter(Boolean)));
      // Parameters say less than a template's arguments, so the first that differs is enough.
      if (lead.endsWith("(")) others = others.filter((each) => each[index]?.text === item.text);
    });
    endRun();
    return lead + shown.join(", ");
  });
  return parts.join("") + end;
}

/** @param {string} name */
const withoutScopes = (name) =>
  name.replace(/(?<![\w:])(?:\w+::|\(anonymous namespace\)::)+(?=\w)/g, "");

/**
 * Applies `change` to the texts that it does not make alike.
 * @param {string[]} texts @param {(text: string, at: number) => string} change
 */
function keepingApart(texts, change) {
  const changed = texts.map(change);
  /** @type {Map<string, string[]>} */
  const sources = new Map();
  changed.forEach((text, at) => addTo(sources, text, texts[at]));
  return changed.map((text, at) => (new Set(sources.get(text)).size > 1 ? texts[at] : text));
}

/**
 * Labels for kernels that are shown together. Overloads have one name, and go by their signatures.
 * @param {{name: string, signature: string}[]} kernels
 */
export function labelsOf(kernels) {
  const signatures = kernels.map(({ signature }) => signature.replace(/^void /, ""));
  const whole = keepingApart(signatures, (_, at) => kernels[at].name);
  const isLong = whole.map(({ length }) => length > longestWhole);
  const names = keepingApart(whole, (name, at) => (isLong[at] ? withoutScopes(name) : name));
  const terms = names.map((name) => termOf(name));
  return keepingApart(names, (name, at) =>
    name.length > longestWhole ? shortened(terms[at], terms) : name,
  );
}
