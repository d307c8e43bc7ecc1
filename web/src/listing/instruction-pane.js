// The instructions, with a bracket and a line of facts for each loop.
import { times, valueAt } from "../data.js";
import { h } from "../dom.js";
import { withoutFolders } from "../words.js";
import { awaitedRows, lineage } from "./code.js";
import { cyclesBar, liveBar, longest, marksOf, tinted } from "./margin.js";
import { createPane } from "./pane.js";
import { registerPattern, registersIn } from "./registers.js";

/**
 * @typedef {import("./code.js").Code} Code
 * @typedef {import("./registers.js").Value} Value
 * @typedef {{row: number, loop?: Loop}} Item A loop's heading stands before the loop's first row.
 */

const mostBrackets = 8;

/** @param {Loop} loop */
export const loopTitle = ({ at, main }) =>
  `${main ? "Main loop" : "Loop"} at ${withoutFolders(at)}`;

/** @param {Loop} loop */
export const loopFacts = ({ figures }) =>
  figures.map(([words, figure]) => `${words} ${figure}`).join(" · ");

/**
 * The instruction's words, with the operands that are registers apart.
 * @param {Instruction} instruction @param {number} row @param {Value | null} value
 */
function wordsOf({ reads, text, writes }, row, value) {
  const [mnemonic] = text.split(" ", 1);
  const rest = text.slice(mnemonic.length);
  const names = [...(rest.match(registerPattern) ?? [])];
  const [read, unnamed] = [registersIn(reads), new Set(registersIn(writes))];
  const operands = rest.split(registerPattern).flatMap((between, at) => {
    const registers = registersIn(names[at] ?? "");
    // Results come first, so a register's first mention is the one that is written.
    const isResult = registers.filter((register) => unnamed.delete(register)).length > 0;
    if (!isResult && !registers.some((register) => read.includes(register)))
      return [between, names[at]];
    const isHere =
      value &&
      ((value.writes.includes(row) && isResult) ||
        (value.reads.includes(row) && (!isResult || names.lastIndexOf(names[at]) === at)));
    const isChosen = isHere && registers.some((register) => value.registers.includes(register));
    const attributes = {
      class: isChosen ? "register chosen" : "register",
      "data-result": isResult,
    };
    return [between, h("span", attributes, names[at])];
  });
  return [h("b", {}, mnemonic), ...operands];
}

/** @param {Value | null} value @param {number} row */
function lifeOf(value, row) {
  if (!value) return null;
  if (value.writes.includes(row)) return "written";
  if (value.lastReads.includes(row)) return "last";
  if (value.reads.includes(row)) return "read";
  return value.live.has(row) ? "live" : null;
}

/**
 * @param {Code} code
 * @param {object} actions
 * @param {(row: number, loop?: Loop) => void} actions.choose
 * @param {(name: string, row: number, isResult: boolean) => void} actions.chooseRegister
 * @param {(first: number, last: number) => void} actions.onView
 */
export function instructionPane(code, { choose, chooseRegister, onView }) {
  const nests = code.loops.map((_, index) => lineage(code.loops, index).reverse());
  /** The loops around a row, outermost first. @param {number} row */
  const nestOf = (row) => nests[valueAt(code.instructions.loop, row) ?? -1] ?? [];
  const lanes = Math.min(
    nests.reduce((most, { length }) => Math.max(most, length), 0),
    mostBrackets,
  );

  /** @type {Item[]} */
  const items = [];
  /** @type {Map<Loop, number>} */
  const headings = new Map();
  const indexOfRow = times(code.length, (row) => {
    for (const loop of nestOf(row))
      if (!headings.has(loop)) headings.set(loop, items.push({ row, loop }) - 1);
    return items.push({ row }) - 1;
  });
  /** @param {number} index */
  function loopsAt(index) {
    const item = items[index];
    return item?.loop ? nests[code.loops.indexOf(item.loop)] : item ? nestOf(item.row) : [];
  }
  /** @param {number} index */
  function bracketsAt(index) {
    const [above, here, below] = [index - 1, index, index + 1].map(loopsAt);
    return times(lanes, (lane) => {
      const loop = here[lane];
      const shapes = [
        loop?.main && "main",
        loop !== above[lane] && "opens",
        loop !== below[lane] && "closes",
      ];
      return h("i", { class: loop && ["bracket", ...shapes.filter(Boolean)].join(" ") });
    });
  }

  /** @type {Set<number>} */
  let related = new Set();
  /** @type {Set<number>} */
  let awaited = new Set();
  /** @type {Value | null} */
  let value = null;

  /** @param {number} index */
  function draw(index) {
    const { loop, row } = items[index];
    const brackets = h("span", { class: "brackets" }, bracketsAt(index));
    if (loop) {
      const facts = h("span", {}, h("b", {}, loopTitle(loop)), ` ${loopFacts(loop)}`);
      return h("div", { class: "item loop" }, brackets, facts);
    }
    const instruction = code.at(row);
    const { at, target, total_vgprs } = instruction;
    const attributes = {
      class: related.has(row) ? "item related" : "item",
      "data-address": code.addresses[row],
      "data-place": at,
      "data-role": awaited.has(row) && "awaited",
    };
    return h(
      "div",
      attributes,
      brackets,
      h("span", { class: "number" }, code.addresses[row].replace("0x", "")),
      liveBar(code, total_vgprs),
      code.trip && cyclesBar(code.trip, code.trip.costs.get(row)?.share, code.trip.mostOfRow),
      marksOf(code, [row]),
      h("span", { class: "life", "data-life": lifeOf(value, row) }),
      tinted(at, wordsOf(instruction, row, value)),
      target !== null && h("span", { class: "jump" }, `→ ${code.addresses[target]}`),
    );
  }

  const pane = createPane({
    name: "instructions",
    label: "Instructions",
    length: items.length,
    columns: longest(code.instructions.text.values),
    draw,
    isOption: () => true,
    onChoose(index, target) {
      const { loop, row } = items[index];
      if (target?.matches(".register"))
        chooseRegister(`${target.textContent}`, row, target.hasAttribute("data-result"));
      else if (target?.matches(".jump")) choose(code.at(row).target ?? row);
      else choose(row, loop);
    },
    onView: (first, last) => last >= first && onView(items[first].row, items[last].row),
  });
  return {
    element: pane.element,
    /** @param {import("./view.js").Choice} choice */
    show(choice) {
      related = new Set(code.lines.get(choice.place)?.rows);
      awaited = new Set(choice.loop ? [] : awaitedRows(code, choice.row));
      value = choice.value;
      pane.show((choice.loop && headings.get(choice.loop)) ?? indexOfRow[choice.row]);
    },
  };
}
