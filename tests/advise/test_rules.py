"""Advice from a binary alone. Whether it is right is seen by following it and building again."""

import json
import random
from pathlib import Path

import pytest

from advice import Score, try_target
from advised import advice, built, counts, line_with, window
from planted import Source
from program import kernel, kernels, note, run
from toolchain import (EXAMPLES, assemble, code_object, handwritten_kernel, handwritten_metadata,
                       hip, tool)


def codes_of(pieces):
    return [piece["code"] for piece in pieces]


@pytest.mark.parametrize("target", ["gfx906", "gfx942", "gfx1100"])
def test_following_the_first_advice_removes_a_planted_fault(target, tmp_path):
    score = Score()
    # A planted fault may cost next to nothing. It must be found and cured all the same.
    try_target(target, 2 if target == "gfx942" else 3, 1, tmp_path, score, with_minor=True)
    assert score.planted.total() >= 4 and score.clean >= 4
    assert score.misses == score.false_alarms == []


def test_a_bound_above_the_launch_is_lowered_to_it():
    source = window(150, bound=1024)
    [piece] = advice(built(source), "--wg", 256)
    assert (piece["code"], piece["basis"]) == ("lower_workgroup_bound", "estimated")
    assert (piece["file"], piece["line"]) == ("k.hip", line_with("void k0("))
    assert piece["change"] == {"max_workgroup_size": 256}
    assert piece["edit"] == "__launch_bounds__(256)" and "unknown" not in piece["text"]
    real = counts(source.following(piece))
    assert piece["gives"]["vgpr_spills"] == real["vgpr_spills"] == 0
    assert piece["gives"]["total_vgprs"] == pytest.approx(real["total_vgprs"], rel=0.15)
    assert piece["gives"]["waves_per_simd"] < 4 and "instead of 4" in piece["text"]


def test_a_lower_bound_depends_on_the_launch():
    path = built(window(150, bound=1024))
    [unknown] = advice(path)
    assert unknown["change"] == {"max_workgroup_size": 512}
    assert "launch size is unknown" in unknown["text"]
    [full] = advice(path, "--wg", 1024)
    assert (full["code"], full["change"]) == ("spills_in_loop", {})
    assert full["line"] == line_with("ROUNDS EACH")


def test_all_that_caps_the_registers_changes_together():
    source = window(150, bound=1024, waves=6)
    [piece] = advice(built(source), "--wg", 256)
    assert piece["change"].keys() == {"max_workgroup_size", "min_waves_per_eu"}
    assert counts(source.following(piece))["vgpr_spills"] == 0


def test_spills_for_waves_that_dynamic_lds_keeps_out():
    source = window(100, waves=6)
    [piece] = advice(built(source), "--dynamic-lds", "32k")
    assert piece["code"] == "relax_waves_per_eu" and piece["change"]["min_waves_per_eu"] <= 2
    assert "buy nothing" in piece["evidence"][-1] and "2 waves per SIMD as now" in piece["text"]


def test_a_spilling_kernel_is_never_told_to_force_its_registers_down():
    rng = random.Random(1)
    sources = [window(rng.randint(100, 170), bound=rng.choice([256, 768, 1024]),
                      waves=rng.choice([1, 5, 7])) for _ in range(8)]
    path = built(*sources)
    run(path, "-o", "counts.json")
    for given in [path, "counts.json"]:
        spilling = [each for each in kernels("advise", given) if each["vgpr_spills"]]
        assert len(spilling) >= 4
        for each in spilling:
            assert each["advice"]
            for piece in each["advice"]:
                assert "total_vgprs" not in piece["change"]
                assert piece["change"].get("min_waves_per_eu", 0) < each["compiler"]["waves"]
            assert "Ask the compiler for" not in run("explain", given, "-k", each["name"]).stdout


def test_a_kernel_with_nothing_to_change_gets_nothing():
    path = hip(EXAMPLES / "signal.hip", "signal.o")
    assert advice(path, "-k", "scale") == []
    assert "Nothing found that is worth changing" in run("advise", path, "-k", "scale").stdout
    assert advice(code_object("far.co", vgprs=120)) == []


def test_what_was_not_judged_is_said():
    source = Source("", "SHARED float t[256]; t[ID] = 1; SYNC out[ID] = t[(int)in[ID]];")
    found = kernel("advise", built(source))
    assert found["advice"] == [] and "1 of 2 LDS accesses" in note(found, "not_judged")
    assert "Not judged" in run("advise", "k.o").stdout


def test_padding_names_its_price_and_is_not_simply_taken_back():
    plain, padded = (hip(EXAMPLES / "signal.hip", f"{pad}.o", f"-DPAD={pad}") for pad in (0, 1))
    [cure] = advice(plain, "-k", "transpose<")
    assert (cure["code"], cure["change"]["lds_pad_bytes"]) == ("lds_conflict", 4)
    real = kernel(padded, "-k", "transpose<")
    assert cure["gives"]["waves_per_simd"] == real["occupancy"]["waves_per_simd"] == 3
    assert cure["gives"]["lds_bytes"] == real["lds_bytes"] and "instead of 4" in cure["text"]
    [level] = advice(padded, "-k", "transpose<")
    assert level["change"] == {"lds_bytes": 16384} and "column ^ row" in level["text"]


def test_the_gravest_comes_first():
    body = """SHARED float t[64][64 + PAD], rest[64];
  float stack[200], sum = 0;
  rest[ID % 64] = in[ID];
  ROUNDS {
    t[k % 64][ID % 64] = in[k * 256 + ID];
    SYNC
    stack[(int)sum % 200] = t[ID % 64][k % 64] + rest[k % 64];
    sum += stack[k % 200];
  }
  out[ID] = sum;"""
    path = built(Source("", body))
    pieces = advice(path)
    assert {"private_array", "lds_conflict", "next_level"} <= set(codes_of(pieces))
    shares = [piece["share"] for piece in pieces if piece["share"] is not None]
    assert len(shares) >= 3 and shares == sorted(shares, reverse=True)
    assert codes_of(advice(path, "--dynamic-lds", "60k"))[:2] == ["cannot_launch", "private_array"]


@pytest.mark.parametrize("resources, launch", [
    ({"vgprs": 200}, ["--wg", 1024]), ({"lds": 4096}, ["--dynamic-lds", "64k"]),
    ({"vgprs": 200}, ["--wg", 2048, "--dynamic-lds", "100k"])])
def test_the_change_for_a_kernel_that_cannot_launch_is_complete(resources, launch):
    path = code_object("k.co", **resources)
    first = advice(path, *launch)[0]
    assert first["code"] == "cannot_launch"
    change = first["change"]
    after = kernel(path, "--wg", change.get("workgroup_size", 256), "--dynamic-lds",
                   change.get("lds_bytes", 4096) - resources.get("lds", 0))
    assert first["gives"]["waves_per_simd"] == after["occupancy"]["waves_per_simd"] > 0


def test_a_callee_that_sets_the_count_is_named():
    def caller(size):
        callee = ("__attribute__((device, noinline)) void relax(const float* in, float* out, int n,"
                  f" float alpha) {{ {window(size).body} }}\n")
        return built(Source("", "if (n > 7) relax(in, out, n, alpha);"), before=callee)

    [piece] = [each for each in advice(caller(110)) if each["code"] == "callee"
               and each["change"]]
    assert "relax" in piece["text"] and piece["line"] < line_with("void k0(")
    after = kernel(caller(12))
    assert after["total_vgprs"] <= piece["change"]["total_vgprs"]
    assert after["occupancy"]["waves_per_simd"] == piece["gives"]["waves_per_simd"]


@pytest.mark.parametrize("size, vgprs", [(32, 20), (960, 72), (1024, 72)])
def test_a_better_workgroup_size(size, vgprs):
    path = code_object("k.co", vgprs=vgprs, size=(1, 1024))
    [piece] = advice(path, "--wg", size)
    better = piece["change"]["workgroup_size"]
    assert piece["code"] == "workgroup_size" and better % 64 == 0
    after = kernel(path, "--wg", better)["occupancy"]["waves_per_simd"]
    assert piece["gives"]["waves_per_simd"] == after >= 7
    assert advice(path) == advice(path, "--wg", better) == []


def opencl():
    Path("k.cl").write_text(
        "kernel __attribute__((amdgpu_flat_work_group_size(1, 32))) void k(global int* out) {}")
    tool("clang", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib", "-O2", "-c", "k.cl")
    return "k.o"


def openmp():
    return code_object("k.co", name="__omp_offloading_10_2a_solve_l12", size=(1, 32))


def triton(**settings):
    Path("k.json").write_text(json.dumps({"num_warps": 4, "shared": 0, **settings}))
    return code_object("k.hsaco", vgprs=99)


SPELLINGS = {
    "__launch_bounds__(64)": lambda: built(Source("", "", bound=32)),
    "__attribute__((amdgpu_flat_work_group_size(1, 64)))": opencl,
    "thread_limit(64)": openmp}


@pytest.mark.parametrize("edit", SPELLINGS)
def test_advice_is_in_the_kernels_language_alone(edit):
    path = SPELLINGS[edit]()
    [piece] = advice(path)
    assert (piece["code"], piece["edit"]) == ("workgroup_size", edit)
    shown = run("explain", path).stdout
    assert edit in shown and not [each for each in SPELLINGS if each in shown and each not in edit]


def test_assembly_gets_no_directive_that_would_assemble_and_be_wrong():
    text = handwritten_kernel("v_mov_b32 v98, 0", next_free_vgpr=99, accum_offset=100)
    path = assemble(text + handwritten_metadata(vgpr_count=99, sgpr_count=8), "k.o")
    [piece] = advice(path, "--all")
    assert (piece["code"], piece["edit"]) == ("next_level", None) and "Renumber" in piece["text"]


def test_a_kernel_with_most_slots_filled_is_not_told_to_fill_the_rest():
    assert advice(code_object("k.co", vgprs=66), "--all") == []
    # It has 4 waves only if it is launched with all of the default bound.
    assert advice(code_object("k.co", vgprs=66, size=(1, 1024)), "--all") == []
    assert advice(code_object("k.co", size=(1, 1024)), "--wg", 768, "--all") == []


def test_waves_that_triton_was_asked_for_and_lds_rules_out():
    [piece] = advice(triton(shared=32768, waves_per_eu=4))
    assert (piece["code"], piece["edit"]) == ("unreachable_waves_per_eu", "waves_per_eu=2")
    assert advice(triton(shared=32768, waves_per_eu=2)) == []


def test_a_grid_that_is_resident_already_needs_no_more_waves():
    path = code_object("k.co", vgprs=99)
    for workgroups, expected in [(10, []), (100000, ["next_level"])]:
        Path("t.csv").write_text(
            "Kernel_Name,Workgroup_Size,LDS_Block_Size,Grid_Size,Start_Timestamp,End_Timestamp\n"
            f"k,256,0,{256 * workgroups},10,30\n")
        assert codes_of(advice(path, "--trace", "t.csv", "-t", "MI300X")) == expected


@pytest.mark.parametrize("defines, code", [
    ("-DTM=16 -DTN=8 -DMAX_THREADS=1024", "lower_workgroup_bound"),
    ("-DTM=8 -DTN=12 -DBK=8 -DMIN_WAVES=5", "relax_waves_per_eu")])
def test_the_sample_gemm(samples, defines, code):
    path = hip(samples / "kernels/gemm.hip", "gemm.o", *defines.split())
    assert advice(path, "--wg", 256)[0]["code"] == code
