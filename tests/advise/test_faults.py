"""The rules that read instructions: each finds its fault at its line, and nothing in its cure."""

import functools
import random
import re
import shutil

import pytest

from faulty import FAULTS, LOOKALIKES, built, command_for, marked_line, source_of
from program import kernel, kernels
from toolchain import assemble, handwritten_kernel, readelf_kernels, tool

# Targets and versions of clang, with the faults that cannot arise there.
BUILDS = {("gfx942", 22): (), ("gfx90a", 19): (), ("gfx1201", 22): ("agpr_copies",),
          ("gfx1100", 19): ("agpr_copies", "device_fence")}


def cases(table):
    return [(*build, code, name) for build, absent in BUILDS.items()
            for code, names in table.items() for name in names if code not in absent]


@pytest.fixture(scope="module")
def advise(tmp_path_factory):
    @functools.cache
    def by_kernel(source, target, version, *flags):
        if shutil.which(f"clang-{version}") is None:
            pytest.skip(f"clang-{version} is not installed")
        path = built(source, *flags, target=target, version=version,
                     folder=tmp_path_factory.mktemp("faults"))
        return {each["name"]: each["advice"] for each in kernels("advise", path, "--all")}
    return by_kernel


def with_code(code, advice):
    return [piece for piece in advice if piece["code"] == code]


@pytest.mark.parametrize("target, version, code, name", cases(FAULTS))
def test_a_fault_is_found_at_its_line_and_is_gone_once_cured(advise, target, version, code, name):
    source = source_of(FAULTS, BUILDS[target, version])
    [piece] = with_code(code, advise(source, target, version)[name])
    assert piece["file"].endswith("k.hip") and marked_line(source, name) in (piece["line"], None)
    has_no_share = code in ("cas_atomic", "device_fence", "flat_access", "debug_code")
    assert (piece["share"] is None) == has_no_share and not piece["minor"]
    if (code, version) != ("agpr_copies", 19):  # It takes AGPRs without being asked.
        assert not with_code(code, advise(source, target, version, "-DCURED")[name])


@pytest.mark.parametrize("target, version, code, name", cases(LOOKALIKES))
def test_what_only_looks_like_a_fault_is_left_alone(advise, target, version, code, name):
    assert not with_code(code, advise(source_of(LOOKALIKES), target, version)[name])


def test_debug_code_is_the_only_advice_on_what_stands_behind_it(advise):
    for table, name in (FAULTS, "asserts"), (LOOKALIKES, "prints"):
        source = source_of(table)
        [piece] = advise(source, "gfx942", 22)[name]
        assert piece["code"] == "debug_code"
        assert re.search(r"assert\(|print\(", source.split("\n")[piece["line"] - 1])


@pytest.mark.parametrize("target, version", BUILDS)
def test_unoptimised_code_gets_that_advice_alone(advise, target, version):
    source = source_of({"": FAULTS["serial_loads"] | FAULTS["stray_fp64"]})
    for advice in advise(source, target, version, "-O0").values():
        assert [(piece["code"], piece["change"]) for piece in advice] == [
            ("unoptimised", {"flags": ["-O3"]})]


@pytest.mark.parametrize("level, is_optimised", [("-O0", False), ("-O1", True), ("-Os", True)])
def test_a_stack_alone_is_no_sign_of_unoptimised_code(level, is_optimised):
    tool("clang", "-x", "cl", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib", level,
         "-", "-o", "k.co", input="""kernel void k(global int* out, int n) {
           volatile int a = n, b = a, c = b;
           out[0] = c;
         }""")
    advice = kernel("advise", "k.co")["advice"]
    assert bool(with_code("unoptimised", advice)) != is_optimised


def atomics(kinds, steps):
    return source_of({"": {f"{kind}_{step}": f"""KERNEL(256) @({kind}* total) {{
  __hip_atomic_fetch_{step}(total + ID, 2, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}}""" for kind in kinds for step in steps}})


@pytest.mark.parametrize("target", ["gfx906", "gfx90a", "gfx1030", "gfx1100"])
def test_a_swap_loop_is_reported_just_where_the_compiler_knows_an_instruction(target):
    source = atomics(["float", "double"], ["add", "max"])

    def loops(*flags):
        listing = tool("llvm-objdump", "-d", built(source, *flags, target=target)).stdout
        return {name for name, code in re.findall(r"(?s)<(\w+)>:(.*?)s_endpgm", listing)
                if "cmpswap" in code}

    needed = loops("-munsafe-fp-atomics")
    needless = loops("-fatomic-fine-grained-memory") - needed
    assert {each["name"] for each in kernels("advise", "k.o")
            if with_code("cas_atomic", each["advice"])} == needless


@pytest.mark.parametrize("code, text, target, level, flag", [
    ("cas_atomic", atomics(["float"], ["add"]), "gfx90a", "-O3", "-munsafe-fp-atomics"),
    ("debug_code", source_of({"": FAULTS["debug_code"]}), "gfx942", "-O3", "-DNDEBUG"),
    ("slow_division", source_of({"": {"k": FAULTS["slow_division"]["floats"]}}), "gfx942", "-O3",
     "-fapprox-func"),
    ("unoptimised", source_of({"": FAULTS["stray_fp64"]}), "gfx942", "-O0", "-O3")],
    ids=lambda value: value[:16])
def test_a_flag_is_proved_by_a_build(code, text, target, level, flag):
    [piece] = with_code(code, kernel("advise", "--", *command_for(text, target), level)["advice"])
    assert (piece["basis"], piece["change"]) == ("compiled", {"flags": [flag]})
    [stated] = readelf_kernels(built(text, level, flag, target=target))
    assert piece["gives"]["total_vgprs"] == stated[".vgpr_count"]
    assert piece["gives"]["scratch_bytes"] == stated[".private_segment_fixed_size"]


def test_a_flag_that_a_build_refutes_is_not_offered():
    command = command_for(source_of({"": FAULTS["cas_atomic"]}), "gfx90a")
    [piece] = with_code("cas_atomic", kernel("advise", "--", *command)["advice"])
    assert (piece["basis"], piece["change"]) == ("estimated", {})
    assert "-munsafe-fp-atomics" in piece["evidence"][-1] and "-munsafe" not in piece["text"]


@pytest.mark.parametrize("seed", range(6))
def test_a_swap_loop_is_found_through_any_copies_and_only_with_an_addition(seed):
    """The old value and the sum go through random registers, among instructions of no concern."""
    dice = random.Random(seed)
    free = dice.sample(range(10, 40), 12)

    def copied(source, target):
        lines = []
        for to in [free.pop() for _ in range(dice.randrange(4))] + [target]:
            lines += [f"v_mov_b32 v{to}, v{source}", "v_add_f32 v8, v8, v9"][:dice.randint(1, 2)]
            source = to
        return "\n".join(lines)

    step = ["v_add_f32", "v_mul_f32"][seed % 2]
    body = f"""global_load_dword v5, v[2:3], off
again:
s_waitcnt vmcnt(0)
{copied(5, 6)}
{step} v7, v6, v1
{copied(7, 4)}
global_atomic_cmpswap v4, v[2:3], v[4:5], off sc0
s_waitcnt vmcnt(0)
v_cmp_ne_u32 vcc, v4, v5
{copied(4, 5)}
s_cbranch_vccnz again"""
    assemble(handwritten_kernel(body, next_free_vgpr=40, accum_offset=40), "k.o")
    assert bool(with_code("cas_atomic", kernel("advise", "k.o")["advice"])) == (seed % 2 == 0)


def test_a_record_whose_size_is_an_argument_is_a_gap_and_a_pitch_is_a_stride(tmp_path):
    pitched = """KERNEL(256) @(const char* image, float* first, unsigned pitch) {
  first[BLOCK * 256 + ID] = *(const float*)(image + (BLOCK * 256 + ID) * pitch);
}"""
    source = source_of({"strided_global": {"pixels": LOOKALIKES["strided_global"]["pixels"],
                                           "pitched": pitched}})
    path = built(source, folder=tmp_path)
    found = {each["name"]: each for each in kernels("advise", path, "--all")}
    assert with_code("strided_global", found["pitched"]["advice"])
    assert found["pixels"]["assessment"] == "incomplete"
    assert [gap["code"] for gap in found["pixels"]["gaps"]] == ["arguments"]
    for channels, is_strided in (3, False), (1000, True):
        [kernel] = kernels("advise", path, "-k", "pixels", "--arg", f"2={channels}", "--all")
        assert bool(with_code("strided_global", kernel["advice"])) == is_strided


@pytest.mark.parametrize("index", ["(long)ID", "255 - (long)ID"])
def test_whole_records_are_no_stride_in_either_order_of_the_lanes(index, tmp_path):
    records = """KERNEL(256) @(const volatile float* records, float* out, int n) {
  float sum = 0;
  ROUNDS for (int field = 0; field < 8; ++field) sum += records[(k * 256L + %s) * 8 + field];
  out[ID] = sum;
}""" % index
    path = built(source_of({"strided_global": {"records": records}}), folder=tmp_path)
    assert not with_code("strided_global", kernel("advise", path, "--all")["advice"])


def test_a_kernel_that_only_checks_gets_minor_advice(advise):
    rows = """KERNEL(256) @(const float* matrix, float* out, int* host, int n) {
  float sum = 0;
  ROUNDS sum += matrix[ID * n + k];
  assert(sum == out[ID], host);
  %s
}"""
    source = source_of({"strided_global": {"checks": rows % "", "stores": rows % "out[0] = sum;"}})
    for name, advice in advise(source, "gfx942", 22).items():
        [piece] = with_code("strided_global", advice)
        assert piece["minor"] == (name == "checks")
