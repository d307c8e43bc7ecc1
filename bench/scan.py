"""Reading, beside LLVM's tools where they can do the same."""

import json
import random
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from inputs import compiled, compress_bundles, extracted, extraction_of, library, triton_cache
from measure import GFXOCC, Command, Cost, at_least, at_most, cost, costs, run_once, typical


def scan(folder: Path) -> None:
    extraction = extraction_of("rocsparse", folder)
    peer: list[Cost] = []
    ours: dict[str, list[Cost]] = defaultdict(list)
    for _ in range(3):
        steps = [run_once(extraction), run_once(["llvm-readelf-22", "--notes", *extracted(folder)])]
        peer.append(Cost(sum(step.seconds for step in steps), typical(steps).mebibytes))
        for path in folder.glob("librocsparse.so.*"):
            path.unlink()
        for kind in ("csv", "json", "table") * 5:
            output: Command = ["-o", folder / "table.txt"] if kind == "table" else []
            ours[kind].append(run_once([GFXOCC, library("rocsparse"), "-f", kind, *output]))
            (folder / "table.txt").unlink(missing_ok=True)  # As the peer's files are.
    print(f"librocsparse, llvm-objdump --offloading + llvm-readelf --notes: {typical(peer)}")
    for kind, runs in ours.items():
        ratio = typical(peer).seconds / typical(runs).seconds
        standing = at_least(25 if kind == "csv" else 20, ratio, "times as fast")
        print(f"librocsparse, {kind}: {typical(runs)} ({standing})")


def top(_: Path) -> None:
    chosen: Command = [library("rocsparse"), "-t", "gfx1030"]
    commands = ("pressure", "explain", "memory", "advise")
    peer, *ours = costs([GFXOCC, *chosen, "-f", "csv"], *(
        [GFXOCC, command, *chosen, "--sort", "vgprs", "--top", "1"] for command in commands))
    print(f"librocsparse for gfx1030, csv: {peer}")
    for command, measured in zip(commands, ours):
        ratio = at_most(2, measured.seconds / peer.seconds, "times as long")
        print(f"librocsparse for gfx1030, {command} --sort vgprs --top 1: {measured} ({ratio})")


def patterns_for(kernel: dict[str, str]) -> dict[str, str]:
    """The ways in which an entry names a kernel."""
    template, _, arguments = kernel["demangled"].removeprefix("void ").partition("<")
    first = arguments.split("(")[0].split(", ")[:5]
    return {"mangled names": f"^{kernel['name']}$",
            "template arguments": re.escape(f"{template}<{', '.join(first)}"),
            "wildcards": f"{re.escape(template)}<.*{re.escape(', '.join(first[1:]))}"}


def config(folder: Path) -> None:
    scan: Command = [GFXOCC, library("rocsparse"), "-f", "csv"]
    run_once([GFXOCC, library("rocsparse"), "-t", "gfx1030", "-o", folder / "all.json"])
    with (folder / "all.json").open() as lines:
        rng = random.Random(1)
        kernels = (json.loads(line.rstrip(",\n")) for line in lines if '"demangled":' in line)
        chosen = rng.sample([patterns_for(kernel) for kernel in kernels
                             if rng.random() < 0.2 and "<" in kernel["demangled"]], 1000)
    paths = {style: folder / f"{style}.toml" for style in chosen[0]}
    for style, path in paths.items():
        path.write_text("".join(f"[[kernel]]\nmatch = {json.dumps(each[style])}\n"
                                "workgroup_size = 256\n" for each in chosen))
    peer, *ours = costs([*scan, "--no-config"], *([*scan, "--config", p] for p in paths.values()))
    print(f"librocsparse, without gfxocc.toml: {peer}")
    for style, measured in zip(paths, ours):
        ratio = at_most(2, measured.seconds / peer.seconds, "times as long")
        print(f"librocsparse, 1,000 entries with {style}: {measured} ({ratio})")


def sarif(folder: Path) -> None:
    gate: Command = [GFXOCC, "check", library("rocsparse"), "--max-sgprs", "0", "--max-vgprs", "48"]
    table, log = costs([*gate, "-o", folder / "findings.txt"], [*gate, "-f", "sarif"],
                       runs=1, status=1)
    with (folder / "findings.txt").open() as lines:
        print(f"librocsparse, {next(lines).strip()}: as a table {table}")
    ratio = at_most(1.5, log.mebibytes / table.mebibytes, "times the memory")
    print(f"librocsparse, the same as SARIF: {log} ({ratio})")


def diff(folder: Path) -> None:
    saved = folder / "saved.json"
    run_once([GFXOCC, library("rocsparse"), "-o", saved])
    command: list[str | Path] = [GFXOCC, "diff", saved, library("rocsparse")]
    verdicts = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    table, as_json = costs(command, [*command, "-f", "json"], runs=3)
    print(f"librocsparse against its saved scan ({verdicts.split(';')[0]}): {table}; "
          f"JSON: {as_json} ({at_most(250, max(table.mebibytes, as_json.mebibytes), 'MiB')})")


def baseline(folder: Path) -> None:
    stored = folder / "baseline.json"
    command: list[str | Path] = [GFXOCC, "check", library("rocsparse"), "-t", "gfx1030",
                                 "--baseline", stored]
    written = cost(*command, "--update-baseline", runs=1)
    print(f"librocsparse for gfx1030, writing its baseline: {written}; checking it unchanged: "
          f"{cost(*command, runs=3)}")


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
