"""Runs the benchmarks that are named, or all. bench/run first provides what they need."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from advice import advice
from cycles import cycles
from demand import demand
from growth import growth
from inputs import library
from measure import GFXOCC, ROOT
from memory import coverage, memory
from pressure import all_pressure, one_kernel, pressure
from scan import (baseline, calc, compressed, config, diff, listing, sarif, scan, slow_reader, top,
                  triton)
from triton_advice import triton_advice


def html(_: Path) -> None:
    subprocess.run(["node", ROOT / "bench/html.mjs", GFXOCC, library("rocsparse")], check=True)


# A child's memory counts from that of this process, which `compressed` makes large; so it is last.
BENCHMARKS = {run.__name__: run for run in (
    scan, top, sarif, config, slow_reader, diff, baseline, calc, listing, triton, pressure,
    one_kernel, all_pressure, demand, advice, triton_advice, memory, coverage, cycles, growth,
    html, compressed)}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(BENCHMARKS):
        sys.exit(f"usage: bench/run [NAME...], with names from {', '.join(BENCHMARKS)}")
    for name, benchmark in BENCHMARKS.items():
        if name in (sys.argv[1:] or BENCHMARKS):
            start = time.perf_counter()
            with tempfile.TemporaryDirectory() as scratch:
                benchmark(Path(scratch))
            print(f"({name} took {time.perf_counter() - start:.0f} s)\n")
