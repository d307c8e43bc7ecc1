"""Runs clang-tidy on a build's sources, or on those below the given paths.

    tidy.py BUILD [PATH...]

A target's files are checked in the batches that cmake/batches.txt describes.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import NamedTemporaryFile

ROOT = Path(__file__).resolve().parent.parent
PRECOMPILED = re.compile(r" -Winvalid-pch .*")
# As text: CMake marks it as the system's, which would hide the project's headers in it.
AS_TEXT = " -include support/precompiled.hpp"

Result = subprocess.CompletedProcess[str]


def sources_by_target(build: Path, chosen: list[Path]) -> dict[tuple[str, str], list[Path]]:
    """The key is the target's folder and its flags."""
    targets: dict[tuple[str, str], list[Path]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        if not path.is_relative_to(build) and any(map(path.is_relative_to, chosen)):
            command, _, output = entry["command"].partition(" -o ")
            key = output.partition(".dir/")[0], PRECOMPILED.sub(AS_TEXT, command)
            targets.setdefault(key, []).append(path)
    return targets


def batches(paths: list[Path]) -> list[list[Path]]:
    rows = (ROOT / "cmake/batches.txt").read_text().splitlines()
    joins = {ROOT / path: ROOT / batch
             for path, batch in (row.split() for row in rows if row and not row.startswith("#"))}
    groups: dict[Path, list[Path]] = {}
    for path in sorted(paths):
        groups.setdefault(joins.get(path, joins.get(path.parent, path.parent)), []).append(path)
    return list(groups.values())


def tidy(path: Path, flags: list[str]) -> Result:
    return subprocess.run(
        ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy", path, "--", *flags],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def tidy_batch(paths: list[Path], flags: list[str]) -> list[Result]:
    # Joined and not included, because some checks look only at the main file.
    lines = [(f"{path}:{number}", line) for path in paths
             for number, line in enumerate(path.read_bytes().splitlines(), 1)]
    folders = [f"-iquote{folder}" for folder in sorted({path.parent for path in paths})
               if not folder.is_relative_to(ROOT / "src")]
    with NamedTemporaryFile(suffix=".cpp") as joined:
        Path(joined.name).write_bytes(b"".join(line + b"\n" for _, line in lines))
        result = tidy(Path(joined.name), flags + folders)
    if "[clang-diagnostic-error]" in result.stdout and len(paths) > 1:
        print(f"The batch of {paths[0]} does not compile as one; checking its files singly.")
        return [tidy(path, flags) for path in paths]
    result.stdout = re.sub(rf"{re.escape(joined.name)}:(\d+)",
                           lambda place: lines[int(place[1]) - 1][0], result.stdout)
    return [result]


def main(build: Path, *chosen: Path) -> int:
    jobs = [(batch, shlex.split(command)[1:])
            for (_, command), paths in sources_by_target(build, [*chosen] or [ROOT]).items()
            for batch in batches(paths)]
    if not jobs:
        sys.exit(f"{build} compiles no such file")
    jobs.sort(key=lambda job: -len(job[0]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = [result for results in pool.map(lambda job: tidy_batch(*job), jobs)
                  for result in results if result.returncode != 0]
    for result in failed:
        print(result.stdout)
    print(f"clang-tidy: {sum(len(batch) for batch, _ in jobs)} files in {len(jobs)} batches")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*(Path(name).resolve() for name in sys.argv[1:])))
