// The cycles, against the JSON of `gfxocc cycles` and a profile whose figures are known.
import assert from "node:assert/strict";

import { compiled, html, newBuild, report, run, write } from "./program.js";
import { hex, inBrowsers, numbersIn, placeOf, readPane } from "./suite.js";

const cyclesIn = (text) => Number(text.replace("<1", "0").replaceAll(",", ""));

function assertNear(shown, wanted, message) {
  assert.equal(shown.length, wanted.length, message);
  wanted.forEach((each, at) => assert.ok(Math.abs(shown[at] - each) <= 0.6, `${message} ${at}`));
}

inBrowsers("pipes and both margins have the JSON's cycles, as estimates", async (reader) => {
  const words = ["cycles", newBuild(), "-k", "smooth"];
  const { cycles } = report([...words, "--instructions"]).kernels[0];
  await reader.visit(html(words));
  assert.match((await reader.attributes("main > .card", "class")).join(), /^card cycles,card list/);
  assert.match(await reader.fact(".cycles", "Basis"), /^estimated/);
  assert.match(await reader.text(".cycles > .bullets"), /The estimate takes/);
  assert.match(await reader.text(".margins"), /estimated cycles/);
  for (const [label, share] of [
    ["vector ALU", cycles.busy.valu],
    ["vector memory", cycles.busy.vmem],
    ["global memory", cycles.waiting.vmem],
  ])
    assertNear(numbersIn(await reader.fact(".bars", label)), [100 * share], label);

  const items = (await reader.all(".instructions", readPane)).filter(({ cost }) => cost);
  assert.deepEqual(
    items.map(({ address }) => address),
    cycles.instructions.map(({ address }) => hex(address)),
  );
  const wanted = (rows) => rows.map((row) => row.cycles);
  assertNear(items.map(({ cost }) => cyclesIn(cost)), wanted(cycles.instructions), "instruction");
  const source = await reader.all(".source", readPane);
  const ofLine = (line) => cyclesIn(source.find(({ place }) => place === placeOf(line)).cost);
  assertNear(cycles.lines.map(ofLine), wanted(cycles.lines), "line");

  const [wait, second] = cycles.waits;
  await reader.click(".cycles td a");
  assert.equal(await reader.chosen("instructions", "address"), hex(wait.address));
  assert.match(await reader.fact(".inspector", "Cycles"), /waiting for global memory; estimated$/);
  await reader.click('.inspector [data-label="Its loads"] button');
  assert.equal(await reader.chosen("instructions", "address"), hex(wait.loads[0].address));
  await reader.click('.inspector [data-label="Its wait"] button');
  await reader.click(".tools button", "Next wait");
  assert.equal(await reader.chosen("instructions", "address"), hex(second.address));
  await reader.click(".cycles td:nth-child(5) a");
  assert.equal(await reader.chosen("instructions", "address"), hex(wait.loads[0].address));
});

inBrowsers("a list of kernels sorts by its cycles, which it calls estimated", async (reader) => {
  const trips = report(["cycles", newBuild()]).kernels.map(({ cycles }) => cycles.per_trip);
  await reader.visit(html(["cycles", newBuild()]), "#sort=-CYCLES/TRIP");
  const shown = (await reader.column("CYCLES/TRIP")).map(cyclesIn);
  assertNear(shown, trips.sort((a, b) => b - a), "row");
  assert.deepEqual(new Set(await reader.column("BASIS")), new Set(["estimated"]));
});

inBrowsers("a profile's cycles are called measured, and samples give shares", async (reader) => {
  const object = compiled("traced", "__global__ void k(float* p) { p[THREAD] *= 3; }");
  const dump = run("llvm-objdump-22", ["-d", object]);
  const code = [...dump.split("s_endpgm")[0].matchAll(/^\t(\S.*?)\s*\/\/ ([\dA-F]+):/gm)]
    .map(([, text, address]) => ({ text, address: parseInt(address, 16) }));
  // Ten waves take 4 cycles for each instruction, and wait 500 for the load.
  const stallOf = (text) => (text.includes("vmcnt") ? 5000 : 0);
  const profile = (name, figures) => {
    const rows = [["; _Z1kPf", 0, 0, "k", 2, code[0].address, ...figures("")]].concat(
      code.map(({ address, text }, at) => [text, 0, at + 1, "", 2, address, ...figures(text)]),
    );
    const header = "ISA, _, LineNumber, Source, Codeobj, Vaddr, Hit, Latency, Stall, Idle";
    return write(`${name}/code.json`, JSON.stringify({ code: rows, header }));
  };
  const trace = profile("trace", (text) => [10, 40 + stallOf(text), stallOf(text), 0]);
  const samples = profile("samples", (text) => [0, 0, 0, 0, 40, stallOf(text), Array(10).fill(0)]);
  const [wait, load] = ["vmcnt", "global_load"].map((word) =>
    hex(code.find(({ text }) => text.includes(word)).address),
  );
  for (const [words, figure] of [
    [[object, "--trace", trace], "504"],
    [[trace], "504"],
    [[object, "--trace", samples], `${Math.round(50400 / (4 * code.length + 500))}%`],
  ]) {
    await reader.visit(html(["cycles", ...words]));
    assert.match(await reader.fact(".cycles", "Basis"), /^measured/);
    assert.match(await reader.text(".margins"), /measured/);
    assert.equal(await reader.chosen("instructions", "address"), wait);
    assert.equal(await reader.text(".instructions [aria-selected=true] .cost"), figure);
    assert.deepEqual(await reader.attributes(".instructions [data-role]", "data-address"), [load]);
  }
});
