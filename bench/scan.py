"""Measures reading, beside LLVM's tools where they can do the same.

Usage: python3 bench/scan.py [NAME...]
"""

import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import GFXOCC, Cost, cost, library, link_to

LLC = ["llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942"]


def compiled(output: Path, kernels: int, instructions: int = 1) -> Path:
    text = "\\0A".join(f"v_add_f32 v1, {n}.0, v2" for n in range(instructions))
    body = f'call void asm sideeffect "{text}", "~{{v9}}"()\n'
    ir = "".join(f"define amdgpu_kernel void @k{n}() {{\n{body}ret void\n}}\n"
                 for n in range(kernels))
    kind = ["-asm-verbose=0"] if output.suffix == ".s" else ["-filetype=obj"]
    subprocess.run([*LLC, *kind, "-o", output], input=ir, text=True, check=True)
    return output


def rocsparse(folder: Path) -> None:
    link = link_to("rocsparse", folder)
    peer = cost("llvm-objdump-22", "--offloading", link, runs=1).seconds
    peer += cost("llvm-readelf-22", "--notes", *folder.glob("*amdgcn*"), runs=1).seconds
    print(f"librocsparse, llvm-objdump --offloading + llvm-readelf --notes: {peer:.3g} s")
    for extracted in folder.glob("librocsparse.so.*"):
        extracted.unlink()
    for kind in ("csv", "json", "table"):
        ours = cost(GFXOCC, link, "-f", kind, runs=9)
        print(f"librocsparse, {kind}: {ours} ({peer / ours.seconds:.0f} times as fast)")


def diff(folder: Path) -> None:
    saved = folder / "saved.json"
    cost(GFXOCC, library("rocsparse"), "-o", saved, runs=1)
    command: list[str | Path] = [GFXOCC, "diff", saved, library("rocsparse")]
    verdicts = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    print(
        f"librocsparse against its saved scan: {cost(*command, runs=3)}; {verdicts.split(';')[0]}")


def calc(_: Path) -> None:
    seconds = cost(GFXOCC, "calc", "-t", "MI300X", "--vgprs", "132", runs=101).seconds
    print(f"calc: {seconds * 1000:.1f} ms")


def listing(folder: Path) -> None:
    path = compiled(folder / "k.s", 35, 1000)
    print(f"a listing of {len(path.read_text().splitlines()):,} lines: {cost(GFXOCC, path)}")


def triton_cache(folder: Path, entries: int) -> Path:
    """The eight files of a real entry; those that only repeat the kernel are empty here."""
    code, cache = compiled(folder / "k.o", 1, 3000), folder / f"cache{entries}"
    for n in range(entries):
        entry = cache / f"{n:052X}"
        entry.mkdir(parents=True)
        shutil.copy(code, entry / "k.hsaco")
        (entry / "k.json").write_text(json.dumps({"shared": n, "num_warps": 4, "num_stages": 2}))
        for name in ("k.amdgcn", "k.llir", "k.source", "k.ttgir", "k.ttir", "__grp__k.json"):
            (entry / name).touch()
    return cache


def triton(folder: Path) -> None:
    cache = triton_cache(folder, 10_000)
    print(f"a Triton cache of 10,000 entries: {cost(GFXOCC, cache, '-f', 'csv')}")


def compressed(folder: Path) -> None:
    """librocsparse with each of its bundles compressed, as --offload-compress would leave it."""
    section, frames, packed = folder / "fatbin", folder / "frames.zst", folder / "packed"
    subprocess.run([
        "llvm-objcopy-22", f"--dump-section=.hip_fatbin={section}",
        library("rocsparse"), os.devnull
    ], check=True)
    magic = b"__CLANG_OFFLOAD_BUNDLE__"
    with frames.open("wb") as plain_frames, packed.open("wb") as bundles:
        for rest in section.read_bytes().split(magic)[1:]:
            frame = subprocess.run(
                ["zstd", "-c", f"--stream-size={len(magic + rest)}", "--no-check"],
                input=magic + rest, capture_output=True, check=True).stdout
            plain_frames.write(frame)
            bundles.write(b"CCOB"
                          + struct.pack("<HHQQQ", 3, 1, 32 + len(frame), len(magic + rest), 0)
                          + frame)
    alone = cost("zstd", "-dc", frames, runs=3).seconds
    print(f"compressed librocsparse, zstd -d alone: {alone:.3g} s")
    for jobs in ("0", "1"):
        ours = cost(GFXOCC, packed, "-f", "csv", "-j", jobs, runs=3)
        print(f"compressed librocsparse, -j{jobs}: {ours.seconds:.3g} s "
              f"({ours.seconds / alone:.2f} times that)")


def growth(folder: Path) -> None:
    makers: dict[str, Callable[[int], Path]] = {
        "500 kernels": lambda scale: compiled(folder / f"k{scale}.o", 500 * scale),
        "1,000 cache entries": lambda scale: triton_cache(folder, 1000 * scale),
        "35,000 listing lines": lambda scale: compiled(folder / f"k{scale}.s", 35 * scale, 1000)}
    for name, make in makers.items():
        costs: list[Cost] = [cost(GFXOCC, make(scale), "-f", "csv") for scale in (1, 10)]
        print(f"ten times {name}: {costs[1].seconds / costs[0].seconds:.1f} times the time, "
              f"{costs[1].mebibytes / costs[0].mebibytes:.1f} times the memory")


if __name__ == "__main__":
    # `compressed` is last: it makes this process large, which would count as its children's memory.
    benchmarks = {
        run.__name__: run
        for run in (rocsparse, diff, calc, listing, triton, growth, compressed)
    }
    if not set(sys.argv[1:]) <= set(benchmarks):
        sys.exit(f"{__doc__}The names are {', '.join(benchmarks)}.")
    for chosen in sys.argv[1:] or benchmarks:
        with tempfile.TemporaryDirectory() as scratch:
            benchmarks[chosen](Path(scratch))
