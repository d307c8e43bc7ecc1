// A place in a sentence or a table leads to the instruction that it is about, and Back returns.
import assert from "node:assert/strict";

import { html, newBuild, oldBuild, report } from "./program.js";
import { hex, inBrowsers, numbersIn, placeOf } from "./suite.js";

/** The address in each link, by the rows of the table with this heading. Runs in the page. */
function linksUnder(tables, heading, column) {
  const texts = (row) => [...row.cells].map((cell) => cell.textContent);
  const [head, ...body] = tables.find(({ rows }) => texts(rows[0]).includes(heading)).rows;
  const linkOf = (row) => row.cells[texts(head).indexOf(column)].querySelector("a");
  return body.map((row) => new URLSearchParams(linkOf(row).hash.slice(1)).get("at"));
}

inBrowsers("the place of a peak opens the peak, and Back returns", async (reader) => {
  const words = ["pressure", oldBuild(), "-t", "gfx942", "--instructions"];
  const { name, pressure } = report(words).kernels.find((k) => k.name.includes("smooth"));
  const place = placeOf(pressure.at.frames[0]);
  const first = pressure.instructions.find((each) => placeOf(each) === place);
  assert.notEqual(first.address, pressure.at.address);
  await reader.visit(html(words));
  await reader.click(".kernels td a", "smooth");
  await reader.click(".rule summary");
  await reader.click(".tools button", "Main loop");
  const chosen = await reader.link("at=");

  await reader.click('.pressure [data-label="Peak"] a');
  assert.equal(await reader.chosen("instructions", "address"), hex(pressure.at.address));
  assert.equal(numbersIn(await reader.fact(".inspector", "Live"))[0], pressure.peak.total_vgprs);
  assert.ok(await reader.isInView(".instructions [aria-selected=true] .number"));
  await reader.back();
  assert.equal(await reader.link(`kernel=${name}`), chosen);
  assert.ok(chosen.includes(await reader.chosen("instructions", "address")));
  assert.ok(await reader.isInView('.pressure [data-label="Peak"] a'));
  assert.ok(await reader.isShown(".rule[open]"));
  await reader.back();
  assert.equal(await reader.text("a:focus"), "smooth");
});

inBrowsers("spills, loops, conflicts and advice lead to their own instructions", async (reader) => {
  const smooth = ["pressure", newBuild(), "-k", "smooth"];
  const { instructions, loops, spills } = report([...smooth, "--instructions"]).kernels[0].pressure;
  await reader.visit(html(smooth));
  const linked = await reader.all(".pressure table", linksUnder, "STORES", "AT");
  const opened = linked.map((address) => instructions.find((i) => hex(i.address) === address));
  assert.deepEqual(
    opened.map((i) => [placeOf(i), i.spill, i.loop_depth]),
    spills.map((spill) => [placeOf(spill), spill.kind, spill.loop_depth]),
  );
  assert.deepEqual(
    await reader.all(".pressure table", linksUnder, "VALU", "LOOP"),
    loops.map(({ address }) => hex(address)),
  );
  await reader.click('.advice [data-label="Why"] a', placeOf(loops[0]));
  assert.match(await reader.fact(".inspector", "Main loop"), /signal\.hip:37/);
  // Advice on a kernel's bound is about its heading, which has no instructions.
  const [piece] = report(["advise", ...smooth.slice(1)]).kernels[0].advice;
  await reader.click(".advice .at a", placeOf(piece));
  assert.match(await reader.text(`.source [data-place="${placeOf(piece)}"]`), /launch_bounds/);

  const transpose = [newBuild(), "-k", "transpose"];
  const [conflict] = report(["advise", ...transpose]).kernels[0].advice;
  await reader.visit(html(["memory", ...transpose]));
  for (const selector of [".advice .at a", ".memory .bullets a", ".memory td a"]) {
    await reader.click(".tools button", "Peak");
    await reader.click(selector, placeOf(conflict));
    assert.equal(await reader.text(".instructions [aria-selected=true] .mark"), "32-way", selector);
  }
});

inBrowsers("a shared link opens with its part of the page in view", async (reader) => {
  const page = html(["pressure", newBuild(), "-k", "smooth"]);
  const { at } = report(["pressure", newBuild(), "-k", "smooth"]).kernels[0].pressure;
  await reader.visit(page, `#at=${hex(at.address)}&vgprs=100`);
  assert.ok(await reader.isInView(".answer"));
  await reader.follow(`#vgprs=100&at=${hex(at.address)}`);
  assert.ok(await reader.isInView(".instructions [aria-selected=true] .number"));
});
