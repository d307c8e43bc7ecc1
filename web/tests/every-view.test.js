// What holds for all views: text stays text, they fit, and they have two themes.
import assert from "node:assert/strict";

import { compiled, hip, html, newBuild, oldBuild, read, write } from "./program.js";
import { inBrowsers } from "./suite.js";

inBrowsers("markup in a kernel's name, its file and its source stays text", async (reader) => {
  const markup = "</script><img src=x onerror=alert(1)><!--{{data}}";
  const source = write(
    "<b>(.hip",
    `__attribute__((global)) void k(float* p) asm("${markup}");
     __attribute__((global)) void k(float* p) { p[0] *= p[1]; }  // ${markup}\n`,
  );
  const object = hip(source, "<i>.o", "--offload-arch=gfx942");
  await reader.visit(html(["diff", object, object, "-k", "<img"]));
  assert.match(await reader.page.title(), /<i>\.o/);
  assert.match(await reader.text(".origin"), /--kernel '<img'/);
  await reader.click(".kernels td a");
  assert.equal(await reader.text("h1"), markup);
  assert.ok((await reader.text(".source")).includes(`// ${markup}`));
  assert.ok((await reader.texts(".pressure a")).includes("<b>(.hip:2"));
  assert.deepEqual(await reader.texts("img"), []);
});

inBrowsers("code in a sentence has its own type, and source its backticks", async (reader) => {
  const object = compiled("ticks", "__global__ void k(int* p) { *p = p[p[THREAD]]; } // `mine`");
  await reader.visit(html(["cycles", object]));
  assert.ok((await reader.texts(".cycles li code")).includes("gfxocc memory"));
  const ticked = (await reader.text("main")).match(/`.*?`/g);
  assert.deepEqual(new Set(ticked), new Set(["`mine`"]));
  await reader.visit(html(["check", newBuild(), "--forbid", "all"], 1));
  assert.equal(await reader.text("[data-sentence=REASON] code"), "gfxocc advise");
});

inBrowsers("no view is wider than a phone", async (reader) => {
  const diff = html(["diff", oldBuild(), newBuild()]);
  const families = html(["scan", oldBuild(), "--group", "family"]);
  const calculator = html(["calc", "-t", "gfx942", "--vgprs", 92]);
  const advice = html(["advise", newBuild()]);
  for (const [file, ...links] of [
    [families, ""],
    [diff, "", "#kernel=0"],
    [advice, "", "#kernel=1"],
    [calculator, ""],
    [html(["cycles", newBuild()]), "", "#kernel=1"],
  ]) {
    await reader.visit(file, "", 390);
    for (const link of links) {
      await reader.follow(link);
      const excess = await reader.all("html", ([root]) => root.scrollWidth - root.clientWidth);
      assert.equal(excess, 0, `${await reader.page.title()} ${link}`);
      assert.equal(await reader.isShown(".wide .kernels"), false);
    }
  }
});

inBrowsers("the theme reaches the plots, and outlasts a reload", async (reader) => {
  const looks = () =>
    reader.all("canvas", ([canvas]) => [
      getComputedStyle(document.body).backgroundColor,
      canvas.toDataURL(),
    ]);
  await reader.visit(html(["calc", "-t", "gfx942", "--vgprs", 92]));
  const first = await looks();
  await reader.click("#theme");
  const second = await looks();
  assert.ok(first[0] !== second[0] && first[1] !== second[1]);
  await reader.reload();
  assert.equal((await looks())[0], second[0]);
  await reader.click("#theme");
  assert.equal((await looks())[0], first[0]);
});

inBrowsers("a damaged page says so", async (reader) => {
  const file = html(["scan", oldBuild()]);
  await reader.visit(write(file, read(file, "utf8").replace(/(id="data"[^>]*>)..../, "$1")));
  assert.match(await reader.text("[role=alert]"), /damaged/);
  // Firefox also logs the fault by itself.
  reader.complaints = reader.complaints.filter((text) => !text.includes("data is corrupted"));
});
