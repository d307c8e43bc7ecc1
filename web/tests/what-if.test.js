// The page's answers against those of the program.
import assert from "node:assert/strict";
import { test } from "node:test";

import { rowAt } from "../src/data.js";
import { scenarioOf, settingsOf } from "../src/what-if/scenario.js";
import { readValue, targetsCalled } from "../src/what-if/values.js";
import { dataOf, gfxocc, html, oldBuild, randomNumbers } from "./program.js";
import { remarks, report, rocrand, write } from "./program.js";
import { inBrowsers, numbersIn } from "./suite.js";

const labels = {
  vgprs: "VGPRs",
  sgprs: "SGPRs",
  lds: "LDS",
  wave_slots: "wave slots",
  barriers: "barriers",
  padding: "padding",
  workgroup_size: "workgroup size",
  scratch: "scratch",
};

const start = { target: "gfx942", vgprs: 92, agprs: 32, lds: 8960 };
const calculator = () => html(calcWords(start));

/** Mostly what real kernels use, sometimes the whole range and beyond. */
function randomSettings(random, target, { agprs, units }) {
  const unit = units[random(units.length - 1)];
  const count = (most) => random(Math.round(most * [0.1, 0.3, 0.3, 1, 1.2][random(4)]));
  return {
    target,
    vgprs: count(agprs ? 256 : unit.max_vgprs),
    agprs: agprs && random(1) ? count(256) : 0,
    sgprs: random(112),
    lds: random(2) ? count(unit.max_lds) : 0,
    wg: random(1) ? 32 << random(5) : 1 + random(1100),
    wave: unit.wave_size,
    cu_mode: unit.cu_mode,
  };
}

function calcWords({ cu_mode, ...values }) {
  const flags = Object.entries(values).map(([key, value]) => `--${key}=${value}`);
  return ["calc", ...flags, ...(cu_mode ? ["--cu-mode"] : [])];
}

const calc = (settings) => report(calcWords(settings)).kernels[0];

/** The answer as a reader sees it. Runs in the page. */
function readAnswer() {
  const fact = (label) => document.querySelector(`.answer [data-label="${label}"]`);
  const numbers = (label) =>
    fact(label)
      ?.textContent.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  return {
    figure: document.querySelector(".figure").textContent,
    limiters: [...fact("Limited by").children].map((tag) => tag.textContent),
    resident: fact("Resident").textContent.replace(/ workgroups? of .* per/, ""),
    next: fact("Next level").textContent.includes("workgroups of")
      ? []
      : numbers("Next level").sort(),
    keeps: numbers("Keeps this level"),
    waves: document.querySelectorAll(".slots .wave").length,
  };
}

async function assertAnswer(reader, { occupancy, wave_size, workgroup_size }, message) {
  const { keeps, next, workgroups } = occupancy;
  const needs = next && !("padding" in next.needs) ? Object.values(next.needs) : [];
  const expected = {
    figure: `${occupancy.waves_per_simd} / ${occupancy.max_waves_per_simd}`,
    limiters: occupancy.limited_by.map((limiter) => labels[limiter]),
    resident: `${workgroups} ${occupancy.per.toUpperCase()}`,
    next: next ? [next.waves_per_simd, ...needs].sort() : [],
    keeps: Object.values(keeps ?? {}).filter((most) => most !== null),
    waves: workgroups * Math.ceil(workgroup_size / wave_size),
  };
  assert.deepEqual(await reader.page.evaluate(readAnswer), expected, message);
}

async function assertNoAnswer(reader, key, message) {
  assert.equal(await reader.text(".figure"), "No answer");
  assert.equal(await reader.isShown(".plot, .slots, .command, .advice"), false);
  assert.match(await reader.text(`#${key}-fault`), message);
  assert.ok(await reader.isShown(`#${key}-fault`));
}

function assertLookupEquals(answer, { allocated, occupancy }, message) {
  const { workgroups, waves_per_simd, limited_by, next, keeps } = occupancy;
  const expected = { workgroups, waves_per_simd, limited_by, next };
  expected.keeps = keeps && { waves_per_simd, ...keeps };
  if (occupancy.launchable) expected.allocated = allocated;
  for (const key in expected) assert.deepEqual(answer[key], expected[key], `${key}: ${message}`);
}

inBrowsers("the controls give calc's answer on every family", async (reader) => {
  const data = await dataOf(calculator());
  const random = randomNumbers(1);
  await reader.visit(calculator());
  for (const [index, architecture] of data.architectures.entries()) {
    const { name } = data.targets.find((target) => target.architecture === index);
    for (let round = 0; round < 2; ++round) {
      const settings = randomSettings(random, name, architecture);
      await reader.page.evaluate((values) => {
        document.querySelector("#target").value = values.target;
        document.querySelector("#target").dispatchEvent(new Event("change"));
        document.querySelectorAll("[name=wave]")[values.wave === 64 ? 1 : 0].click();
        document.querySelectorAll("[name=cu_mode]")[values.cu_mode ? 1 : 0].click();
        for (const input of document.querySelectorAll(".count [type=text]")) {
          input.value = values[input.id];
          input.dispatchEvent(new Event("input"));
        }
      }, settings);
      await assertAnswer(reader, calc(settings), JSON.stringify(settings));
    }
  }
});

test("the tables give calc's answer on every target", async () => {
  const data = await dataOf(calculator());
  const names = report(["targets"]).targets.map(({ name }) => name);
  assert.deepEqual(data.targets.map(({ name }) => name).sort(), names.sort());
  const random = randomNumbers(2);
  const rounds = Number(process.env.GFXOCC_ROUNDS ?? 8);
  const kernel = rowAt(data.kernels, 0);
  for (const { name, architecture } of data.targets)
    for (let round = 0; round < rounds; ++round) {
      const settings = randomSettings(random, name, data.architectures[architecture]);
      const { answer } = scenarioOf(data, kernel, { ...settings, padding: false });
      assertLookupEquals(answer, calc(settings), JSON.stringify(settings));
    }
});

test("the tables give scan's answer for every kernel of a real library", async () => {
  const data = await dataOf(html(["scan", rocrand]));
  const { kernels } = report(["scan", rocrand]);
  assert.equal(data.table.length, kernels.length);
  kernels.forEach((expected, row) => {
    const kernel = rowAt(data.kernels, row);
    const { answer, isChanged } = scenarioOf(data, kernel, settingsOf(kernel));
    assertLookupEquals(answer, expected, expected.name);
    assert.equal(isChanged, false);
  });
  const onThreads = (jobs) => gfxocc(["scan", rocrand, "-f", "html", "-j", jobs]);
  assert.ok(onThreads(1) === onThreads(5), "the page depends on the number of threads");
});

test("a size means what it means on the command line", () => {
  for (const text of ["32k", "32 KiB", "1.5k", ".5M", "100b", "0", "8KB", "1g"])
    assert.deepEqual(readValue("lds", text), { value: calc({ ...start, lds: text }).lds_bytes });
  for (const text of ["32.768", "0.1k", "k", "32x", "-1", "1e3", "4g", "3ki"]) {
    gfxocc(calcWords({ ...start, lds: text }), 2);
    assert.ok(readValue("lds", text).message, text);
  }
});

inBrowsers(
  "padding limits until it is dropped, and no other page passes it off",
  async (reader) => {
    const numbers = ["calc", "-t", "gfx90a", "--vgprs", 40, "--sgprs", 30];
    const padded = [...numbers, "--waves-per-eu", "2,3"];
    const [withPadding, without] = [padded, numbers].map((words) => report(words).kernels[0]);
    assert.deepEqual(withPadding.occupancy.limited_by, ["padding"]);
    await reader.visit(html(padded));
    await assertAnswer(reader, withPadding);
    await reader.click(".check input");
    await assertAnswer(reader, without);
    await reader.click("button", "Reset");
    await assertAnswer(reader, withPadding);
    const link = await reader.link("padding=1");
    await reader.type("#vgprs", "41");
    assert.equal(await reader.isShown(".check :checked"), false);

    await reader.visit(calculator(), link);
    assert.match(await reader.text(".remark"), /answered 3 waves/);
    await reader.visit(html(padded), "#target=gfx90a&vgprs=40&sgprs=30");
    await assertAnswer(reader, without);
  },
);

inBrowsers("a field without a value gives no answer, and says why", async (reader) => {
  await reader.visit(calculator());
  for (const [key, text, message] of [
    ["vgprs", "", /Enter a whole number/],
    ["vgprs", "9x", /“9x” is not a whole number/],
    ["lds", "0.5", /not a size/],
    ["wg", "0", /not a size/],
  ]) {
    await reader.type(`#${key}`, text);
    await assertNoAnswer(reader, key, message);
    await reader.click("button", "Reset");
    await assertAnswer(reader, calc(start));
  }
  await reader.type("#lds", "");
  await reader.click("button", "Leave it out");
  await assertAnswer(reader, calc({ target: "gfx942", vgprs: 92, agprs: 32 }));
});

inBrowsers("32k and 16x8 are read as on the command line", async (reader) => {
  await reader.visit(calculator());
  await reader.type("#lds", "32k");
  await reader.type("#wg", "16x8");
  await assertAnswer(reader, calc({ ...start, lds: "32k", wg: "16x8" }));
  assert.equal(await reader.value("#lds"), "32k");
  assert.match(await reader.text(".command"), /--lds 32768 --wg 128/);
});

inBrowsers("what a target lacks comes back with the next target", async (reader) => {
  await reader.visit(calculator());
  await reader.choose("#target", "gfx1100");
  await assertAnswer(reader, calc({ ...start, target: "gfx1100", agprs: 0 }));
  assert.match(await reader.text(".remark"), /no AGPRs/);
  await reader.click(".segments label", "64");
  await reader.click(".segments label", "CU");
  await reader.choose("#target", "gfx942");
  await assertAnswer(reader, calc(start));
  await reader.choose("#target", "gfx1030");
  await assertAnswer(
    reader,
    calc({ ...start, target: "gfx1030", agprs: 0, wave: 64, cu_mode: true }),
  );
});

inBrowsers("the target menu can be searched", async (reader) => {
  await reader.visit(calculator());
  await reader.type(".target input", "7900 xtx");
  assert.deepEqual(await reader.attributes("#target option", "value"), ["gfx1100"]);
  await assertAnswer(reader, calc({ ...start, target: "7900 xtx", agprs: 0 }));
  await reader.type(".target input", "H100");
  await assertNoAnswer(reader, "target", /No target or product/);
  await reader.type(".target input", "navi31");
  await assertAnswer(reader, calc({ ...start, target: "navi31", agprs: 0 }));
  await reader.type(".target input", "RDNA3");
  await assertNoAnswer(reader, "target", /several targets: gfx1100, gfx1101, gfx1102, gfx1103\./);
  await reader.choose("#target", "gfx1102");
  await assertAnswer(reader, calc({ ...start, target: "gfx1102", agprs: 0 }));
});

test("each name that the page knows means what it means to calc", async () => {
  const { targets } = await dataOf(calculator());
  const names = targets.flatMap(({ other_names, products }) => [...other_names, ...products]);
  assert.ok(names.length > 300);
  const others = ["AMD Instinct MI300X", "amdgcn-amd-amdhsa--gfx90a:xnack-", "w7900", "cdna3"];
  for (const name of new Set([...names, ...others])) {
    const meant = targetsCalled(targets, name).map((target) => target.name);
    if (meant.length === 1) assert.equal(calc({ target: name }).target, meant[0], name);
    else gfxocc(calcWords({ target: name }), 2);
    assert.ok(meant.length > 0, name);
  }
});

inBrowsers("a link holds a field that has no value, and the page stays still", async (reader) => {
  await reader.visit(calculator(), "", 390);
  await reader.type("#vgprs", "130");
  await reader.link("vgprs=130");
  const { top } = await reader.box("#lds");
  await reader.type("#lds", "");
  const link = await reader.link("lds=+");
  assert.equal(await reader.all("#lds", ([field]) => field.getBoundingClientRect().top), top);
  await reader.visit(calculator(), link);
  await assertNoAnswer(reader, "lds", /Enter a size/);
  assert.equal(await reader.value("#vgprs"), "130");
});

inBrowsers("a click on a plot gives the total that its readout said", async (reader) => {
  const plot = "[data-resource=total_vgprs]";
  await reader.visit(calculator());
  for (const [link, share] of [
    ["#target=gfx942&vgprs=92", 400 / 512],
    ["#target=gfx942&vgprs=92&agprs=33", 150 / 512],
    ["#target=gfx908&vgprs=92&agprs=200", 0.5],
  ]) {
    await reader.follow(link);
    await reader.point(plot, share, 5);
    const [total, waves] = numbersIn(await reader.text(`${plot} .readout`));
    await reader.pressButton();
    const [kernel] = report((await reader.text(".command")).split(" ").slice(1)).kernels;
    assert.deepEqual([kernel.total_vgprs, kernel.occupancy.waves_per_simd], [total, waves], link);
  }
});

inBrowsers("too large a stack cannot launch, whatever else is changed", async (reader) => {
  // A lane of a wave of 32 can have 262,136 bytes on gfx11, and eight times as many on gfx12.
  const text = remarks("deep", 40).replace("AGPRs: 0", "ScratchSize [bytes/lane]: 300000");
  const log = write("deep.log", text);
  const [refused, launched] = ["gfx1100", "gfx1201"].map((target) => ["scan", log, "-t", target]);
  await reader.visit(html(launched));
  await assertAnswer(reader, report(launched).kernels[0]);
  await reader.visit(html(refused));
  await reader.type("#vgprs", "8");
  assert.deepEqual(report(refused).kernels[0].occupancy.limited_by, ["scratch"]);
  assert.match(await reader.text(".answer"), /cannot launch.*scratch.*at most 262136 bytes/);

  const hues = await reader.page.evaluate((limiters) => {
    const probe = document.querySelector(".answer .limiter");
    return limiters.map((limiter) => {
      probe.dataset.limiter = limiter;
      return getComputedStyle(probe).getPropertyValue("--hue");
    });
  }, Object.keys((await dataOf(html(refused))).limiters));
  assert.equal(new Set(hues.filter(Boolean)).size, hues.length);
});

inBrowsers(
  "a link gives the same answer on any calculator, as does the command",
  async (reader) => {
    const other = html(["calc", "-t", "gfx803", "--sgprs", 100, "--lds", 60000, "--wg", 64]);
    await reader.visit(calculator());
    await reader.choose("#target", "gfx1100");
    await reader.click(".segments label", "CU");
    await reader.type("#vgprs", "130");
    await reader.focus("[data-count=wg] [type=range]");
    await reader.press("ArrowRight");
    for (const [link, settings] of [
      [
        await reader.link("wg=288"),
        { target: "gfx1100", vgprs: 130, lds: 8960, wg: 288, cu_mode: true },
      ],
      ["#target=MI300X&vgprs=64&lds=32k", { target: "MI300X", vgprs: 64, lds: "32k" }],
      ["#target=Radeon+RX+9070+XT&vgprs=200", { target: "Radeon RX 9070 XT", vgprs: 200 }],
    ]) {
      await reader.visit(other, link);
      await assertAnswer(reader, calc(settings), link);
      const [, ...words] = (await reader.text(".command")).split(" ");
      await assertAnswer(reader, report(words).kernels[0], link);
    }
  },
);

inBrowsers("a link that cannot be followed says so", async (reader) => {
  await reader.visit(calculator(), "#target=constructor&vgprs=-3&lds=1e99&wg=0&wave=48&smem=1&%");
  for (const key of ["target", "vgprs", "lds", "wg", "wave"])
    await assertNoAnswer(reader, key, /“/);
  assert.match(await reader.text(".notice"), /“smem” means nothing/);
  await reader.follow("#target=gfx942&vgprs=8&wave=32");
  assert.match(await reader.text(".remark"), /only wave64/);

  const link = "#target=gfx90a&vgprs=8";
  await reader.visit(html(["scan", oldBuild()]), link);
  assert.match(await reader.text(".notice"), /for a calculator/);
  await reader.visit(html(["scan", oldBuild(), "-k", "scale", "-t", "gfx942"]), link);
  assert.match(
    await reader.text(".answer"),
    /No answer.*for gfx90a, and this kernel is for gfx942/,
  );
});

inBrowsers(
  "a plot gives the value under the pointer, and its ring the next level",
  async (reader) => {
    const plot = "[data-resource=total_vgprs]";
    await reader.visit(calculator());
    for (const value of [150, 200, 400]) {
      await reader.point(plot, (value - 0.5) / 512, 90);
      const [shown, waves] = numbersIn(await reader.text(`${plot} .readout`));
      assert.ok(Math.abs(shown - value) <= 1, `${shown} for ${value}`);
      const split = {
        vgprs: 128,
        agprs: shown - 128,
        ...(shown > 384 && { vgprs: 256, agprs: shown - 256 }),
      };
      assert.equal(waves, calc({ ...start, ...split }).occupancy.waves_per_simd);
    }
    await reader.click(`${plot} .hollow`);
    await assertAnswer(
      reader,
      calc({ ...start, vgprs: calc(start).occupancy.next.needs.total_vgprs - 32 }),
    );
    await reader.point("[data-resource=workgroup_size]", 0.7, 5);
    await reader.pressButton();
    assert.ok(Math.abs((await reader.value("#wg")) - 0.7 * 1024) < 5);
  },
);

inBrowsers("shares and better sizes are the terminal's", async (reader) => {
  await reader.visit(calculator());
  for (const settings of [
    { target: "gfx942", vgprs: 8, wg: 768 },
    { target: "gfx942", vgprs: 96 },
    { target: "gfx942", vgprs: 160 },
    { target: "gfx1100", vgprs: 8, wg: 704 },
    { target: "gfx900", vgprs: 8, wg: 128 },
  ]) {
    await reader.follow(`#${new URLSearchParams(settings)}`);
    const text = gfxocc(calcWords(settings));
    assert.ok((await reader.text(".headline")).endsWith(` ${/\((\d+%)\)/.exec(text)[1]}`), text);
    if (calc(settings).occupancy.next) continue;
    const [waves, size] = numbersIn(await reader.fact(".answer", "Next level"));
    assert.equal(waves, calc({ ...settings, wg: size }).occupancy.waves_per_simd);
    assert.match(text, new RegExp(`a size of ${size} gives ${waves} waves`));
  }
});
