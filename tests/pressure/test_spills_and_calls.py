"""Spills against the compiler's own comments, and what a call adds."""

import re
from pathlib import Path

import pytest

from pressure.kit import assemble, compile_hip, kernel, line_of
from program import codes, run
from toolchain import tool

CROWDED = """
__global__ THREADS(WORKGROUP) void crowded(const float *in, float *out, int rounds) {
  float kept[COUNT];
  _Pragma("unroll") for (int i = 0; i < COUNT; ++i) kept[i] = in[INDEX + i];
  float x = ID;
#pragma unroll 1
  do {
    _Pragma("unroll") for (int i = 0; i < COUNT; ++i) x = x * x + kept[i];  // LOOP
  } while (--rounds > 0);
  out[ID] = x;
}
"""

CALLER = """
__device__ __attribute__((noinline)) float wide(const float *in, float x, int rounds) {
  float kept[40];
  _Pragma("unroll") for (int i = 0; i < 40; ++i) kept[i] = in[i];  // LOAD
#pragma unroll 1
  do {
    _Pragma("unroll") for (int i = 0; i < 40; ++i) x += kept[i] / x;  // PEAK
  } while (--rounds > 0);
  return x;
}
__device__ float (*pointer)(const float *, float, int) = wide;
__global__ THREADS(256) void caller(const float *in, float *out, const int *at, int rounds) {
  float stack[64];
  for (int i = 0; i < rounds; ++i) stack[at[i + ID]] = CALLEE(in + ID, i, rounds);  // CALL
  out[ID] = stack[at[ID]];
}
"""


def crowded(target, count, workgroup=1024, index="ID"):
    return compile_hip(CROWDED, target, "-gline-tables-only", "-S", f"-DCOUNT={count}",
                       f"-DWORKGROUP={workgroup}", f"-DINDEX={index}", output="k.s")


def total(spills, kind, key):
    return sum(each[key] for each in spills if each["kind"] == kind)


@pytest.mark.parametrize("target, count", [
    ("gfx803", 90), ("gfx906", 90), ("gfx90a", 150), ("gfx942", 150), ("gfx1030", 150),
    ("gfx1100", 210), ("gfx1201", 210)])
def test_scratch_spills_are_those_that_the_compiler_marks(target, count):
    listing = crowded(target, count)
    pressure = kernel(assemble(listing, target))["pressure"]
    spills = pressure["spills"]
    assert total(spills, "scratch", "stores") == listing.read_text().count("Folded Spill") > 0
    # The comment on a clause of reloads is on its first line only.
    loads = re.findall(r"(?:buffer|scratch)_load", listing.read_text())
    assert total(spills, "scratch", "loads") == len(loads)
    assert pressure["private_accesses"] == 0
    assert (spills[0]["loop_depth"], spills[0]["line"]) == (1, line_of(CROWDED, "LOOP"))
    assert spills[-1]["loop_depth"] == 0


def test_values_parked_in_agprs():
    listing = crowded("gfx942", 280, workgroup=256)
    spills = kernel(assemble(listing, "gfx942"))["pressure"]["spills"]
    assert total(spills, "agpr", "loads") == listing.read_text().count("v_accvgpr_read") > 0
    assert {each["kind"] for each in spills} == {"agpr"}


def test_accumulators_are_no_spills():
    source = """
typedef float four __attribute__((ext_vector_type(4)));
__global__ void product(four *out, float a) {
  out[ID] = __builtin_amdgcn_mfma_f32_4x4x1f32(a, a, out[ID], 0, 0, 0);
}"""
    listing = compile_hip(source, "gfx908", "-S", output="k.s")
    assert "v_accvgpr_write" in listing.read_text()
    pressure = kernel(assemble(listing, "gfx908"))["pressure"]
    assert pressure["spills"] == [] and pressure["peak"]["agprs"] == 4


def test_sgprs_in_lanes():
    listing = crowded("gfx942", 130, workgroup=256, index="0")
    found = kernel(assemble(listing, "gfx942"))
    spills = found["pressure"]["spills"]
    assert total(spills, "lane", "stores") == found["sgpr_spills"] > 0
    assert total(spills, "lane", "loads") == listing.read_text().count("v_readlane")


@pytest.mark.parametrize("target", ["gfx908", "gfx942", "gfx1201"])
@pytest.mark.parametrize("form", ["linked", "relocatable", "table of addresses"])
def test_a_call_adds_its_callee_and_a_private_array_is_no_spill(target, form):
    ir = compile_hip(CALLER, target, "-gline-tables-only", "-DCALLEE=wide", "-S",
                     "-emit-llvm", output="k.ll")
    if form == "table of addresses":
        ir.write_text(re.sub(r"define (hidden |internal |dso_local )+", "define ", ir.read_text()))
    path = Path("k.o")
    tool("llc", f"-mcpu={target}", ir, "-filetype=obj", "-function-sections", "-o", path)
    if form != "relocatable":
        tool("ld.lld", "-shared", path, "-o", path := Path("k.co"))

    found = kernel(path)
    pressure = found["pressure"]
    assert 40 < pressure["peak"]["vgprs"] <= found["vgprs"]
    assert pressure["at"]["frames"][0]["line"] == line_of(CALLER, "// CALL")
    assert pressure["at"]["callee_frames"] == [
        {"function": "wide", "file": "k.hip", "line": line_of(CALLER, "PEAK")}]
    assert pressure["live_from"][0]["line"] == line_of(CALLER, "LOAD")
    assert sum(each["registers"] for each in pressure["live_from"]) == pressure["peak"]["vgprs"]
    assert pressure["allocation"]["callee"] == "wide"
    assert pressure["approximate"] and "pressure_unknown_call" not in codes(found)
    assert pressure["spills"] == [] and pressure["private_accesses"] > 0
    assert "set by the callee wide" in run("pressure", path).stdout


def test_an_indirect_callee_is_left_out_and_said_to_be():
    found = kernel(compile_hip(CALLER, "gfx942", "-DCALLEE=pointer"))
    assert "pressure_unknown_call" in codes(found)
    assert found["pressure"]["allocation"]["cause"] == "unnamed"


def test_recursion_ends():
    source = """
__device__ __attribute__((noinline)) int walk(const int *tree, int at) {
  return at < 0 ? 1 : walk(tree, tree[at]) * walk(tree, tree[at + 1]) + at;
}
__global__ void root(const int *tree, int *out) { out[ID] = walk(tree, ID); }"""
    found = kernel(compile_hip(source, "gfx942"))
    assert {"pressure_call", "pressure_unknown_call"} <= set(codes(found))
    assert found["pressure"]["peak"]["vgprs"] <= found["vgprs"]
