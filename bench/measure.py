"""Timing and memory of whole commands, and the inputs that the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GFXOCC = os.environ.get("GFXOCC", str(ROOT / "build/release/gfxocc"))


@dataclass
class Cost:
    seconds: float
    mebibytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.mebibytes} MiB"


def cost(*command: str | Path, runs: int = 5) -> Cost:
    """The median wall time and the highest resident memory. Output goes to /dev/null."""
    times, peak = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - start)
        process.returncode = status
        if status != 0:
            sys.exit(f"failed: {' '.join(map(str, command[:6]))}")
        peak = max(peak, usage.ru_maxrss >> 10)
    return Cost(statistics.median(times), peak)


def library(name: str) -> Path:
    for path in sorted(Path("/usr/lib").glob(f"*/lib{name}.so.?")):
        return path
    sys.exit(f"lib{name} is not installed; bench/run installs it on Debian 12")


def link_to(name: str, folder: Path) -> Path:
    """llvm-objdump --offloading writes the code objects beside its input."""
    link = folder / f"lib{name}.so"
    link.symlink_to(library(name))
    return link
