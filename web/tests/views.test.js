// Each command's page, used as a reader would.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { launch, visit } from "./browser.js";
import { example, hip, hipFlags, html, report, write } from "./program.js";

let browser;
before(async () => {
  browser = await launch();
  hip(example, "old.hipfb", "--offload-arch=gfx942", "--offload-arch=gfx1100");
  hip(example, "new.hipfb", "--offload-arch=gfx942", "-DTAPS=96", "-DWAVES=8", "-DPAD=0");
});
after(() => browser.close());

const column = (page, heading) => page.locator(`td[data-heading="${heading}"]`).allTextContents();

/** A compiler's remarks on a kernel, which name no target. */
const remarks = (name, vgprs) =>
  [`Function Name: ${name}`, "    TotalSGPRs: 20", `    VGPRs: ${vgprs}`]
    .concat("    Occupancy [waves/SIMD]: 7", "    LDS Size [bytes/block]: 0")
    .map((line) => `k.hip:1:1: remark: ${line} [-Rpass-analysis=kernel-resource-usage]\n`)
    .join("");

test("the table sorts, searches and filters, and a reload keeps all that", async () => {
  const { kernels } = report(["scan", "old.hipfb"]);
  const vgprsOf = (keep) => kernels.filter(keep).map((k) => k.vgprs);
  await visit(browser, html(["scan", "old.hipfb"]), async (page) => {
    const shown = async () => (await column(page, "VGPR")).map(Number);
    assert.deepEqual(await shown(), vgprsOf(Boolean));
    await page.click('th[data-heading="VGPR"] button');
    assert.deepEqual(await shown(), vgprsOf(Boolean).sort((a, b) => b - a));
    await page.click('th[data-heading="VGPR"] button');
    assert.deepEqual(await shown(), vgprsOf(Boolean).sort((a, b) => a - b));
    await page.click('th[data-heading="VGPR"] button');

    await page.selectOption("[name=limiter]", "lds");
    assert.deepEqual(await shown(), vgprsOf((k) => k.occupancy.limited_by.includes("lds")));
    await page.selectOption("[name=limiter]", "");
    await page.click(".target-card >> text=gfx1100");
    await page.fill("[name=q]", "SMOOTH");
    await page.reload();
    await page.waitForSelector("td");
    const wanted = (k) => k.target === "gfx1100" && k.name.includes("smooth");
    assert.deepEqual(await shown(), vgprsOf(wanted));
  });
});

test("every row of a long table can be reached", async () => {
  const counts = Array.from({ length: 230 }, (_, at) => `${at + 1}`);
  const log = write("many.log", counts.map((count) => remarks(`k${count}`, count)).join(""));
  await visit(browser, html(["scan", log, "-t", "gfx90a"]), async (page) => {
    const seen = await column(page, "VGPR");
    while (await page.isEnabled("text=Next >> nth=0")) {
      await page.click(".pager >> text=Next");
      seen.push(...(await column(page, "VGPR")));
    }
    assert.deepEqual(seen, counts);
  });
});

test("the keyboard opens a kernel and comes back to its row", async () => {
  await visit(browser, html(["scan", "old.hipfb"]), async (page) => {
    const names = await column(page, "KERNEL");
    await page.focus("td a");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForSelector(".answer");
    assert.equal(await page.textContent("h1"), names[1]);
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Enter");
    await page.waitForSelector("td");
    assert.equal(await page.textContent(":focus"), names[1]);
  });
});

test("what is unknown is not shown as zero, and unreadable inputs are listed", async () => {
  const log = write("one.log", remarks("lonely", 33));
  await visit(browser, html(["scan", log, "old.hipfb", "missing.co"], 3), async (page) => {
    assert.match(await page.textContent(".problem"), /Could not be read.*missing\.co/);
    assert.match(await page.textContent(".overview"), /occupancy unknown/);
    for (let direction = 0; direction < 2; ++direction) {
      await page.click('th[data-heading="WAVES/SIMD"] button');
      assert.equal((await column(page, "WAVES/SIMD")).at(-1), "?");
    }
    await page.click("text=lonely");
    assert.match(await page.textContent(".advice"), /does not name its target/);
    assert.equal(await page.textContent('[data-label="Spills"]'), "? VGPRs, ? SGPRs");
    assert.equal(await page.locator(".answer").count(), 0);
  });
});

test("markup in a kernel's name, its file and its source stays text", async () => {
  const markup = "</script><img src=x onerror=alert(1)><!--{{data}}";
  const source = write(
    "<b>.hip",
    `__attribute__((global)) void k(float* p) asm("${markup}");
     __attribute__((global)) void k(float* p) { p[0] *= p[1]; }  // ${markup}\n`,
  );
  const object = hip(source, "<i>.o", "--offload-arch=gfx942");
  await visit(browser, html(["pressure", object]), async (page) => {
    assert.equal(await page.textContent("h1"), markup);
    assert.ok((await page.textContent(".source")).includes(`// ${markup}`));
    assert.ok((await page.textContent(".source")).includes("<b>.hip:2"));
    assert.match(await page.title(), /<i>\.o/);
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("the pressure curve has the peak, the spills and a link to the source", async () => {
  const words = ["pressure", "new.hipfb", "-k", "smooth"];
  const { pressure } = report(words).kernels[0];
  assert.ok(pressure.spills.length > 0);
  await visit(browser, html(words), async (page) => {
    const plot = page.locator(".pressure canvas");
    const drawn = await plot.evaluate((canvas) => {
      const { data, scales } = window.Chart.getChart(canvas);
      const curve = data.datasets[0].data;
      const peak = Math.max(...curve.map(({ y }) => y));
      const at = curve.findIndex(({ y }) => y === peak);
      const x = scales.x.getPixelForValue((curve[at].x + curve[at + 1].x) / 2);
      return { peak, x, spills: data.datasets.at(-1).data.length };
    });
    assert.equal(drawn.peak, pressure.peak.total_vgprs);
    assert.ok(drawn.spills > 0);
    await plot.hover({ position: { x: drawn.x, y: 100 } });
    const { line } = pressure.at.frames[0];
    const text = readFileSync(example, "utf8").split("\n")[line - 1].trim();
    assert.equal(await page.textContent(".source .selected code"), text);
  });
});

test("a diff shows each verdict and both sides", async () => {
  const words = ["diff", "old.hipfb", "new.hipfb"];
  const { changes } = report(words);
  await visit(browser, html(words), async (page) => {
    assert.deepEqual(await column(page, "VERDICT"), changes.map(({ verdict }) => verdict));
    await page.click("td a");
    await page.waitForSelector(".change");
    const vgprs = await page.locator(".change td:nth-child(3)").allTextContents();
    assert.deepEqual(vgprs.map(Number), [changes[0].before.vgprs, changes[0].after.vgprs]);
    await page.goBack();
    await page.selectOption("[name=verdict]", "removed");
    await page.click("td a");
    await page.waitForSelector(".answer");
    assert.equal(await page.locator(".change").count(), 0);
  });
});

test("a sweep marks the best variants and lists those that failed", async () => {
  const compile = [...hipFlags, "--offload-arch=gfx942", "-DTAPS={TAPS}", example, "-o", "{out}"];
  const words = ["sweep", "-k", "smooth", "--set", "TAPS=16,96,oops", "--", "clang-22", ...compile];
  await visit(browser, html(words), async (page) => {
    assert.deepEqual(await column(page, "VARIANT"), ["TAPS=16best", "TAPS=96"]);
    assert.match(await page.textContent(".problem"), /TAPS=oops.*undeclared identifier/s);
    assert.equal(await page.locator(".trade-off canvas").count(), 1);
  });
});

test("no view is wider than a phone, in either theme", async () => {
  const file = html(["explain", "old.hipfb"]);
  const check = async (page) => {
    const colours = new Set();
    for (const step of ["#theme", "td a", "#theme"]) {
      await page.click(step);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      colours.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    assert.equal(colours.size, 2);
    assert.equal(await page.locator("canvas").count(), 5);
  };
  await visit(browser, file, check, { viewport: { width: 360, height: 740 } });
});

test("a damaged page says so", async () => {
  const file = html(["scan", "old.hipfb"]);
  writeFileSync(file, readFileSync(file, "utf8").replace(/(id="data"[^>]*>)..../, "$1"));
  await visit(browser, file, async (page) => {
    assert.match(await page.textContent("[role=alert]"), /damaged/);
  });
});
