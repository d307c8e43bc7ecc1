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


def micromamba(command, *arguments):
    subprocess.run(["micromamba", command, "--quiet", "--yes", "--prefix", PREFIX,
                    "--override-channels", "--channel", "conda-forge", *arguments], check=True)


def program(name):
    """A program of the environment, which is made on first use. Skips without micromamba."""
    if shutil.which("micromamba") is None:
        pytest.skip("micromamba is not on PATH")
    PREFIX.parent.mkdir(exist_ok=True)
    contents, wanted = PREFIX / "contents.txt", "\n".join([*PACKAGES, TRITON])
    with open(PREFIX.with_suffix(".lock"), "w") as lock:  # Tests run in several processes.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not contents.exists() or contents.read_text() != wanted:
            shutil.rmtree(PREFIX, ignore_errors=True)
            micromamba("create", *PACKAGES)
            micromamba("install", "--no-deps", TRITON)
            contents.write_text(wanted)
    return PREFIX / "bin" / name
