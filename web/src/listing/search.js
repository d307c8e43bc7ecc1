// The browser's own search sees only the rows in view, so the listing has one of its own.
import { mapColumn, valueAt } from "../data.js";
import { fill, h } from "../dom.js";
import { grouped } from "../words.js";

/** @typedef {import("./code.js").Code} Code */

/** The first row of each run of consecutive ones. @param {number[]} rows */
export const startsOf = (rows) => rows.filter((row, at) => row !== rows[at - 1] + 1);

/**
 * Text is sought in the instructions, their marks and their source lines. It may also be an
 * address, as the margin or any other tool writes it.
 * @param {Code} code @param {string} text In lower case.
 */
function rowsWith(code, text) {
  const digits = /^(?:0x|#)?0*([\da-f]+):?$/.exec(text)?.[1];
  const addressed = code.rowByAddress.get(`${code.is_mir ? "#" : "0x"}${digits}`);
  const has = (/** @type {string | undefined} */ each) => !!each?.toLowerCase().includes(text);
  const inCode = mapColumn(code.instructions.text, has);
  const inSource = new Set(
    [...code.lines].flatMap(([place, { rows }]) =>
      has(code.texts.get(place)) || (text.includes(":") && place.toLowerCase().endsWith(text))
        ? startsOf(rows)
        : [],
    ),
  );
  const rows = [...code.addresses.keys()].filter(
    (row) =>
      row === addressed ||
      valueAt(inCode, row) ||
      inSource.has(row) ||
      has(code.accesses.get(row)?.mark),
  );
  return { addressed, rows };
}

/** @param {Code} code @param {(rows: number[], isAgain: boolean) => void} goTo */
export function searchBox(code, goTo) {
  const status = h("span", { class: "hint", role: "status" });
  /** @param {boolean} isAgain */
  function search(isAgain) {
    const text = field.value.trim().toLowerCase();
    if (!text) return fill(status);
    const { addressed, rows } = rowsWith(code, text);
    fill(status, `${grouped(rows.length)} found`);
    goTo(addressed !== undefined && !isAgain ? [addressed] : rows, isAgain);
  }
  const field = h("input", {
    type: "search",
    placeholder: "Find code or an address",
    "aria-label": "Find an instruction, an address or source text; Enter goes to the next",
    oninput: () => search(false),
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && search(true),
  });
  return [status, field];
}
