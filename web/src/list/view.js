// All kernels: the overview, the filters and one page of the table.
import { asides } from "../asides.js";
import { shownColumn, valueAt } from "../data.js";
import { button, fill, h } from "../dom.js";
import { readFragment, remember, wholeNumber } from "../fragment.js";
import { notesCard } from "../kernel/advice.js";
import { byGeneration, counted, grouped, verdictWords } from "../words.js";
import { familiesCard } from "./families.js";
import { kernelTable } from "./kernels.js";
import { overview } from "./overview.js";
import { kernelKeys, matching, sortRows, traits } from "./query.js";
import { tradeOffCard } from "./trade-off.js";

/** @typedef {(changes: import("../fragment.js").Changes) => void} Change */

const pageLength = 100;

const signs =
  "A workgroup size with ≤ is the declared bound, and one with ? is assumed; give the real size " +
  "with --wg. A lone ? is unknown, and + means more at run time.";

const trips =
  "A trip is one pass of a wave through the hot loop, or through the whole kernel if it has no " +
  "loop. Its cycles are not the kernel's time, and do not compare kernels that do different work.";

/** The verdicts that occur, worst first, with their counts. @param {Data} data */
function verdictCounts({ table, verdicts }) {
  const column = shownColumn(table, "VERDICT");
  const counts = new Map(verdicts.map((verdict) => [verdict, 0]));
  for (let row = 0; row < table.length; ++row) {
    const [verdict] = valueAt(column, row);
    counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  }
  return [...counts].filter(([verdict, count]) => verdict !== "" && count > 0);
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
  function menu(name, any, choices) {
    // A link from another page may filter by what this one lacks, and that must show.
    const linked = readFragment().get(name);
    const isForeign = !!linked && !choices.some(([value]) => value === linked);
    const all = [["", any], ...choices, ...(isForeign ? [[linked, `${linked} (not here)`]] : [])];
    const options = all.map(([value, label]) => h("option", { value }, label ?? value));
    const hidden = choices.length < 2 && !linked;
    return h("select", { name, "aria-label": any, hidden, oninput }, options);
  }
  const targets = shownColumn(data.table, "TARGET").values.map(([text]) => text);
  const placeholder = "Search kernels";
  return [
    h("input", { type: "search", name: "q", placeholder, "aria-label": placeholder, oninput }),
    menu(
      "verdict",
      "Any verdict",
      verdicts.map((verdict) => [verdict]),
    ),
    menu(
      "on",
      "Any target",
      targets.sort(byGeneration).map((target) => [target]),
    ),
    menu("limiter", "Any limiter", Object.entries(data.limiters)),
    menu(
      "only",
      "All kernels",
      Object.entries(traits).map(([key, { label }]) => [key, label]),
    ),
  ];
}

/** @param {string} noun What a row is. @param {Change} change */
function pagerOf(noun, change) {
  let page = 1;
  const previous = button("Previous", () => change({ page: page - 1 }));
  const next = button("Next", () => change({ page: page + 1 }));
  const status = h("span", { role: "status" });
  return {
    element: h("div", { class: "pager" }, status, previous, next),
    /** @param {number} count @param {number} shown The page. */
    show(count, shown) {
      page = shown;
      const [first, last] = [(page - 1) * pageLength + 1, Math.min(page * pageLength, count)];
      const isPaged = count > pageLength;
      fill(status, isPaged && `${grouped(first)}–${grouped(last)} of `, counted(count, noun));
      previous.hidden = next.hidden = !isPaged;
      previous.ariaDisabled = `${page === 1}`;
      next.ariaDisabled = `${last === count}`;
    },
  };
}

/** @param {Data} data */
export function listView(data) {
  /** @type {Change} */
  const change = (changes) => {
    remember({ page: null, ...changes });
    show();
    if (changes.page) results.scrollIntoView();
  };
  /** For a control that stands above the rows, and may have pushed them out of sight. */
  const changeAndReveal = (/** @type {Parameters<Change>[0]} */ changes) => {
    change(changes);
    const isNarrowed = changes.family || changes.on || changes.verdict;
    if (isNarrowed && results.getBoundingClientRect().top > innerHeight / 2)
      results.scrollIntoView();
  };
  const verdicts = verdictCounts(data);
  const filters = filtersOf(
    data,
    verdicts.map(([verdict]) => verdict),
    change,
  );
  const allFamilies = button("", () => change({ family: null }), "chip");
  const targets = overview(data, changeAndReveal);
  const families = data.families && familiesCard(data, data.families, changeAndReveal);
  const table = kernelTable(data, (sort) => change({ sort }));
  const noun = data.command === "sweep" ? "result" : "kernel";
  const pagers = [pagerOf(noun, change), pagerOf(noun, change)];
  const toolbar = h("div", { class: "toolbar" }, filters, allFamilies, pagers[0].element);
  const tally = verdicts.map(([verdict, count]) => {
    const toggle = () =>
      changeAndReveal({ verdict: badge.ariaPressed === "true" ? null : verdict });
    const badge = button(`${grouped(count)} ${verdictWords(verdict)}`, toggle, "badge");
    badge.dataset.verdict = verdict;
    return badge;
  });
  const plots = data.command === "sweep" && tradeOffCard(data);
  const hint = h("p", { class: "hint" }, data.command === "cycles" ? trips : signs);
  const footer = h("footer", {}, hint, pagers[1].element);
  const results = h(
    "section",
    { class: "card table-card results" },
    toolbar,
    plots && plots.element,
    table.element,
    footer,
  );

  function show() {
    const query = readFragment();
    for (const filter of filters) filter.value = query.get(filter.name) ?? "";
    allFamilies.hidden = !query.has("family");
    fill(allFamilies, `Family ${query.get("family")} ✕`);
    targets.show(query.get("on"));
    families?.show(query);
    const sort = query.get("sort") ?? "";
    for (const badge of tally)
      badge.ariaPressed = `${badge.dataset.verdict === query.get("verdict")}`;
    const rows = matching(data, query);
    if (plots) plots.show(rows);
    sortRows(rows, sort, (heading) => kernelKeys(data, heading));
    const pages = Math.ceil(rows.length / pageLength);
    const page = Math.max(Math.min(wholeNumber(query.get("page")) ?? 1, pages), 1);
    for (const pager of pagers) pager.show(rows.length, page);
    table.show(rows.slice((page - 1) * pageLength, page * pageLength), sort);
  }
  show();

  // Their verdicts are the news, and one card of a few kernels would only push those down.
  const isSmallComparison =
    ["diff", "check"].includes(data.command) &&
    data.summaries.length === 1 &&
    data.table.length <= 20;
  return [
    h("div", { class: "title" }, h("h1", { tabindex: -1 }, data.title), tally),
    asides(data, true),
    families?.element,
    !plots && !isSmallComparison && targets.element,
    data.table.length > 0 && results,
    notesCard(data.notes),
    asides(data, false),
  ];
}
