// Shows the view that the fragment names: the list of kernels, or one of them.
import { hasList, unpack } from "./data.js";
import { fill, h, notice } from "./dom.js";
import { forget, isRevisited, keys, readFragment } from "./fragment.js";
import { linkedRows } from "./kernel-links.js";
import { kernelView } from "./kernel/view.js";
import { listView } from "./list/view.js";
import { originLine, subjectOf } from "./origin.js";
import { destroyPlots } from "./plot.js";
import { prose } from "./prose.js";
import { followTheme } from "./theme.js";
import { counted } from "./words.js";
import { hasSettings } from "./what-if/link.js";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * The row to open, which is null for the list, and what of the link cannot be followed.
 * @param {Data} data
 */
function followLink(data) {
  const fragment = readFragment();
  /** @type {Set<string>} */
  const known = new Set(Object.values(keys).flat());
  const problems = [...fragment.keys()]
    .filter((key) => !known.has(key))
    .map((key) => `The link's “${key}” means nothing here, and is left out.`);
  let row = hasList(data) ? null : 0;

  const name = fragment.get("kernel");
  if (name !== null && !(data.command === "calc" && hasSettings())) {
    const rows = linkedRows(data);
    const wanted = [name, fragment.get("for"), fragment.get("in")].filter(Boolean).join(" · ");
    if (rows.length === 0) problems.push(`This page does not have the link's kernel: ${wanted}`);
    else row = rows[0];
    if (rows.length > 1) problems.push(`The link fits ${counted(rows.length, "kernel")} here.`);
  } else if (row === null && hasSettings()) {
    problems.push("This link is for a calculator, which `gfxocc calc -o FILE.html` makes.");
  }
  return { row, problems };
}

/**
 * Scrolls to the part of the view that the link's last key is for, if there is such a part.
 * @param {Data} data @param {boolean} isList
 */
function revealLinkedPart(data, isList) {
  if (data.command === "calc" || document.querySelector(".notice")) return;
  /** @type {[string, readonly string[]][]} */
  const parts = isList
    ? [[".results", keys.list.filter((key) => key !== "family_sort")]]
    : [[".listing", keys.listing], [".workbench", keys.whatIf]];
  const selectors = [...readFragment().keys()].flatMap((key) =>
    parts.flatMap(([selector, own]) => (own.includes(key) ? selector : [])),
  );
  if (selectors.length > 0) document.querySelector(`${selectors.at(-1)}`)?.scrollIntoView();
}

/** A URL without its place in the listing. @param {string} url */
function viewOf(url) {
  const fragment = new URLSearchParams(new URL(url).hash.slice(1));
  for (const key of keys.listing) fragment.delete(key);
  fragment.sort();
  return `${fragment}`;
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

  const draw = () => {
    destroyPlots();
    const { row, problems } = followLink(data);
    const view = row === null ? listView(data) : kernelView(data, row);
    fill(find("main"), originLine(data), problems.map((text) => notice(prose(text))), view);
    return row;
  };
  let shown = draw();
  isRevisited();
  revealLinkedPart(data, shown === null);
  addEventListener("hashchange", ({ newURL, oldURL }) => {
    forget();
    const previous = shown;
    const isBack = isRevisited();
    // Drawing anew would close what the reader has opened.
    if (viewOf(newURL) !== viewOf(oldURL)) shown = draw();
    else document.querySelector(".listing")?.dispatchEvent(new Event("linkchange"));
    if (shown !== previous) {
      scrollTo(0, 0);
      // Coming back, the keyboard carries on from the kernel that was open.
      const link = shown === null ? find(`.kernels a[data-row="${previous}"]`) : null;
      (link ?? find("h1")).focus();
      if (link) return;
    }
    if (!isBack || shown !== previous) revealLinkedPart(data, shown === null);
  });
}

followTheme(find("#theme"));
unpack(find("#data").textContent ?? "").then(start, (error) => {
  const message = `This report is damaged, or the browser is too old to unpack it (${error}).`;
  fill(find("main"), h("p", { class: "bad", role: "alert" }, message));
});
