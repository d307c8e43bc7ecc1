import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._errors import UsageError
from ._program import run
from .results import Kernel


def from_triton(compiled_kernel: Any, *, prove: bool = False) -> Kernel:
    """The kernel that `triton.compile` or `warmup` returned, with its `advice` and its `cycles`.

    Triton asks for its LDS at launch, so the code object alone would give too many waves.
    With `prove`, this Python's Triton builds each change first, which takes some seconds.
    Raises UsageError unless the kernel was compiled for an AMD GPU.
    """
    if "hsaco" not in getattr(compiled_kernel, "asm", {}):
        raise UsageError("expected a kernel that Triton compiled for an AMD GPU, as returned by "
                         f"triton.compile() or warmup(), not this {type(compiled_kernel).__name__}")
    with TemporaryDirectory() as folder:
        code = _write_entry(compiled_kernel, Path(folder))

        def ask(command: str, *flags: str) -> dict[str, Any]:
            [kernel] = run(command, ["--no-config", code, *flags], {code: "<triton>"}).kernels
            return kernel.to_dict()

        advised = ask("advise", *(["--triton", sys.executable] if prove else []))
        timed = ask("cycles")
    notes = advised["notes"] + [note for note in timed["notes"] if note not in advised["notes"]]
    return Kernel({**timed, **advised, "cycles": timed["cycles"], "notes": notes})


def _write_entry(compiled_kernel: Any, folder: Path) -> str:
    """As in Triton's cache, which may itself be remote or gone. Returns the code object's path."""
    code = folder / "kernel.hsaco"
    code.write_bytes(compiled_kernel.asm["hsaco"])
    settings = json.dumps(compiled_kernel.metadata._asdict(), default=_as_json)
    code.with_suffix(".json").write_text(settings)
    for stage in ("source", "ttir", "ttgir", "llir"):
        if stage in compiled_kernel.asm:
            code.with_suffix(f".{stage}").write_text(compiled_kernel.asm[stage], encoding="utf-8")
    return str(code)


def _as_json(value: object) -> object:
    """Triton's target is a data class."""
    return getattr(value, "__dict__", None) or str(value)
