"""Reading, beside LLVM's tools where they can do the same."""

import subprocess
from collections import defaultdict
from pathlib import Path

from inputs import compiled, compress_bundles, extracted, extraction_of, library, triton_cache
from measure import GFXOCC, Cost, cost, costs, run_once, typical


def scan(folder: Path) -> None:
    extraction = extraction_of("rocsparse", folder)
    peer: list[Cost] = []
    ours: dict[str, list[Cost]] = defaultdict(list)
    for _ in range(5):
        steps = [run_once(extraction), run_once(["llvm-readelf-22", "--notes", *extracted(folder)])]
        peer.append(Cost(sum(step.seconds for step in steps), typical(steps).mebibytes))
        for path in folder.glob("librocsparse.so.*"):
            path.unlink()
        for kind in ("csv", "json") * 5 + ("table",):
            ours[kind].append(run_once([GFXOCC, library("rocsparse"), "-f", kind]))
    print(f"librocsparse, llvm-objdump --offloading + llvm-readelf --notes: {typical(peer)}")
    for kind, runs in ours.items():
        ratio = typical(peer).seconds / typical(runs).seconds
        print(f"librocsparse, {kind}: {typical(runs)} ({ratio:.0f} times as fast)")


def diff(folder: Path) -> None:
    saved = folder / "saved.json"
    run_once([GFXOCC, library("rocsparse"), "-o", saved])
    command: list[str | Path] = [GFXOCC, "diff", saved, library("rocsparse")]
    verdicts = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    table, json = costs(command, [*command, "-f", "json"], runs=3)
    print(f"librocsparse against its saved scan ({verdicts.split(';')[0]}): {table}; JSON: {json}")


def slow_reader(_: Path) -> None:
    waiting = cost("sh", "-c", '"$0" "$1" -f json | (sleep 3; cat)', GFXOCC, library("rocsparse"),
                   runs=1)
    print(f"librocsparse as JSON, into a pipe that waits: {waiting.mebibytes} MiB")


def calc(_: Path) -> None:
    seconds = cost(GFXOCC, "calc", "-t", "MI300X", "--vgprs", "132", runs=101).seconds
    print(f"calc: {seconds * 1000:.1f} ms")


def listing(folder: Path) -> None:
    path = compiled(folder / "k.s", 35, 1000)
    print(f"a listing of {len(path.read_text().splitlines()):,} lines: {cost(GFXOCC, path)}")


def triton(folder: Path) -> None:
    cache = triton_cache(folder / "cache", 10_000)
    print(f"a Triton cache of 10,000 entries: {cost(GFXOCC, cache, '-f', 'csv')}")


def compressed(folder: Path) -> None:
    packed, frames = folder / "packed", folder / "frames.zst"
    compress_bundles("rocsparse", packed, frames)
    ours: list[str | Path] = [GFXOCC, packed, "-f", "csv"]
    peer, one, many = costs(["zstd", "-dc", frames], [*ours, "-j1"], ours, runs=3)
    print(f"compressed librocsparse, zstd -d alone: {peer.seconds:.3g} s")
    for label, measured in (("one thread", one), ("all cores", many)):
        print(f"compressed librocsparse, {label}: {measured.seconds:.3g} s "
              f"({measured.seconds / peer.seconds:.2f} times that)")
