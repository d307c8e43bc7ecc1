// The pages of diff, check and sweep.
import assert from "node:assert/strict";

import { example, hipFlags, html, liteHeader, newBuild, oldBuild } from "./program.js";
import { remarks, report, write } from "./program.js";
import { inBrowsers, numbersIn, placeOf } from "./suite.js";

const diff = () => ["diff", oldBuild(), newBuild()];

inBrowsers(
  "a diff names its sides, has whole reasons and sorts verdicts by gravity",
  async (reader) => {
    // One kernel is then better, so that the order of gravity is not that of the alphabet.
    const words = [...diff(), "--ignore", "lds_conflict"];
    const { changes } = report(words);
    const verdicts = changes.map(({ verdict }) => verdict);
    await reader.visit(html(words));
    assert.match(await reader.text(".origin"), /^Old old.hipfb against new new.hipfbWith --ignore/);
    assert.deepEqual(await reader.column("VERDICT"), verdicts);
    assert.deepEqual(
      await reader.texts("[data-sentence=REASON]"),
      changes.map(({ reason }) => reason),
    );
    const overflow = await reader.all(
      ".table-card .scroller",
      ([table]) => table.scrollWidth - table.clientWidth,
    );
    assert.equal(overflow, 0);
    await reader.click('th[data-heading="VERDICT"] button');
    assert.notDeepEqual(verdicts, [...verdicts].sort());
    assert.deepEqual(await reader.column("VERDICT"), verdicts);

    await reader.choose("[name=verdict]", "removed");
    await reader.click(".kernels td a");
    assert.deepEqual(
      [await reader.isShown(".answer"), await reader.isShown(".change")],
      [true, false],
    );
  },
);

inBrowsers("a changed kernel has both curves, and the lines that changed", async (reader) => {
  const { after, before, code, name } = report(diff()).changes.find(
    (c) => c.name.includes("smooth") && c.code,
  );
  await reader.visit(html(diff()), `#kernel=${name}&for=gfx942`);
  assert.deepEqual(
    (await reader.rows(".change table", "VGPRs")).map((row) =>
      numbersIn(Object.values(row).join(" ")),
    ),
    [before, after].map((k) => [
      k.occupancy.waves_per_simd,
      k.vgprs,
      k.agprs,
      k.total_vgprs,
      k.sgprs,
      k.lds_bytes,
      k.scratch_bytes,
      k.vgpr_spills,
      k.sgpr_spills,
      k.workgroup_size,
    ]),
  );
  const [label] = await reader.attributes(".curve .plot", "aria-label");
  assert.deepEqual(label.match(/(?<=at most )\d+/g).map(Number), [
    code.after.peak,
    code.before.peak,
  ]);
  const places = code.lines.map((line) => placeOf(line.after ?? line.before));
  const rows = await reader.rows(".change table", "LINE");
  assert.deepEqual(
    rows.map(({ LINE }) => LINE.replace(/ \(.*/, "")),
    places,
  );
  assert.deepEqual(
    (await reader.attributes(".source .changed", "data-place")).sort(),
    code.lines
      .filter((line) => line.after)
      .map((line) => placeOf(line.after))
      .sort(),
  );
});

inBrowsers("a total of VGPRs and AGPRs is called so", async (reader) => {
  const logs = [92, 64].map((vgprs) => write(`v${vgprs}.log`, remarks("k", vgprs, 32)));
  await reader.visit(html(["diff", ...logs, "-t", "gfx942"]));
  assert.match(await reader.text("[data-sentence=REASON]"), /^VGPRs with AGPRs 124 → 96/);
});

inBrowsers("a check's page leads with its findings", async (reader) => {
  const words = ["check", newBuild(), "--baseline", oldBuild(), "-t", "gfx942", "--max-spills", 0];
  const { findings, kernels } = report(words, 1);
  await reader.visit(html(words, 1));
  assert.equal(
    await reader.text("h1"),
    `Check failed with ${findings.length} findings: ${kernels.length} kernels`,
  );
  assert.deepEqual(await reader.column("VERDICT"), ["failed", "failed", "passed"]);
  assert.match(await reader.text(".origin"), /--baseline old.hipfb/);
  await reader.click(".kernels td a");
  assert.deepEqual(
    await reader.texts(".findings li").then((all) => all.map((text) => text.split(" (at ")[0])),
    findings
      .filter(({ name }) => name === findings[0].name)
      .map(({ message, rule }) => `${rule}: ${message}`),
  );
  assert.ok(await reader.isShown(".change"));
  assert.ok(await reader.isShown(".key.before"));
  await reader.visit(html(["check", oldBuild(), "--max-spills", 0]));
  assert.equal(await reader.text("h1"), "Check passed: 6 kernels");
});

inBrowsers("a kernel that was removed has not passed", async (reader) => {
  const log = (file, names) => write(file, [...names].map((name) => remarks(name, 32)).join(""));
  const words = ["check", log("three.log", "abc"), "--baseline", log("five.log", "abcde")];
  await reader.visit(html([...words, "-t", "gfx942"]));
  assert.deepEqual(await reader.texts(".title .badge"), ["3 passed", "2 removed"]);
  await reader.click(".title .badge", "removed");
  assert.deepEqual(await reader.names(), ["d", "e"]);
});

const compiler = ["clang-22", ...hipFlags, "--offload-arch=gfx942", "-o", "k.o"];
const sweep = (options, ...words) => ["sweep", ...options, "--", ...compiler, ...words];

/** Each plot's title and results. Runs in the page. */
const readPlots = (figures) =>
  figures.map((figure) => ({
    title: figure.querySelector("figcaption").textContent,
    results: [...figure.querySelectorAll("tbody tr")].map((row) => {
      const figureOf = (label) =>
        Number(row.querySelector(`[data-label="${label}"]`)?.textContent ?? 0);
      return {
        label: row.querySelector("a").textContent,
        whyBest: row.querySelector("p.good")?.textContent ?? null,
        figures: ["waves per SIMD", "spilled VGPRs", "scratch bytes"].map(figureOf),
      };
    }),
  }));

inBrowsers("a sweep shows its best results, and why, and follows the filters", async (reader) => {
  const words = sweep(["--waves", "4..8"], example);
  const { references, variants } = report(words);
  const results = [...references, ...variants].flatMap(({ kernels, settings, standings }) =>
    kernels.flatMap((k, at) => {
      if (standings[at].same_as !== null) return [];
      const label = settings.waves ? `waves=${settings.waves}` : "unchanged";
      const figures = [k.occupancy.waves_per_simd, k.vgpr_spills, k.scratch_bytes];
      return { name: k.name, result: { label, whyBest: standings[at].why_best, figures } };
    }),
  );
  const smooth = results.filter(({ name }) => name.includes("smooth")).map(({ result }) => result);
  assert.ok(smooth.some(({ whyBest }) => whyBest) && smooth.some(({ figures }) => figures[2] > 0));
  await reader.visit(html(words));
  const plots = await reader.all(".trade-off figure", readPlots);
  assert.equal(plots.length, 3);
  assert.deepEqual(new Set(plots[0].results), new Set(smooth));
  assert.ok(await reader.isInView(".trade-off tr:has(.badge.good)"));
  assert.equal((await reader.names()).length, results.length);

  await reader.choose("[name=only]", "spilling");
  const [spilling, ...others] = await reader.all(".trade-off figure", readPlots);
  assert.deepEqual(others, []);
  assert.deepEqual(new Set(spilling.results), new Set(smooth.filter(({ figures }) => figures[1])));
});

inBrowsers("a sweep has a plot for each group that is ranked, and its failures", async (reader) => {
  const source = write(
    "groups.hip",
    `template <int Size> __global__ void tiled(float* p) { p[THREAD * Size] = p[Size]; }
     template __global__ void tiled<N>(float*);
     __global__ void twice(float* p) { p[THREAD] *= 2; }
     __global__ void twice(double* p) { p[THREAD] *= 2; }`,
  );
  const flags = ["-include", liteHeader, "-DN={N}"];
  await reader.visit(html(sweep(["--set", "N=1,2,oops"], ...flags, source)));
  assert.match(await reader.text(".problem"), /N=oops.*undeclared identifier/s);
  const plots = await reader.all(".trade-off figure", readPlots);
  assert.deepEqual(
    plots.map(({ results, title }) => [title, results.length]).sort(),
    [["tiled<…> on gfx942", 2], ["twice(double*) on gfx942", 1], ["twice(float*) on gfx942", 1]],
  );
});
