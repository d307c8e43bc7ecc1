// The list of kernels, used as a reader would.
import assert from "node:assert/strict";
import { test } from "node:test";

import { labelsOf } from "../src/list/names.js";
import { compiled, example, hip, html, newBuild, oldBuild } from "./program.js";
import { remarks, report, rocrand, write } from "./program.js";
import { inBrowsers, numbersIn } from "./suite.js";

inBrowsers("the table has the JSON's figures, and a reload keeps its filters", async (reader) => {
  const { kernels } = report(["scan", oldBuild()]);
  await reader.visit(html(["scan", oldBuild()]));
  assert.equal(await reader.text(".title"), "6 kernels");
  const rows = await reader.rows(".kernels", "VGPR");
  assert.deepEqual(
    rows.map((row) =>
      numbersIn(
        ["VGPR", "AGPR", "SGPR", "LDS", "VSPILL", "WG", "WAVES/SIMD"]
          .map((key) => row[key])
          .join(" "),
      ),
    ),
    kernels.map((k) => [
      k.vgprs,
      k.agprs,
      k.sgprs,
      k.lds_bytes,
      k.vgpr_spills,
      k.workgroup_size,
      k.occupancy.waves_per_simd,
      k.occupancy.max_waves_per_simd,
    ]),
  );

  const vgprsOf = (keep) => kernels.filter(keep).map((k) => k.vgprs);
  const shown = async () => (await reader.column("VGPR")).map(Number);
  for (const sign of [-1, 1, 0]) {
    await reader.click('.kernels th[data-heading="VGPR"] button');
    assert.deepEqual(
      await shown(),
      vgprsOf(Boolean).sort((a, b) => sign * (a - b)),
    );
  }
  await reader.choose("[name=limiter]", "lds");
  assert.deepEqual(
    await shown(),
    vgprsOf((k) => k.occupancy.limited_by.includes("lds")),
  );
  await reader.choose("[name=limiter]", "");
  await reader.click(".target-card", "gfx1100");
  await reader.type("[name=q]", "SMOOTH");
  await reader.reload();
  assert.deepEqual(
    await shown(),
    vgprsOf((k) => k.target === "gfx1100" && k.name.includes("smooth")),
  );
});

inBrowsers("a word of a parameter list finds its kernels", async (reader) => {
  const words = ["scan", rocrand, "-t", "gfx1030"];
  const wanted = report(words).kernels.filter(({ demangled }) => demangled.includes("philox"));
  assert.ok(wanted.length > 0);
  await reader.visit(html(words), "#q=philox");
  assert.deepEqual(
    (await reader.column("VGPR")).map(Number),
    wanted.map(({ vgprs }) => vgprs),
  );
  assert.equal(await reader.text(".match mark"), "philox");
});

inBrowsers("every row can be reached from the lower pager, under its headings", async (reader) => {
  const counts = Array.from({ length: 230 }, (_, at) => `${at + 1}`);
  const log = write("many.log", counts.map((count) => remarks(`k${count}`, count)).join(""));
  await reader.visit(html(["scan", log, "-t", "gfx90a"]));
  await reader.box(".kernels tr:last-child td");
  const { top } = await reader.all(".kernels th", ([th]) => th.getBoundingClientRect().toJSON());
  assert.ok(top >= 0, `the headings are at ${top}`);
  const seen = await reader.column("VGPR");
  while (!(await reader.isShown("footer .pager button:last-child[aria-disabled=true]"))) {
    await reader.click("footer .pager button", "Next");
    seen.push(...(await reader.column("VGPR")));
  }
  assert.deepEqual(seen, counts);
});

inBrowsers("the keyboard opens a kernel and comes back to its row", async (reader) => {
  await reader.visit(html(["scan", oldBuild()]));
  const names = await reader.names();
  await reader.focus(".kernels td a");
  await reader.press("ArrowDown", "Enter");
  assert.equal(await reader.text("h1"), names[1]);
  await reader.page.keyboard.down("Shift");
  await reader.press("Tab");
  await reader.page.keyboard.up("Shift");
  await reader.press("Enter");
  assert.equal(await reader.text("a:focus"), names[1]);
});

inBrowsers("a link names its kernel, whatever its row", async (reader) => {
  await reader.visit(html(["scan", oldBuild()]), "#on=gfx942&q=smooth");
  const [link] = await reader.attributes(".kernels td a", "href");
  await reader.visit(html(["scan", newBuild(), "--sort", "vgprs"]), link);
  assert.deepEqual(await reader.texts("h1, .title .badge:first-of-type"), ["smooth", "gfx942"]);
  await reader.visit(html(["scan", newBuild(), "-k", "scale"]), link);
  assert.match(await reader.text(".notice"), /does not have the link's kernel.*smooth/);
});

inBrowsers("files of one name keep their folders, and their kernels apart", async (reader) => {
  const files = [16, 32].map((taps) =>
    hip(example, `taps${taps}/k.o`, "--offload-arch=gfx942", `-DTAPS=${taps}`),
  );
  const words = ["scan", ...files, "-k", "smooth"];
  await reader.visit(html(words));
  assert.deepEqual(await reader.column("FILE"), files);
  await reader.click(".kernels tr:last-child a");
  await reader.reload();
  assert.equal(
    await reader
      .fact(".input", "Registers")
      .then(numbersIn)
      .then(([count]) => count),
    report(words).kernels[1].vgprs,
  );
});

inBrowsers("a page of a selection says so", async (reader) => {
  await reader.visit(
    html(["scan", oldBuild(), "-k", "s.*", "-t", "gfx942", "--top", 2, "--wg", 64]),
  );
  assert.deepEqual(await reader.texts(".origin > span"), [
    "From old.hipfb",
    "Only 2 of 3 kernels, selected by --target gfx942 --kernel 's.*' --top 2",
    "With --wg 64",
  ]);
  await reader.click(".kernels td a");
  assert.match(await reader.text(".origin"), /Only 2 of 3/);
});

inBrowsers("the default bound has its note", async (reader) => {
  const source = "__global__ void a(int* p) { *p = 1; }\n__global__ void b(int* p) { *p = 2; }";
  await reader.visit(html(["scan", compiled("unbounded", source)]));
  assert.match(await reader.text(".notes"), /For 2 kernels .* default bound of 1024/);
  await reader.click(".kernels td a");
  assert.match(await reader.text(".notes"), /default bound of 1024/);
});

inBrowsers(
  "what is unknown is not shown as zero, and unreadable inputs are listed",
  async (reader) => {
    const log = write("one.log", remarks("lonely", 33));
    await reader.visit(html(["scan", log, oldBuild(), "missing.co"], 3));
    assert.match(await reader.text(".problem"), /Could not be read.*missing\.co/);
    assert.match(await reader.text(".overview"), /occupancy unknown/);
    for (let direction = 0; direction < 2; ++direction) {
      await reader.click('.kernels th[data-heading="WAVES/SIMD"] button');
      assert.equal((await reader.column("WAVES/SIMD")).at(-1), "?");
    }
    await reader.click(".kernels td a", "lonely");
    assert.match(await reader.text(".notes"), /does not name its target/);
    assert.equal(await reader.fact(".input", "Spills"), "? VGPRs, ? SGPRs");
    assert.equal(await reader.isShown(".answer, .listing"), false);
  },
);

inBrowsers("a library opens on its families, and one of them on its kernels", async (reader) => {
  const words = ["scan", rocrand, "-t", "gfx1030"];
  const { families } = report([...words, "--group", "family"]);
  await reader.visit(html(words));
  assert.equal(await reader.text("main h2"), `${families.length} families`);
  const rows = await reader.rows(".families", "FAMILY");
  assert.deepEqual(
    rows
      .map((row) => [
        row.FAMILY,
        +row.KERNELS,
        +row.SPILLING,
        +row["MAX VGPR"],
        numbersIn(row["WAVES/SIMD"])[0],
      ])
      .sort(),
    families.map((f) => [f.name, f.kernels, f.spilling, f.max_total_vgprs, f.min_waves]).sort(),
  );
  const last = rows.at(-1);
  await reader.click(".families tbody tr:last-child button");
  await reader.reload();
  assert.equal((await reader.names()).length, +last.KERNELS);
  await reader.click(".chip");
  assert.ok((await reader.names()).length > +last.KERNELS);
});

inBrowsers("families sort by the number of their waves, and stay so", async (reader) => {
  // One workgroup of one wave fills the LDS, and then two, and so on.
  const sizes = { half: 32768, most: 0, quarter: 65536, two: 8192 };
  const logs = Object.entries(sizes).map(([name, bytes]) =>
    remarks(name, 8).replace("block]: 0", `block]: ${bytes}`),
  );
  const file = write("families.log", logs.join(""));
  await reader.visit(html(["scan", file, "-t", "gfx900", "--wg", 64, "--group", "family"]));
  await reader.click('.families th[data-heading="WAVES/SIMD"] button');
  await reader.click(".kernels td a");
  await reader.back();
  const waves = await reader.texts('.families td[data-heading="WAVES/SIMD"]');
  assert.deepEqual(waves, ["0.25", "0.5", "2", "7"]);
});

inBrowsers("a family, a target and a link bring their rows into view", async (reader) => {
  const page = html(["scan", rocrand]);
  const firstRow = ".kernels tbody tr";
  await reader.visit(page);
  await reader.page.setViewport({ width: 1280, height: 600 });
  assert.equal(await reader.isInView(firstRow), false);
  for (const control of [".families td button", ".target-card"]) {
    await reader.click(control);
    assert.ok(await reader.isInView(firstRow), control);
  }
  await reader.page.evaluate(() => scrollTo(0, 0));
  await reader.follow("#on=gfx1030");
  assert.ok(await reader.isInView(firstRow));

  const names = await reader.names();
  assert.equal(new Set(names).size, names.length);
  assert.ok(names.includes("init_engines_kernel(xorwow_engine*, …)"), names.join("\n"));
});

test("a long name keeps what tells it from the others", () => {
  const shared = "library::detail::configuration<256, library::detail::layout::row_major>";
  const labels = (...names) => labelsOf(names.map((name) => ({ name, signature: `${name}()` })));
  const gemm = (own) => `a::gemm<${shared}, ${own}, ${shared}>`;
  assert.deepEqual(
    labels(...["float, 4", "float, 8", "int, 8"].map(gemm)),
    ["gemm<…, float, 4, …>", "gemm<…, float, 8, …>", "gemm<…, int, 8, …>"],
  );
  assert.deepEqual(labels(`one::k<${shared}>`, `two::k<${shared}>`), ["one::k<…>", "two::k<…>"]);
  const broken = ["<".repeat(9999), ">(".repeat(99), `${"a<".repeat(9999)}${">".repeat(9999)}`];
  assert.equal(new Set(labels(...broken)).size, broken.length);
});
