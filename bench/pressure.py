#!/usr/bin/env python3
"""Measures `gfxocc pressure`, and checks every kernel of librocsparse against its allocation.

Usage: bench/pressure.py [rocrand] [one-kernel] [growth] [rocsparse]
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import GFXOCC, cost, library, link_to

# A divergent if-else and a loop in ten instructions; N makes most encodings distinct.
PIECE = """1: v_add_f32 v1, N, v1
s_and_saveexec_b64 s[4:5], vcc
s_cbranch_execz 2f
v_fma_f32 v2, v1, v2, v3
2: s_andn2_saveexec_b64 s[4:5], s[4:5]
v_mov_b32 v2, N
s_or_b64 exec, exec, s[4:5]
v_cmp_lt_f32 vcc, v1, v2
s_cmp_eq_u32 s0, 0
s_cbranch_scc0 1b
"""
KERNEL = """.globl k
.type k,@function
k:
BODY
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_next_free_vgpr 8
.amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
"""


def rocrand(folder: Path) -> None:
    link = link_to("rocrand", folder)
    subprocess.run(["llvm-objdump-22", "--offloading", link], stdout=subprocess.DEVNULL, check=True)
    objects = [str(path) for path in folder.glob("*amdgcn*")]
    objdump = cost("llvm-objdump-22", "-d", *objects).seconds
    print(f"librocrand, llvm-objdump -d on {len(objects)} code objects: {objdump:.2f} s")
    for jobs in ("1", "0"):
        seconds = cost(GFXOCC, "pressure", str(link), "-j", jobs).seconds
        print(f"librocrand, pressure -j{jobs}: {seconds:.2f} s ({objdump / seconds:.1f}x)")


def one_kernel(_: Path) -> None:
    name = "csrmmnt_general_main_kernelILj256ELj16ELj8Elidd"
    choices: list[list[str]] = [["-t", "gfx908"], []]
    for targets in choices:
        seconds = cost(GFXOCC, "pressure", library("rocsparse"), "-k", name, *targets).seconds
        chosen = targets[-1] if targets else "all targets"
        print(f"librocsparse, one kernel, {chosen}: {seconds:.2f} s")


def growth(folder: Path) -> None:
    path = str(folder / "k.o")
    for count in (125_000, 250_000, 500_000, 1_000_000):
        body = "".join(PIECE.replace("N", str(100 + n)) for n in range(count // 10))
        subprocess.run(["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx906", "-g",
                        "-filetype=obj", "-o", path],
                       input=KERNEL.replace("BODY", body), text=True, check=True)
        seconds = cost(GFXOCC, "pressure", path, "-f", "csv").seconds
        print(f"{count:>9,} instructions: {seconds:.2f} s, {seconds / count * 1e6:.2f} µs each")


def rocsparse(folder: Path) -> None:
    output = folder / "pressure.json"
    whole = cost(GFXOCC, "pressure", library("rocsparse"), "-o", output, runs=1)
    print(f"librocsparse, all: {whole}")

    kernels = faults = 0
    with output.open() as lines:
        for kernel in (json.loads(line.rstrip(",\n")) for line in lines if '"pressure":' in line):
            kernels += 1
            pressure = kernel["pressure"]
            if not pressure or any(pressure["peak"][count] > kernel[count]
                                   for count in ("vgprs", "agprs", "total_vgprs", "sgprs")):
                faults += 1
                print(f"unknown or above its allocation: {kernel['name']} on {kernel['target']}")
    print(f"librocsparse: {kernels:,} kernels, {faults} unknown or above their allocation")
    if faults != 0:
        sys.exit(1)


BENCHMARKS: dict[str, Callable[[Path], None]] = {
    "rocrand": rocrand, "one-kernel": one_kernel, "growth": growth, "rocsparse": rocsparse}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(BENCHMARKS):
        sys.exit(__doc__)
    for chosen in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as scratch:
            BENCHMARKS[chosen](Path(scratch))
