// All that is known of the chosen instruction, loop and register. Its buttons give the keyboard
// what the pointer has in the panes.
import { button, facts, h } from "../dom.js";
import { counted, grouped, withoutFolders } from "../words.js";
import { lineage } from "./code.js";
import { loopFacts, loopTitle } from "./instruction-pane.js";
import { spillKinds } from "./margin.js";
import { shareText } from "./trip.js";

/**
 * @typedef {import("./code.js").Code} Code
 * @typedef {import("./view.js").Actions} Actions
 */

const mostLinks = 6;

/** @param {Code} code @param {Actions} actions @param {number[]} rows */
function rowLinks(code, actions, rows) {
  const links = rows.slice(0, mostLinks).map((row) => {
    const place = withoutFolders(code.at(row).at);
    const label = place ? `${code.addresses[row]} (${place})` : code.addresses[row];
    return button(label, () => actions.choose(row), "link");
  });
  return rows.length > mostLinks
    ? [...links, `and ${grouped(rows.length - mostLinks)} more`]
    : links;
}

/**
 * Innermost first.
 * @param {Code} code @param {Actions} actions @param {Instruction} instruction
 */
function inlineChain(code, actions, { at, call }) {
  const calls = lineage(code.calls, call);
  return [at, ...calls.map((each) => each.at)].map((place, depth) =>
    h(
      "span",
      { class: "frame" },
      depth > 0 && "inlined at ",
      place ? button(place, () => actions.showLine(place), "link") : "?",
      calls[depth] && [" in ", h("code", { title: calls[depth].function }, calls[depth].function)],
    ),
  );
}

/** @param {Callee} callee */
function calleeOf({ name, spills }) {
  const counts = Object.entries(spills).map(([kind, count]) =>
    counted(count, `${kind === "agpr" ? "AGPR" : kind} spill instruction`),
  );
  const spilling = counts.length > 0 && h("span", { class: "warning" }, counts.join(", "));
  return h("span", {}, h("code", {}, name), spilling && [", with ", spilling]);
}

/**
 * What a row takes of the trip, and the other end of its waits.
 * @param {Code} code @param {Actions} actions @param {number} row
 * @returns {Parameters<typeof facts>[0]}
 */
function tripFacts(code, actions, row) {
  const { trip } = code;
  const cost = trip?.costs.get(row);
  if (!trip || !cost) return [];
  const wait = trip.waits.get(row);
  const amount = (/** @type {number} */ share) =>
    trip.per_trip === null ? shareText(share) : `${trip.figure(share)} (${shareText(share)})`;
  const waiting = cost.waiting > 0 ? `, of which ${trip.figure(cost.waiting)} waiting` : "";
  const counter = wait && cost.waiting > 0 ? ` for ${wait.counter}` : "";
  /** @param {Wait["loads"]} accesses */
  const links = (accesses = []) => {
    const rows = [...new Set(accesses.flatMap(code.rowsOf))].filter((each) => each !== row);
    const earlier = accesses.filter(({ trips_ahead }) => trips_ahead > 0).length;
    const issued = earlier > 0 && `${grouped(earlier)} issued in an earlier trip`;
    return rows.length > 0 && [...rowLinks(code, actions, rows), issued];
  };
  const waits = trip.waitsFor.get(row);
  return [
    [
      trip.per_trip === null ? "Samples" : "Cycles",
      `${amount(cost.share)} of a trip${waiting}${counter}; ${trip.basis}`,
    ],
    ["Its loads", links(wait?.loads)],
    ["Its stores", links(wait?.stores)],
    ["Its wait", waits && rowLinks(code, actions, waits)],
  ];
}

/** @param {Instruction} instruction */
const liveCounts = ({ agprs, sgprs, total_vgprs, vgprs }) =>
  (agprs > 0
    ? `${counted(vgprs, "VGPR")} + ${counted(agprs, "AGPR")} (taking ${total_vgprs})`
    : counted(total_vgprs, "VGPR")) + `, ${counted(sgprs, "SGPR")}`;

/** @param {Code} code @param {Actions} actions @param {import("./view.js").Choice} choice */
function instructionFacts(code, actions, { row }) {
  const instruction = code.at(row);
  const { at, reads, spill, target, text, writes } = instruction;
  const access = code.accesses.get(row);
  const loop = code.loops[instruction.loop ?? -1];
  /** @param {string} names @param {boolean} isResult */
  const registers = (names, isResult) =>
    names !== "" &&
    names
      .split(" ")
      .map((name) => button(name, () => actions.chooseRegister(name, row, isResult), "register"));
  return facts([
    [code.addresses[row], h("code", {}, text)],
    ["Live", liveCounts(instruction)],
    ...tripFacts(code, actions, row),
    ["Source", at !== "" && inlineChain(code, actions, instruction)],
    ["Spill", spill && spillKinds[spill].words],
    ["Calls", code.callees.get(row)?.map(calleeOf)],
    [
      "Access",
      access && [access.text, access.banks && button("Show the banks", actions.showBanks, "link")],
    ],
    ["Writes", registers(writes, true)],
    ["Reads", registers(reads, false)],
    ["Jumps to", target !== null && rowLinks(code, actions, [target])],
    ["In", loop && button(loopTitle(loop), () => actions.chooseLoop(loop), "link")],
  ]);
}

/** @param {Code} code @param {Actions} actions @param {import("./registers.js").Value} value */
function valueFacts(code, actions, value) {
  const { isFromLaunch, lastReads, live, name, outlivesReads, reads, writes } = value;
  const links = (/** @type {number[]} */ rows) => rowLinks(code, actions, rows);
  const again = outlivesReads && "It stays live after that, for the next trip or another path.";
  return facts([
    ["Register", [h("code", {}, name), button("Let go", actions.dropRegister, "link")]],
    [
      "Written",
      isFromLaunch || writes.length > 0
        ? [isFromLaunch && "at launch ", ...links(writes)]
        : "never",
    ],
    ["Last read", reads.length > 0 ? [...links(lastReads), again] : "never"],
    ["Read", `by ${counted(reads.length, "instruction")}, and live at ${grouped(live.size)}`],
  ]);
}

/** @param {Code} code @param {Actions} actions @param {import("./view.js").Choice} choice */
export function inspect(code, actions, choice) {
  const { loop, value } = choice;
  const hint = "Choose a register to see where its value is written and last read.";
  return [
    loop
      ? facts([
          [loop.main ? "Main loop" : "Loop", `at ${loop.at}, depth ${loop.depth}`],
          ["A trip", loopFacts(loop)],
          ["Counted", "for one wave, on the longest path, without inner loops"],
        ])
      : instructionFacts(code, actions, choice),
    value ? valueFacts(code, actions, value) : !code.is_mir && h("p", { class: "hint" }, hint),
  ];
}
