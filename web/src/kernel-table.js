// The table of kernels. Its columns and their texts are those of the terminal's table.
import { valueAt } from "./data.js";
import { fill, h, percent } from "./dom.js";
import { linkWith } from "./fragment.js";
import { limiterTag, withoutFolders } from "./words.js";

/** @param {Data} data @param {number} row */
function wavesMeter({ kernels }, row) {
  const waves = valueAt(kernels["occupancy.waves_per_simd"], row);
  const slots = valueAt(kernels["occupancy.max_waves_per_simd"], row);
  if (waves === null || slots === null) return "?";
  const [limiter] = valueAt(kernels["occupancy.limited_by"], row) ?? [];
  const style = { "--share": percent(waves, slots) };
  return [
    h("span", { class: "meter", "data-limiter": limiter, style }),
    h("b", {}, waves),
    h("span", { class: "faint" }, `/${slots}`),
  ];
}

/**
 * @param {Data} data @param {number} row @param {string} heading @param {Shown} shown
 * @returns {import("./dom.js").Child | import("./dom.js").Child[]}
 */
function contentOf(data, row, heading, [text, tone]) {
  switch (heading) {
    case "KERNEL":
      return h("a", { href: linkWith({ kernel: row }), "data-row": row, title: text }, text || "?");
    case "WAVES/SIMD":
      return wavesMeter(data, row);
    case "LIMIT": {
      const limiters = valueAt(data.kernels["occupancy.limited_by"], row);
      return limiters && tone !== "bad" ? limiters.map((name) => limiterTag(data, name)) : text;
    }
    case "VERDICT":
      return h("span", { class: "badge", "data-verdict": text }, text);
    case "VARIANT":
      return [text, tone === "good" && h("span", { class: "badge good" }, "best")];
    case "FILE":
    case "PEAK AT":
      return h("span", { title: text }, withoutFolders(text));
    default:
      return text;
  }
}

/** Up and down move between the kernels' links. @param {KeyboardEvent} event */
function moveFocus(event) {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  const row = /** @type {HTMLElement} */ (event.target).closest("tr");
  const next = event.key === "ArrowDown" ? row?.nextElementSibling : row?.previousElementSibling;
  next?.querySelector("a")?.focus();
  if (next) event.preventDefault();
}

/**
 * @param {Data} data
 * @param {(changes: import("./fragment.js").Changes) => void} change
 */
export function kernelTable(data, change) {
  const { cells, headings } = data.table;
  let sort = "";
  const heads = headings.map(({ text, fit }) => {
    // The first click puts the worst on top: most of a resource, fewest waves.
    const [first, second] = fit === "right" ? [`-${text}`, text] : [text, `-${text}`];
    const order = ["", first, second];
    const onclick = () => change({ sort: order[Math.max(order.indexOf(sort), 0) + 1] ?? null });
    const button = h("button", { type: "button", onclick }, text);
    return h("th", { scope: "col", class: fit, "data-heading": text }, button);
  });
  const body = h("tbody", { onkeydown: moveFocus });

  /** @param {number} row */
  const rowOf = (row) =>
    headings.map(({ text, fit }, at) => {
      const shown = valueAt(cells[at], row);
      const tone = text === "WAVES/SIMD" ? "plain" : shown[1];
      const attributes = { class: `${fit} ${tone}`, "data-heading": text };
      return h("td", attributes, contentOf(data, row, text, shown));
    });

  const table = h("table", { class: "kernels" }, h("thead", {}, h("tr", {}, heads)), body);
  return {
    element: h("div", { class: "scroller" }, table),
    /** @param {number[]} rows @param {string} sortedBy */
    show(rows, sortedBy) {
      sort = sortedBy;
      headings.forEach(({ text }, at) => {
        heads[at].ariaSort = { [text]: "ascending", [`-${text}`]: "descending" }[sort] ?? null;
      });
      fill(body, rows.map((row) => h("tr", {}, rowOf(row))));
    },
  };
}
