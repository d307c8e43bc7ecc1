// Shows what the terminal's report has, block by block, so that the two never differ.
import { bullets, facts, h, plainTable } from "./dom.js";
import { prose } from "./prose.js";

/** @typedef {import("./prose.js").Linker} Linker */

/** A longer cell, such as a template's name, would push the figures beside it out of sight. */
const longestUnbroken = 70;

/** @param {Extract<Block, {kind: "bars"}>["rows"]} rows */
const barsOf = (rows) =>
  h(
    "dl",
    { class: "bars" },
    rows.flatMap(([label, share, figure]) => [
      h("dt", {}, label),
      h("dd", { class: "bar", "data-label": label, style: { "--share": `${share}%` } }, figure),
    ]),
  );

/** @param {Block} block @param {Linker} link */
function elementOf(block, link) {
  /** @param {Shown} shown */
  const sentence = ([text, tone]) => h("span", { class: tone }, prose(text, link));
  switch (block.kind) {
    case "section":
      return h("h3", {}, block.text);
    case "paragraph":
      return h("p", { class: "paragraph" }, sentence(block.text));
    case "bullets":
      return bullets(block.items.map((item) => prose(item, link)));
    case "picture":
      return h("pre", {}, block.lines.map((line) => line.replace(/^ {4}/, "")).join("\n"));
    case "bars":
      return barsOf(block.rows);
    case "facts":
      return facts(block.rows.map(([label, shown]) => [label, sentence(shown)]));
    case "table": {
      /** @param {Shown} shown @param {number} at */
      const cell = ([text, tone], at) =>
        block.headings[at].text === "SOURCE"
          ? h("code", { class: tone }, text)
          : h("span", { class: text.length > longestUnbroken ? `${tone} long` : tone }, link(text));
      return plainTable(block.headings, block.rows.map((row) => row.map(cell)));
    }
  }
}

/** @param {Block[]} blocks @param {Linker} link */
export const showBlocks = (blocks, link) =>
  h("div", { class: "blocks" }, blocks.map((block) => elementOf(block, link)));
