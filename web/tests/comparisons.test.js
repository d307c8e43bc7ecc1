// The pages of diff, check and sweep.
import assert from "node:assert/strict";

import { example, hipFlags, html, newBuild, oldBuild, remarks, report, write } from "./program.js";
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
  assert.equal(
    await reader.text(".findings p"),
    findings
      .filter(({ name }) => name === findings[0].name)
      .map(({ message, rule }) => `${rule}: ${message}`)
      .join("\n"),
  );
  assert.ok(await reader.isShown(".change"));
  assert.ok(await reader.isShown(".key.before"));
  await reader.visit(html(["check", oldBuild(), "--max-spills", 0]));
  assert.equal(await reader.text("h1"), "Check passed: 6 kernels");
});

inBrowsers(
  "a sweep has a point for each real build, and lists those that failed",
  async (reader) => {
    const flags = ["--offload-arch=gfx942", "--offload-arch=gfx1100", "-DWAVES=8", "-DTAPS={TAPS}"];
    const words = [
      "sweep",
      "-k",
      "smooth|scale",
      "--set",
      "TAPS=16,96,oops",
      "--",
      "clang-22",
      ...hipFlags,
      ...flags,
      example,
      "-o",
      "{out}",
    ];
    await reader.visit(html(words));
    assert.match(await reader.text(".problem"), /TAPS=oops.*undeclared identifier/s);
    const builds = report(words).variants.flatMap(({ kernels, settings }) =>
      kernels.map((k) =>
        [
          k.demangled.split("(")[0],
          k.target,
          `TAPS=${settings.TAPS}`,
          k.occupancy.waves_per_simd,
          k.vgpr_spills + k.sgpr_spills,
        ].join(" "),
      ),
    );
    const points = [];
    for (const [at, title] of (await reader.texts(".trade-off figcaption")).entries()) {
      const figure = `.trade-off figure:nth-child(${at + 1})`;
      for (const dot of (await reader.texts(`${figure} .marks i`)).keys()) {
        await reader.page.mouse.move(0, 0);
      await reader.click(`${figure} .marks i:nth-child(${dot + 1})`);
        const [labels, figures] = (await reader.text(`${figure} .readout`)).split(": ");
        for (const label of labels.split(", "))
          points.push([...title.split(" on "), label, ...numbersIn(figures)].join(" "));
      }
    }
    assert.equal(builds.length, 8);
    assert.deepEqual(points.sort(), builds.sort());
  },
);
