"""What is said of loops, against listings whose figures can be read off."""

import operator
import random
import re
import subprocess
from pathlib import Path

import pytest

from pressure.kit import assemble, compile_hip, handwritten, kernel, kernels, line_of
from program import codes, run
from toolchain import handwritten_kernel, tool


def loops_of(target, body, **options):
    return kernel(handwritten(target, body, **options))["pressure"]["loops"]


def loop_of(target, trip, **options):
    [only] = loops_of(target, f"again:\n{trip}\ns_cbranch_vccz again", **options)
    return only


def some(counts):
    return {key: value for key, value in counts.items() if value}


def test_a_nest_is_counted_apart_and_by_its_paths():
    outer, inner = loops_of("gfx942", """
        outer:
          s_load_dwordx4 s[4:7], s[0:1], 0
          global_load_dwordx2 v[2:3], v[0:1], off
          s_cbranch_scc0 other
          ds_write2_b64 v0, v[2:3], v[2:3] offset1:1
          v_add_f32 v4, v4, v4
          s_branch inner
        other:
          v_add_f32 v4, v4, v4
          v_add_f32 v4, v4, v4
          global_atomic_add v5, v[0:1], v4, off sc0
          s_barrier
        inner:
          ds_read_b128 v[8:11], v0
          ds_bpermute_b32 v12, v0, v1
          s_waitcnt lgkmcnt(0)
          v_mfma_f32_32x32x8_f16 a[0:15], v[8:9], v[10:11], a[0:15]
          s_nop 7
          s_cbranch_vccz inner
          global_load_lds_dword v[0:1], off
          scratch_store_dwordx2 v0, v[2:3], off
          s_cbranch_scc1 outer""")
    assert [(each["parent"], each["depth"], each["main"]) for each in (outer, inner)] == [
        (None, 1, False), (0, 2, True)]
    assert some(outer["mix"]) == {"valu": 2, "smem": 1, "vmem": 4, "lds": 1, "branch": 3,
                                  "barrier": 1}
    assert some(outer["least"]["mix"]) == {"valu": 1, "smem": 1, "vmem": 3, "branch": 2}
    assert (outer["least"]["instructions"], outer["instructions"]) == (9, 10)
    assert some(outer["bytes"]) == {"global_load": 16 + 64 * (8 + 4 + 4), "global_store": 64 * 4,
                                    "lds_store": 64 * (16 + 4), "scratch_store": 64 * 8}
    assert some(inner["mix"]) == {"matrix": 1, "lds": 2, "wait": 1, "nop": 1, "branch": 1}
    assert some(inner["bytes"]) == {"lds_load": 64 * 16}
    assert (outer["matrix_cycles"], inner["matrix_cycles"], inner["least"]) == (0, 32, None)


def test_a_wave_runs_what_exec_masks_and_a_dual_instruction_is_one():
    loop = loop_of("gfx1100", """
        s_and_saveexec_b32 s2, vcc_lo
        v_dual_mov_b32 v0, v1 :: v_dual_add_f32 v3, v6, v7
        flat_load_b64 v[4:5], v[0:1]
        s_or_b32 exec_lo, exec_lo, s2""")
    assert some(loop["mix"]) == {"valu": 1, "salu": 2, "vmem": 1, "branch": 1}
    assert some(loop["bytes"]) == {"global_load": 32 * 8, "flat": 32 * 8}
    assert loop["least"] is None


LOAD, STORE = "global_load_dword v1, v[2:3], off\n", "global_store_dword v[2:3], v1, off\n"
READ, SCALAR = "ds_read_b32 v4, v0\n", "s_load_dword s4, s[0:1], 0\n"


@pytest.mark.parametrize("target, trip, in_flight, drains, forced", [
    ("gfx942", LOAD * 3 + "s_waitcnt vmcnt(0)\ns_waitcnt vmcnt(0)", {"vmem": 3}, 1, 0),
    ("gfx942", "s_waitcnt vmcnt(0)\n" + LOAD * 2, {"vmem": 2}, 1, 0),
    ("gfx942", LOAD * 2 + "s_waitcnt vmcnt(20)", {"vmem": 22}, 0, 0),
    ("gfx942", LOAD + STORE + "s_waitcnt vmcnt(1)", {"vmem": 1}, 0, 0),
    ("gfx1030", LOAD + STORE + "s_waitcnt vmcnt(1)", {"vmem": 2}, 0, 0),
    ("gfx942", STORE + "s_waitcnt vmcnt(0)", {}, 1, 0),
    ("gfx1030", STORE + "s_waitcnt vmcnt(0)", {}, 0, 0),
    ("gfx1030", STORE + "s_waitcnt_vscnt null, 0", {}, 1, 0),
    ("gfx803", READ * 2 + "s_waitcnt vmcnt(0) lgkmcnt(1)", {"lds": 3}, 0, 0),
    ("gfx1100", READ * 2 + LOAD + "s_waitcnt vmcnt(0) lgkmcnt(17)", {"vmem": 1, "lds": 19}, 1, 0),
    ("gfx942", SCALAR + READ * 2 + "s_waitcnt lgkmcnt(1)\n" + READ + "s_waitcnt lgkmcnt(0)",
     {"lds": 3, "smem": 1}, 1, 1),
    ("gfx1201", SCALAR + READ * 2 + "s_wait_dscnt 1\n" + READ + "s_wait_kmcnt 0\ns_wait_dscnt 0",
     {"lds": 2, "smem": 1}, 2, 1),
    ("gfx1201", LOAD + READ + "s_wait_loadcnt_dscnt 0x200", {"vmem": 3, "lds": 1}, 1, 0),
    ("gfx906", "flat_load_dword v1, v[2:3]\ns_waitcnt 0", {"vmem": 1, "lds": 1}, 1, 1),
])
def test_loads_in_flight_and_drains(target, trip, in_flight, drains, forced):
    loop = loop_of(target, trip)
    assert (some(loop["loads_in_flight"]), loop["full_drains"], loop["forced_drains"]) == (
        in_flight, drains, forced)


def test_a_prefetch_outlasts_an_inner_loop_and_the_prologue_is_no_trip():
    outer, inner = loops_of("gfx942", f"""{SCALAR}
        outer: {LOAD * 4}
        inner: s_waitcnt lgkmcnt(0)
        s_cbranch_scc0 inner
        s_waitcnt vmcnt(0)
        s_cbranch_vccz outer""")
    assert (outer["loads_in_flight"]["vmem"], outer["full_drains"]) == (4, 1)
    assert (inner["loads_in_flight"]["vmem"], inner["full_drains"]) == (0, 0)


def matrix_instructions(target):
    """Each MFMA that the target has, found by disassembling every opcode."""
    words = "".join(f"[0,0,{0x80 + opcode},0xd3,0,1,2,4]\n" for opcode in range(0x2c, 0x80))
    text = subprocess.run(["llvm-mc-22", "-triple=amdgcn", f"-mcpu={target}", "-disassemble"],
                          input=words, capture_output=True, text=True).stdout
    return re.findall(r"v_s?mfmac?_[if]\d\d_\d.*", text)


@pytest.mark.parametrize("target, count", [("gfx908", 20), ("gfx90a", 27), ("gfx942", 46),
                                           ("gfx950", 64)])
def test_mfma_cycles_are_those_of_llvms_scheduling_model(target, count):
    instructions = [each for each in matrix_instructions(target) if "f8f6f4" not in each]
    assert len(instructions) >= count
    table = tool("llvm-mca", "-mtriple=amdgcn", f"-mcpu={target}", "-all-views=0",
                 "-instruction-info", "-iterations=1", input="\n".join(instructions)).stdout
    expected = [4 * float(each) for each in re.findall(r"(\d+\.\d+) .*mfma", table)]
    loops = loops_of(target, "".join(f"l{at}: {each}\ns_cbranch_vccz l{at}\n"
                                     for at, each in enumerate(instructions)))
    assert [loop["matrix_cycles"] for loop in loops] == expected


@pytest.mark.parametrize("target, instruction, cycles", [
    ("gfx950", "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:7], v[0:7], a[0:3]", 32),
    ("gfx950", "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:3], v[0:7], a[0:3] cbsz:4 blgp:1", 32),
    ("gfx950", "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:3], v[0:5], a[0:3] cbsz:4 blgp:2", 16),
    ("gfx950", "v_mfma_scale_f32_32x32x64_f8f6f4 a[0:15], v[0:7], v[0:3], a[0:15], v8, v9 blgp:4",
     64),
    ("gfx1100", "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]", 32),
    ("gfx1100", "v_wmma_i32_16x16x16_iu4 v[0:7], v[8:9], v[16:17], v[0:7]", 16),
    ("gfx1201", "v_wmma_f32_16x16x16_bf16 v[0:7], v[8:11], v[16:19], v[0:7]", 16),
    ("gfx1201", "v_wmma_f32_16x16x16_bf8_fp8 v[0:7], v[8:9], v[16:17], v[0:7]", 8),
])
def test_cycles_that_llvms_model_lacks(target, instruction, cycles):
    assert loop_of(target, f"{instruction}\n{instruction}")["matrix_cycles"] == 2 * cycles


RELATIONS = {"eq": operator.eq, "lg": operator.ne, "lt": operator.lt, "le": operator.le,
             "gt": operator.gt, "ge": operator.ge}


def counted_loop(rng, label):
    """A loop over a counter, and its trips by running it; None if it goes on for long."""
    first, step = rng.randint(-40, 40), rng.choice([-8, -3, -1, 1, 2, 5])
    limit = first + step * rng.randint(0, 30) + rng.choice([0, 0, 1])
    relation, kind = rng.choice(list(RELATIONS)), rng.choice(["i32", "u32"])
    repeats_if, adds_first = rng.random() < 0.5, rng.random() < 0.5
    add = rng.choice([f"s_add_i32 s3, s2, {step}", f"s_sub_u32 s3, s2, {-step}",
                      f"s_mov_b32 s3, s2\ns_addk_i32 s3, {step}"])
    branch = rng.choice([
        f"s_cbranch_scc{int(repeats_if)} {label}",
        "s_cselect_b64 s[6:7], -1, 0\ns_and_b32 s9, s9, 1\n"
        f"s_andn2_b64 vcc, exec, s[6:7]\ns_cbranch_vcc{'z' if repeats_if else 'nz'} {label}"])
    text = (f"s_movk_i32 s2, {first}\ns_mov_b32 s4, {limit}\n{label}: {add}\n"
            f"s_cmp_{relation}_{kind} s{2 + adds_first}, {rng.choice(['s4', limit])}\n"
            f"s_mov_b32 s2, s3\n{branch}\n")
    word = (lambda value: value % 2**32) if kind == "u32" else int
    for trips in range(1, 200):
        value = first + step * (trips - 1 + adds_first)
        if RELATIONS[relation](word(value), word(limit)) != repeats_if:
            wraps = kind == "u32" and (value < 0) != (first + step * adds_first < 0)
            return text, trips, wraps
    return text, None, False


def test_trips_are_those_of_running_the_counter():
    rng = random.Random(1)
    cases = [counted_loop(rng, f"l{at}") for at in range(400)]
    loops = loops_of("gfx942", "".join(text for text, *_ in cases))
    assert len(loops) == len(cases)
    for (text, trips, wraps), loop in zip(cases, loops):
        if trips is None:
            assert loop["trips"] is None or loop["trips"] >= 200, text
        else:
            assert loop["trips"] == trips or (wraps and loop["trips"] is None), text


COUNT = "s_add_i32 s2, s2, 1\ns_cmp_lt_i32 s2, 8\ns_cbranch_scc1 again"


@pytest.mark.parametrize("body, trips", [
    (f"s_mov_b32 s2, 0\nagain: {COUNT}", 8),
    ("s_mov_b32 s2, 0\nagain: s_cmp_ge_i32 s2, 8\ns_cbranch_scc1 out\ns_nop 0\ns_nop 0\n"
     "s_add_i32 s2, s2, 1\ns_branch again\nout:", 8),
    ("s_mov_b64 s[2:3], 0\nagain: s_add_u32 s2, s2, 4\ns_addc_u32 s3, s3, 0\n"
     "s_cmp_lg_u64 s[2:3], 48\ns_cbranch_scc1 again", 12),
    ("s_mov_b32 s2, 0\nagain: s_add_u32 s2, s2, 4\ns_addc_u32 s3, s3, 0\n"
     "s_cmp_lg_u64 s[2:3], 48\ns_cbranch_scc1 again", None),
    ("s_mov_b32 s5, 5\ns_add_i32 s2, s5, -3\n" + "s_nop 0\n" * 5000 + f"again: {COUNT}", 6),
    (f"s_mov_b32 s2, 0\ns_cbranch_vccz side\nagain: s_nop 0\nside: {COUNT}", None),
    (f"again: {COUNT}", None),
    (f"s_mov_b32 s2, 0\ns_cbranch_vccz again\ns_mov_b32 s2, 1\nagain: {COUNT}", None),
    (f"s_mov_b32 s2, 0\nagain: s_cbranch_vccz out\n{COUNT}\nout:", None),
    (f"s_mov_b32 s2, 0\nagain: s_cbranch_vccz on\ns_add_i32 s2, s2, 1\non: {COUNT}", None),
    (f"s_mov_b32 s2, 0\nagain: s_cbranch_vccz again\n{COUNT}", None),
    (f"s_mov_b32 s2, 0\nagain: v_readfirstlane_b32 s2, v0\n{COUNT}", None),
    ("s_mov_b32 s2, 0\nagain: s_add_i32 s2, s2, 1\ns_cmp_lt_i32 s2, 8\ns_and_b32 s4, s4, 1\n"
     "s_cbranch_scc1 again", None),
], ids=lambda value: str(value)[-60:])
def test_trips_only_where_constants_fix_them(body, trips):
    assert loops_of("gfx942", body)[0]["trips"] == trips


PROLOGUE = """
__global__ THREADS(256) void k(const float *in, float *out, int n) {
  float row[64], top = 0, x = 0;
  _Pragma("unroll") for (int i = 0; i < 64; ++i) row[i] = in[ID * 64 + i];
  _Pragma("unroll") for (int i = 0; i < 64; ++i) top = __builtin_fmaxf(top, row[i]);
  _Pragma("unroll") for (int i = 0; i < 64; ++i) x = x * x + (row[i] - top);
  _Pragma("unroll 1") for (int i = 0; i < n; ++i) {  // OUTER
    _Pragma("unroll 1") for (int j = 0; j < 3; ++j) x *= x + 1;  // SHORT
    _Pragma("unroll 1") for (long j = 0; j < 100; ++j) x += in[j * 256 + ID] * x;  // LONG
  }
  out[ID] = x;
}
"""


@pytest.mark.parametrize("target", ["gfx906", "gfx942", "gfx1201"])
def test_the_report_leads_with_the_main_loop_when_the_peak_is_elsewhere(target):
    path = compile_hip(PROLOGUE, target, "-gline-tables-only")
    pressure = kernel(path)["pressure"]
    assert {each["line"]: (each["depth"], each["trips"], each["main"])
            for each in pressure["loops"]} == {line_of(PROLOGUE, "OUTER"): (1, None, False),
                                               line_of(PROLOGUE, "SHORT"): (2, 3, False),
                                               line_of(PROLOGUE, "LONG"): (2, 100, True)}
    main = pressure["main_loop"]
    assert main["total_vgprs"] < 12 and pressure["peak"]["total_vgprs"] >= 64
    assert run("pressure", path).stdout.splitlines()[1].startswith(
        f"Main loop   {main['total_vgprs']} VGPRs live in the loop at k.hip:{main['line']};")


@pytest.mark.parametrize("entry", ["second", "inside"])
@pytest.mark.parametrize("first_way_in", ["falls through", "branches"])
def test_a_loop_inside_irreducible_flow_is_a_loop(entry, first_way_in):
    ways_in = ["first", entry][::1 if first_way_in == "falls through" else -1]
    found = kernel(handwritten("gfx942", f"""
        s_cbranch_scc0 {ways_in[1]}
        s_branch {ways_in[0]}
        first: v_add_f32 v0, v0, v0
        second: v_mul_f32 v0, v0, v0
        inside: v_mfma_f32_16x16x16_f16 a[0:3], v[2:3], v[4:5], a[0:3]
        s_cbranch_vccz inside
        s_cbranch_scc1 first"""))
    assert "pressure_irreducible" in codes(found)
    assert sorted((each["depth"], each["main"], each["mix"]["valu"], each["matrix_cycles"])
                  for each in found["pressure"]["loops"]) == [(1, False, 2, 0), (2, True, 0, 16)]


def test_any_flow_gives_a_sound_tree():
    rng = random.Random(2)
    source = ""
    for number in range(150):
        size = rng.randint(2, 14)
        body = "".join(f"k{number}_{at}: {rng.choice([LOAD, READ, 's_waitcnt 0', 's_nop 0'])}\n"
                       f"v_add_f32 v1, v1, v4\ns_add_i32 s2, s2, 1\ns_cmp_lt_i32 s2, 9\n"
                       f"{rng.choice(['s_cbranch_scc1'] * 4 + ['s_cbranch_execz', 's_branch'])} "
                       f"k{number}_{rng.randrange(size)}\n" for at in range(size))
        source += re.sub(r"\bk\b", f"k{number}", handwritten_kernel(body, accum_offset=8))
    Path("k.s").write_text(source)
    found = kernels(assemble(Path("k.s"), "gfx942"))
    assert 10 < sum("pressure_irreducible" in codes(each) for each in found) < 140
    for pressure in (each["pressure"] for each in found):
        loops = pressure["loops"]
        assert sum(loop["main"] for loop in loops) <= 1
        assert sum(pressure["roles"].values()) == pressure["peak"]["total_vgprs"]
        for loop in loops:
            outer = {"depth": 0} if loop["parent"] is None else loops[loop["parent"]]
            assert loop["depth"] == outer["depth"] + 1
            assert 0 < (loop["least"] or loop)["instructions"] <= loop["instructions"]
            assert loop["instructions"] <= sum(loop["mix"].values())


def test_a_very_deep_nest_is_cut_off_with_a_note():
    depth = 3000
    found = kernel(handwritten("gfx942", "".join(
        [f"l{at}: v_add_f32 v0, v0, v0\n" for at in range(depth)]
        + [f"s_cbranch_scc0 l{at}\n" for at in reversed(range(depth))])))
    assert "pressure_deep_loops" in codes(found) and len(found["pressure"]["loops"]) == 32
