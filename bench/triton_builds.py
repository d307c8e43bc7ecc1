"""Compiles the kernels of triton_kernels.py from their source, and reads what came out."""

import json
import re
import subprocess
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Launch:
    kernel: str
    target: str
    sizes: dict[str, int] = field(default_factory=dict)
    options: dict[str, int] = field(default_factory=dict)
    unaligned: tuple[str, ...] = ()
    element: str = "fp16"
    environment: dict[str, str] = field(default_factory=dict)

    def with_options(self, **options: int) -> "Launch":
        return replace(self, options=dict(sorted({**self.options, **options}.items())))

    def after(self, advice: dict[str, Any]) -> "Launch":
        """As a user would change it: by the line to paste, or by aligning what is named."""
        pasted = {name: int(value)
                  for name, value in re.findall(r"(\w+)=(\d+)", advice["edit"] or "")}
        aligned = advice["change"].get("aligned_arguments", [])
        return replace(self.with_options(**pasted),
                       unaligned=tuple(name for name in self.unaligned if name not in aligned))


@dataclass(frozen=True)
class Entry:
    """A cache with one kernel. The figures are Triton's own, from its listing and its JSON."""
    cache: Path

    def file(self, extension: str) -> Path:
        [path] = (path for path in self.cache.glob(f"*/*{extension}") if "__grp__" not in path.name)
        return path

    def count(self, key: str) -> int:
        [value] = re.findall(rf"\.{key}: +(\d+)", self.file(".amdgcn").read_text())
        return int(value)

    def figures(self) -> dict[str, int]:
        """Under the names that advice gives them."""
        return {"total_vgprs": self.count("vgpr_count"),
                "vgpr_spills": self.count("vgpr_spill_count"),
                "scratch_bytes": self.count("private_segment_fixed_size"),
                "lds_bytes": json.loads(self.file(".json").read_text())["shared"]}


class Builder:
    """One Python with Triton, which makes a cache of its own for each launch."""

    def __init__(self, python: Path | str, folder: Path) -> None:
        self._folder = folder
        self._entries: dict[str, Entry] = {}
        self._process = subprocess.Popen(
            [python, "-B", Path(__file__).with_name("triton_kernels.py")], text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __call__(self, launch: Launch) -> Entry:
        assert self._process.stdin and self._process.stdout
        if repr(launch) not in self._entries:
            cache = self._folder / str(len(self._entries))
            print(json.dumps({**asdict(launch), "cache": str(cache)}), file=self._process.stdin,
                  flush=True)
            if failure := json.loads(self._process.stdout.readline()):
                raise RuntimeError(f"{launch}: {failure}")
            self._entries[repr(launch)] = Entry(cache)
        return self._entries[repr(launch)]

    def close(self) -> None:
        self._process.communicate()
