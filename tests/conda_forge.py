"""The tools that Debian does not have, from conda-forge."""

import fcntl
import shutil
import subprocess

import pytest

from toolchain import ROOT

PREFIX = ROOT / "build/conda-forge"
PACKAGES = ["python=3.13", "pip", "setuptools", "libstdcxx", "scikit-build-core", "pybind11",
            "actionlint"]
# Its dependencies are NVIDIA's toolkit and a compiler, which AMD kernels do not need.
TRITON = "triton=3.6.0"


def micromamba(command, prefix, *arguments):
    subprocess.run(["micromamba", command, "--quiet", "--yes", "--prefix", prefix,
                    "--override-channels", "--channel", "conda-forge", *arguments], check=True)


def environment(prefix, packages, without_dependencies=()):
    """The programs' folder of an environment, made on first use. Skips without micromamba."""
    if shutil.which("micromamba") is None:
        pytest.skip(f"{', '.join([*without_dependencies, *packages])} cannot be installed from "
                    "conda-forge, since micromamba is not on PATH")
    prefix.parent.mkdir(exist_ok=True)
    contents, wanted = prefix / "contents.txt", "\n".join([*packages, *without_dependencies])
    with open(prefix.with_suffix(".lock"), "w") as lock:  # Tests run in several processes.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not contents.exists() or contents.read_text() != wanted:
            shutil.rmtree(prefix, ignore_errors=True)
            micromamba("create", prefix, *packages)
            if without_dependencies:
                micromamba("install", prefix, "--no-deps", *without_dependencies)
            contents.write_text(wanted)
    return prefix / "bin"


def program(name):
    return environment(PREFIX, PACKAGES, [TRITON]) / name


def llvm_tools(version):
    """The folder of `llc-VERSION` and the other tools of that release."""
    return environment(ROOT / f"build/conda-forge-llvm{version}", [f"llvm-tools-{version}"])
