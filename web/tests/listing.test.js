// The listing, its curve and the banks, against the program's JSON and LLVM's tools.
import assert from "node:assert/strict";
import { test } from "node:test";

import { indexListing } from "../src/listing/code.js";
import { registersIn, valueFinder } from "../src/listing/registers.js";
import {
  compiled,
  dataOf,
  example,
  html,
  newBuild,
  oldBuild,
  read,
  report,
  rocrand,
  run,
  write,
} from "./program.js";
import { hex, inBrowsers, numbersIn, placeOf, readPane } from "./suite.js";

const smooth = () => ["pressure", newBuild(), "-k", "smooth"];
const transpose = (build) => ["memory", build, "-k", "transpose", "-t", "gfx942"];
const pressureOf = (words) => report([...words, "--instructions"]).kernels[0].pressure;

const nested = () =>
  compiled(
    "nested",
    `__device__ float inner(const float* p, int n) {
       float sum = 0;
     #pragma unroll 1
       for (int i = 0; i < n; ++i) sum += p[i * THREAD];
       return sum;
     }
     __device__ float outer(const float* p, int n) {
       return n & 1 ? inner(p, n) : inner(p + 9, n / 3) * 2;
     }
     __global__ void nested(float* p, int n) {
     #pragma unroll 1
       for (int i = 0; i < 7; ++i)
         if (p[THREAD] > i) p[THREAD + i] = outer(p, n + i);
     }`,
  );

inBrowsers("every instruction, line and loop has the JSON's figures", async (reader) => {
  for (const words of [smooth(), ["pressure", nested()]]) {
    const { instructions, lines, loops } = pressureOf(words);
    await reader.visit(html(words));
    const items = await reader.all(".instructions", readPane);
    assert.deepEqual(
      items
        .filter(({ address }) => address)
        .map((i) => [i.address, i.text, i.place, +i.live, i.depth, i.mark === "▲"]),
      instructions.map((i) => [
        hex(i.address),
        i.text,
        placeOf(i),
        i.total_vgprs,
        i.loop_depth,
        i.spill === "scratch",
      ]),
    );
    const headings = items.filter(({ address }) => !address).map(({ text }) => text);
    assert.equal(headings.length, loops.length);
    for (const { line, main, mix, peak, spills } of loops) {
      const figures = [`live VGPRs ${peak.total_vgprs} `, `VALU ${mix.valu} `];
      if (spills.scratch) figures.push(`scratch spills ${spills.scratch} `);
      const fits = (text) =>
        text.startsWith(main ? "Main loop" : "Loop") &&
        [`:${line} `, ...figures].every((part) => text.includes(part));
      assert.ok(headings.some(fits), `${figures} in ${headings}`);
    }
    const source = await reader.all(".source", readPane);
    for (const line of lines) {
      const item = source.find(({ place }) => place === placeOf(line));
      assert.deepEqual(
        [item.text, +item.live],
        [read(line.file, "utf8").split("\n")[line.line - 1], line.total_vgprs],
      );
    }
  }
});

inBrowsers(
  "the tables under the listing have the JSON's figures, and link to it",
  async (reader) => {
    const { live_from, peak, spills } = pressureOf(smooth());
    await reader.visit(html(smooth()));
    assert.equal(numbersIn(await reader.fact(".pressure", "Peak"))[0], peak.total_vgprs);
    assert.deepEqual(
      (await reader.rows(".pressure table", "WRITTEN AT")).map((row) => +row.REGISTERS),
      live_from.map(({ registers }) => registers),
    );
    assert.deepEqual(
      (await reader.rows(".pressure table", "STORES")).map((row) => [
        row.AT,
        +row.STORES,
        +row.LOADS,
      ]),
      spills.map((spill) => [placeOf(spill), spill.stores, spill.loads]),
    );
    await reader.click(".pressure td a", placeOf(spills.at(-1)));
    assert.equal(await reader.chosen("source", "place"), placeOf(spills.at(-1)));
  },
);

inBrowsers(
  "source and instructions follow each other, by pointer and by keyboard",
  async (reader) => {
    const { at, instructions } = pressureOf(smooth());
    await reader.visit(html(smooth()));
    assert.equal(await reader.chosen("instructions", "address"), hex(at.address));
    const firstOf = (place) => hex(instructions.find((each) => placeOf(each) === place).address);
    await reader.click(".source .item", "samples[i] = window[i]");
    const place = await reader.chosen("source", "place");
    assert.equal(await reader.chosen("instructions", "address"), firstOf(place));
    assert.deepEqual(new Set(await reader.attributes(".related", "data-place")), new Set([place]));
    await reader.press("ArrowUp");
    assert.notEqual(await reader.chosen("source", "place"), place);
    assert.equal(
      await reader.chosen("instructions", "address"),
      firstOf(await reader.chosen("source", "place")),
    );

    await reader.press("Tab", "End", "ArrowUp");
    await reader.link(`at=${hex(instructions.at(-2).address)}`);
    await reader.reload();
    assert.equal(await reader.chosen("instructions", "address"), hex(instructions.at(-2).address));
    assert.equal(await reader.chosen("source", "place"), placeOf(instructions.at(-2)));
    assert.deepEqual(numbersIn(await reader.fact(".inspector", "Live")), [
      instructions.at(-2).total_vgprs,
      instructions.at(-2).sgprs,
    ]);

    await reader.click(".tools button", "Next spill");
    assert.equal(
      await reader.chosen("instructions", "address"),
      hex(instructions.find(({ spill }) => spill).address),
    );
  },
);

inBrowsers("a spill's marker and the peak's dot give their own lines", async (reader) => {
  const { at, instructions, peak } = pressureOf(smooth());
  assert.ok(instructions.length > 400);
  await reader.visit(html(smooth()));
  const spilling = [...instructions.keys()].filter((row) => instructions[row].spill);
  for (const row of [spilling[0], spilling[spilling.length >> 1], spilling.at(-1)]) {
    await reader.point(".curve", (row + 0.5) / instructions.length, 4);
    const [address, place] = (await reader.text(".curve .readout")).split(" · ");
    const found = spilling.find((each) => hex(instructions[each].address) === address);
    assert.ok(Math.abs(found - row) <= 1, `${address} for row ${row}`);
    assert.equal(place, placeOf(instructions[found]));
  }
  await reader.pressButton();
  assert.match(await reader.fact(".inspector", "Spill"), /scratch/);
  assert.equal(await reader.text(".curve .marks span"), `peak ${peak.total_vgprs}`);
  await reader.click(".curve .marks i");
  assert.equal(await reader.chosen("instructions", "address"), hex(at.address));

  // The middle of the second quarter is at three eighths.
  await reader.point(".curve", 0.25);
  await reader.page.mouse.down();
  await reader.point(".curve", 0.5);
  await reader.page.mouse.up();
  await reader.point(".curve", 0.5, 20);
  const [address] = (await reader.text(".curve .readout")).split(" · ");
  const row = instructions.findIndex((each) => hex(each.address) === address);
  assert.ok(Math.abs(row - (3 / 8) * instructions.length) < 3, `row ${row}`);
  assert.equal(await reader.chosen("instructions", "address"), hex(at.address));
});

inBrowsers(
  "a library's page lists its first kernels, and gives the others a curve",
  async (reader) => {
    const words = ["pressure", rocrand, "-t", "gfx1030"];
    const { kernels } = report(words);
    const listed = (await dataOf(html(words))).details.map(({ listing }) => listing !== undefined);
    assert.deepEqual(
      listed,
      kernels.map((_, row) => row < 50),
    );
    assert.deepEqual(
      (await dataOf(html(["scan", rocrand]))).details.filter(({ listing }) => listing),
      [],
    );

    const { name, pressure } = kernels.at(-1);
    await reader.visit(html(words), `#kernel=${name}`);
    await reader.click(".curve .marks i");
    assert.match(
      await reader.text(".curve .readout"),
      new RegExp(`^${placeOf(pressure.at.frames[0])} · ${pressure.peak.total_vgprs} vector`),
    );
    assert.ok((await reader.text(".listing .command")).includes(`-k '^${name}$' -t gfx1030`));
  },
);

inBrowsers("without a listing, a spill's marker still gives its own line", async (reader) => {
  const words = [
    "pressure",
    ...Array(50).fill(oldBuild()),
    newBuild(),
    "-k",
    "smooth",
    "-t",
    "gfx942",
  ];
  const { instructions } = pressureOf(smooth());
  const row = instructions.findIndex(({ spill }) => spill);
  await reader.visit(html(words), "#kernel=50");
  assert.equal(await reader.isShown(".pane"), false);
  await reader.point(".curve", row / instructions.length, 4);
  assert.equal(
    await reader.text(".curve .readout"),
    `${placeOf(instructions[row])} · scratch spill`,
  );
});

inBrowsers("inline chains are llvm-symbolizer's", async (reader) => {
  const { instructions } = pressureOf(["pressure", nested()]);
  const loads = instructions.filter(({ text }) => /^(global_|v_add_f32)/.test(text));
  await reader.visit(html(["pressure", nested()]));
  let deepest = 0;
  for (const { address } of loads) {
    const words = ["--output-style=JSON", "--relativenames", "-e", nested(), hex(address)];
    const frames = JSON.parse(run("llvm-symbolizer-22", words))[0].Symbol;
    if (frames[0].Line === 0) continue;
    await reader.follow(`#at=${hex(address)}`);
    assert.deepEqual(
      await reader.texts(".frame button"),
      frames.map(({ Line }) => `nested.hip:${Line}`),
    );
    assert.deepEqual(
      await reader.texts(".frame code"),
      frames.slice(0, -1).map(({ FunctionName }) => FunctionName.split("(")[0]),
    );
    deepest = Math.max(deepest, frames.length);
  }
  assert.equal(deepest, 3);
});

inBrowsers("a register shows where its value is written and last read", async (reader) => {
  const code = [
    "v_mov_b32 v7, 1.0", //         0: on one path, this is the value
    "s_cbranch_scc0 1",
    "v_mov_b32 v7, 2.0", //         2: and on the other, this
    "v_add_f32 v8, v7, v0",
    "v_mul_f32 v9, v7, v8", //      4: its last read
    "v_mov_b32 v7, 4.0", //         5: another value
    "v_sub_f32 v9, v7, v9",
  ];
  const object = compiled(
    "values",
    `__global__ void k() { asm volatile("${code.join("\\n")}" ::: "v9"); }`,
  );
  const all = pressureOf(["pressure", object]).instructions;
  const first = all.findIndex(({ text }) => text.includes("v7"));
  const addresses = (...rows) => rows.map((row) => hex(all[first + row].address));
  const shown = async (label) => (await reader.fact(".inspector", label)).match(/0x[\da-f]+/g);
  await reader.visit(html(["pressure", object]));
  await reader.click(`[data-address="${addresses(3)}"] .register`, "v7");
  assert.deepEqual(
    [await shown("Written"), await shown("Last read")],
    [addresses(0, 2), addresses(4)],
  );
  assert.deepEqual(await reader.attributes("[data-life]", "data-life"), [
    "written",
    "live",
    "written",
    "read",
    "last",
  ]);
  await reader.link("registers=");
  await reader.reload();
  assert.deepEqual(await shown("Written"), addresses(0, 2));

  await reader.focus(".instructions");
  await reader.press("ArrowDown", "ArrowDown");
  await reader.focus('[data-label="Writes"] button');
  await reader.press("Enter");
  assert.deepEqual(
    [await shown("Written"), await shown("Last read")],
    [addresses(5), addresses(6)],
  );
  await reader.click(`[data-address="${addresses(3)}"] .register`, "v0");
  assert.match(await reader.fact(".inspector", "Written"), /^at launch/);
});

test("the values in a register are live exactly where the JSON has it live", async () => {
  for (const words of [smooth(), ["pressure", nested()]]) {
    const live = pressureOf(words).instructions.map(({ live_before }) => registersIn(live_before));
    const code = indexListing((await dataOf(html(words))).details[0].listing);
    const findValue = valueFinder(code);
    const reads = live.map((_, row) => registersIn(code.at(row).reads));
    for (const register of new Set(live.flat())) {
      const covered = new Set();
      for (const row of live.keys()) {
        if (covered.has(row) || !reads[row].includes(register) || !live[row].includes(register))
          continue;
        const value = findValue(register, row, false);
        assert.ok(value.isFromLaunch || value.writes.length > 0, `${register} at ${row}`);
        for (const each of value.live) covered.add(each);
      }
      assert.deepEqual(
        covered,
        new Set([...live.keys()].filter((row) => live[row].includes(register))),
        register,
      );
    }
  }
});

inBrowsers("of 100,000 instructions only those in view are in the document", async (reader) => {
  const body =
    ".rept 50000\\nv_add_f32 v1, v0, v1\\nv_mul_f32 v0, v0, v1\\n.endr\\nv_sqrt_f32 v1, v0";
  await reader.visit(
    html(["scan", compiled("long", `__global__ void k() { asm volatile("${body}" ::: "v1"); }`)]),
  );
  assert.match(await reader.text(".listing h2"), /100,00\d instructions/);
  await reader.type(".tools input", "sqrt");
  assert.match(await reader.text(".instructions [aria-selected=true]"), /v_sqrt_f32/);
  await reader.click(".instructions [aria-selected=true] .register", "v0");
  assert.match(await reader.fact(".inspector", "Read"), /by 1 instruction/);
  assert.ok((await reader.texts(".item")).length < 100);
});

inBrowsers(
  "lanes are drawn against banks, and after the padding as a rebuild has them",
  async (reader) => {
    const worstOf = (build) =>
      report(transpose(build)).kernels[0].memory.lds.reduce((a, b) => (b.ways > a.ways ? b : a));
    const [worst, cured] = [worstOf(newBuild()), worstOf(oldBuild())];
    assert.deepEqual([worst.ways, cured.ways], [32, 1]);
    await reader.visit(html(transpose(newBuild())));
    await reader.click(".tools button", "Next costly access");
    assert.equal(await reader.text(`[data-address="${hex(worst.address)}"] .mark`), "32-way");
    assert.equal(await reader.text(`.source [data-place="${placeOf(worst)}"] .mark`), "32-way");
    await reader.click(".inspector button", "Show the banks");
    const captions = await reader.texts(".bank-maps figcaption");
    assert.match(captions[0], /^Today32-way, 64 cycles instead of 2$/);
    assert.match(captions[1], /rows of 256 bytes padded by 4no conflict, 2 cycles$/);

    // Lane i reads tile[i][column], whose rows have 64 floats, or 65.
    for (const [figure, row] of [
      [1, 256],
      [2, 260],
    ]) {
      const lanes = await reader.all(`.bank-maps figure:nth-child(${figure}) .lane`, (found) =>
        found.map((lane) => [lane.title, lane.firstChild.style.gridColumnStart]),
      );
      const [, base] = numbersIn(lanes[0][0]);
      assert.equal(lanes.length, 64);
      lanes.forEach(([title, column], lane) => {
        const bank = ((base + lane * row) / 4) % 32;
        assert.deepEqual(
          [...numbersIn(title), +column],
          [lane, base + lane * row, bank, row === 256 ? 32 : 1, bank + 1],
        );
      });
    }
    const rows = await reader.rows(".memory table", "CONFLICT");
    assert.equal(
      rows.find(({ AT }) => AT === placeOf(worst))["CYCLES/IDEAL"],
      `${worst.cycles}/${worst.ideal_cycles}`,
    );
  },
);

inBrowsers("standard input, MIR and code without its source have listings too", async (reader) => {
  await reader.visit(html(["pressure", "-"], 0, read(nested())));
  assert.match(await reader.text(".source"), /sum \+= p/);
  const mir = compiled(
    "mir",
    "__global__ void k(float* p) { p[THREAD] *= p[0]; }",
    "-S",
    "-mllvm",
    "-stop-after=machine-scheduler",
  );
  await reader.visit(html(["pressure", mir]));
  assert.equal(
    await reader.chosen("instructions", "address"),
    `#${pressureOf(["pressure", mir]).at.address}`,
  );
  const moved = compiled(
    "moved",
    read(example, "utf8").replace(/#include.*/, ""),
    "-fdebug-prefix-map=moved.hip=gone.hip",
  );
  await reader.visit(html(["pressure", moved, "-k", "scale"]));
  assert.match(await reader.text(".source .heading"), /gone\.hip \(not found\)/);
});

inBrowsers("a listing says why it has no source", async (reader) => {
  const object = compiled("edited", "__global__ void k(float* p) { p[THREAD] *= p[0]; }");
  await reader.visit(html(["scan", object]));
  assert.equal(await reader.text(".source .heading"), "edited.hip");
  assert.match(await reader.text(".listing"), /holds no source/);
  write("edited.hip", "// newer");
  await reader.visit(html(["pressure", object]));
  assert.equal(await reader.text(".source .heading"), "edited.hip (changed since the build)");
});

inBrowsers("the search finds what the panes show, and a zoomed curve follows", async (reader) => {
  const { at, instructions } = pressureOf(smooth());
  const last = hex(instructions.at(-1).address);
  const store = instructions.find((each) => each.line === 41);
  await reader.visit(html(smooth()));
  for (const [text, pane, wanted] of [
    [last.slice(2), "instructions", last],
    ["samples[i] =", "source", placeOf(store)],
    [`0000${last.slice(2).toUpperCase()}:`, "instructions", last],
  ]) {
    await reader.type(".tools input", text);
    assert.equal(await reader.chosen(pane, pane === "source" ? "place" : "address"), wanted, text);
  }

  await reader.point(".curve", 0.9);
  await reader.page.mouse.down();
  await reader.point(".curve", 0.98);
  await reader.page.mouse.up();
  assert.deepEqual(await reader.texts(".curve .marks span"), []);
  await reader.click(".tools button", "Peak");
  assert.match(await reader.text(".curve .marks span"), /^peak/);
  await reader.point(".curve", 0.5, 20);
  const [address] = (await reader.text(".curve .readout")).split(" · ");
  assert.ok(Math.abs(address - at.address) <= 16, `${address} in the middle`);
});

inBrowsers("a call of a function that spills is marked, and has its cycles", async (reader) => {
  const object = compiled(
    "calling",
    `__device__ __attribute__((noinline)) float inner(float x) {
       asm volatile("" ::: "v40", "v41"); // The caller's, so they are saved.
       return x * x;
     }
     __device__ __attribute__((noinline)) float plain(float x) { return x + 2; }
     __global__ __launch_bounds__(1024, 1) void k(float* p) {
       p[THREAD] = inner(p[0]);
       p[THREAD + 1] = plain(p[1]);
     }`,
  );
  const { instructions, spills } = pressureOf(["pressure", object]);
  assert.ok(spills.length > 0 && spills.every(({ callee }) => callee === "inner"));
  const calls = instructions.filter(({ text }) => text.startsWith("s_swappc"));
  await reader.visit(html(["pressure", object]));
  const items = await reader.all(".instructions", readPane);
  const marked = items.filter(({ mark }) => /^\(.+\)$/.test(mark));
  assert.deepEqual(marked.map(({ address }) => address), [hex(calls[0].address)]);
  const sum = items.reduce((total, { cost }) => total + Number(cost.replace(",", "")), 0);
  const { per_trip } = report(["cycles", object]).kernels[0].cycles;
  assert.ok(Math.abs(sum - per_trip) <= items.length / 2, `${sum} of ${per_trip}`);

  await reader.click(".pressure td:nth-child(5) a");
  assert.equal(await reader.chosen("instructions", "address"), hex(calls[0].address));
  assert.match(await reader.fact(".inspector", "Calls"), /^inner, with \d+ .*spill instruction/);
});
