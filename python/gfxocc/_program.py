"""Runs the gfxocc program that the package ships, and turns its exit status into exceptions."""

import json
import subprocess
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ._errors import Error, InputError, UsageError
from .results import Report

PROGRAM = str(Path(__file__).parent / "bin" / "gfxocc")

_WRONG_USAGE = 2
_UNREADABLE = 3


def run(command: str, arguments: Sequence[str], aliases: Mapping[str, str]) -> Report:
    """`aliases` maps the paths of temporary files to what the report calls them."""
    done = subprocess.run([PROGRAM, command, "--format", "json", *arguments],
                          stdin=subprocess.DEVNULL, capture_output=True,
                          encoding="utf-8", errors="replace")
    for message in _messages(done.stderr, "warning"):
        warnings.warn(message)
    problem = "\n".join(_messages(done.stderr, "error"))
    if done.returncode == _WRONG_USAGE:
        raise UsageError(problem)
    if done.returncode not in (0, _UNREADABLE) or not done.stdout:
        raise Error(problem or f"{PROGRAM} ended with status {done.returncode}: {done.stderr}")

    def rename(record: dict[str, Any]) -> dict[str, Any]:
        if record.get("file") in aliases:
            record["file"] = aliases[record["file"]]
        return record

    report = Report(json.loads(done.stdout, object_hook=rename if aliases else None))
    if done.returncode == _UNREADABLE:
        raise InputError(report)
    return report


def _messages(stderr: str, kind: str) -> list[str]:
    prefix = f"gfxocc: {kind}: "
    return [line.removeprefix(prefix) for line in stderr.split("\n") if line.startswith(prefix)]
