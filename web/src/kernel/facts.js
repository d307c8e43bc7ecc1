// What the input says of a kernel. None of it changes with the what-if controls.
import { showBlocks } from "../blocks.js";
import { card, facts, h, plainTable } from "../dom.js";
import { prose } from "../prose.js";
import { counted, known, sizeSources } from "../words.js";

/** @param {Kernel} k */
export function inputCard(k) {
  const grid = k["occupancy.cooperative_grid"];
  const onlyAnswer = k["what_if.target"] === null ? k["compiler.waves"] : null;
  const dynamic = k.dynamic_lds_bytes === null ? "" : `, of which ${k.dynamic_lds_bytes} dynamic`;
  const code = (/** @type {string | null} */ text) => text !== null && h("code", {}, text);
  const rows = facts([
    ["Registers", `${known(k.vgprs)} VGPRs, ${known(k.agprs)} AGPRs, ${known(k.sgprs)} SGPRs`],
    ["LDS", `${known(k.all_lds_bytes)} bytes${dynamic}`],
    ["Spills", `${known(k.vgpr_spills)} VGPRs, ${known(k.sgpr_spills)} SGPRs`],
    ["Scratch", `${known(k.scratch_bytes)} bytes per lane`],
    ["Workgroup", `${k.workgroup_size} work-items, ${sizeSources[k.workgroup_size_from]}`],
    ["Compiler", onlyAnswer !== null && `${counted(onlyAnswer, "wave")} per SIMD`],
    ["Whole GPU", grid !== null && `a cooperative grid has at most ${counted(grid, "workgroup")}`],
    ["Signature", k.demangled !== k.name && code(k.demangled)],
    ["Symbol", code(k.name)],
    ["File", code(k.file && [k.file, k.member].filter(Boolean).join("!"))],
  ]);
  return card("input", "As compiled", rows);
}

/** @type {[string, (kernel: Kernel) => Count][]} */
const compared = [
  ["Waves/SIMD", (k) => k["occupancy.waves_per_simd"]],
  ["VGPRs", (k) => k.vgprs],
  ["AGPRs", (k) => k.agprs],
  ["VGPRs with AGPRs", (k) => k.total_vgprs],
  ["SGPRs", (k) => k.sgprs],
  ["LDS", (k) => k.all_lds_bytes],
  ["Scratch", (k) => k.scratch_bytes],
  ["VGPR spills", (k) => k.vgpr_spills],
  ["SGPR spills", (k) => k.sgpr_spills],
  ["Workgroup", (k) => k.workgroup_size],
];

/**
 * @param {Kernel} before @param {Kernel} after @param {string} reason
 * @param {Block[]} lines What changed in the code. @param {import("../prose.js").Linker} link
 */
export function changeCard(before, after, reason, lines, link) {
  const oldRow = compared.map(([, get]) => known(get(before)));
  const newRow = compared.map(([, get]) =>
    h(get(after) === get(before) ? "span" : "mark", {}, known(get(after))),
  );
  const headings = ["", ...compared.map(([label]) => label)].map((text) => ({ text }));
  const table = plainTable(headings, [["Before", ...oldRow], ["After", ...newRow]]);
  const why = reason !== "" && h("p", {}, prose(reason, link));
  // The terminal heads them with the kernel's name.
  const inCode = lines.map((block) =>
    block.kind === "section" ? { ...block, text: "In the code" } : block,
  );
  return card("change", "What changed", why, table, showBlocks(inCode, link));
}
