"""What an input ten times as large costs."""

from collections.abc import Callable
from pathlib import Path

from inputs import (BRANCHES, LDS_ACCESSES, LDS_LOOP, RELOAD, SPILL, WAITS, compiled, inlined_calls,
                    long_kernel, thread_trace, triton_cache)
from measure import GFXOCC, Command, at_most, costs


def traced(folder: Path, pieces: int) -> Command:
    code = long_kernel(folder / "k.o", WAITS, pieces)
    return ["cycles", code, "--trace", thread_trace(folder / "trace.csv", code)]


# The arguments for an input that is made in a folder, at a multiple of its usual size.
CASES: dict[str, Callable[[Path, int], Command]] = {
    "2,000 kernels": lambda at, scale: [compiled(at / "k.o", 2000 * scale)],
    "1,000 Triton entries": lambda at, scale: [triton_cache(at / "cache", 1000 * scale)],
    "100 changed namesakes": lambda at, scale: [
        "diff", triton_cache(at / "old", 100 * scale),
        triton_cache(at / "new", 100 * scale, shared=20_000)],
    "100,000 instructions": lambda at, scale: [
        "pressure", long_kernel(at / "k.o", BRANCHES, 10_000 * scale)],
    "1,000 loops with LDS accesses": lambda at, scale: [
        "advise", long_kernel(at / "k.o", LDS_LOOP, 1000 * scale), "--wg", "256"],
    "4,000 LDS accesses": lambda at, scale: [
        "memory", long_kernel(at / "k.o", LDS_ACCESSES, 2000 * scale), "--wg", "256"],
    "20,000 instructions, for advice": lambda at, scale: [
        "advise", long_kernel(at / "k.o", BRANCHES, 2000 * scale)],
    "4,000 waits, for cycles": lambda at, scale: [
        "cycles", long_kernel(at / "k.o", WAITS, 2000 * scale)],
    "4,000 waits, for advice": lambda at, scale: [
        "advise", long_kernel(at / "k.o", WAITS, 2000 * scale)],
    "10,000 rows of a trace": lambda at, scale: traced(at, 2000 * scale),
    "3,000 spill slots": lambda at, scale: [
        "advise", long_kernel(at / "k.o", SPILL, 3000 * scale, RELOAD)],
    "500 inlined calls": lambda at, scale: [
        "advise", inlined_calls(at / "k.o", 500 * scale), "--wg", "256"],
    "35,000 listing lines": lambda at, scale: [compiled(at / "k.s", 35 * scale, 1000)],
}


def growth(folder: Path) -> None:
    for number, (name, arguments) in enumerate(CASES.items()):
        commands = []
        for scale in (1, 10):
            own = folder / f"{number}-{scale}"
            own.mkdir()
            commands.append([GFXOCC, *arguments(own, scale), "-f", "csv"])
        usual, large = costs(*commands, runs=3)
        print(f"{name}: {usual}; ten times as many "
              f"({at_most(12, large.seconds / usual.seconds, 'times the time')}) "
              f"({at_most(12, large.mebibytes / usual.mebibytes, 'times the memory')})")
