"""Host objects that are LLVM bitcode."""

import random
import re
from pathlib import Path

import pytest

from program import kernels, placeless, run
from toolchain import EXAMPLES, code_object, hip, tool
from wrappers import written

DRIVERS = ["--offload-new-driver", "--no-offload-new-driver"]


def built(output, *flags):
    Path("build").mkdir(exist_ok=True)
    return hip(EXAMPLES / "signal.hip", output, *flags, host=True)


@pytest.mark.parametrize("flags", [["-flto", DRIVERS[0]], ["-flto=thin", DRIVERS[1]],
                                   ["-flto", "--offload-compress", "-g"]])
def test_its_kernels_are_those_of_the_plain_object(flags):
    expected = [placeless(k) for k in kernels(built("plain.o", *flags[1:]))]
    assert built("build/k.o", *flags).read_bytes().startswith(b"BC")
    tool("llvm-ar", "rc", "libk.a", "build/k.o")
    for path in ["build/k.o", "build", "libk.a"]:
        assert [placeless(k) for k in kernels(path)] == expected, path


@pytest.mark.parametrize("driver", DRIVERS)
def test_one_whose_gpu_code_is_bitcode_too_fails_the_gate(driver):
    built("build/k.o", "-flto", "-fgpu-rdc", driver)
    code_object("build/other.co")
    tool("llvm-ar", "rc", "libk.a", "build/k.o", "build/other.co")
    for path in ["build", "libk.a"]:
        assert re.search(r"k\.o: .*linked program", run("check", path, exit=3).stderr), path


def test_one_without_gpu_code_is_passed_over():
    code_object(written("build/k.co", b""))
    tool("clang", "-flto", "-c", "-xc", "-", "-o", "build/host.o",
         input=f'const char magic[] = "CCOB", text[] = "{"x" * 99}\\0y";')
    assert run("check", "build").stderr.count("host.o") == 0
    assert "not for an AMD GPU" in run("build/host.o", exit=3).stderr


def test_a_cut_or_damaged_one_is_never_a_crash_and_a_cut_one_never_silent():
    whole = built("k.o", "-flto").read_bytes()
    count = len(kernels("k.o"))
    sizes = [*range(70), *range(70, len(whole), 211)]
    for size in sizes:
        written(f"cut/{size}.o", whole[:size])
    done = run("cut", "-f", "csv", exit=3)
    for size in sizes:
        assert f"cut/{size}.o" in done.stderr or done.stdout.count(f"cut/{size}.o") == count, size
    rng = random.Random(1)
    for number in range(300):
        damaged = bytearray(whole)
        damaged[rng.randrange(4, 3000)] = rng.randrange(256)
        written(f"damaged/{number}.o", damaged)
    assert run("damaged", exit=None).returncode in (0, 3)
