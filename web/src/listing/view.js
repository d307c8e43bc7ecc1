// The listing: the curve, the source and the instructions, which all show one choice.
import { mapColumn, valueAt } from "../data.js";
import { button, card, fill, h } from "../dom.js";
import { linkWith, readFragment, rememberSoon } from "../fragment.js";
import { counted, grouped } from "../words.js";
import { indexListing, lineage, nextOf, splitPlace } from "./code.js";
import { curvePlot } from "./curve.js";
import { curveOfListing } from "./curves.js";
import { inspect } from "./inspector.js";
import { instructionPane } from "./instruction-pane.js";
import { widthOfMarks } from "./margin.js";
import { valueFinder } from "./registers.js";
import { sourcePane } from "./source-pane.js";

/**
 * @typedef {import("./code.js").Code} Code
 *
 * @typedef {object} Choice
 * @property {number} row
 * @property {string} place The row's line, or one that it is inlined at; empty if it has none.
 * @property {Loop} [loop] If it is the loop's heading that is chosen.
 * @property {import("./registers.js").Value | null} value
 *
 * @typedef {object} Actions
 * @property {(row: number, loop?: Loop) => void} choose
 * @property {(place: string) => void} chooseLine Again, it goes on to the line's next run of code.
 * @property {(place: string) => void} showLine Keeps the row.
 * @property {(loop: Loop) => void} chooseLoop
 * @property {(name: string, row: number, isResult: boolean) => void} chooseRegister
 * @property {() => void} dropRegister
 * @property {() => void} showBanks
 */

/** The lines to point out beside the chosen one. @param {Code} code @param {Choice} choice */
function relatedLines(code, { row, value }) {
  /** @param {number[] | undefined} rows @param {string} role @returns {[string, string][]} */
  const linesOf = (rows, role) =>
    (rows ?? []).map((at) => [valueAt(code.instructions.at, at), role]);
  const callers = lineage(code.calls, code.at(row).call);
  return new Map([
    ...linesOf([row], "caller"),
    ...callers.map(({ at }) => /** @type {[string, string]} */ ([at, "caller"])),
    ...linesOf(value?.lastReads, "last"),
    ...linesOf(value?.writes, "written"),
  ]);
}

/**
 * The browser's own search sees only the rows in view.
 * @param {Code} code @param {(rows: number[], isAgain: boolean) => void} goTo
 */
function searchBox(code, goTo) {
  const status = h("span", { class: "hint", role: "status" });
  /** @param {boolean} isAgain */
  function search(isAgain) {
    const text = field.value.trim().toLowerCase();
    const has = mapColumn(code.instructions.text, (each) => each.toLowerCase().includes(text));
    const matches = (/** @type {number} */ row) =>
      valueAt(has, row) || code.addresses[row] === text;
    const rows = text ? [...code.addresses.keys()].filter(matches) : [];
    fill(status, text && `${grouped(rows.length)} found`);
    goTo(rows, isAgain);
  }
  const field = h("input", {
    type: "search",
    placeholder: "Find an instruction",
    "aria-label": "Find an instruction; Enter goes to the next",
    oninput: () => search(false),
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && search(true),
  });
  return [status, field];
}

/**
 * Makes links of the lines and addresses that the listing has.
 * @param {Code} code @param {(word: string) => void} open
 * @returns {import("../blocks.js").Linker}
 */
function linkerOf(code, open) {
  const files = new Set(
    [...code.lines.keys(), ...code.texts.keys()].map((at) => splitPlace(at).file),
  );
  const names = [...files].map((file) => `|${file.replace(/[^\w]/g, "\\$&")}:\\d+\\b`).join("");
  // A line that is "gone" is one of the old build's.
  const pattern = new RegExp(`(?<![\\w./-])(0x[0-9a-f]+\\b|#\\d+\\b${names})(?! \\(gone\\))`);
  return (text) =>
    text.split(pattern).map((word) => {
      const isAddress = code.rowByAddress.has(word);
      if (!isAddress && !code.lines.has(word) && !code.texts.has(word)) return word;
      const href = linkWith({ at: isAddress ? word : null, line: isAddress ? null : word });
      const onclick = (/** @type {Event} */ event) => {
        event.preventDefault();
        open(word);
      };
      return h("a", { href, onclick }, word);
    });
}

/** @param {Code} code */
function sourceHint({ lines, texts, is_source_left_out, changed_files }) {
  if (lines.size === 0)
    return "There are no source lines; build with -gline-tables-only to get them.";
  if (is_source_left_out)
    return "This page holds no source. To get it, give --source-dir and leave out --no-source.";
  if (changed_files.length > 0)
    return "Source that changed since the build is not shown; build again to see it.";
  const isWhole = [...lines.keys()].every((place) => texts.has(place));
  return !isWhole && "Some source was not found; --source-dir says where to look.";
}

/**
 * @param {Listing} listing
 * @param {{onChoose: (address: number) => void, showBanks: () => void}} outside
 */
export function listingView(listing, { onChoose, showBanks }) {
  const code = indexListing(listing);
  const findValue = valueFinder(code);
  /** @type {Choice} */
  let choice = { row: code.peak.row, place: code.at(code.peak.row).at, value: null };

  /** @type {Actions} */
  const actions = {
    choose: (row, loop) => change({ row, loop, place: loop?.at ?? code.at(row).at }),
    chooseLine(place) {
      const rows = code.lines.get(place)?.rows ?? [choice.row];
      const starts = rows.filter((row, at) => row !== rows[at - 1] + 1);
      change({ place, row: nextOf(starts, place === choice.place ? choice.row : null) });
    },
    showLine: (place) => change({ place }),
    chooseLoop: (loop) => actions.choose(loop.row, loop),
    chooseRegister(name, row, isResult) {
      change({ row, place: code.at(row).at, value: findValue(name, row, isResult) });
      rememberSoon({
        registers: `${name} ${isResult ? "written" : "read"} ${code.addresses[row]}`,
      });
    },
    dropRegister() {
      change({ value: null });
      rememberSoon({ registers: null });
    },
    showBanks,
  };

  const curve = curvePlot(curveOfListing(code), actions.choose);
  const source = sourcePane(code, new Set(code.changed_lines), actions.chooseLine);
  const instructions = instructionPane(code, { ...actions, onView: curve.showView });
  const inspector = h("div", { class: "inspector", tabindex: -1 });

  function show() {
    curve.show(choice.row, code.lines.get(choice.place)?.rows ?? []);
    source.show(choice.place, relatedLines(code, choice));
    instructions.show(choice);
    const hadFocus = inspector.contains(document.activeElement);
    fill(inspector, inspect(code, actions, choice));
    if (hadFocus) inspector.focus({ preventScroll: true });
    onChoose(code.at(choice.row).address);
  }
  /** @param {Partial<Choice>} changes */
  function change(changes) {
    choice = { ...choice, loop: undefined, ...changes };
    show();
    const line = choice.place === code.at(choice.row).at ? null : choice.place;
    rememberSoon({ at: code.addresses[choice.row], line });
  }

  /** @returns {boolean} Whether the listing has all that the link names. */
  function followLink() {
    const [at, line, registers] = ["at", "line", "registers"].map((key) => readFragment().get(key));
    const row = at ? code.rowByAddress.get(at) : line ? code.lines.get(line)?.rows[0] : choice.row;
    const [name, side, address] = (registers ?? "").split(" ");
    const user = code.rowByAddress.get(address);
    const value = user === undefined ? null : findValue(name, user, side === "written");
    if (row !== undefined) choice = { row, place: line ?? code.at(row).at, value };
    return row !== undefined && (registers === null || value !== null);
  }
  const isFollowed = followLink();
  show();

  /** @param {number[]} rows @param {boolean} isAgain */
  function goTo(rows, isAgain) {
    const row = nextOf(rows, isAgain ? choice.row : choice.row - 1);
    if (row !== undefined) actions.choose(row);
  }
  const main = code.loops.find((loop) => loop.main);
  /** @param {string} label @param {number[]} rows */
  const stepper = (label, rows) =>
    rows.length > 0 && button(`${label} (${grouped(rows.length)})`, () => goTo(rows, true));
  const tools = [
    button("Peak", () => actions.choose(code.peak.row)),
    main && button("Main loop", () => actions.chooseLoop(main)),
    stepper("Next spill", code.spills),
    stepper("Next costly access", code.costly),
    ...searchBox(code, goTo),
  ];
  const hint = sourceHint(code);
  const panes = [code.lines.size > 0 && source.element, instructions.element];
  const element = card(
    "listing",
    `Listing: ${counted(code.length, "instruction")}`,
    h("div", { class: "tools" }, tools),
    !isFollowed &&
      h("p", { class: "warning", role: "alert" }, "This build does not have the link's place."),
    curve.element,
    h("div", { class: "panes", style: { "--marks": widthOfMarks(code) } }, panes),
    inspector,
    hint && h("p", { class: "hint" }, hint),
  );

  /** Brings a line or an address into view. @param {string} word */
  function open(word) {
    const row = code.rowByAddress.get(word);
    if (row !== undefined) actions.choose(row);
    else change({ place: word, row: code.lines.get(word)?.rows[0] ?? choice.row });
    element.scrollIntoView();
    (row === undefined ? source : instructions).element.focus({ preventScroll: true });
  }
  return { element, link: linkerOf(code, open) };
}
