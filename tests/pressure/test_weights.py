"""What is hot: the main loop, and the code that gets advice."""

import pytest

from pressure.kit import compile_hip, handwritten, kernel, line_of
from program import kernel as kernel_of

WORK = "v_add_f32 v1, v1, v1\n"


def counted(label, trips, body):
    return (f"s_mov_b32 s4, 0\n{label}:\n{body}s_add_i32 s4, s4, 1\ns_cmp_lt_u32 s4, {trips}\n"
            f"s_cbranch_scc1 {label}\n")


def mains(body):
    return [loop["main"] for loop in kernel(handwritten("gfx942", body))["pressure"]["loops"]]


def test_known_trips_outweigh_a_longer_body():
    assert mains(counted("a", 4, WORK * 20) + counted("b", 1000, WORK)) == [False, True]
    assert mains(counted("a", 400, WORK * 20) + counted("b", 1000, WORK)) == [True, False]


@pytest.mark.parametrize("cold", [
    "again:\nglobal_load_dword v2, v0, s[0:1] sc0\ns_waitcnt vmcnt(0)\n" + "s_nop 0\n" * 9
    + "v_cmp_eq_u32 vcc, 0, v2\ns_cbranch_vccnz again\n",
    "s_cbranch_scc0 fine\n" + counted("report", 1000, WORK * 20) + "s_trap 2\nfine:\n"],
    ids=["poll", "trap"])
def test_a_loop_that_polls_or_leads_to_a_trap_is_not_the_main_one(cold):
    assert mains(cold + counted("work", 4, WORK)) == [False, True]


@pytest.mark.parametrize("ending, has_advice", [("__builtin_trap();", False), ("", True)])
def test_code_before_a_trap_gets_no_advice(ending, has_advice):
    source = f"""__global__ THREADS(64) void k(volatile float* p, int n, int is_bad) {{
      if (is_bad) {{ for (int i = 0; i < n; ++i) p[ID * 256 + i] = 1; {ending} }}
      p[ID] = 2;
    }}"""
    pieces = kernel_of("advise", compile_hip(source, "gfx942"))["advice"]
    assert ("strided_global" in [piece["code"] for piece in pieces]) == has_advice


def test_the_loop_of_a_callee_is_listed_and_can_be_the_main_one():
    source = """static __device__ __attribute__((noinline)) float total(float* p, int n) {
      float sum = 0;
      _Pragma("unroll 1") for (int i = 0; i < n; ++i) sum = sum * p[i] + 1;  // inner
      return sum;
    }
    __global__ void k(float* p, int n) {
      _Pragma("unroll 1") for (int i = 0; i < n; ++i) p[ID + i] = total(p, i);  // outer
    }"""
    loops = kernel(compile_hip(source, "gfx942", "-gline-tables-only"))["pressure"]["loops"]
    assert [(loop["callee"], loop["line"], loop["depth"], loop["main"]) for loop in loops] == [
        (None, line_of(source, "outer"), 1, False), ("total", line_of(source, "inner"), 2, True)]
