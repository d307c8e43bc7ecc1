// Advice, against the JSON of `gfxocc advise`.
import assert from "node:assert/strict";

import { example, gfxocc, hipFlags, html, newBuild, report, rocrand } from "./program.js";
import { hex, inBrowsers, numbersIn, placeOf } from "./suite.js";

/** Each piece as the JSON has it. Runs in the page. */
const readPieces = (pieces) =>
  pieces.map((piece) => {
    const part = (label) => piece.querySelector(`[data-label="${label}"]`)?.textContent;
    const at = piece.querySelector(".at").textContent;
    const finding = piece.querySelector(".finding").textContent;
    const [, outcome, basis] = /^(.*) (\w+)$/.exec(part("Gives")) ?? [];
    const text = [`${finding}. ${part("Change")}`];
    if (part("Write")) text.push(`Write: ${part("Write")}.`);
    if (outcome) text.push(`That gives ${outcome}.`);
    return { code: piece.dataset.code, basis, at, text: text.join(" "), why: part("Why") };
  });

async function assertAdvice(reader, advice) {
  const shown = await reader.all(".advice .piece", readPieces);
  assert.ok(advice.length > 0);
  assert.deepEqual(
    shown.slice(0, advice.length),
    advice.map((piece, index) => ({
      code: piece.code,
      basis: shown[index].text.includes("That gives") ? piece.basis : shown[index].basis,
      at: [placeOf(piece), ...(piece.address === null ? [] : [hex(piece.address)])].join(" · "),
      text: piece.text.replaceAll("`", ""),
      why: piece.evidence.join(" ").replaceAll("`", ""),
    })),
  );
}

inBrowsers("advice stands first, and each piece leads to its line", async (reader) => {
  const words = ["advise", newBuild()];
  const { kernels } = report(words);
  await reader.visit(html(words));
  assert.deepEqual(await reader.names(), ["smooth", "transpose<64>", "scale"]);
  const [spilling, conflicting] = ["smooth", "transpose"].map((word) =>
    kernels.find(({ name }) => name.includes(word)),
  );
  assert.ok(spilling.advice[0].text.startsWith(await reader.text("[data-sentence=ADVICE]")));
  await reader.click(".kernels td a");
  assert.match(
    (await reader.attributes("main > .card", "class")).join(),
    /^card advice,card listing/,
  );
  await assertAdvice(reader, spilling.advice);

  // Any command's page has it.
  await reader.visit(html(["scan", newBuild(), "-k", "transpose"]));
  await assertAdvice(reader, conflicting.advice);
  const [piece] = conflicting.advice;
  await reader.click(".advice .at a", placeOf(piece));
  assert.deepEqual(await reader.attributes(".source [aria-selected=true]", "data-place"), [
    placeOf(piece),
  ]);
  await reader.click(".advice .at a", hex(piece.address));
  assert.deepEqual(await reader.attributes(".instructions [aria-selected=true]", "data-address"), [
    hex(piece.address),
  ]);
});

inBrowsers("advice that was compiled says so, and has its listing", async (reader) => {
  const flags = ["--offload-arch=gfx942", "-gline-tables-only", "-DWAVES=8"];
  const words = [
    "advise",
    "-k",
    "smooth",
    "--",
    "clang-22",
    ...hipFlags,
    ...flags,
    example,
    "-o",
    "k.o",
  ];
  const { advice } = report(words).kernels[0];
  assert.equal(advice[0].basis, "compiled");
  await reader.visit(html(words));
  await assertAdvice(reader, advice);
  assert.match(await reader.fact(".advice", "Saves"), /%.*estimated/);
  await reader.click(".tools button", "Next spill");
  assert.match(await reader.text(".instructions [aria-selected=true]"), /scratch_store/);
  assert.match(await reader.text(".source"), /float window\[TAPS\]/);
  assert.match(await reader.text(".margins"), /estimated/);

  const all = report([words[0], "--all", ...words.slice(1)]).kernels[0].advice;
  assert.deepEqual(
    await reader.attributes(".piece.minor:not([open])", "data-code"),
    all.filter(({ minor }) => minor).map(({ code }) => code),
  );
  await reader.click(".rule summary");
  const explained = gfxocc(["advise", "--explain", advice[0].code, "-f", "markdown"]);
  assert.deepEqual(await reader.texts(".rule[open] h3"), explained.match(/(?<=^## ).*/gm));
  assert.ok(explained.includes(await reader.text(".rule[open] pre")));
});

inBrowsers("a library's page counts each verdict, and leads to those kernels", async (reader) => {
  const words = ["advise", rocrand, "-t", "gfx1030"];
  const { kernels } = report(words);
  const [advised, incomplete, clear] = ["advice", "incomplete", "clear"].map((verdict) =>
    kernels.filter(({ assessment }) => assessment === verdict),
  );
  await reader.visit(html(words));
  assert.deepEqual(await reader.texts(".title .badge"), [
    `${advised.length} with advice`,
    `${incomplete.length} incomplete`,
    `${clear.length} clear`,
  ]);
  const [first] = await reader.texts("[data-sentence=ADVICE]");
  const [some, all] = numbersIn((await reader.rows(".families", "FAMILY"))[0].KERNELS);
  assert.ok(some < all);
  await reader.click(".families td button");
  assert.equal(await reader.text("[data-sentence=ADVICE]"), first);
  assert.deepEqual(await reader.column("VERDICT"), Array(some).fill("advice"));

  await reader.click(".chip");
  await reader.click(".title .badge", "incomplete");
  assert.equal((await reader.texts("[data-sentence=GAP]")).length, incomplete.length);
  await reader.click(".kernels td a");
  assert.match(await reader.text(".advice .remark"), /^Incomplete/);
  assert.deepEqual(
    await reader.texts(".gaps li"),
    incomplete[0].gaps.map(({ text }) => text.replaceAll("`", "")),
  );
});
