"""`--triton`: advice and sweeps that the user's own Triton builds."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from program import kernel, report, run
from triton_builds import Entry, Launch

CAPPED = Launch("centre", "gfx942", {"WIDTH": 1024}, {"waves_per_eu": 2})


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def script(name, text):
    Path(name).write_text(f"#!/bin/sh\n{text}\n")
    Path(name).chmod(0o755)
    return f"./{name}"


def copy_of(entry, **metadata):
    copy = Entry(Path(shutil.copytree(entry.cache, "cache")))
    copy.file(".json").write_text(json.dumps({**json.loads(entry.file(".json").read_text()),
                                              **metadata}))
    return copy


def test_proved_advice_equals_a_build_from_the_source_and_leaves_nothing(triton_build,
                                                                         triton_python):
    launches = {
        "spills": Launch("centre", "gfx1030", {"WIDTH": 4096}, {"num_warps": 1}, element="fp32"),
        "narrow_access": Launch("add_bias", "gfx942", {"ROUND": 1}, {}, ("stride", "height"),
                                environment={"AMDGCN_USE_BUFFER_OPS": "0"}),
        "next_level": Launch("centre_in_gluon", "gfx942", {"WIDTH": 512, "RUN": 8},
                             {"num_warps": 1, "waves_per_eu": 1}),
        "no_prefetch": Launch("gemm", "gfx942", {"BM": 64, "BN": 64, "BK": 32},
                              {"num_warps": 1, "num_stages": 1, "waves_per_eu": 1}),
        "lds_conflict": Launch("gemm", "gfx942", {"BM": 32, "BN": 32, "BK": 256},
                               {"num_warps": 1, "num_stages": 1})}
    caches = [triton_build(launch).cache for launch in launches.values()]
    before = [contents(cache) for cache in caches]
    for folder in ("home", "tmp", "triton"):
        os.mkdir(folder)
    Path("triton/__init__.py").write_text("raise SystemExit('not this one')")
    # Each of these would make Triton write somewhere, or build other code.
    environment = {**os.environ, "HOME": os.path.abspath("home"), "TMPDIR": os.path.abspath("tmp"),
                   "TRITON_CACHE_DIR": str(caches[0]), "TRITON_KERNEL_DUMP": "1",
                   "USE_IR_LOC": "ttir", "TRITON_INTERPRET": "1", "DISABLE_LLVM_OPT": "1"}
    done = run("advise", *caches, "--all", "--triton", triton_python, "-f", "json", env=environment)
    assert done.stderr == ""
    assert [contents(cache) for cache in caches] == before
    assert contents("home") == contents("tmp") == {}

    for (code, launch), found in zip(launches.items(), json.loads(done.stdout)["kernels"]):
        piece = {each["code"]: each for each in found["advice"]}[code]
        built = triton_build(launch.after(piece))
        real = {**built.figures(),
                "waves_per_simd": kernel(built.cache)["occupancy"]["waves_per_simd"]}
        assert piece["basis"] == "compiled" and real["scratch_bytes"] == 0
        assert {key: piece["gives"][key] for key in real} == real


def test_an_entry_without_its_ttir_is_built_from_what_is_left(triton_build, triton_python):
    entry = triton_build(Launch(CAPPED.kernel, CAPPED.target, CAPPED.sizes, CAPPED.options,
                                environment={"TRITON_STORE_BINARY_ONLY": "1"}))
    assert not list(entry.cache.glob("*/*.ttir"))
    [piece] = kernel("advise", entry.cache, "--triton", triton_python)["advice"]
    assert piece["basis"] == "compiled"


def test_what_this_triton_did_not_build_stays_unproved(triton_build, triton_python):
    os.rename(copy_of(triton_build(CAPPED), triton_version="3.4.0").cache, "older")
    edited = copy_of(triton_build(CAPPED)).file(".ttir")
    edited.write_text(edited.read_text().replace("arith.subf", "arith.addf"))
    done = run("advise", "older", "cache", triton_build(CAPPED).cache, "--triton", triton_python,
               "-f", "json")
    assert [each["advice"][0]["basis"] for each in json.loads(done.stdout)["kernels"]] == \
        ["estimated", "estimated", "compiled"]
    assert "Triton 3.4.0 built it, and this Python has 3.6.0" in done.stderr
    assert "makes other code of the unchanged entry" in done.stderr


@pytest.mark.parametrize("command, reason", [
    (f'exec {sys.executable} -S "$@"', "cannot import Triton"), ("true", "nothing was built"),
    (None, "no-such-python")])
def test_without_triton_the_advice_is_unproved(triton_build, command, reason):
    cache = triton_build(CAPPED).cache
    python = script("python", command) if command else "no-such-python"
    done = run("advise", cache, "--triton", python, "-f", "json")
    assert "the advice is not proved" in done.stderr and reason in done.stderr
    assert json.loads(done.stdout) == report("advise", cache)


FAKE_TRITON = """
import os, sys, time, types
for name in ["runtime.cache", "compiler.compiler", "backends.compiler", "_C.libtriton"]:
    package, module = name.split(".")
    globals()[package] = sys.modules["triton." + package] = types.ModuleType(package)
    sys.modules["triton." + name] = types.ModuleType(module)
    setattr(globals()[package], module, sys.modules["triton." + name])
_C.libtriton.get_cache_invalidating_env_vars = backends.compiler.GPUTarget = dict
__version__ = "3.6.0"
def compile(path, target, options):
    {2: os.abort, 8: lambda: time.sleep(100)}.get(options["num_warps"], int)()
    return types.SimpleNamespace(asm={"hsaco": open(os.environ["CODE"], "rb").read()})
"""


def test_a_crash_or_a_time_limit_ends_only_that_build(triton_build):
    os.mkdir("site")
    Path("site/triton.py").write_text(FAKE_TRITON)
    entry = triton_build(CAPPED)
    found = report("sweep", entry.cache, "--triton", sys.executable, "--set", "num_warps=2,8,16",
                   "--build-time-limit", 1, exit=3,
                   env={**os.environ, "PYTHONPATH": "site", "CODE": str(entry.file(".hsaco"))})
    errors = [variant["error"] for variant in found["variants"]]
    assert "crashed" in errors[0] and "did not finish in 1 s" in errors[1]
    assert "holds no kernel" in errors[2]


def test_a_sweep_builds_each_combination_of_options(triton_build, triton_python):
    found = report("sweep", triton_build(CAPPED).cache, "--triton", triton_python,
                   "--set", "num_warps=2,3", "--waves", "1,8")
    variants = {tuple(each["settings"].values()): each for each in found["variants"]}
    for waves in (1, 8):
        real = kernel(triton_build(CAPPED.with_options(num_warps=2, waves_per_eu=waves)).cache)
        [built] = variants["2", str(waves)]["kernels"]
        assert all(built[key] == real[key] for key in ("total_vgprs", "occupancy"))
        assert "power of 2" in variants["3", str(waves)]["error"]
    assert found["references"][0]["kernels"][0]["occupancy"]["waves_per_simd"] == 2


def test_a_sweep_refuses_what_triton_would_ignore(triton_build):
    def refusal(path, *arguments):
        return run("sweep", path, "--triton", "python", *arguments, exit=2).stderr

    cache = triton_build(CAPPED).cache
    gluon = triton_build(Launch("centre_in_gluon", "gfx942", {"WIDTH": 512, "RUN": 8},
                                {"num_warps": 1, "waves_per_eu": 1}))
    assert "no such option" in refusal(cache, "--set", "WIDTH=512")
    assert "fix its warps" in refusal(gluon.cache, "--set", "num_warps=2")
    assert "one entry" in refusal(cache.parent, "--set", "num_warps=2")
    assert "more than once" in refusal(cache, "--set", "waves_per_eu=2", "--waves", "1")
