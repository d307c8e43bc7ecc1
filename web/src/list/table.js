// A table with the terminal's columns and texts, whose headings sort it.
import { valueAt } from "../data.js";
import { button, fill, h } from "../dom.js";

/** @typedef {import("../dom.js").Child} Child */

/** Up and down move between the rows' links. @param {KeyboardEvent} event */
function moveFocus(event) {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  const target = /** @type {HTMLElement} */ (event.target);
  const links = /** @type {HTMLElement[]} */ ([
    ...(target.closest("tbody")?.querySelectorAll("a, button") ?? []),
  ]);
  const next = links[links.indexOf(target) + (event.key === "ArrowDown" ? 1 : -1)];
  next?.focus();
  if (next) event.preventDefault();
}

/**
 * @param {Table} table
 * @param {object} settings
 * @param {string} settings.name Its class.
 * @param {string[]} [settings.without] Headings whose columns it leaves out.
 * @param {(row: number, heading: string, shown: Shown) => Child | Child[]} settings.contentOf
 * @param {(row: number) => HTMLElement[]} [settings.sentencesOf] They get a line of their own.
 * @param {(sort: string | null) => void} settings.onSort A heading, after `-` for descending order.
 */
export function sortableTable(table, { name, without = [], contentOf, sentencesOf, onSort }) {
  const columns = table.headings
    .map((heading, at) => ({ ...heading, cells: table.cells[at] }))
    .filter(({ text }) => !without.includes(text));
  let sort = "";
  const heads = columns.map(({ text, fit }) => {
    // The first click puts the worst on top: most of a resource, fewest waves.
    const order = fit === "right" ? ["", `-${text}`, text] : ["", text, `-${text}`];
    const turn = button(text, () => onSort(order[Math.max(order.indexOf(sort), 0) + 1] ?? null));
    return h("th", { scope: "col", class: fit, "data-heading": text }, turn);
  });
  const body = h("tbody", { onkeydown: moveFocus });

  /** @param {number} row */
  const rowOf = (row) =>
    columns.map(({ cells, fit, text }) => {
      const shown = valueAt(cells, row);
      const attributes = { class: `${fit} ${shown[1]}`, "data-heading": text };
      return h("td", attributes, contentOf(row, text, shown));
    });

  /** @param {number} row */
  function linesOf(row) {
    const sentences = sentencesOf?.(row) ?? [];
    const below = h("tr", { class: "below" }, h("td", { colspan: columns.length }, sentences));
    return [h("tr", {}, rowOf(row)), sentences.length > 0 && below];
  }

  const head = h("thead", {}, h("tr", {}, heads));
  const grid = h("table", { class: `rows ${name}` }, head, body);
  const element = h("div", { class: "scroller" }, grid);
  const adapt = () => element.classList.toggle("wide", grid.offsetWidth > element.offsetWidth);
  const observer = new ResizeObserver(() => requestAnimationFrame(adapt));
  for (const each of [grid, element]) observer.observe(each);
  return {
    element,
    /** @param {number[]} rows @param {string} sortedBy */
    show(rows, sortedBy) {
      sort = sortedBy;
      columns.forEach(({ text }, at) => {
        const orders = new Map([
          [text, "ascending"],
          [`-${text}`, "descending"],
        ]);
        heads[at].ariaSort = orders.get(sort) ?? null;
      });
      fill(body, rows.flatMap(linesOf));
      element.scrollTop = 0;
    },
  };
}
