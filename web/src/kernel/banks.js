// The lanes of a conflicting LDS access against the banks, today and after each cure.
import { times } from "../data.js";
import { card, fill, h } from "../dom.js";
import { counted, withoutFolders } from "../words.js";

/** @typedef {Access & {banks: BankMap[]}} Conflict */

/** @param {BankMap} map */
function verdictOf({ cycles, ideal_cycles, is_misaligned, ways }) {
  const conflict = is_misaligned ? "misaligned" : ways > 1 ? `${ways}-way` : "no conflict";
  const tone = cycles > ideal_cycles ? "bad" : "good";
  const ideal = cycles > ideal_cycles ? ` instead of ${ideal_cycles}` : "";
  return h("span", { class: tone }, `${conflict}, ${counted(cycles, "cycle")}${ideal}`);
}

/** A row for each lane, and a block of rows for each group. @param {BankMap} map */
function gridOf({ banks, banks_per_lane, lanes }) {
  const groups = [...new Set(lanes.map(({ group }) => group))];
  /** @param {BankMap["lanes"][number]} each */
  function laneRow({ address, bank, lane, turns }) {
    const cells = times(banks_per_lane, (at) =>
      h("i", { style: { "grid-column": ((bank + at) % banks) + 1 } }),
    );
    const title = `Lane ${lane}: address ${address}, bank ${bank}, ${counted(turns, "turn")}`;
    return h("div", { class: turns > 1 ? "lane waits" : "lane", title }, cells);
  }
  const blocks = groups.flatMap((group) => {
    const members = lanes.filter((each) => each.group === group);
    const label = h("span", {}, `lane ${members[0].lane}`);
    return [label, h("div", { class: "group" }, members.map(laneRow))];
  });
  const scale = times(banks / 8, (at) => h("span", {}, 8 * at));
  const used = new Set(lanes.map(({ bank }) => bank)).size;
  const label = `${counted(lanes.length, "lane")} start on ${counted(used, "bank")} of ${banks}`;
  return h(
    "div",
    { class: "bank-grid", style: { "--banks": banks }, role: "img", "aria-label": label },
    h("span", {}, "bank"),
    h("div", { class: "scale" }, scale),
    blocks,
  );
}

/** @param {BankMap} map */
const figureOf = (map) =>
  h("figure", {}, h("figcaption", {}, h("b", {}, map.title), verdictOf(map)), gridOf(map));

/**
 * @param {Access[]} accesses
 * @returns {{element: HTMLElement, show: (address: number) => void, menu: HTMLElement} | null}
 */
export function banksCard(accesses) {
  const conflicts = /** @type {Conflict[]} */ (accesses.filter(({ banks }) => banks));
  if (conflicts.length === 0) return null;
  const options = conflicts.map(({ address, at, mark, mnemonic }) => {
    const words = [`0x${address.toString(16)}`, withoutFolders(at), mnemonic, mark];
    return h("option", {}, words.filter(Boolean).join(" · "));
  });
  const menu = h("select", { "aria-label": "LDS access", onchange: () => draw() }, options);
  const sentence = h("p");
  const figures = h("div", { class: "bank-maps" });
  function draw() {
    const { banks, text } = conflicts[menu.selectedIndex];
    fill(sentence, text, banks.length === 1 && " No padding or swizzle was found that helps.");
    fill(figures, banks.map(figureOf));
  }
  menu.selectedIndex = Math.max(conflicts.findIndex(({ is_worst }) => is_worst), 0);
  draw();
  const hint =
    "Each row is a lane of the costliest wave, at the instruction's first address. The lanes of " +
    "a block are served together, and those that want different words of one bank take turns.";
  const parts = [h("p", { class: "hint" }, hint), menu, sentence, figures];
  return {
    element: card("banks", "LDS banks", parts),
    menu,
    show(address) {
      const index = conflicts.findIndex((conflict) => conflict.address === address);
      if (index < 0 || index === menu.selectedIndex) return;
      menu.selectedIndex = index;
      draw();
    },
  };
}
