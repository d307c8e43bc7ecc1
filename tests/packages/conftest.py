import importlib
import shutil
import sys

import pytest

from program import EXECUTABLE
from shell import execute
from toolchain import ROOT

BUILD = EXECUTABLE.parent


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that has been moved, so that no path of its making can still work."""
    folder = tmp_path_factory.mktemp("installation")
    execute("cmake", "--install", BUILD, "--prefix", folder / "made")
    return (folder / "made").rename(folder / "moved here")


@pytest.fixture(scope="session")
def gfxocc(tmp_path_factory):
    """The Python package, laid out as in the wheel, from a build with -DGFXOCC_PYTHON=ON."""
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "python/gfxocc", site / "gfxocc")
    execute("cmake", "--install", BUILD, "--prefix", site, "--component", "python")
    sys.path.insert(0, str(site))
    return importlib.import_module("gfxocc")
