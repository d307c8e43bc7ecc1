// Shows the view that the fragment names: the list of kernels, or one of them.
import { destroyCharts } from "./chart.js";
import { unpack } from "./data.js";
import { fill, h } from "./dom.js";
import { readFragment, wholeNumber } from "./fragment.js";
import { kernelView } from "./kernel-view.js";
import { listView } from "./list-view.js";
import { followTheme } from "./theme.js";
import { counted, withoutFolders } from "./words.js";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * @param {Data} data
 * @returns {number | null} Null for the list.
 */
function chosenRow(data) {
  const fragment = readFragment();
  const row = wholeNumber(fragment.get("kernel"));
  if (row !== null) return row < data.table.length ? row : null;
  const isAlone = data.table.length === 1 && data.command !== "diff" && data.command !== "sweep";
  return isAlone ? 0 : null;
}

/** @param {Data} data */
function subjectOf(data) {
  if (data.command === "calc") return "Occupancy calculator";
  const files = data.kernels.file.values.filter((file) => file !== null);
  const inputs =
    files.length > 1 ? counted(files.length, "file") : withoutFolders(files[0] ?? "");
  return [data.command, inputs].filter(Boolean).join(" · ");
}

/** @param {Data} data */
function start(data) {
  document.title = `${subjectOf(data)} · gfxocc`;
  fill(find("#subject"), subjectOf(data));
  fill(
    find("#colophon"),
    `Made by gfxocc ${data.version}${data.config && ` with ${data.config}`}. `,
    "Occupancy here is the most that can be resident; more waves are not always faster.",
  );

  let row = chosenRow(data);
  const draw = () => {
    destroyCharts();
    fill(find("main"), row === null ? listView(data) : kernelView(data, row));
  };
  addEventListener("hashchange", () => {
    const previous = row;
    row = chosenRow(data);
    draw();
    if (row === previous) return;
    scrollTo(0, 0);
    // Coming back, the keyboard carries on from the kernel that was open.
    const link = row === null ? find(`a[data-row="${previous}"]`) : null;
    (link ?? find("h1")).focus();
  });
  addEventListener("themechange", draw);
  draw();
}

followTheme(find("#theme"));
unpack(find("#data").textContent ?? "").then(start, (error) => {
  const message = `This report is damaged, or the browser is too old to unpack it (${error}).`;
  fill(find("main"), h("p", { class: "bad", role: "alert" }, message));
});
