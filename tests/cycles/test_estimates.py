"""The model against cycles that are counted on paper from the published costs, and its laws."""

import csv
import io
import json
import random
from pathlib import Path

import jsonschema
import pytest

from faulty import FAULTS, built, marked_line, source_of
from program import codes, in_terminal, kernel, kernels, report, run
from toolchain import EXAMPLES, ROOT, hip

from cycles.kit import (ADD, LOAD, MFMA, REPEAT, WAIT, cycles_of, kernel_text, line_of, loop,
                        write_listing)

EXP = "v_exp_f32 v8, v2"
FP64 = "v_fma_f64 v[8:9], v[2:3], v[4:5], v[6:7]"
MULTIPLY = "v_mul_lo_u32 v8, v2, v3"


@pytest.mark.parametrize("target, instruction, each", [
    ("gfx900", FP64, 64), ("gfx906", FP64, 8), ("gfx90a", FP64, 4), ("gfx1030", FP64, 16),
    ("gfx906", MULTIPLY, 16), ("gfx942", MULTIPLY, 4), ("gfx1201", MULTIPLY, 4),
    ("gfx906", "v_mul_hi_u32_u24 v8, v2, v3", 4), ("gfx908", "v_lshlrev_b64 v[8:9], 2, v[2:3]", 8),
    ("gfx942", EXP, 16), ("gfx950", EXP, 8), ("gfx1100", EXP, 4),
    ("gfx942", "v_cvt_f32_i32 v8, v2", 4), ("gfx1100", ADD, 1)])
def test_four_waves_fill_the_valu_at_its_published_rate(target, instruction, each):
    found = cycles_of(loop(*[instruction] * 64), target=target, waves=4)
    assert found["waves_per_simd"] == 4
    assert found["per_trip"] == pytest.approx(4 * 64 * each, rel=0.03)
    assert found["busy"]["valu"] > 0.97


@pytest.mark.parametrize("body, cycles", [
    (["s_add_u32 s8, s8, 1"] * 10, 40), (["s_nop 7"], 32), ([WAIT], 4),
    ([LOAD, WAIT], 800 + 4), (["ds_read_b32 v2, v1", "s_waitcnt lgkmcnt(0)"], 56 + 4),
    (["s_load_dword s8, s[0:1], 0", "s_waitcnt lgkmcnt(0)"], 64 + 4),
    ([LOAD, WAIT, LOAD, WAIT], 2 * (800 + 4))])
def test_a_lone_wave_pays_for_every_turn_and_latency(body, cycles):
    assert cycles_of(loop(*body))["per_trip"] == cycles + REPEAT


def test_plain_arithmetic_runs_in_the_shadow_of_an_mfma_and_packed_fp32_does_not():
    packed = "v_pk_add_f32 v[8:9], v[2:3], v[4:5]"
    assert cycles_of(loop(*[MFMA, *[ADD] * 7] * 16))["per_trip"] == 16 * 32 + REPEAT
    assert cycles_of(loop(*[MFMA, *[packed] * 7] * 16))["per_trip"] == 16 * (32 + 28) + REPEAT


def test_on_rdna_a_chain_waits_five_cycles_for_each_result():
    chain = cycles_of(loop(*["v_add_f32 v8, v8, v3"] * 100), target="gfx1100", waves=2)
    assert chain["per_trip"] == pytest.approx(500, rel=0.06)


def test_a_conflict_multiplies_the_cycles_of_lds():
    """Four SIMDs share the banks, and a dword of 64 lanes takes 2 cycles without a conflict."""
    reads = loop(*["ds_read_b32 v2, v1"] * 16, "s_waitcnt lgkmcnt(0)")
    for stride, ways in (4, 1), (32, 8):
        found = cycles_of(reads, waves=8, stride=stride)
        assert found["per_trip"] == pytest.approx(8 * 16 * 4 * 2 * ways, rel=0.03)


def test_a_stream_is_held_to_the_bytes_that_may_be_in_flight():
    """A SIMD has 11 KB in flight for 800 cycles, and each of these loads asks for 1 KB."""
    found = cycles_of(loop(*["global_load_dwordx4 v[4:7], v1, s[4:5]"] * 24), stride=16)
    assert found["per_trip"] == pytest.approx(24 / 11 * 800, rel=0.1)
    assert found["waiting"]["issue"] > 0.9 and found["lines"][0]["waits_for"] == "issue"


def test_a_barrier_keeps_the_waves_of_one_workgroup_from_hiding_each_others_loads():
    code = loop(LOAD, WAIT, *[ADD] * 100, "s_barrier")
    listing, *_ = write_listing(code, waves=4)
    apart = kernel("cycles", listing, "--wg", 256)["cycles"]
    listing, *_ = write_listing(code, waves=1)
    together = kernel("cycles", listing, "--wg", 1024)["cycles"]
    assert apart["waves_per_simd"] == together["waves_per_simd"] == 4
    assert apart["per_trip"] == pytest.approx(4 * 400, rel=0.05)
    assert together["per_trip"] == pytest.approx(4 * 400 + 800, rel=0.05)
    assert together["waiting"]["barrier"] > 0.1


def test_constant_trips_are_repeated_in_the_loop_around_them():
    inner = ["s_mov_b32 s7, 0", "inner:", *[ADD] * 10, "s_add_u32 s7, s7, 1", "s_cmp_lt_u32 s7, 8",
             "s_cbranch_scc1 inner"]
    found = cycles_of(loop(*inner))
    assert found["per_trip"] == 4 + 8 * (40 + 8) + 7 * 20 + 8 + REPEAT


def test_an_inner_loop_with_unknown_trips_is_the_hot_one():
    found = cycles_of(loop(*[ADD] * 20, *loop(*[ADD] * 8, name="inner")))
    assert found["per_trip"] == 32 + REPEAT


def test_of_two_loops_with_like_work_the_one_that_takes_longer_is_shown():
    waiting = loop(LOAD, WAIT, *[ADD] * 20, name="waiting")
    assert cycles_of([*loop(*[ADD] * 30), *waiting])["per_trip"] == 804 + 80 + REPEAT
    assert cycles_of([*loop(*[ADD] * 100), *waiting])["per_trip"] == 400 + REPEAT


def test_the_trip_takes_the_longer_arm_and_never_one_that_traps():
    found = cycles_of(loop("s_cbranch_scc0 short", *[ADD] * 10, "s_branch joined", "short:", ADD,
                           "joined:", "s_cbranch_vccz fine", *[ADD] * 50, "s_trap 2", "fine:"))
    assert found["per_trip"] == 8 + 40 + 20 + 20 + REPEAT


def test_a_kernel_without_loops_waits_for_its_stores_at_the_end():
    found = cycles_of([LOAD, WAIT, "global_store_dword v1, v2, s[4:5]"])
    assert not found["is_loop"] and found["per_trip"] == 4 + (800 + 4) + (800 + 20)
    [last] = [wait for wait in found["waits"] if wait["stores"]]
    assert last["line"] == line_of("s_endpgm")


def test_without_rules_or_a_launch_there_are_no_cycles():
    for flags, target in ([], "gfx803"), ([], "gfx1010"), (["--dynamic-lds", "64k"], "gfx942"):
        found = kernel("cycles", *write_listing(loop(ADD), target=target), *flags)
        assert found["cycles"] is None and "cycles_unknown" in codes(found)


def test_what_is_assumed_is_said():
    gather = loop(LOAD, WAIT, "global_load_dword v3, v2, s[4:5]", WAIT)
    text = run("cycles", *write_listing(gather)).stdout
    assert "estimated" in text and "800 cycles" in text
    assert "addresses of 1 memory instruction are unknown" in text


def random_body(rng, target):
    rdna = target == "gfx1100"
    pieces = [ADD, "v_add_f32 v8, v8, v3", EXP, FP64, "s_add_u32 s8, s8, 1", "s_barrier", "s_nop 3",
              LOAD, "global_load_dwordx4 v[4:7], v1, s[4:5]", "global_store_dword v1, v2, s[4:5]",
              "ds_read_b32 v2, v1", "ds_write_b64 v1, v[4:5]", "s_load_dword s8, s[0:1], 0", WAIT,
              "s_waitcnt vmcnt(3)", "s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(2)",
              "v_wmma_f32_16x16x16_f16 v[24:31], v[8:15], v[16:23], v[24:31]" if rdna else MFMA]
    return rng.choices(pieces, [rng.random() ** 3 for _ in pieces], k=rng.randint(1, 120))


@pytest.mark.parametrize("target", ["gfx942", "gfx1100"])
def test_laws_hold_for_random_loops(target):
    rng = random.Random(target)
    bodies = {f"k{number}": random_body(rng, target) for number in range(60)}
    Path("k.s").write_text(f'.amdgcn_target "amdgcn-amd-amdhsa--{target}"\n' + "".join(
        kernel_text(name, loop(*body, name=name), target, rng.choice([1, 2, 4, 8]),
                    rng.choice([8, 16, 128]))[0] for name, body in bodies.items()))
    whole = report("cycles", "k.s", "--wg", 256, "--instructions")
    jsonschema.validate({**whole, "kernels": whole["kernels"][:5]},
                        json.loads((ROOT / "docs/schema.json").read_text()))
    assert len(whole["kernels"]) == 60
    for each in whole["kernels"]:
        found, body = each["cycles"], bodies[each["name"]]
        matrix = 32 * sum("mma" in line or "mfma" in line for line in body)
        assert found["per_trip"] >= found["waves_per_simd"] * matrix
        assert all(0 <= share <= 1 for share in found["busy"].values())
        assert min(found["waiting"].values()) >= 0 and sum(found["waiting"].values()) <= 1.001
        for rows in found["lines"], found["instructions"]:
            assert sum(row["share"] for row in rows) == pytest.approx(1, abs=0.01)
        at_waits = sum(found["waiting"][kind] for kind in ("vmem", "lds", "smem"))
        assert sum(wait["share"] for wait in found["waits"]) == pytest.approx(at_waits, abs=0.01)


def test_any_flow_has_a_trip():
    """Branches at random make irreducible loops, loops without an exit, and dead code."""
    rng = random.Random(7)
    text = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n'
    for number in range(150):
        code, blocks = [], rng.randint(1, 12)
        for block in range(blocks):
            jump = rng.choice(["s_cbranch_scc1", "s_cbranch_vccz", "s_cbranch_execz", "s_branch"])
            code += [f".L{number}_{block}:", *random_body(rng, "gfx942")[:4],
                     rng.choice([f"{jump} .L{number}_{rng.randrange(blocks)}"] * 6 + ["s_trap 2"])]
        text += kernel_text(f"k{number}", code, "gfx942", 2, 4)[0]
    Path("k.s").write_text(text)
    for each in kernels("cycles", "k.s", "--wg", 256):
        assert sum(row["share"] for row in each["cycles"]["lines"]) == pytest.approx(1, abs=0.01)


def test_a_trip_past_its_budget_says_so():
    def counted(number):
        return ["s_mov_b32 s7, 0", f".Li{number}:", ADD, "s_add_u32 s7, s7, 1",
                "s_cmp_lt_u32 s7, 1000", f"s_cbranch_scc1 .Li{number}"]

    for loops, is_cut in (2, False), (20, True):
        code = [line for number in range(loops) for line in counted(number)]
        assert ("budget_reached" in codes(kernel("cycles", *write_listing(code)))) == is_cut


def test_cycles_go_to_inlined_functions_and_to_callees():
    Path("k.hip").write_text("""#define DEVICE __attribute__((device))
DEVICE float dear(float x) {
#pragma unroll
  for (int i = 0; i < 30; ++i) x = __builtin_amdgcn_rsqf(x);
  return x;
}
DEVICE __attribute__((noinline)) float called(float x) { return x * x + 1; }
__attribute__((global)) void k(float* p, int n) {
  float x = __builtin_amdgcn_workitem_id_x();
#pragma unroll 1
  for (int i = 0; i < n; ++i) x = called(dear(x));
  *p = x;
}
""")
    found = kernel("cycles", hip("k.hip", "k.o", "-gline-tables-only"))["cycles"]
    shares = {row["function"].split("(")[0]: row for row in found["functions"]}
    assert found["line"] == 11 and found["lines"][0]["line"] == 4
    assert shares["dear"]["own_share"] > 0.8 and shares["k"]["share"] >= shares["dear"]["share"]
    assert 0 < shares["called"]["share"] < 0.1


def test_every_format_tells_the_same():
    code = hip(EXAMPLES / "signal.hip", "signal.o", "-gline-tables-only")
    arguments = ["cycles", code, "-k", "smooth"]
    [found] = [each["cycles"] for each in kernels(*arguments, "--instructions")]
    for flags, rows in ([], found["lines"]), (["--instructions"], found["instructions"]):
        table = csv.DictReader(io.StringIO(run(*arguments, *flags, "-f", "csv").stdout))
        assert [float(row["share"]) for row in table] == [row["share"] for row in rows]
    for text in run(*arguments).stdout, run(*arguments, "-f", "markdown").stdout:
        assert f"{found['per_trip']:,.0f} cycles" in text and "rate" in text
    assert "rate" not in run(*arguments, "--no-source").stdout
    assert found["instructions"][0]["text"] in run(*arguments, "--instructions").stdout
    assert "BUSIEST PIPE" in in_terminal("cycles", code, code)


def test_a_header_s_code_is_charged_to_the_line_that_calls_it():
    source = source_of({"": {"k": FAULTS["library_function"]["rounds"]}})
    found = kernel("cycles", built(source))["cycles"]
    assert {Path(line["file"]).name for line in found["lines"]} == {"k.hip"}
    [conversion] = [each for each in found["functions"] if "__float2bfloat16" in each["function"]]
    [line] = [each for each in found["lines"] if each["line"] == marked_line(source, "k")]
    assert line["share"] >= conversion["share"] - 0.001 > 0.3
