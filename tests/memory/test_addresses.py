"""Strides that arguments set, shapes that are not given, and lanes that do not take part."""

import csv
from pathlib import Path

import pytest

from memory.kit import PRELUDE, build, memories
from program import kernel, run
from toolchain import assemble, handwritten_kernel, hip, tool

GROUPS = """
#define gx __builtin_amdgcn_workgroup_id_x()
#define gy __builtin_amdgcn_workgroup_id_y()
#define SHARED __attribute__((shared))
#define SYNC __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); __builtin_amdgcn_s_barrier();
#define OPEN extern "C" __attribute__((global)) void
"""
TRANSPOSE = """KERNEL k(const float* in, float* out, int w, int h) {
  int column = gx * 32 + x, row = gy * 8 + y;
  if (column < w && row < h) out[column * h + row] = in[row * w + column];
}"""


def compiled(text, *flags, target="gfx942"):
    Path("k.hip").write_text(PRELUDE + GROUPS + text)
    return hip("k.hip", "k.o", *flags, targets=[target])


def memory_of(*arguments):
    return kernel("memory", *arguments)["memory"]


def notes_of(*arguments):
    return " ".join(each["text"] for each in kernel("memory", *arguments)["notes"])


@pytest.mark.parametrize("target, rows", [("gfx90a", 2), ("gfx1030", 1), ("gfx1201", 1)])
def test_the_naive_transpose(target, rows):
    built = compiled(TRANSPOSE, "-g", target=target)
    memory = memory_of(built)
    read, write = memory["global"]
    assert (memory["shape"], memory["shape_from"]) == ([32, 8, 1], "inferred")
    assert (read["stride"], read["segments"], read["base_argument"]) == (4, 2 * rows, 0)
    assert write["stride_by"] == {"argument": 3, "name": "h", "bytes": 4}
    assert (write["stride"], write["segments"], write["base_argument"]) == (None, 32, 1)
    [piece] = [each for each in kernel("advise", built)["advice"]
               if each["code"] == "strided_global"]
    assert "write 4 × h bytes apart" in piece["text"] and "contiguous" in piece["evidence"][-1]


def test_arguments_from_options_and_settings():
    built = compiled(TRANSPOSE, "-fhip-kernel-arg-name")

    def stride(*options):
        return memory_of(built, *options)["global"][1]["stride"]
    assert [stride("--arg", each) for each in ("h=100", "3=0x10", " h = 7")] == [400, 64, 28]
    rows = list(csv.DictReader(run("memory", built, "-f", "csv").stdout.splitlines()))
    assert [(row["stride_by_name"], row["stride_formula"]) for row in rows] == [
        ("", ""), ("h", "4 × h")]
    for wrong, cause in [("q=1", "no argument of that name"), ("9=1", "are 0 to 3"),
                         ("in=1", "a pointer"), ("h=5000000000", "does not fit")]:
        assert cause in notes_of(built, "--arg", wrong)
    assert "--arg" in run("memory", built, "--arg", "h=many", exit=2).stderr

    Path("gfxocc.toml").write_text("[[kernel]]\nargs = { h = 50, 2 = 64 }\n")
    assert (stride(), stride("--arg", "3=60")) == (200, 240)
    Path("gfxocc.toml").write_text('[[kernel]]\nargs = { h = "50" }\n')
    assert "gfxocc.toml:2: args" in run("memory", built, exit=2).stderr


def test_strides_through_structs_products_and_loops():
    built = compiled("""struct View { double* data; int rows, ld; };
        KERNEL k0(View v) { v.data[x * v.ld] = 1; }
        KERNEL k1(float* data, long nx, long ny) { data[((gx * 256 + x) * ny + gy) * nx] = 1; }
        KERNEL k2(float* data, int ld) { data[x * (ld + 1)] = 1; }
        KERNEL k3(short* data, int n, int step, int grid) {
          _Pragma("unroll 1") for (int i = gx * 256 + x; i < n; i += grid) data[i * step] = 1;
        }""", "-fhip-kernel-arg-name")
    found = {name: each["global"][0] for name, each in memories(built).items()}
    assert [(each["stride_formula"], each["stride_by"]) for _, each in sorted(found.items())] == [
        ("8 × (v at byte 12)", {"argument": 0, "name": "v", "bytes": 8, "offset": 12}),
        ("4 × nx × ny", None), ("4 × ld + 4", None),
        ("2 × step", {"argument": 2, "name": "step", "bytes": 2})]
    [access] = memory_of(built, "-k", "k0", "--arg", "v+12=5")["global"]
    assert (access["certainty"], access["stride"]) == ("exact", 40)


def test_a_run_time_pitch_in_lds_matters_only_within_a_group():
    built = build(["lds[y * n + 2 * x] = 1;"])
    assert [memory_of(built, "--wg", shape)["lds"][0]["ways"] for shape in ("32x8", "16x16")] == [
        2, None]


def test_a_remainder_by_an_argument_is_sampled():
    built = compiled("""KERNEL k(float* data, int n) {
        int i = gx * 256 + x; data[i % n * n + i / n] = 1; }""")
    [access] = memory_of(built)["global"]
    assert (access["certainty"], access["segments"], access["stride"]) == ("sampled", 64, None)
    assert "~64/4" in run("memory", built).stdout


def test_a_launch_in_which_one_lane_takes_part_is_no_sample():
    # The first workgroup lies in the tip of the triangle, where nothing shows the stride of n.
    built = compiled("""KERNEL k(float* data, int n) {
        int i = gx * 64 + x; if (i % n <= i / (n * 64)) data[i % n * n + i / n] = 1; }""")
    [access] = memory_of(built, "--wg", 64)["global"]
    assert (access["certainty"], access["segments"]) == ("unknown", None)


def test_ids_are_taken_not_to_be_negative_but_arguments_are_not():
    built = compiled("""KERNEL k0() { int i = gx * 256 + x; lds[i % 64 * 4] = 1; }
                        KERNEL k1(int n) { int i = n + x; lds[i % 64 * 4] = 1; }""")
    assert [each["lds"][0]["ways"] for each in memories(built).values()] == [4, None]
    assert ["negative" in notes_of(built, "-k", name) for name in ("k0", "k1")] == [True, False]


def test_only_what_is_alike_in_all_waves_is_settled_by_its_formula():
    found = memories(build(["data[x] = 1;", "data[x + x / 64] = 1;",
                            "data[x * (x / 128 + 1)] = 1;"]))
    assert [(each["settled_by_formula"], each["global"][0]["segments"])
            for each in found.values()] == [(1, 4), (0, 5), (0, 8)]


def test_the_few_lanes_that_write_results_are_not_the_width_of_the_workgroup():
    found = memory_of(compiled("""OPEN k(float* data, float* sums, int n) {
        float own = data[y * n + x]; if (x < 2) sums[y * n + gx * 2 + x] = own; }"""))
    assert found["shape"] is None


def test_shapes_are_inferred_or_all_tried():
    found = memories(compiled("""
        OPEN walked(float* data, int n) {
          SHARED float t[32][32];
          for (int j = 0; j < 32; j += 8) t[y + j][x] = data[(gy * 32 + y + j) * n + gx * 32 + x];
          SYNC data[x] = t[x][y];
        }
        OPEN tiled(float* data) { SHARED float t[16][17]; t[y][x] = *data; SYNC *data = t[x][y]; }
        OPEN open(float* data, int n) { data[y * n + x] = data[x * 128 + y * 8192];
                                        lds[x + y * 64] = 1; }
        """))
    assert [found[name]["shape"] for name in ("walked", "tiled", "open")] == [
        [32, 8, 1], [16, 16, 1], None]
    assert [(each["certainty"], each["stride"]) for each in found["open"]["global"]] == [
        ("up_to", 512), ("up_to", 4)]
    assert [(each["certainty"], each["reason"]) for each in found["open"]["lds"]] == [
        ("unknown", "shape")]
    assert "16x16, 32x8" in notes_of("k.o", "-k", "open")


@pytest.mark.parametrize("size, offset, expected", [
    ("0x7ffffffe", "x % 16 == 0 ? x * 64 : 0x80000000", ("exact", 4)),
    ("0x7ffffffe", "x < n ? x * 4 : 0x80000000", ("up_to", 4)),
    ("n", "gx * 4096 + x * 64 + (x < 8 ? 0 : 0x80000000)", ("exact", 8)),
    ("256", "x * 64", ("exact", 4))])
def test_lanes_out_of_a_buffers_range_are_dropped(size, offset, expected):
    built = compiled(f"""KERNEL k(float* data, unsigned n) {{
        auto buffer = __builtin_amdgcn_make_buffer_rsrc(data, 0, {size}, 0x27000);
        __builtin_amdgcn_raw_buffer_store_b32(1, buffer, {offset}, 0, 0); }}""")
    [access] = memory_of(built, "--wg", 64)["global"]
    assert (access["certainty"], access["segments"]) == expected
    assert ("2 GiB" in notes_of(built, "--wg", 64)) == (size == "n")


@pytest.mark.parametrize("target", ["gfx942", "gfx1100"])
def test_lanes_that_a_comparison_leaves_alone(target):
    built = build([
        "if (data[x] > 0) __hip_atomic_fetch_add((int*)lds, 1, __ATOMIC_RELAXED, 3);",
        "if (x == n) lds[x * 32] = 1;",
        "if (x / 4 == n) lds[x * 32] = 1;",
        "if (x != n) lds[x * 32] = 1;"], target)
    assert [each["lds"][0]["ways"] for each in memories(built).values()] == [1, 1, 4, 32]
    run("check", built, "-k", "k[01]", "--max-lds-ways", 1)


def test_a_flat_access_is_listed_where_it_goes():
    built = compiled("""
        __attribute__((device, noinline)) void set(float* at) { *at = 1; }
        KERNEL k0() { SHARED float t[4096]; set(t + x * 8); }
        KERNEL k1(float* data) { lds[x] = 1; set(data + x * 8); }
        KERNEL k2(float** all) { lds[x] = 1; set(all[x]); }""")
    assert [([a["ways"] for a in each["lds"] if "flat" in a["text"]],
             [a["segments"] for a in each["global"] if "flat" in a["text"]],
             each["coverage"]["not_analysed"]) for each in memories(built).values()] == [
        ([8], [], 0), ([], [32], 0), ([], [None], 1)]


def test_a_load_straight_to_lds_has_two_sides():
    built = compiled("""KERNEL k(float* data, int n) {
        SHARED float t[64];
        _Pragma("unroll 1") for (int i = 0; i < n; ++i) {
          float* at = data + x * 4 + i;
          __builtin_amdgcn_global_load_lds((__attribute__((address_space(1))) float*)at,
                                           (__attribute__((address_space(3))) float*)t, 4, 0, 0);
          SYNC data[i] = t[x];
        } }""")
    memory = memory_of(built, "--wg", 64)
    assert [(each["kind"], each["cycles"]) for each in memory["lds"]] == [("write", 2), ("read", 2)]
    assert (memory["global"][0]["segments"], memory["coverage"]["not_analysed"]) == (16, 0)
    assert kernel("pressure", built, "--wg", 64)["pressure"]["loops"][0]["lds_cycles"] == 4


def test_a_private_array_that_the_compiler_moves_to_lds():
    built = compiled("""KERNEL k(float* data, int n) {
        float own[8];
        for (int i = 0; i < 8; ++i) own[i] = data[i];
        _Pragma("unroll 1") for (int i = 0; i < n; ++i) own[i & 7] += data[i * 256 + x];
        data[x] = own[n & 7]; }""", "-mllvm", "-disable-promote-alloca-to-vector")
    found = kernel("memory", built, "--wg", "256x1")
    assert found["lds_bytes"] == 32 * 256 and found["memory"]["cures"] == []
    accesses = found["memory"]["lds"]
    assert {(each["private_bytes"], each["stride"]) for each in accesses} == {(32, 32)}
    codes = [each["code"] for each in kernel("advise", built, "--wg", "256x1", "--all")["advice"]]
    assert "private_array" in codes and "lds_conflict" not in codes


def test_an_else_reads_what_its_then_has_covered():
    text = handwritten_kernel("""
        v_lshlrev_b32 v1, 3, v0
        v_cmp_gt_u32 vcc, s4, v0
        s_and_saveexec_b64 s[6:7], vcc
        s_xor_b64 s[6:7], exec, s[6:7]
        s_cbranch_execz other
        v_lshl_add_u32 v1, v0, 4, s5
        ds_write_b32 v1, v0
    other:
        s_andn2_saveexec_b64 s[6:7], s[6:7]
        ds_write_b32 v1, v0
        s_or_b64 exec, exec, s[6:7]
        ds_write_b32 v1, v0""", accum_offset=8)
    assert [each["ways"] for each in memory_of(assemble(text, "k.o", "gfx942"))["lds"]] == [
        4, 2, None]


def test_writelane_changes_one_lanes_address():
    text = handwritten_kernel("""
        v_lshlrev_b32 v1, 2, v0
        s_movk_i32 s4, 0x200
        v_writelane_b32 v1, s4, 5
        ds_write_b32 v1, v0
        v_writelane_b32 v1, s7, 6
        ds_write_b32 v1, v0""", accum_offset=8)
    assert [each["ways"] for each in memory_of(assemble(text, "k.o", "gfx942"))["lds"]] == [2, None]


@pytest.mark.parametrize("target", ["gfx906", "gfx942"])
@pytest.mark.parametrize("index", ["x * 8", "x * 32 + y"])
def test_a_disassembly_has_the_ids_of_its_object(target, index):
    built = compiled(f"KERNEL k() {{ lds[{index}] = 1; }}", "--no-gpu-bundle-output", target=target)
    Path("k.txt").write_text(tool("llvm-objdump", "-d", built).stdout)
    ways = [memory_of(path, "-t", target, "--wg", "16x16")["lds"][0]["ways"]
            for path in (built, "k.txt")]
    assert ways == [4 if index == "x * 8" else 16] * 2
