// The listing: the curve, the source and the instructions, which all show one choice.
import { valueAt } from "../data.js";
import { button, card, fill, h } from "../dom.js";
import { readFragment, rememberAsStep, rememberSoon } from "../fragment.js";
import { counted, grouped } from "../words.js";
import { awaitedRows, indexListing, lineage, nextOf } from "./code.js";
import { curvePlot } from "./curve.js";
import { curveOfListing } from "./curves.js";
import { inspect } from "./inspector.js";
import { instructionPane } from "./instruction-pane.js";
import { keysOf, linkerOf } from "./links.js";
import { marginLegend, widthsOfMargins } from "./margin.js";
import { valueFinder } from "./registers.js";
import { searchBox, startsOf } from "./search.js";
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
function relatedLines(code, { place, row, value }) {
  /** @param {number[] | undefined} rows @param {string} role @returns {[string, string][]} */
  const linesOf = (rows, role) =>
    (rows ?? []).map((at) => [valueAt(code.instructions.at, at), role]);
  const callers = lineage(code.calls, code.at(row).call);
  return new Map([
    [place, "caller"], // A line without code cannot be chosen, but a link may point at it.
    ...linesOf([row], "caller"),
    ...callers.map(({ at }) => /** @type {[string, string]} */ ([at, "caller"])),
    ...linesOf(awaitedRows(code, row), "awaited"),
    ...linesOf(value?.lastReads, "last"),
    ...linesOf(value?.writes, "written"),
  ]);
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
 * @param {object} outside
 * @param {boolean} outside.opensOnCycles On the dearest instruction, and not on the peak.
 * @param {(address: number) => void} outside.onChoose
 * @param {() => void} outside.showBanks
 */
export function listingView(listing, { opensOnCycles, onChoose, showBanks }) {
  const code = indexListing(listing);
  const findValue = valueFinder(code);
  const liveAt = (/** @type {number} */ row) => valueAt(code.instructions.total_vgprs, row);
  const shareAt = (/** @type {number} */ row) => code.trip?.costs.get(row)?.share ?? 0;
  const dearest = [...(code.trip?.costs.keys() ?? [])].sort((a, b) => shareAt(b) - shareAt(a));
  const first = (opensOnCycles ? dearest.at(0) : undefined) ?? code.peak.row;
  /** @type {Choice} */
  let choice = { row: first, place: code.at(first).at, value: null };

  /** @type {Actions} */
  const actions = {
    choose: (row, loop) => change({ row, loop, place: loop?.at ?? code.at(row).at }),
    chooseLine(place) {
      const rows = code.lines.get(place)?.rows ?? [choice.row];
      const starts = startsOf(rows);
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
    rememberSoon(keysOf(code, choice));
  }

  const missing = "This build does not have the link's place.";
  const warning = h("p", { class: "warning", role: "alert" }, missing);
  function followLink() {
    const [at, line, registers] = ["at", "line", "registers"].map((key) => readFragment().get(key));
    const row = at ? code.rowByAddress.get(at) : line ? code.lines.get(line)?.rows[0] : first;
    const [name, side, address] = (registers ?? "").split(" ");
    const user = code.rowByAddress.get(address);
    const value = user === undefined ? null : findValue(name, user, side === "written");
    if (row !== undefined) choice = { row, place: line ?? code.at(row).at, value };
    warning.hidden = row !== undefined && (registers === null || value !== null);
    show();
  }
  followLink();

  /** @param {number[]} rows @param {boolean} isAgain */
  function goTo(rows, isAgain) {
    const row = nextOf(rows, isAgain ? choice.row : choice.row - 1);
    if (row !== undefined) actions.choose(row);
  }
  const main = code.loops.find((loop) => loop.main);
  /** @param {string} label @param {number[]} rows */
  const stepper = (label, rows) =>
    rows.length > 0 && button(`${label} (${grouped(rows.length)})`, () => goTo(rows, true));
  const waits = [...(code.trip?.waits ?? [])].flatMap(([row, { share }]) => (share ? row : []));
  const nextWait = button(`Next wait (${grouped(waits.length)})`, () =>
    actions.choose(waits[(waits.indexOf(choice.row) + 1) % waits.length]),
  );
  nextWait.title = "The waits that cost cycles, the dearest first";
  const tools = [
    button("Peak", () => actions.choose(code.peak.row)),
    main && button("Main loop", () => actions.chooseLoop(main)),
    waits.length > 0 && nextWait,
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
    warning,
    curve.element,
    marginLegend(code),
    h("div", { class: "panes", style: widthsOfMargins(code) }, panes),
    inspector,
    hint && h("p", { class: "hint" }, hint),
  );

  element.addEventListener("linkchange", followLink);

  /** @param {import("./links.js").Goal} goal */
  function open({ loop, place, row = choice.row }) {
    rememberAsStep(keysOf(code, { place, row }));
    change({ loop, place, row });
    element.scrollIntoView();
    instructions.element.focus({ preventScroll: true });
  }
  return {
    element,
    link: linkerOf(code, liveAt, open),
    linkToCycles: linkerOf(code, shareAt, open),
  };
}
