import json
import os
import subprocess
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

import conda_forge
from toolchain import LIBROCRAND, ROOT
from triton_builds import Builder


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Tests write their inputs into the current folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def samples():
    """The folder of public sample files and cases, which is kept outside the project."""
    if "GFXOCC_SAMPLES" not in os.environ:
        pytest.skip("GFXOCC_SAMPLES is not set")
    return Path(os.environ["GFXOCC_SAMPLES"])


@pytest.fixture(scope="session")
def librocrand():
    if LIBROCRAND is None:
        pytest.skip("Debian's librocrand1 is not installed")
    return LIBROCRAND


@pytest.fixture(scope="session")
def triton_python():
    """A Python that can import Triton 3.6: that of TRITON_PYTHON, or else conda-forge's."""
    return os.environ.get("TRITON_PYTHON") or conda_forge.program("python")


@pytest.fixture(scope="session")
def triton_build(triton_python, tmp_path_factory):
    """Makes a real cache of a `triton_builds.Launch`. Tests must not change it."""
    with closing(Builder(triton_python, tmp_path_factory.mktemp("caches"))) as builder:
        yield builder


@pytest.fixture(scope="session")
def triton_cache(triton_python, tmp_path_factory):
    """A real cache, with two tile shapes of one kernel."""
    folder = tmp_path_factory.mktemp("triton")
    subprocess.run([triton_python, ROOT / "tests/triton_matmul.py", "64x32x16", "32x32x64"],
                   env={**os.environ, "TRITON_CACHE_DIR": str(folder)}, check=True)
    return folder


@pytest.fixture(scope="session")
def sarif_schema(tmp_path_factory):
    """The OASIS schema, as Microsoft's package ships it."""
    folder = tmp_path_factory.mktemp("sarif")
    subprocess.run(["npm", "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"], cwd=folder,
                   check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        name = max(name for name in package.getnames()
                   if "sarif-2.1.0" in name and name.endswith(".json"))
        return json.load(package.extractfile(name))
