// All kernels: the overview, the filters and one page of the table.
import { asides } from "./asides.js";
import { shownColumn, valueAt } from "./data.js";
import { fill, h } from "./dom.js";
import { readFragment, remember, wholeNumber } from "./fragment.js";
import { kernelTable } from "./kernel-table.js";
import { overview } from "./overview.js";
import { selectRows, traits } from "./query.js";
import { tradeOffCard } from "./trade-off.js";
import { byGeneration, counted, grouped } from "./words.js";

/** @typedef {(changes: import("./fragment.js").Changes) => void} Change */

const pageLength = 100;

const signs =
  "A workgroup size with ≤ is the declared bound, and one with ? is assumed; give the real size " +
  "with --wg. A lone ? is unknown, and + means more at run time.";

/** A diff's verdicts with their counts, in the table's order. @param {Table} table */
function verdictCounts(table) {
  const verdicts = shownColumn(table, "VERDICT");
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (let row = 0; row < table.length; ++row) {
    const [verdict] = valueAt(verdicts, row);
    if (verdict) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  }
  return [...counts];
}

/**
 * The search box and the menus, each named by its key in the fragment.
 * @param {Data} data @param {string[]} verdicts @param {Change} change
 */
function filtersOf(data, verdicts, change) {
  /** @param {Event} event */
  const oninput = (event) => {
    const { name, value } = /** @type {HTMLInputElement} */ (event.target);
    change({ [name]: value || null });
  };
  /** @param {string} name @param {string} any @param {string[][]} choices Values and labels. */
  const menu = (name, any, choices) => {
    const options = [["", any], ...choices].map(([value, label]) =>
      h("option", { value }, label ?? value),
    );
    return h("select", { name, "aria-label": any, hidden: choices.length < 2, oninput }, options);
  };
  const targets = shownColumn(data.table, "TARGET").values.map(([text]) => text);
  const placeholder = "Search kernels";
  return [
    h("input", { type: "search", name: "q", placeholder, "aria-label": placeholder, oninput }),
    menu("verdict", "Any verdict", verdicts.map((verdict) => [verdict])),
    menu("on", "Any target", targets.sort(byGeneration).map((target) => [target])),
    menu("limiter", "Any limiter", Object.entries(data.limiters)),
    menu("only", "All kernels", Object.entries(traits).map(([key, { label }]) => [key, label])),
  ];
}

/** @param {Change} change */
function pagerOf(change) {
  let page = 1;
  /** @param {string} label @param {number} step */
  const button = (label, step) =>
    h("button", { type: "button", onclick: () => change({ page: page + step }) }, label);
  const [previous, next] = [button("Previous", -1), button("Next", 1)];
  const status = h("span", { role: "status" });
  return {
    element: h("div", { class: "pager" }, status, previous, next),
    /**
     * @param {number[]} rows @param {number} wanted
     * @returns {number[]} The rows of that page, or of the nearest one.
     */
    turn(rows, wanted) {
      const pages = Math.ceil(rows.length / pageLength);
      page = Math.max(Math.min(wanted, pages), 1);
      const first = (page - 1) * pageLength;
      const visible = rows.slice(first, first + pageLength);
      const range = pages > 1 && `${grouped(first + 1)}–${grouped(first + visible.length)} of `;
      fill(status, range, counted(rows.length, "kernel"));
      previous.hidden = next.hidden = pages <= 1;
      previous.ariaDisabled = `${page === 1}`;
      next.ariaDisabled = `${page >= pages}`;
      return visible;
    },
  };
}

/** @param {Data} data */
export function listView(data) {
  /** @type {Change} */
  const change = (changes) => {
    remember({ page: null, ...changes });
    show();
  };
  const verdicts = verdictCounts(data.table);
  const filters = filtersOf(data, verdicts.map(([verdict]) => verdict), change);
  const targets = overview(data, change);
  const table = kernelTable(data, change);
  const pager = pagerOf(change);

  function show() {
    const query = readFragment();
    for (const filter of filters) filter.value = query.get(filter.name) ?? "";
    targets.show(query.get("on"));
    const rows = pager.turn(selectRows(data, query), wholeNumber(query.get("page")) ?? 1);
    table.show(rows, query.get("sort") ?? "");
  }
  show();

  const tally = verdicts.map(([verdict, count]) =>
    h("span", { class: "badge", "data-verdict": verdict }, `${grouped(count)} ${verdict}`),
  );
  const title =
    data.command === "sweep"
      ? counted(data.variants.length, "variant")
      : counted(data.table.length, "kernel");
  const toolbar = h("div", { class: "toolbar" }, filters, pager.element);
  const legend = h("p", { class: "hint" }, signs);
  const listing = h("section", { class: "card listing" }, toolbar, table.element, legend);
  return [
    h("div", { class: "title" }, h("h1", { tabindex: -1 }, title), tally),
    asides(data, true),
    data.command === "sweep" ? tradeOffCard(data) : targets.element,
    data.table.length > 0 && listing,
    asides(data, false),
  ];
}
