"""Follows the first advice for Triton kernels until there is none, with proof and without.

Each step is a build from the source, and is judged by Triton's own listing. Where spills are left,
a search over the options tells whether any would have ended them.
"""

import itertools
import json
import os
import subprocess
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from measure import GFXOCC, ROOT
from triton_builds import Builder, Entry, Launch

TARGETS = ["gfx90a", "gfx942", "gfx950", "gfx1201"]
MOST_STEPS = 10


def starts(target: str) -> list[Launch]:
    def gemm(m: int, n: int, k: int, **options: int) -> Launch:
        return Launch("gemm", target, {"BM": m, "BN": n, "BK": k}, options)

    def attention(rows: int, head: int, **options: int) -> Launch:
        return Launch("attention", target, {"BQ": rows, "BK": 32, "HEAD": head}, options)

    return [
        Launch("centre", target, {"WIDTH": 16384}, {"num_warps": 1}, element="fp32"),
        gemm(128, 128, 32, waves_per_eu=12 if target == "gfx1201" else 6),
        gemm(128, 256, 32, num_warps=1 if target != "gfx1201" else 2, num_stages=1),
        gemm(128, 128, 128, num_stages=4, num_warps=8),
        gemm(64, 64, 32, waves_per_eu=1),
        attention(128, 128, waves_per_eu=8 if target == "gfx1201" else 4, num_stages=1),
        attention(32, 256, num_warps=32 if target == "gfx1201" else 16, num_stages=1),
        Launch("gemm", target, {"BM": 64, "BN": 64, "BK": 32}, unaligned=("lda", "inner")),
    ]


def analysed(entry: Entry, *flags: str) -> dict[str, Any]:
    done = subprocess.run([GFXOCC, "advise", "--no-config", "-f", "json", entry.cache, *flags],
                          check=True, stdout=subprocess.PIPE)
    kernel: dict[str, Any] = json.loads(done.stdout)["kernels"][0]
    return kernel


def has_fault(entry: Entry, target: str) -> bool:
    figures = entry.figures()
    return figures["scratch_bytes"] > 0 or figures["lds_bytes"] > (
        163840 if target == "gfx950" else 65536)


def any_option_cures(launch: Launch, build: Builder) -> bool:
    warps = [4, 8, 16, 32] if launch.target == "gfx1201" else [4, 8, 16]
    sizes = [0] if launch.target == "gfx1201" else [0, 16]
    return any(not has_fault(build(launch.with_options(
        num_warps=count, num_stages=stages, matrix_instr_nonkdim=size, waves_per_eu=0)),
        launch.target) for count, stages, size in itertools.product(warps, [1, 2], sizes))


def judge_step(advice: dict[str, Any], entry: Entry, score: Counter[str]) -> None:
    real = {**entry.figures(), "waves_per_simd": analysed(entry)["occupancy"]["waves_per_simd"]}
    gives = advice["gives"]
    if advice["basis"] == "compiled":
        score["compiled steps"] += 1
        score["compiled steps that equal the source's build"] += all(
            gives[key] == value for key, value in real.items())
        return
    for key, name in (("waves_per_simd", "waves"), ("vgpr_spills", "spills")):
        if gives[key] is not None:
            score[f"estimates of {name}"] += 1
            score[f"estimates of {name} that were right"] += gives[key] == real[key]


def follow(launch: Launch, build: Builder, flags: list[str], score: Counter[str]) -> None:
    print(f"{launch.target} {launch.kernel} {launch.sizes} {launch.options}", end="")
    score["starts"] += 1
    for _ in range(MOST_STEPS):
        pieces = analysed(build(launch), *flags)["advice"]
        changed = launch.after(pieces[0]) if pieces else launch
        if changed == launch.with_options():
            score["that end"] += 1
            score["that end with advice for an edit by hand"] += bool(pieces)
            print(f" -> {pieces[0]['code']} by hand" if pieces else "", end="")
            break
        print(f" -> {pieces[0]['edit'] or 'aligned'}", end="")
        launch = changed
        judge_step(pieces[0], build(launch), score)
    if has_fault(build(launch), launch.target):
        is_curable = any_option_cures(launch, build)
        score[f"that end with spills, which {'an' if is_curable else 'no'} option cures"] += 1
        print(f" (spills, {'curable' if is_curable else 'incurable'})", end="")
    print()


def triton_advice(scratch: Path) -> None:
    python = os.environ.get("TRITON_PYTHON", str(ROOT / "build/conda-forge/bin/python"))
    if not os.path.exists(python):
        print("triton_advice needs a Python with Triton 3.6: set TRITON_PYTHON, or let "
              "`scripts/test program` install one")
        return
    with closing(Builder(python, scratch)) as build:
        for proves in (False, True):
            print("With --triton" if proves else "Without proof")
            flags = ["--triton", python] if proves else []
            score: Counter[str] = Counter()
            for launch in itertools.chain.from_iterable(map(starts, TARGETS)):
                follow(launch.with_options(), build, flags, score)
            for question, count in score.items():
                print(f"{count:6} {question}")
