"""Whether following the first advice removes a planted fault, and whether proved advice is exact.

Spills and scratch are read from the compiler's own listing. Conflicts, alignment and strides are
read by `gfxocc memory`, which the tests hold to published figures and to evaluated expressions.
"""

import json
import random
import re
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from measure import GFXOCC
from planted import BOUNDS, LAUNCH, PLANTERS, PRELUDE, Json, Source

NO_FAULT = {"next_level", "sched_strategy", "no_prefetch"}


class Build:
    """One file of kernels, by their number."""

    def __init__(self, sources: Sequence[Source], target: str, path: Path, *flags: str) -> None:
        path.write_text(PRELUDE + "".join(each.text(f"k{n}") for n, each in enumerate(sources)))
        self.command = ["clang-22", "-x", "hip", "-nogpuinc", "-nogpulib", "-O3", "-w", "-S",
                        str(path), f"--offload-arch={target}", "--offload-device-only", *flags,
                        "-o", f"{path}.s"]
        subprocess.run(self.command, check=True)
        self.listing = Path(f"{path}.s")
        metadata = self.listing.read_text().split("amdhsa.kernels:")[1].split("\n  - ")[1:]
        self.counts = [{key: int(value) for key, value in re.findall(r"\.(\w+): +(\d+)\n", text)}
                       for text in metadata]

    def kernels(self, command: str, *arguments: str) -> list[Json]:
        done = subprocess.run([GFXOCC, command, "--no-config", "-f", "json",
                               *(arguments or ["--wg", str(LAUNCH), self.listing])],
                              check=True, capture_output=True)
        found = {kernel["name"]: kernel for kernel in json.loads(done.stdout)["kernels"]}
        return [found[f"k{number}"] for number in range(len(found))]

    def faults(self, sources: Sequence[Source]) -> list[bool]:
        found = []
        for source, counts, kernel in zip(sources, self.counts, self.kernels("memory")):
            lds, far = kernel["memory"]["lds"], kernel["memory"]["global"]
            found.append({
                "conflict": any(each["ways"] != 1 for each in lds),
                "misaligned": any(each["misaligned"] is not False for each in lds),
                "strided": any((each["segments"] or 99) > (each["ideal_segments"] or 0)
                               for each in far),
            }.get(source.fault, counts["private_segment_fixed_size"] > 0))
        return found


@dataclass
class Score:
    planted: Counter[str] = field(default_factory=Counter)
    cured: Counter[str] = field(default_factory=Counter)
    clean: int = 0
    false_alarms: list[str] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)
    vgpr_errors: list[float] = field(default_factory=list)
    waves: Counter[bool] = field(default_factory=Counter)
    proved: int = 0
    inexact: list[str] = field(default_factory=list)


def follow_first_advice(faulty: list[Source], target: str, path: Path, score: Score,
                        knows_launch: bool, with_minor: bool) -> None:
    build = Build(faulty, target, path)
    launch = ["--wg", str(LAUNCH)] if knows_launch else []
    kernels = build.kernels("advise", *launch, *(["--all"] if with_minor else []),
                            str(build.listing))
    firsts = [next(iter(kernel["advice"]), None) for kernel in kernels]
    before = build.faults(faulty)
    edited = [source.following(first) if first else source for source, first in zip(faulty, firsts)]
    rebuilt = Build(edited, target, path)
    outcomes = zip(rebuilt.faults(edited), rebuilt.kernels("scan"))
    for source, first, had, (has, kernel) in zip(faulty, firsts, before, outcomes):
        if not had:  # The compiler coped.
            continue
        score.planted[source.fault] += 1
        score.cured[source.fault] += not has
        if has or not first:
            score.misses.append(f"{target} {kernel['name']} {source.fault}: {first}")
        elif knows_launch and first["gives"]["waves_per_simd"] is not None:
            gives = first["gives"]
            score.waves[gives["waves_per_simd"] == kernel["occupancy"]["waves_per_simd"]] += 1
            if source.fault in ("bound", "waves"):
                score.vgpr_errors.append(gives["total_vgprs"] / kernel["total_vgprs"] - 1)


def count_false_alarms(clean: list[Source], target: str, path: Path, score: Score) -> None:
    build = Build(clean, target, path)
    for source, has, kernel in zip(clean, build.faults(clean), build.kernels("advise")):
        score.clean += not has
        codes = {piece["code"] for piece in kernel["advice"]} - NO_FAULT
        if codes and not has:
            score.false_alarms.append(f"{target} {kernel['name']} {source.fault}: {codes}")


def check_proofs(sources: list[Source], target: str, path: Path, score: Score) -> None:
    kernels = Build(sources, target, path)
    advised = kernels.kernels("advise", "--wg", str(LAUNCH), "--", *kernels.command)
    proved = [(source, piece) for source, kernel in zip(sources, advised)
              for piece in kernel["advice"] if piece["basis"] == "compiled"]
    for strategy in {piece["change"].get("sched_strategy") for _, piece in proved}:
        alike = [each for each in proved if each[1]["change"].get("sched_strategy") == strategy]
        rebuilt = Build([source.following(piece) for source, piece in alike], target, path,
                        *(alike[0][1]["edit"].split() if strategy else []))
        for (_, piece), counts in zip(alike, rebuilt.counts):
            score.proved += 1
            keys = {"total_vgprs": "vgpr_count", "vgpr_spills": "vgpr_spill_count",
                    "sgpr_spills": "sgpr_spill_count",
                    "scratch_bytes": "private_segment_fixed_size"}
            if any(piece["gives"][ours] != counts[theirs] for ours, theirs in keys.items()):
                score.inexact.append(f"{target}: {piece} but {counts}")


def try_target(target: str, seed: int, each: int, folder: Path, score: Score,
               proofs: int = 0, with_minor: bool = False) -> None:
    """`each` kernels of every fault; the first `proofs` about registers are also proved."""
    rng = random.Random(f"{seed} {target}")
    twins = [pair for _ in range(each) for plant in PLANTERS if (pair := plant(target, rng))]
    path = folder / f"{target}.hip"
    follow_first_advice([faulty for faulty, _ in twins], target, path, score, seed % 2 == 0,
                        with_minor)
    count_false_alarms([clean for _, clean in twins], target, path, score)
    if proofs:
        hungry = [source for pair in twins for source in pair if source.fault in ("bound", "waves")]
        check_proofs(hungry[:proofs], target, path, score)


def advice(folder: Path) -> None:
    score = Score()
    for seed in (10, 11):  # An odd one keeps the launch size from gfxocc.
        for target in BOUNDS:
            try_target(target, seed, 3, folder, score, proofs=8 if seed % 2 == 0 else 0)
    for line in [*score.misses, *score.false_alarms, *score.inexact]:
        print(line)
    for fault, count in score.planted.items():
        print(f"{fault}: gone in {score.cured[fault]} of {count}")
    near = sum(abs(error) <= 0.15 for error in score.vgpr_errors)
    print(f"first advice: the fault is gone in {score.cured.total()} of {score.planted.total()}\n"
          f"estimates: waves right in {score.waves[True]} of {score.waves.total()}; VGPRs within "
          f"15% in {near} of {len(score.vgpr_errors)}, from {min(score.vgpr_errors):+.0%} to "
          f"{max(score.vgpr_errors):+.0%}\n"
          f"without a fault: advice about one in {len(score.false_alarms)} of {score.clean}\n"
          f"compiled advice: exact in {score.proved - len(score.inexact)} of {score.proved}")
