// One kernel in full. From `calc`, this is the calculator.
import { asides } from "../asides.js";
import { showBlocks } from "../blocks.js";
import { hasList, rowAt, shownAt } from "../data.js";
import { bullets, button, card, h } from "../dom.js";
import { linkToList } from "../kernel-links.js";
import { outlineCard } from "../listing/outline.js";
import { listingView } from "../listing/view.js";
import { noLinks, prose } from "../prose.js";
import { workbench } from "../what-if/view.js";
import { counted, limiterTag, verdictWords } from "../words.js";
import { adviceCard, notesCard } from "./advice.js";
import { banksCard } from "./banks.js";
import { cyclesCard, isAboutCycles } from "./cycles.js";
import { changeCard, inputCard } from "./facts.js";

/** @param {Data} data @param {number} row @param {Kernel} kernel */
function titleBlock(data, row, kernel) {
  const [target, variant, verdict] = ["TARGET", "VARIANT", "VERDICT"].map((heading) =>
    shownAt(data, row, heading),
  );
  const [waves, spills] = [kernel["occupancy.waves_per_simd"], kernel.vgpr_spills];
  const level = `${waves} of ${kernel["occupancy.max_waves_per_simd"]} waves per SIMD`;
  const limiters = (kernel["occupancy.limited_by"] ?? []).map((name) => limiterTag(data, name));
  return h(
    "div",
    { class: "title" },
    hasList(data) && h("a", { class: "back", href: linkToList() }, "← All kernels"),
    h("h1", { tabindex: -1 }, shownAt(data, row, "KERNEL")),
    h("span", { class: "badge" }, target),
    !!spills && h("span", { class: "badge warning" }, counted(spills, "VGPR spill")),
    variant !== "" && h("span", { class: "badge" }, variant),
    verdict !== "" && h("span", { class: "badge", "data-verdict": verdict }, verdictWords(verdict)),
    waves !== null &&
      h("span", { class: "level" }, waves ? level : "cannot launch", ", limited by ", limiters),
  );
}

/** @param {Data} data @param {Kernel} kernel @param {Details} details */
function codeCards(data, kernel, details) {
  const banks = banksCard(details.listing?.accesses ?? []);
  if (!details.listing) {
    const listing = outlineCard(data, kernel, details);
    return { listing, banks: null, link: noLinks, linkToCycles: noLinks };
  }
  const { element, ...linkers } = listingView(details.listing, {
    opensOnCycles: data.command === "cycles",
    onChoose: (address) => banks?.show(address),
    showBanks() {
      banks?.element.scrollIntoView();
      banks?.menu.focus({ preventScroll: true });
    },
  });
  return { listing: element, banks: banks?.element, ...linkers };
}

/** @param {[label: string, section: HTMLElement][]} sections */
function contentsBar(sections) {
  const buttons = sections.map(([label, section]) => {
    section.tabIndex = -1;
    return button(label, () => {
      section.scrollIntoView();
      section.focus({ preventScroll: true });
    });
  });
  return h("nav", { class: "contents", "aria-label": "Sections" }, buttons);
}

/** @param {Data} data @param {Kernel} kernel */
function calculator(data, kernel) {
  const notes = notesCard(kernel.notes.map(({ text }) => text));
  const fixed = [adviceCard(data, kernel, true, noLinks), ...(notes ? [notes] : [])];
  const title = h("h1", { class: "unseen", tabindex: -1 }, "Calculator");
  return [title, workbench(data, kernel, null, fixed)];
}

/** @param {Data} data @param {number} row */
export function kernelView(data, row) {
  const kernel = rowAt(data.kernels, row);
  if (data.command === "calc") return calculator(data, kernel);
  const old = data.before && rowAt(data.before, row);
  const before = old && old.workgroup_size !== null ? old : null;
  const is_left_out = row >= (data.rows_read_again ?? Infinity);
  const details = { is_left_out, ...data.details[row] };
  const { banks, link, linkToCycles, listing } = codeCards(data, kernel, details);
  /** @param {string} name @param {string} title @param {Block[]} [blocks] */
  const blocksCard = (name, title, blocks) => blocks && card(name, title, showBlocks(blocks, link));
  const allNotes = details.notes ?? kernel.notes;
  const notes = allNotes.filter((note) => !isAboutCycles(note)).map(({ text }) => text);
  const cycles = cyclesCard(details.cycles, allNotes.filter(isAboutCycles), linkToCycles);
  const leadsWithCycles = data.command === "cycles";
  if (kernel.has_default_bound) notes.unshift(data.default_bound_note);
  const hasAnswer = kernel["what_if.target"] !== null;
  const isFromCode = details.advice !== undefined || data.command === "advise";
  const advice = hasAnswer && adviceCard(data, { ...kernel, ...details }, isFromCode, link);
  const reason = shownAt(data, row, "REASON");
  const [findings, why] = data.command === "check" ? [reason, ""] : ["", reason];
  const eachFinding = findings.split("\n").map((finding) => prose(finding, link));

  /** @type {[string, HTMLElement | null | undefined | false][]} */
  const all = [
    ["Findings", findings !== "" && card("findings", "Findings", bullets(eachFinding))],
    ["Change", before && changeCard(before, kernel, why, details.change ?? [], link)],
    leadsWithCycles ? ["Cycles", cycles] : ["Advice", advice],
    ["Listing", listing],
    leadsWithCycles ? ["Advice", advice] : ["Cycles", cycles],
    ["Banks", banks],
    ["Occupancy", hasAnswer && workbench(data, kernel, before, [])],
    ["Registers", blocksCard("pressure", "Registers, loops and spills", details.pressure)],
    ["Memory", blocksCard("memory", "Memory accesses", details.memory)],
    ["Notes", notesCard(notes, link)],
    ["Input", inputCard(kernel)],
  ];
  const sections = /** @type {[string, HTMLElement][]} */ (all.filter(([, section]) => section));
  return [
    titleBlock(data, row, kernel),
    contentsBar(sections),
    !hasList(data) && asides(data, true),
    ...sections.map(([, section]) => section),
    !hasList(data) && asides(data, false),
  ];
}
