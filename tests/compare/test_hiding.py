"""A build that fails a budget still fails, or is undecided, after a change that keeps its code."""

import re
from pathlib import Path

import pytest

from pressure.kit import HIP_PRELUDE
from program import kernel, report, run
from toolchain import assemble, code_object, handwritten_kernel, handwritten_metadata, hip, tool

# Each fault is a function, which the kernel either inlines or calls.
SOURCE = HIP_PRELUDE + """
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
#define PART static __device__ __attribute__((PLACE))
extern __attribute__((shared)) float given[];

PART void crowd(float* p, int n) {
  float held[150];
  _Pragma("unroll") for (int i = 0; i < 150; ++i) held[i] = p[i * 1024 + ID];
  _Pragma("unroll 1") for (int round = 0; round < n; ++round)
    _Pragma("unroll") for (int i = 0; i < 150; ++i) held[i] *= held[(i + 7) % 150];
  _Pragma("unroll") for (int i = 0; i < 150; ++i) p[i * 1024 + ID] = held[i];
}
PART void collide(float* p) {
  __attribute__((shared)) float rows[64][64];
  rows[ID][0] = p[ID];
  __builtin_amdgcn_s_barrier();
  p[ID] = rows[63 - ID][0];
}
PART void borrow(float* p) {
  given[ID * 200] = p[ID];
  __builtin_amdgcn_s_barrier();
  p[ID] = given[ID];
}
__global__ void spills(float* p, int n) { crowd(p, n); }
__global__ THREADS(64) void conflicts(float* p) { collide(p); }
__global__ THREADS(64) void dynamic(float* p) { borrow(p); }
"""
BUDGETS = {
    "spills": {"max_spills": 0, "max_vgpr_spills": 0, "max_loop_spills": 0, "max_scratch": 0},
    "conflicts": {"max_lds_ways": 1, "max_lds": 1024},
    "dynamic": {"max_lds": 1024, "min_waves": 1}}


def guises(place):
    """The same code in each form that a build may leave."""
    Path("k.hip").write_text(SOURCE)
    flags = [f"-DPLACE={place}", "-mcode-object-version=4"]
    plain = hip("k.hip", "k.co", *flags, "--no-gpu-bundle-output")
    listing = hip("k.hip", "k.s", *flags, "-S")
    tool("llvm-strip", plain, "-o", "stripped.co")
    tool("llvm-ar", "rc", "lto.a", hip("k.hip", "lto.o", *flags, "-flto", host=True))
    Path("dump.txt").write_text(tool("llvm-objdump", "-D", plain).stdout)
    Path("newer.s").write_text(re.sub(r"(?m)^(\s+(?:ds|scratch)_\w+[^;\n]*)", r"\1 unheard_of",
                                      listing.read_text()))
    run(plain, "-f", "json", "-o", "scan.json")
    run("check", plain, "--baseline", "baseline.json", "--update-baseline")
    return [plain, listing, "stripped.co", "lto.o", "lto.a", "dump.txt", "dump.txt -t gfx942",
            "newer.s", "scan.json", "baseline.json"]


@pytest.mark.parametrize("place", ["always_inline", "noinline"])
def test_no_guise_gets_a_build_past_a_budget(place):
    Path("budgets.toml").write_text("".join(
        f'[[kernel]]\nmatch = "^{name}$"\n{key} = {most}\n'
        for name, budgets in BUDGETS.items() for key, most in budgets.items()))
    expected = {(name, key) for name, budgets in BUDGETS.items() for key in budgets}
    for guise in guises(place):
        found = report("check", *str(guise).split(), "--config", "budgets.toml",
                       exit=1)["findings"]
        assert {(each["name"], each["rule"]) for each in found} == expected, guise


def test_a_finding_says_which_spills_are_in_callees():
    Path("k.hip").write_text(SOURCE)
    code = hip("k.hip", "k.co", "-DPLACE=noinline")
    record = kernel(code, "-k", "spills")
    stores = re.findall(r"scratch_store_dword(x\d)?.*Folded Spill",
                        hip("k.hip", "k.s", "-DPLACE=noinline", "-S").read_text())
    assert record["vgpr_spills"] == 0
    assert record["callee_vgpr_spills"] == sum(int(wide[1:] or 1) for wide in stores)
    [finding] = report("check", code, "--max-vgpr-spills", 0, exit=1)["findings"]
    assert f"{record['callee_vgpr_spills']} of them in callees" in finding["message"]


def trace(path, lds):
    Path(path).write_text(f"KernelName,wgr,lds,DurationNs\nk,256,{lds},5\n")
    return ["--trace", path]


def configured(path, lds):
    Path(path).write_text(f"[[kernel]]\ndynamic_lds = {lds}\n")
    return ["--config", path]


@pytest.mark.parametrize("old", [trace, configured, lambda _, lds: ["--dynamic-lds", lds]])
@pytest.mark.parametrize("new", [trace, configured, lambda _, lds: ["--dynamic-lds", lds]])
def test_a_baseline_keeps_the_launch_that_it_stored(old, new):
    check = ["check", code_object("k.co"), "--baseline", "base.json"]
    run(*check, *old("old", 1024), "--update-baseline")
    run(*check, *new("new", 1024))
    [finding] = report(*check, *new("new", 49152), exit=1)["findings"]
    assert "8 → 1 wave" in finding["message"]


def test_a_target_without_kernels_is_named():
    code = code_object("k.co")
    assert "gfx90a" in run("check", code, "-t", "gfx942,gfx90a", exit=3).stderr
    assert "gfx90a" in run(code, "-t", "gfx942,gfx90a").stderr
    run("check", code, "-t", "gfx942,MI300X")


@pytest.mark.parametrize("named, fits", [("v7", True), ("v8", False), ("v200", False)])
def test_code_may_name_only_the_registers_that_it_is_given(named, fits):
    text = handwritten_kernel(f"v_mov_b32 {named}, 0") + handwritten_metadata(
        vgpr_count=8, sgpr_count=8, vgpr_spill_count=0, sgpr_spill_count=0)
    found = report("check", assemble(text, "k.o", "gfx906"), exit=0 if fits else 1)["findings"]
    assert [each["rule"] for each in found] == ([] if fits else ["beyond_allocation"])
