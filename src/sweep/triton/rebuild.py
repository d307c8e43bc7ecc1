"""Builds entries of Triton's cache again, with other options. The user's own Python runs this.

    python -c THIS JOB OUTPUTS

JOB is a JSON file from rebuild.cpp. Build B of entry E gets the cache OUTPUTS/E-B. When it has
ended, OUTPUTS/E-B.done holds why it failed, or nothing. Build 0 is the entry unchanged, and the
others are made only if that gives the code that the user has.

Triton is loaded once. Each build is a fork, so that a crash or a time limit ends only that build.
"""

from __future__ import annotations

import hashlib
import json
import os
import signal
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# These make Triton write elsewhere, or build something else than it is given.
UNWANTED = ["TRITON_CACHE_MANAGER", "TRITON_REMOTE_CACHE_BACKEND", "TRITON_KERNEL_DUMP",
            "TRITON_KERNEL_OVERRIDE", "TRITON_INTERPRET", "TRITON_REPRODUCER_PATH",
            "TRITON_DUMP_MIR", "TRITON_OVERRIDE_ARCH", "USE_IR_LOC"]


class Refusal(Exception):
    """Its text is for the user."""


def load_triton() -> None:
    for name in UNWANTED:
        os.environ.pop(name, None)
    try:
        import triton
    except ImportError as error:
        sys.exit(f"it cannot import Triton ({error})")
    # It hashes all of Triton's files for the first build, and remembers that.
    for module in (triton.runtime.cache, triton.compiler.compiler):
        if hasattr(module, "triton_key"):
            module.triton_key()


def restore_environment(metadata: dict[str, Any]) -> None:
    """The entry records the variables that shaped its code. No other may come from that file."""
    from triton._C.libtriton import get_cache_invalidating_env_vars
    for name in get_cache_invalidating_env_vars():
        del os.environ[name]
    own = dict(os.environ)
    os.environ.update({name: value for name, value in metadata.items()
                       if name.isupper() and name not in UNWANTED and isinstance(value, str)})
    recorded = {name: os.environ[name] for name in get_cache_invalidating_env_vars()}
    os.environ.clear()
    os.environ.update({**own, **recorded})


def lowered(source: Path, is_gluon: bool, target: Any, options: dict[str, Any]) -> Path:
    """Triton takes no `.source`, but its first stage makes of it what it does take."""
    from triton._C.libtriton import ir
    from triton.compiler.compiler import make_backend
    backend, context = make_backend(target), ir.context()
    ir.load_dialects(context)
    backend.load_dialects(context)
    module = ir.parse_mlir_module(str(source), context)
    module.context = context
    first_stage = backend.gluon_to_ttgir if is_gluon else backend.make_ttir
    path = source.with_suffix(".ttgir" if is_gluon else ".ttir")
    path.write_text(str(first_stage(module, {}, backend.parse_options(options))))
    return path


def build(entry: dict[str, Any], number: int, cache: Path) -> None:
    import triton
    from triton.backends.compiler import GPUTarget
    metadata, change = json.loads(entry["metadata"]), entry["builds"][number]
    version = metadata.get("triton_version", triton.__version__)
    if version != triton.__version__:
        raise Refusal(f"Triton {version} built it, and this Python has {triton.__version__}")
    restore_environment(metadata)
    os.environ.update(TRITON_CACHE_DIR=str(cache), TRITON_STORE_BINARY_ONLY="1")

    target = GPUTarget(**metadata["target"])
    # JSON has made lists of Triton's tuples.
    options = {name: tuple(value) if isinstance(value, list) else value
               for name, value in {**metadata, **change["options"]}.items()}
    source = Path(os.environ["TMPDIR"], cache.name + entry["extension"])
    text = change.get("ir", entry["ir"])
    source.write_text(text, encoding="utf-8")
    if source.suffix == ".source":
        source = lowered(source, "ttg.num-warps" in text, target, options)
    code = triton.compile(str(source), target=target, options=options).asm["hsaco"]
    source.unlink()
    if number == 0 and hashlib.sha256(code).hexdigest() != entry["sha256"]:
        raise Refusal("this Triton makes other code of the unchanged entry than the cache has, so "
                      "it is not the one that built it, or the entry was edited")


def finish(cache: Path, failure: str) -> None:
    cache.with_suffix(".done").write_text(failure, encoding="utf-8", errors="replace")


def start(entry: dict[str, Any], number: int, cache: Path, seconds: int) -> int:
    """Returns the id of the process."""
    process = os.fork()
    if process != 0:
        return process
    signal.alarm(seconds)  # Without a handler it ends the process, also inside LLVM.
    try:
        build(entry, number, cache)
        finish(cache, "")
    except Refusal as refusal:
        finish(cache, str(refusal))
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        finish(cache, f"Triton raised {type(error).__name__}: {reason[:300]}")
    os._exit(0)


def build_all(job: dict[str, Any], builds: Iterable[tuple[int, int]], outputs: Path) -> None:
    running: dict[int, Path] = {}

    def wait_for_one() -> None:
        process, status = os.wait()
        cache = running.pop(process, None)
        if cache is not None and status == signal.SIGALRM:
            finish(cache, f"the build did not finish in {job['seconds']} s; if it really needs "
                          "longer, raise --build-time-limit")
        elif cache is not None and status != 0:
            finish(cache, "Triton crashed")

    for entry, number in builds:
        while len(running) >= job["jobs"]:
            wait_for_one()
        cache = outputs / f"{entry}-{number}"
        running[start(job["entries"][entry], number, cache, job["seconds"])] = cache
    while running:
        wait_for_one()


def main() -> None:
    job, outputs = json.loads(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2])
    load_triton()
    entries = range(len(job["entries"]))
    build_all(job, ((entry, 0) for entry in entries), outputs)
    same = [entry for entry in entries if not (outputs / f"{entry}-0.done").read_bytes()]
    build_all(job, ((entry, number) for entry in same
                    for number in range(1, len(job["entries"][entry]["builds"]))), outputs)


main()
