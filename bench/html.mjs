// The HTML report of a large library: its size, and how long a reader waits for it in Chromium.
//   node bench/html.mjs GFXOCC LIBRARY
// Needs `npm ci` in web/.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { launch, visit } from "../web/tests/browser.js";

const rounds = 5;

/** Runs in the page. Each figure lasts until the next frame is drawn. */
async function timeSteps() {
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await drawn();
  const times = { "until usable": performance.now() };
  const time = async (name, act) => {
    const start = performance.now();
    await act();
    await drawn();
    times[name] = performance.now() - start;
  };
  const click = (selector) => document.querySelector(selector).click();
  await time("sort by VGPRs", () => click('th[data-heading="VGPR"] button'));
  await time("sort by name", () => click('th[data-heading="KERNEL"] button'));
  const type = (selector, text) => {
    const input = document.querySelector(selector);
    input.value = text;
    input.dispatchEvent(new Event("input"));
  };
  await time("search", () => type("[name=q]", "kernel"));
  await time("open a kernel", () => {
    click("td a");
    return new Promise((done) => addEventListener("hashchange", done));
  });
  await time("what-if", () => type("#vgprs", "100"));
  return times;
}

const [gfxocc, library] = process.argv.slice(2);
if (!library) {
  console.error("usage: node bench/html.mjs GFXOCC LIBRARY");
  process.exit(2);
}
const folder = mkdtempSync(join(tmpdir(), "gfxocc-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const file = join(folder, "report.html");

const start = performance.now();
execFileSync(gfxocc, ["scan", library, "-o", file], { stdio: "pipe" });
const writing = performance.now() - start;
const megabytes = statSync(file).size / 1e6;

const browser = await launch();
const title = await visit(browser, file, (page) => page.textContent("h1"));
const samples = [];
for (let round = 0; round < rounds; ++round)
  samples.push(await visit(browser, file, (page) => page.evaluate(timeSteps)));
await browser.close();

const median = (name) => samples.map((times) => times[name]).sort((a, b) => a - b)[rounds >> 1];
const print = (name, figure) => console.log(`  ${name.padEnd(16)}${figure.padStart(10)}`);
console.log(`HTML report of ${title}; in Chromium ${browser.version()}, median of ${rounds}`);
print("size", `${megabytes.toFixed(2)} MB`);
print("scan and write", `${writing.toFixed(0)} ms`);
for (const name of Object.keys(samples[0])) print(name, `${median(name).toFixed(0)} ms`);
