"""`gfxocc memory`, against published costs and against kernels whose addresses are known."""

import csv
import json
from collections import defaultdict
from pathlib import Path

import pytest

from memory.kit import PRELUDE, build, memories
from pressure.kit import handwritten
from program import kernel, kernels, run
from toolchain import EXAMPLES, assemble, handwritten_kernel, hip, tool


def test_loops_masks_and_what_is_unknown():
    found = memories(build([
        "lds[x * n] = 1;",
        "lds[(int)data[x]] = 1;",
        "if (x < n) lds[x * 4] = 1;",
        "if (x < n) lds[x] = 1;",
        "if (x < 3) lds[x * 32] = 1;",
        '_Pragma("unroll 1") for (unsigned i = 0; i < n; ++i) lds[x * 4 + i] = data[i];',
        '_Pragma("unroll 1") for (unsigned i = 1; i < n; ++i) lds[(x + 2) * i] = data[i];',
        "lds[(x * 2 + n) & 255] = 1;",
        "lds[x + y * 32] = 1;",
        "data[x * 2] = 1;"]))
    assert [{(a["certainty"], a["ways"]) for a in found[f"k{at}"]["lds"]} for at in range(9)] == [
        {each} for each in [("unknown", None), ("unknown", None), ("up_to", 4), ("exact", 1),
                            ("exact", 3), ("exact", 4), ("unknown", None), ("exact", 2),
                            ("unknown", None)]]
    assert [found[name]["lds"][0]["reason"] for name in ("k0", "k1", "k8")] == [
        "runtime_stride", "loaded", "shape"]
    [store] = found["k9"]["global"]
    assert (store["stride"], store["segments"], store["ideal_segments"]) == (8, 8, 4)
    assert (found["k4"]["lds_extent"], found["k2"]["lds_extent"]) == (260, None)
    rows = list(csv.DictReader(run("memory", "k.o", "-k", "k4", "-f", "csv").stdout.splitlines()))
    assert [(row["space"], row["ways"]) for row in rows] == [("lds", "3")]

    for name, budget, status in [("k4", 3, 0), ("k4", 2, 1), ("k2", 4, 0), ("k2", 3, 1),
                                 ("k1", 64, 1)]:
        run("check", "k.o", "-k", name, "--max-lds-ways", budget, exit=status)
    Path("gfxocc.toml").write_text('[[kernel]]\nworkgroup_size = "8x8"\nmax_lds_ways = 2\n')
    assert "4-way" in run("check", "k.o", "-k", "k8", exit=1).stdout


def test_a_callee_gets_its_callers_index():
    Path("k.hip").write_text(PRELUDE + """
        __attribute__((shared)) float tile[4096];
        __attribute__((device, noinline)) float at(unsigned i) { return tile[i]; }
        KERNEL k(float* data) { tile[x] = data[x]; data[x] = at(x * 8); }""")
    accesses = kernel("memory", hip("k.hip", "k.o"))["memory"]["lds"]
    assert {(each["kind"], each["ways"]) for each in accesses} == {("write", 1), ("read", 8)}
    assert "8-way" in run("memory", "k.o", "-f", "markdown").stdout


def costs(built, *options):
    return [(each["certainty"], each["ways"])
            for each in kernel("memory", built, *options)["memory"]["lds"]]


@pytest.mark.parametrize("target, store, load", [
    ("gfx942", "scratch_store_dword off, v1, off", "scratch_load_dword v1, off, s9"),
    ("gfx906", "buffer_store_dword v1, off, s[0:3], 0", "buffer_load_dword v1, off, s[0:3], s10")])
def test_a_spilled_address_comes_back_unless_it_may_be_overwritten(target, store, load):
    private = {"gfx942": "scratch_store_dword v2, v0, off",
               "gfx906": "buffer_store_dword v0, v2, s[0:3], 0 offen"}[target]
    fields = {"gfx942": {"accum_offset": 8}, "gfx906": {"user_sgpr_private_segment_buffer": 1}}
    text = handwritten_kernel(f"""
        s_mov_b32 s9, 4
        s_mov_b32 s10, 4 * 64
        v_lshlrev_b32 v1, 4, v0
        {store} offset:8
        v_lshlrev_b32 v1, 3, v0
        {store} offset:4
        {load} offset:4
        ds_write_b32 v1, v0
        {private}
        {load} offset:4
        ds_write_b32 v1, v0""", next_free_sgpr=16, private_segment_fixed_size=16, **fields[target])
    assert costs(assemble(text, "k.o", target)) == [("exact", 4), ("unknown", None)]


def test_an_address_in_another_bank_of_vgprs():
    built = handwritten("gfx1250", """
        v_lshlrev_b32 v1, 2, v0
        s_set_vgpr_msb 0x40
        v_lshlrev_b32 v1, 5, v0
        ds_store_b32 v1, v0
        s_set_vgpr_msb 0x01
        ds_store_b32 v1, v0""")
    assert [each["stride"] for each in kernel("memory", built)["memory"]["lds"]] == [4, 32]


def test_a_load_is_shared_only_if_its_address_is():
    found = memories(build(["lds[x * 2 + (int)lds[n]] = 1;", "lds[x * 2 + (int)lds[n + x]] = 1;"]))
    assert [[(each["reason"], each["ways"]) for each in found[name]["lds"]]
            for name in ("k0", "k1")] == [[(None, 1), (None, 2)], [(None, 1), ("loaded", None)]]


@pytest.mark.parametrize("target", ["gfx942", "gfx1100"])
def test_a_loop_without_known_accesses_is_followed_for_what_it_leaves(target):
    # Five trips multiply by 32, which puts all lanes on one bank.
    [memory] = memories(build(["""unsigned at = x;
        _Pragma("unroll 1") for (int i = 0; i < 5; ++i) {
          __asm__ volatile("v_lshlrev_b32 %0, 1, %0" : "+v"(at));
          data[(int)((volatile float*)data)[x * n]] = 1;
        }
        lds[at] = 1;"""], target)).values()
    assert [(each["certainty"], each["ways"]) for each in memory["lds"]] == [("exact", 32)]


def test_a_loop_has_the_cycles_of_its_accesses():
    loop = '_Pragma("unroll 1") for (unsigned i = 0; i < n; ++i) {{ {} }}'.format
    bodies = [loop("lds[x * 4 + i] = data[i]; if (data[i] > 0) data[x] = lds[x * 32 + i];"),
              loop("lds[x * n + i] = data[i];"), loop("data[x] += data[i];")]
    built = build(bodies)

    def cycles(*options):
        return [each["pressure"]["loops"][0] for each in kernels("pressure", *options)]
    branching, unknown, without = cycles(built)
    # A wave of 64 is two groups of 32 lanes, which are 4-way in the write and 32-way in the read.
    assert (branching["lds_cycles"], branching["least"]["lds_cycles"]) == (8 + 64, 8)
    assert (unknown["lds_cycles"], without["lds_cycles"]) == (None, 0)
    assert "LDS CYCLES" in run("pressure", built, "-k", "k0").stdout
    assert [each["lds_cycles"] for each in cycles(build(bodies * 6))] == [8 + 64, None, 0] * 6


def test_a_trace_gives_the_shape():
    built = build(["lds[x * 32 + y] = 1;"])
    Path("trace.csv").write_text(
        "Kernel_Name,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Group_Segment_Size\n"
        "k0,8,32,1,4096\n")
    memory = memories(built, "--trace", "trace.csv")["k0"]
    assert (memory["shape"], memory["lds"][0]["ways"]) == ([8, 32, 1], 8)


def test_touched_lds_bounds_the_waves():
    notes = {each["code"]: each["text"] for each in kernel(build(["lds[x * 32] = 1;"]))["notes"]}
    assert "32644 bytes" in notes["lds_floor"] and "at most 2 waves" in notes["lds_floor"]


def test_padding_does_what_a_rebuild_shows():
    def transpose(pad):
        built = hip(EXAMPLES / "signal.hip", f"{pad}.o", f"-DPAD={pad}")
        return kernel("memory", built, "-k", "transpose<64", "--wg", "256x1")
    plain, padded = transpose(0), transpose(1)
    cure = plain["memory"]["cures"][0]
    assert (cure["kind"], cure["pad_bytes"]) == ("padding", 4)
    assert cure["added_bytes"] == padded["lds_bytes"] - plain["lds_bytes"]
    assert cure["waves_per_simd"] == padded["occupancy"]["waves_per_simd"]
    assert max(access["ways"] for access in padded["memory"]["lds"]) == 1


def case_code(case):
    """Sets each lane's address under its own EXEC, and then runs the instruction."""
    suffix, mask = ("b64", "exec") if case["wave"] == 64 else ("b32", "exec_lo")
    addresses = [eval(case["address"], {"lane": lane}) for lane in range(case["wave"])]

    def only(lanes):
        bits = sum(1 << lane for lane in lanes)
        return (f"s_mov_b32 s0, {bits % 2**32}\ns_mov_b32 s1, {bits >> 32}\n"
                f"s_mov_{suffix} {mask}, {'s[0:1]' if suffix == 'b64' else 's0'}\n")
    active = [lane for lane, address in enumerate(addresses) if address is not None]
    name = case["instruction"]
    words = max(int(name.rpartition("_")[2][1:]) // 32, 1)
    data = [f"v[4:{3 + count}]" for count in (words, 2 * words)]
    pair = "offset0" in case
    if "read" in name or "load" in name:
        operands = [data[pair], "v1"]
    else:
        operands = [data[0]] * ("rtn" in name) + ["v1"] + [data[0]] * (1 + pair)
    offsets = f"offset0:{case['offset0']} offset1:{case['offset1']}" if pair else ""
    return ("".join(f"{only([lane])}v_mov_b32 v1, {addresses[lane]}\n" for lane in active)
            + f"{only(active)}{name} {', '.join(operands)} {offsets}\n")


def test_published_cases(samples):
    groups = defaultdict(list)
    for case in json.loads((samples / "cases/lds.json").read_text()):
        groups[case["target"], case["wave"]].append(case)
    for (target, wave), cases in groups.items():
        fields = {"accum_offset": 8} if target.startswith("gfx9") else {}
        text = handwritten_kernel("".join(map(case_code, cases)), **fields)
        if wave == 64 and not fields:
            text = text.replace(".end_amdhsa", ".amdhsa_wavefront_size32 0\n.end_amdhsa")
            tool("llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj",
                 "-mattr=+wavefrontsize64", "-o", "k.o", input=text)
        else:
            assemble(text, "k.o", target)
        accesses = kernel("memory", "k.o", "--wg", wave)["memory"]["lds"]
        for case, access in zip(cases, accesses, strict=True):
            is_disputed = case.get("note", "").startswith("disputed")
            access["conflict"] = access["disputed_ways" if is_disputed else "ways"] > 1
            assert {key: access[key] for key in case["expect"]} == case["expect"], case["id"]


@pytest.mark.parametrize("shape", ["256x1", "64x4"])
def test_a_later_wave_may_touch_more_than_the_first(shape):
    item = "x" if shape == "256x1" else "(x + 64 * y)"
    found = memories(build([f"unsigned i = {item}; {body}" for body in [
        "data[i] = 1;", "data[i << (i / 64)] = 1;", "if (i >= 60) data[i * 2] = 1;",
        "if (i >= 192) data[i * 16] = 1;"]]), "--wg", shape)
    assert [[(each["certainty"], each["segments"]) for each in found[f"k{at}"]["global"]]
            for at in range(4)] == [[("exact", segments)] for segments in (4, 32, 8, 64)]
