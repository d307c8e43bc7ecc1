"""Advice does no harm. Each line is pasted into the source, which is then built again."""

import random
from pathlib import Path

import pytest

from advised import advice, built, command_for, window
from planted import PRELUDE, Source
from program import kernel, kernels
from toolchain import hip_command, readelf_kernels, tool

LAUNCH_BOUNDS = """
#define BOUNDS(most, least, ...) amdgpu_flat_work_group_size(1, most), amdgpu_waves_per_eu(least)
#define __launch_bounds__(...) __attribute__((BOUNDS(__VA_ARGS__, 1, 1)))
"""


def template(line, sizes):
    """Builds a template of `window` with this line at its declaration, and returns the command."""
    parameters = "const float *__restrict__ in, float *__restrict__ out, int n, float alpha"
    Path("t.hip").write_text(
        f"{PRELUDE}{LAUNCH_BOUNDS}template <int N> __attribute__((global)) {line} "
        f"void t({parameters}) {{ {window('N').body} }}\n" +
        "".join(f"template __attribute__((global)) void t<{size}>({parameters});\n"
                for size in sizes))
    command = [*hip_command("t.hip", "gfx942"), "--offload-device-only", "--no-gpu-bundle-output",
               "-c", "-o", "t.o"]
    tool("clang", *command[1:])
    return command


def launches(sizes):
    Path("gfxocc.toml").write_text("".join(
        f'[[kernel]]\nmatch = "t<{size}>"\nworkgroup_size = {threads}\n'
        for size, threads in sizes.items()))


def lines(*arguments):
    return {piece["edit"] for each in kernels("advise", *arguments) for piece in each["advice"]
            if piece["edit"] and not piece["edit"].startswith("-")}


@pytest.mark.parametrize("line, sizes, is_proved", [
    ("", {130: 64, 160: 128}, False), ("", {140: 64, 20: 512}, True),
    ("__launch_bounds__(256, 6)", {90: 256, 130: 256, 66: 256}, False)])
def test_a_template_gets_one_line_that_suits_every_instantiation(line, sizes, is_proved):
    command = template(line, sizes)
    launches(sizes)
    [edit] = lines("--", *command) if is_proved else lines("t.o")
    assert lines("t.o", "-k", f"t<{next(iter(sizes))}>") == {edit}
    template(edit, sizes)
    for stated, threads in zip(readelf_kernels("t.o"), sizes.values()):
        assert stated[".max_flat_workgroup_size"] >= threads and stated[".vgpr_spill_count"] == 0


@pytest.mark.parametrize("line, sizes", [
    ("", {140: 64, 20: 1024}), ("__launch_bounds__(N > 99 ? 1024 : 64)", {140: 256, 20: 64})])
def test_no_line_is_given_where_no_constant_suits_them_all(line, sizes):
    template(line, sizes)
    launches(sizes)
    [piece] = advice("t.o", "-k", "t<140>")
    assert (piece["code"], piece["edit"]) == ("lower_workgroup_bound", None)
    assert "this instantiation alone" in piece["text"]


def test_a_required_shape_is_kept():
    Path("k.cl").write_text(
        "kernel __attribute__((reqd_work_group_size(4, 5, 1))) void k(global int* out) {"
        " out[__builtin_amdgcn_workitem_id_y() * 4 + __builtin_amdgcn_workitem_id_x()] = 1; }")
    tool("clang", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib", "-O2", "-c", "k.cl")
    for launch in [[], ["--wg", "4x5"]]:
        [piece] = advice("k.o", *launch)
        assert (piece["code"], piece["edit"]) == ("workgroup_size", None)


@pytest.mark.parametrize("is_proved", [False, True])
def test_a_callee_that_spills_at_its_kernels_bound_is_cured_by_the_bound(is_proved):
    callee = ("static __attribute__((device, noinline)) void relax(const float* in, float* out,"
              f" int n, float alpha) {{ {window(140).body} }}\n")
    source = Source("", "relax(in, out, n, alpha);", bound=1024)
    given = (["--", *command_for(source, before=callee)] if is_proved
             else [built(source, before=callee)])
    first = advice("--wg", 256, *given)[0]
    assert (first["code"], first["edit"]) == ("lower_workgroup_bound", "__launch_bounds__(256)")
    cured = kernel("pressure", built(source.following(first), before=callee))
    assert [each for each in cured["pressure"]["spills"] if each["loop_depth"] > 0] == []


def test_following_the_advice_again_and_again_ends():
    rng = random.Random(2)
    # The first sizes lie just above a level, where asking for that level would spill.
    sources = [window(size, bound=rng.choice([256, 1024]), waves=rng.choice([1, 5, 8]))
               for size in [94, 96, 126, 128, *rng.sample(range(60, 150), 2)]]
    for _ in range(3):
        found = kernels("advise", built(*sources), "--wg", 256)
        edits = [next((piece for piece in each["advice"] if piece["edit"]), None) for each in found]
        if not any(edits):
            break
        sources = [source.following(edit) if edit else source
                   for source, edit in zip(sources, edits)]
    assert not any(edits)
    assert [piece for each in found for piece in each["advice"] if "spill" in piece["code"]] == []


def test_the_price_of_padding_is_not_inflated_by_an_assumed_launch():
    body = "SHARED float t[64][32]; t[ID][n % 32] = in[ID]; SYNC out[ID] = t[n][ID % 32];"
    path = built(Source("", body, bound=1024))
    [piece] = [each for each in advice(path, "--all") if each["code"] == "lds_conflict"]
    assert piece["gives"]["lds_bytes"] == 64 * (32 * 4 + piece["change"]["lds_pad_bytes"])


@pytest.mark.parametrize("array, index, is_declared", [
    ("t[256 * 8]", "t[(ID % 32 * 8 + n % 8) * 8 + k % 8]", False),
    ("t[32][64]", "t[ID % 32][k % 64]", True)])
def test_padding_names_a_row_alone_only_where_the_source_declares_it(array, index, is_declared):
    body = f"""SHARED float {array};
  for (int j = 0; j < 8; ++j) ((float*)t)[j * 256 + ID] = in[j * 256 + ID];
  SYNC ROUNDS alpha += {index};
  out[ID] = alpha;"""
    [piece] = [each for each in advice("--all", "--", *command_for(Source("", body)), "-g")
               if each["code"] == "lds_conflict"]
    assert (piece["array"], piece["change"]["lds_row_bytes"]) == ("t", 256)
    assert ("bytes unused after every 256" in piece["text"]) != is_declared


@pytest.mark.parametrize("spare, is_full", [(4096, False), (0, True)])
def test_a_padding_that_does_not_repay_its_waves_needs_room_made_for_it(spare, is_full):
    # Two workgroups fit as long as each takes at most 32 KiB.
    body = f"""SHARED float t[128][32], rest[4096 - {spare} / 4];
  for (int j = 0; j < 16; ++j) ((float*)t)[j * 256 + ID] = rest[j * 64 + ID] = in[j * 256 + ID];
  SYNC ROUNDS {{
    alpha += in[k * 256 + ID];
    _Pragma("unroll") for (int j = 0; j < 64; ++j) alpha += t[ID / 16 * 8 + j % 8][j / 8 + ID % 16];
    asm volatile("" ::: "memory");
  }}
  out[ID] = alpha + rest[n];"""
    [piece] = [each for each in advice(built(Source("", body))) if each["code"] == "lds_conflict"]
    assert piece["gives"]["waves_per_simd"] == (1 if is_full else 2)
    assert ("Free as much LDS elsewhere" in piece["text"]) == is_full
