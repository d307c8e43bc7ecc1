import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._errors import UsageError
from ._program import run
from .results import Kernel


def from_triton(compiled_kernel: Any) -> Kernel:
    """The kernel that `triton.compile` or `warmup` returned, as Triton will launch it.

    Triton asks for its LDS at launch, so the code object alone would give too many waves.
    Raises UsageError unless the kernel was compiled for an AMD GPU.
    """
    if "hsaco" not in getattr(compiled_kernel, "asm", {}):
        raise UsageError("expected a kernel that Triton compiled for an AMD GPU, as returned by "
                         f"triton.compile() or warmup(), not this {type(compiled_kernel).__name__}")
    with TemporaryDirectory() as folder:
        # The layout of Triton's cache, which may itself be remote or gone.
        code = Path(folder, "kernel.hsaco")
        code.write_bytes(compiled_kernel.asm["hsaco"])
        settings = json.dumps(compiled_kernel.metadata._asdict(), default=str)
        code.with_suffix(".json").write_text(settings)
        [kernel] = run("scan", ["--no-config", str(code)], {str(code): "<triton>"}).kernels
    return kernel
