"""`diff`, `check` and `sweep` judge the code, and not only its waves."""

import itertools
import json
import random
import re
from pathlib import Path

import pytest

from faulty import FAULTS as PLANTED, built, source_of
from pressure.kit import HIP_PRELUDE, compile_hip
from program import kernel, report, run
from toolchain import hip_command, tool

# Each letter in TRAITS plants one trait.
SOURCE = """
constexpr bool has(char trait) {
  for (const char* at = TRAITS; *at; ++at) if (*at == trait) return true;
  return false;
}
__device__ float table[64] = {1, 2, 3};
static __device__ __attribute__((noinline)) float look_up(int at) { return table[at & 63]; }
__global__ THREADS(256) void caller(float* p) { p[ID] = look_up(p[ID]); }

__global__ THREADS(256) void k(const float* __restrict__ in, float* __restrict__ out, int n) {
  __attribute__((shared)) float tile[has('w') ? 8192 : 2048];
  tile[ID] = in[ID];
  __builtin_amdgcn_s_barrier();
  float sum = has('l') ? 3 : 5;
  _Pragma("unroll 1") for (unsigned i = 0; i < n; ++i)
    sum += in[has('s') ? ID * 512 + i : i * 256 + ID] *
           tile[ID % 64 * (has('c') ? 32 : 1) + i % 32];
  out[ID] = sum;
}
"""
FAULTS = {"s": "strided_global", "c": "lds_conflict"}


def build(traits, above="", name=None):
    return compile_hip(above + SOURCE, "gfx942", "-gline-tables-only", f'-DTRAITS="{traits}"',
                       output=name or f"with-{traits}.o")


def change(old, new, *options, name="k"):
    [only] = report("diff", old, new, "-k", f"^{name}$", *options)["changes"]
    return only


def baseline(code, *options):
    run("check", code, "--baseline", "base.json", "--update-baseline", *options, exit=None)
    return "base.json"


@pytest.mark.parametrize("trait", FAULTS)
def test_a_fault_that_comes_is_a_loss_also_against_a_baseline(trait):
    clean, faulty = build(""), build(trait)
    for old in (clean, baseline(clean)):
        found = change(old, faulty)
        assert (found["verdict"], found["findings_added"]) == ("worse", [FAULTS[trait]])
        assert found["hot_code"]["estimated_cycles"] == "more"
        [finding] = report("check", faulty, "--baseline", old, exit=1)["findings"]
        assert f"--ignore {FAULTS[trait]}" in finding["message"]
        assert "(ignored)" in run("check", faulty, "--baseline", old,
                                  "--ignore", FAULTS[trait]).stdout
    run("check", "-", "--baseline", "base.json", input=faulty.read_bytes(), text=False, exit=1)


def test_swapping_the_sides_swaps_the_verdict():
    builds = {traits: build(traits) for traits in ["", "l", "s", "w", "c", "sw"]}
    reverse = {"worse": "better", "better": "worse", "mixed": "mixed", "same": "same"}
    seen = set()
    for one, other in itertools.combinations(builds.values(), 2):
        there, back = change(one, other), change(other, one)
        assert back["verdict"] == reverse[there["verdict"]]
        assert there["findings_added"] == back["findings_removed"]
        seen |= {there["verdict"], back["verdict"]}
    assert seen == set(reverse)


@pytest.mark.parametrize("code, name", [("no_prefetch", "horner"), ("serial_loads", "aliased")])
def test_a_fault_that_spills_had_hidden_is_neither_new_nor_cured(code, name):
    source = source_of({code: {"k": PLANTED[code][name]}})
    plain = built(source, target="gfx906").rename("plain.o")
    fill = "float many[280];\nEACH(i, 280) many[i] = ((volatile float*)in)[i * 256 + ID];\n"
    use = "\nEACH(i, 280) ((volatile float*)out)[i] = many[i];"
    crowded = source.replace("ROUNDS", fill + "ROUNDS").replace("\n}\n", use + "\n}\n")
    spilling = built(crowded, target="gfx906")
    assert kernel(spilling)["vgpr_spills"] > 0
    assert code in [piece["code"] for piece in kernel("advise", plain)["advice"]]
    assert code not in change(spilling, plain)["findings_added"]
    assert code not in change(plain, spilling)["findings_removed"]


def test_waves_that_are_given_up_for_a_cure_are_a_trade():
    found = change(build("s"), build("w"))
    assert found["verdict"] == "mixed"
    assert "waves; in return, it no longer has strided_global" in found["reason"]


@pytest.mark.parametrize("seed", range(3))
def test_moved_lines_neighbours_and_addresses_change_nothing(seed):
    rng = random.Random(seed)
    above = "".join(f"__device__ int data{n}[{rng.randrange(1, 999)}] = {{1}};\n"
                    f"__global__ void other{n}(int* p) {{ p[ID] = data{n}[p[0]]; }}\n"
                    for n in range(rng.randrange(1, 9)))
    old, new = build("s"), build("s", above, "moved.o")
    for name in ("k", "caller"):
        found = change(old, new, name=name)
        assert (found["verdict"], found["identical"], found["findings_added"]) == ("same", True, [])
    distances = [re.findall(r"s_add_u32 \S+ \S+ (0x\w+)", tool(
        "llvm-objdump", "--disassemble-symbols=caller", code).stdout) for code in (old, new)]
    assert distances[0] and distances[0] != distances[1]


def test_a_change_in_a_callee_changes_the_hash():
    old = build("")
    new = compile_hip(SOURCE.replace("at & 63", "at & 31"), "gfx942", '-DTRAITS=""')
    assert change(old, new, name="caller")["identical"] is False


def test_an_edit_that_reached_the_code_is_shown():
    text = run("diff", build(""), build("l")).stdout
    assert re.search(r"^k +gfx942 +same +other code", text, re.M) and "Hot loop" in text
    assert "2 same (1 with identical code)" in text


def test_a_baseline_without_digests_is_compared_by_its_counts_with_one_note():
    stored = json.loads(Path(baseline(build(""))).read_text())
    faulty = build("s")
    Path("old.json").write_text(json.dumps(stored | {"kernels": [
        each | {"digest": None, "code_hash": None} for each in stored["kernels"]]}))
    assert run("check", faulty, "--baseline", "old.json").stderr.count("--update-baseline") == 1


def test_a_fault_is_not_new_if_the_baseline_had_no_rule_for_it():
    stored = json.loads(Path(baseline(build(""))).read_text())
    stored["rules"].remove("strided_global")
    Path("old.json").write_text(json.dumps(stored))
    run("check", build("s"), "--baseline", "old.json")
    run("check", build("c"), "--baseline", "old.json", exit=1)


def test_forbid():
    faulty = build("s")
    for options in ([], ["--baseline", baseline(faulty)]):
        run("check", faulty, *options, "--forbid", "lds_conflict")
        for codes in ("lds_conflict,strided_global", "all"):
            found = report("check", faulty, *options, "-k", "^k$", "--forbid", codes, exit=1)
            assert any("[strided_global]" in each["message"] for each in found["findings"])
    Path("gfxocc.toml").write_text('[[kernel]]\nforbid = "Strided_Global"\n')
    [result] = json.loads(run("check", faulty, "-f", "sarif", exit=1).stdout)["runs"][0]["results"]
    line = result["locations"][0]["physicalLocation"]["region"]["startLine"]
    assert "ID * 512" in SOURCE.splitlines()[line - 1]
    run("check", faulty, "--ignore", "strided_global")
    run(faulty, "-f", "json", "-o", "scan.json")
    assert "cannot be checked" in run("check", "scan.json", exit=1).stdout
    run("check", faulty, "--forbid", "nonsense", exit=2)


TILED = """__global__ THREADS(256) void k(const float* __restrict__ a, const float* __restrict__ b,
                                          float* __restrict__ c, int n) {
  float sum[SIDE][SIDE] = {};
  _Pragma("unroll 1") for (int at = 0; at < n; ++at)
    for (int i = 0; i < SIDE; ++i) for (int j = 0; j < SIDE; ++j)
      sum[i][j] += a[(at * SIDE + i) * 256 + ID] * b[(at * SIDE + j) * 256 + ID];
  for (int i = 0; i < SIDE; ++i) for (int j = 0; j < SIDE; ++j)
    c[(i * SIDE + j) * 256 + ID] = sum[i][j];
}"""


def test_waves_that_are_given_up_for_a_larger_tile_are_a_trade():
    small, large = (compile_hip(TILED, "gfx942", f"-DSIDE={side}", output=f"{side}.o")
                    for side in (2, 10))
    assert kernel(large)["occupancy"]["workgroups"] < kernel(small)["occupancy"]["workgroups"]
    found = change(small, large)
    # 2 × side² FLOPs for 2 × side floats.
    assert found["verdict"] == "mixed" and "FLOPs for each byte loaded 0.5 → 2.5" in found["reason"]


def swept(source, setting, flag):
    Path("k.hip").write_text(HIP_PRELUDE + source)
    variants = report("sweep", "-k", "^k$", "--set", setting, "--", *hip_command("k.hip"),
                      "--offload-device-only", "-c", flag)["variants"]
    return [(*each["settings"].values(), each["standings"][0]["why_best"]) for each in variants]


def test_a_sweep_does_not_order_tiles_by_their_waves():
    assert swept(TILED, "S=10,2", "-DSIDE={S}") == [("10", None), ("2", None)]


def test_a_sweep_puts_faults_before_waves():
    assert swept(SOURCE, "T=s,w", '-DTRAITS="{T}"') == [("w", "fewer faults"), ("s", None)]
