// Runs gfxocc and LLVM's tools in a temporary folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { unpack } from "../src/data.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const executable = resolve(process.env.GFXOCC ?? join(root, "build/release/gfxocc"));
const folder = mkdtempSync(join(tmpdir(), "gfxocc-web-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const example = join(root, "examples/signal.hip");
export const liteHeader = join(root, "examples/hip_lite.h");
export const hipFlags = "-x hip -nogpuinc -nogpulib -O3 --offload-device-only -c".split(" ");

const machine = process.arch === "arm64" ? "aarch64" : "x86_64";
export const rocrand = `/usr/lib/${machine}-linux-gnu/librocrand.so.1`;

const outputs = new Map();

/** A command runs only once, however many tests and browsers ask for it. */
export function run(program, words, exit = 0, input = undefined) {
  const key = JSON.stringify([program, words]);
  if (!outputs.has(key)) {
    const options = { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28, input };
    const done = spawnSync(program, words.map(String), options);
    assert.equal(done.status, exit, done.stderr ?? done.error);
    outputs.set(key, done.stdout);
  }
  return outputs.get(key);
}

export const gfxocc = (words, exit, input) => run(executable, words, exit, input);

export const report = ([command, ...words], exit) =>
  JSON.parse(gfxocc([command, "-f", "json", ...words], exit));

let pages = 0;

/** Returns the path of the page that a command writes. */
export const html = ([command, ...words], exit, input) =>
  join(folder, write(`${++pages}.html`, gfxocc([command, "-f", "html", ...words], exit, input)));

export const dataOf = (file) => unpack(/id="data"[^>]*>([^<]*)/.exec(read(file, "utf8"))[1]);

export const read = (name, encoding) => readFileSync(resolve(folder, name), encoding);

export function write(name, text) {
  mkdirSync(dirname(resolve(folder, name)), { recursive: true });
  writeFileSync(resolve(folder, name), text);
  return name;
}

export function hip(source, output, ...flags) {
  mkdirSync(dirname(join(folder, output)), { recursive: true });
  run("clang-22", [...hipFlags, "-gline-tables-only", ...flags, source, "-o", output]);
  return output;
}

const gfx942 = ["--offload-arch=gfx942"];

/** The example for two targets, as it stands. */
export const oldBuild = () => hip(example, "old.hipfb", ...gfx942, "--offload-arch=gfx1100");

/** The example with spills in `smooth` and a bank conflict in `transpose`. */
export const newBuild = () =>
  hip(example, "new.hipfb", ...gfx942, "-DTAPS=96", "-DWAVES=8", "-DPAD=0");

/** A bare code object from HIP source, which may use the example's spellings. */
export function compiled(name, source, ...flags) {
  const header = ["-include", liteHeader, "--no-gpu-bundle-output"];
  return hip(write(`${name}.hip`, source), `${name}.co`, ...gfx942, ...header, ...flags);
}

/** A compiler's remarks on a kernel, which name no target. */
export const remarks = (name, vgprs, agprs = 0) =>
  [`Function Name: ${name}`, "    TotalSGPRs: 20", `    VGPRs: ${vgprs}`, `    AGPRs: ${agprs}`]
    .concat("    Occupancy [waves/SIMD]: 7", "    LDS Size [bytes/block]: 0")
    .map((line) => `k.hip:1:1: remark: ${line} [-Rpass-analysis=kernel-resource-usage]\n`)
    .join("");

/** Whole numbers from 0 to `most`, the same in every run. */
export function randomNumbers(seed) {
  return (most) => (seed = (seed * 48271) % 2147483647) % (most + 1);
}
