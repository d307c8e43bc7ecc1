// The tables beside the kernels: unreadable inputs, failed variants, device functions.
import { valueAt } from "./data.js";
import { h, plainTable } from "./dom.js";
import { prose } from "./prose.js";
import { grouped } from "./words.js";

const mostRows = 1000;

/** @param {Data["asides"][number]} aside */
function asideCard(aside) {
  const rows = Array.from({ length: Math.min(aside.length, mostRows) }, (_, row) =>
    aside.headings.map((_heading, at) => prose(valueAt(aside.cells[at], row)[0])),
  );
  const more = `These are the first ${grouped(mostRows)}; --format json has them all.`;
  return h(
    "details",
    { class: aside.is_problem ? "card problem" : "card", open: aside.length <= 5 },
    h("summary", {}, `${aside.title} (${grouped(aside.length)})`),
    plainTable(aside.headings, rows),
    aside.length > mostRows && h("p", { class: "hint" }, more),
  );
}

/** @param {Data} data @param {boolean} problems Those that tell of a problem, or the others. */
export function asides(data, problems) {
  const chosen = data.asides.filter((aside) => aside.is_problem === problems);
  return chosen.length > 0 && h("div", { class: "stack" }, chosen.map(asideCard));
}
