// A row for all instantiations of a template. Choosing one narrows the table of kernels.
import { valueAt } from "../data.js";
import { button, fill, h } from "../dom.js";
import { prose } from "../prose.js";
import { counted, grouped } from "../words.js";
import { matching, sortRows, textKeys } from "./query.js";
import { sortableTable } from "./table.js";

const mostRows = 100;

/**
 * @param {Data} data @param {NonNullable<Data["families"]>} families
 * @param {(changes: import("../fragment.js").Changes) => void} change
 */
export function familiesCard(data, families, change) {
  let query = new URLSearchParams();
  const isInOrder =
    data.command === "advise" || data.origin.options.some(([name]) => name === "--sort");
  const hasHeading = (/** @type {string} */ name) =>
    families.headings.some(({ text }) => text === name);
  const isOfAdvice = hasHeading("ADVICE");
  const usualSort = isInOrder ? "" : hasHeading("TIME") ? "-TIME" : "-SPILLING";
  // A row of advice counts the family's kernels that have some, and leads to those.
  const choose = (/** @type {string} */ family) =>
    change({ family, ...(isOfAdvice && { verdict: "advice" }) });
  const status = h("p", { class: "hint" });
  const table = sortableTable(families, {
    name: "families",
    contentOf: (_row, heading, [text]) =>
      heading === "FAMILY" ? button(text || "?", () => choose(text), "link") : prose(text),
    onSort: (sort) => change({ family_sort: sort ?? (usualSort ? "" : null) }),
  });

  function draw() {
    const sort = query.get("family_sort") ?? usualSort;
    const indices = matching(data, query).map((row) => valueAt(families.of_kernel.index, row));
    const rows = [...new Set(indices)].filter((row) => row !== null).sort((a, b) => a - b);
    const sorted = sortRows(rows, sort, (heading) => textKeys(families, heading));
    const share =
      rows.length > mostRows ? `The first ${mostRows} of ${grouped(rows.length)}. ` : "";
    fill(status, `${share}Each figure is over all kernels of a family, whatever the filters.`);
    table.show(sorted.slice(0, mostRows), sort);
  }
  const ofAdvice = isOfAdvice && " with advice";
  const title = h("h2", {}, counted(families.length, "family", "families"), ofAdvice);
  let drawnFor = "?";
  return {
    element: h(
      "section",
      { class: "card table-card" },
      h("header", {}, title, status),
      table.element,
    ),
    /** @param {URLSearchParams} next */
    show(next) {
      query = new URLSearchParams(next);
      for (const key of ["family", "page", "sort", "verdict"]) query.delete(key);
      query.sort();
      if (`${query}` !== drawnFor) draw();
      drawnFor = `${query}`;
      for (const each of table.element.querySelectorAll("td button"))
        each.ariaPressed = `${each.textContent === next.get("family")}`;
    },
  };
}
