// Runs gfxocc and LLVM's tools in a temporary folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const executable = resolve(process.env.GFXOCC ?? join(root, "build/release/gfxocc"));
const folder = mkdtempSync(join(tmpdir(), "gfxocc-web-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const example = join(root, "examples/signal.hip");
export const hipFlags = "-x hip -nogpuinc -nogpulib -O3 --offload-device-only -c".split(" ");

function run(program, words, exit = 0) {
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 };
  const done = spawnSync(program, words.map(String), options);
  assert.equal(done.status, exit, done.stderr ?? done.error);
  return done.stdout;
}

export const gfxocc = (words, exit) => run(executable, words, exit);

export const report = ([command, ...words], exit) =>
  JSON.parse(gfxocc([command, "-f", "json", ...words], exit));

let pages = 0;

/** Returns the path of the page that a command writes. */
export function html([command, ...words], exit) {
  const path = join(folder, `${++pages}.html`);
  gfxocc([command, "-o", path, ...words], exit);
  return path;
}

export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

export function hip(source, output, ...flags) {
  run("clang-22", [...hipFlags, "-gline-tables-only", ...flags, source, "-o", output]);
  return output;
}

/** Whole numbers from 0 to `most`, the same in every run. */
export function randomNumbers(seed) {
  return (most) => (seed = (seed * 48271) % 2147483647) % (most + 1);
}
