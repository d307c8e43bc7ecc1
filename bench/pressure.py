"""Register pressure, beside LLVM's disassembler."""

import json
import sys
from pathlib import Path

from inputs import extracted, extraction_of, library
from measure import GFXOCC, at_least, at_most, cost, costs, run_once


def pressure(folder: Path) -> None:
    run_once(extraction_of("rocrand", folder))
    ours: list[str | Path] = [GFXOCC, "pressure", library("rocrand")]
    peer, one, many = costs(["llvm-objdump-22", "-d", *extracted(folder)], [*ours, "-j1"], ours)
    print(f"librocrand, llvm-objdump -d on its code objects: {peer}")
    for label, measured in (("one thread", one), ("all cores", many)):
        ratio = peer.seconds / measured.seconds
        print(f"librocrand, pressure on {label}: {measured} ({ratio:.1f} times as fast)")


def one_kernel(_: Path) -> None:
    command: list[str | Path] = [GFXOCC, "pressure", library("rocsparse"),
                                 "-k", "csrmmnt_general_main_kernelILj256ELj16ELj8Elidd"]
    one, every = costs([*command, "-t", "gfx908"], command)
    print(f"librocsparse, pressure of one kernel: {one}; on all targets: {every}")


def all_pressure(folder: Path) -> None:
    """`pressure` and `advise`. Also checks every kernel against its allocation."""
    run_once(extraction_of("rocsparse", folder))
    largest = max(extracted(folder), key=lambda path: path.stat().st_size)
    alone = cost(GFXOCC, "pressure", largest, "-f", "json", runs=1)
    print(f"librocsparse, its largest code object ({largest.stat().st_size >> 20} MiB): {alone}")
    output = folder / "pressure.json"
    peer = cost("llvm-objdump-22", "-d", *extracted(folder), runs=1)
    print(f"librocsparse, llvm-objdump -d on its code objects: {peer}")
    whole = cost(GFXOCC, "pressure", library("rocsparse"), "-f", "json", "-o", output, runs=1)
    print(f"librocsparse, pressure of all: {whole} "
          f"({at_least(7, peer.seconds / whole.seconds, 'times as fast')})")
    whole = cost(GFXOCC, "advise", library("rocsparse"), "-f", "json", runs=1)
    print(f"librocsparse, advise of all: {whole} "
          f"({at_least(2.5, peer.seconds / whole.seconds, 'times as fast')}) "
          f"({at_most(300, whole.mebibytes, 'MiB')})")

    kernels = faults = 0
    with output.open() as lines:
        for kernel in (json.loads(line.rstrip(",\n")) for line in lines if '"pressure":' in line):
            kernels += 1
            live = kernel["pressure"]
            if not live or any(live["peak"][count] > kernel[count]
                               for count in ("vgprs", "agprs", "total_vgprs", "sgprs")):
                faults += 1
                print(f"unknown or above its allocation: {kernel['name']} on {kernel['target']}")
    print(f"librocsparse: {kernels:,} kernels, {faults} unknown or above their allocation")
    if faults != 0:
        sys.exit(1)
