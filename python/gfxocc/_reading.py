"""The functions that read files. They go through the program, which holds the only LLVM."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from ._program import run
from .results import Report

PathLike = str | os.PathLike[str]
Input = PathLike | bytes | bytearray | memoryview
Targets = str | Sequence[str]
Traces = PathLike | Sequence[PathLike]
Arguments = Mapping[str, int] | Mapping[int, int] | Mapping[str | int, int] | None


def scan(*inputs: Input, target: Targets = (), kernel: str | None = None,
         workgroup_size: int | None = None, dynamic_lds_bytes: int | None = None,
         trace: Traces = (), config: PathLike | None = None, llvm: int | None = None,
         jobs: int | None = None, wave_size: int | None = None, exclude: str | None = None,
         group: str | None = None) -> Report:
    """Every kernel of these files, folders and file contents.

    `target` selects by target or product, and `kernel` by regular expression. `workgroup_size`,
    `dynamic_lds_bytes`, `trace` and `config` tell how the kernels are launched; no gfxocc.toml is
    read unless `config` names it. `llvm` picks the compiler's rules, and `jobs` limits the threads.
    `wave_size` is for inputs that do not say. `exclude` is the opposite of `kernel`, and
    `group="family"` adds `families` to the report.

    Raises UsageError for a wrong option, and InputError if any input cannot be read.
    """
    flags = _flags(target, kernel, workgroup_size, dynamic_lds_bytes, trace, config, llvm, jobs,
                   wave_size, exclude)
    return _read("scan", inputs, flags if group is None else [*flags, "--group", group])


def pressure(*inputs: Input, instructions: bool = False, target: Targets = (),
             kernel: str | None = None, workgroup_size: int | None = None,
             dynamic_lds_bytes: int | None = None, trace: Traces = (),
             config: PathLike | None = None, llvm: int | None = None,
             jobs: int | None = None, wave_size: int | None = None,
             exclude: str | None = None,
             args: Arguments = None) -> Report:
    """As `scan`, with each kernel's `pressure`; `instructions` lists every instruction in it."""
    flags = _flags(target, kernel, workgroup_size, dynamic_lds_bytes, trace, config, llvm, jobs,
                   wave_size, exclude)
    flags += _arguments(args)
    return _read("pressure", inputs, [*flags, "--instructions"] if instructions else flags)


def memory(*inputs: Input, target: Targets = (), kernel: str | None = None,
           workgroup_size: int | Sequence[int] | None = None, dynamic_lds_bytes: int | None = None,
           trace: Traces = (), config: PathLike | None = None, llvm: int | None = None,
           jobs: int | None = None, wave_size: int | None = None,
           exclude: str | None = None,
           args: Arguments = None) -> Report:
    """As `scan`, with each kernel's `memory`; `workgroup_size` may be a shape such as (32, 8).

    `args` gives the values of the kernels' arguments, by name or position: {"ld": 4096, 3: 1}.
    """
    flags = _flags(target, kernel, None, dynamic_lds_bytes, trace, config, llvm, jobs, wave_size,
                   exclude)
    flags += _arguments(args)
    return _read("memory", inputs, [*flags, *_shape(workgroup_size)])


def cycles(*inputs: Input, instructions: bool = False, target: Targets = (),
           kernel: str | None = None, workgroup_size: int | Sequence[int] | None = None,
           dynamic_lds_bytes: int | None = None, trace: Traces = (),
           config: PathLike | None = None, llvm: int | None = None, jobs: int | None = None,
           wave_size: int | None = None, exclude: str | None = None,
           args: Arguments = None) -> Report:
    """As `memory`, with each kernel's `cycles` instead; `instructions` lists those of its trip.

    They are estimated, unless `trace` or an input is a thread trace or has PC samples.
    """
    flags = _flags(target, kernel, None, dynamic_lds_bytes, trace, config, llvm, jobs, wave_size,
                   exclude) + _shape(workgroup_size) + _arguments(args)
    return _read("cycles", inputs, [*flags, "--instructions"] if instructions else flags)


def advise(*inputs: Input, command: Sequence[PathLike] = (), build: PathLike | None = None,
           target: Targets = (), kernel: str | None = None,
           workgroup_size: int | Sequence[int] | None = None, dynamic_lds_bytes: int | None = None,
           trace: Traces = (), config: PathLike | None = None, llvm: int | None = None,
           jobs: int | None = None, wave_size: int | None = None,
           exclude: str | None = None, ignore: str | Sequence[str] = (),
           minor: bool = False,
           args: Arguments = None) -> Report:
    """As `memory`, with each kernel's `advice` instead.

    To have it proved, give the words of a compiler's `command` in place of inputs, or source files
    and the `build` folder with their compile_commands.json. No advice has a code that `ignore`
    names, and the `minor` pieces come only on request.
    """
    flags = _flags(target, kernel, None, dynamic_lds_bytes, trace, config, llvm, jobs, wave_size,
                   exclude)
    flags += _arguments(args)
    if isinstance(command, str):
        raise TypeError("a command is a list of words; see shlex.split")
    if build is not None:
        flags += ["--build", os.fsdecode(build)]
    for code in [ignore] if isinstance(ignore, str) else ignore:
        flags += ["--ignore", code]
    if minor:
        flags.append("--all")
    return _read("advise", inputs, [*flags, *_shape(workgroup_size)], command)


def diff(old: Input, new: Input, *, target: Targets = (), kernel: str | None = None,
         workgroup_size: int | None = None, dynamic_lds_bytes: int | None = None,
         trace: Traces = (), config: PathLike | None = None, llvm: int | None = None,
         jobs: int | None = None, wave_size: int | None = None,
         ignore: str | Sequence[str] = (), exclude: str | None = None,
         args: Arguments = None) -> Report:
    """The `changes` between two builds or saved scans.

    Changes of what `ignore` names, such as "sgpr_spills", decide no verdict. The other options are
    those of `scan`.
    """
    flags = _flags(target, kernel, workgroup_size, dynamic_lds_bytes, trace, config, llvm, jobs,
                   wave_size, exclude)
    flags += _arguments(args)
    for name in [ignore] if isinstance(ignore, str) else ignore:
        flags += ["--ignore", name]
    return _read("diff", [old, new], flags)


def _flags(target: Targets, kernel: str | None, workgroup_size: int | None,
           dynamic_lds_bytes: int | None, trace: Traces, config: PathLike | None,
           llvm: int | None, jobs: int | None, wave_size: int | None,
           exclude: str | None = None) -> list[str]:
    options: dict[str, object] = {
        "--target": target, "--kernel": kernel, "--wg": workgroup_size, "--trace": trace,
        "--dynamic-lds": dynamic_lds_bytes, "--config": config, "--llvm": llvm, "--jobs": jobs,
        "--wave": wave_size, "--exclude": exclude}
    words = ["--no-config"] if config is None else []
    for flag, given in options.items():
        values = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
        for value in values:
            if isinstance(value, os.PathLike):
                value = os.fsdecode(value)
            if value is not None:
                words += [flag, str(value)]
    return words


def _arguments(args: Arguments) -> list[str]:
    return [f"--arg={name}={value}" for name, value in (args or {}).items()]


def _shape(workgroup_size: int | Sequence[int] | None) -> list[str]:
    if workgroup_size is None:
        return []
    axes = [workgroup_size] if isinstance(workgroup_size, int) else workgroup_size
    return ["--wg", "x".join(map(str, axes))]


def _read(command: str, inputs: Sequence[Input], flags: list[str],
          compiler: Sequence[PathLike] = ()) -> Report:
    paths, aliases = [], {}
    with ExitStack() as cleanup:
        for given in inputs:
            if isinstance(given, (bytes, bytearray, memoryview)):
                copy = Path(cleanup.enter_context(TemporaryDirectory()), "bytes")
                copy.write_bytes(given)
                aliases[str(copy)] = "<bytes>"
                paths.append(str(copy))
            else:
                paths.append(_as_argument(given))
        words = ["--", *paths]
        if command == "advise":  # Its dashes start the compiler's command.
            words = [os.path.join(os.curdir, path) if path[:1] == "-" else path for path in paths]
            words += ["--", *map(os.fsdecode, compiler)]
        report = run(command, [*flags, *words], aliases)
    return report


def _as_argument(path: PathLike) -> str:
    """To the program, `-` is standard input and `[a,b]` is a list."""
    text = os.fsdecode(path)
    return os.path.join(os.curdir, text) if text == "-" or text.startswith("[") else text
