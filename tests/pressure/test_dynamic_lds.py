"""A kernel that accesses LDS and declares none gets it at launch."""

import re
from pathlib import Path

import pytest

from pressure.kit import assemble, compile_hip, handwritten
from program import codes, kernel, kernels
from toolchain import handwritten_kernel, link, llc, tool

TARGETS = ["gfx700", "gfx803", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx1250"]
STORE = "store volatile i32 1, ptr addrspace(3) inttoptr (i32 4096 to ptr addrspace(3))"


def is_flagged(record):
    return "dynamic_lds_unknown" in codes(record)


def flagged(*arguments):
    return {record["name"] for record in kernels(*arguments) if is_flagged(record)}


def ir(name, body, convention="amdgpu_kernel"):
    return f"define {convention} void @{name}() noinline {{\n{body}\nret void\n}}\n"


@pytest.mark.parametrize("target", TARGETS)
def test_an_access_counts_in_the_kernel_or_a_callee(target):
    text = "".join([
        ir("leaf", STORE, "hidden"), ir("middle", "tail call void @leaf()", "hidden"),
        ir("idle", 'call void asm sideeffect "", ""()', "hidden"), ir("own", STORE),
        ir("calls", "call void @middle()"), ir("clean", "call void @idle()")])
    expected = {"own"} if target == "gfx700" else {"own", "calls"}
    relocatable = llc(text, "k.o", target)
    for code in (relocatable, link("k.co", relocatable), llc(text, "k.s", target)):
        assert flagged(code) == expected
    assert flagged("pressure", "k.co") == expected
    assert flagged("k.co", "--dynamic-lds", 8192) == set()


@pytest.mark.parametrize("target, body, is_lds", [
    ("gfx900", "ds_add_u32 v0, v1", True),
    ("gfx900", "ds_add_u32 v0, v1 gds\nds_gws_barrier v0 gds\nds_nop", False),
    ("gfx900", "s_mov_b32 s0, 0xd86c0000\nds_bpermute_b32 v0, v1, v2", False),
    ("gfx900", "s_endpgm\nds_read_b32 v0, v1", False),
    ("gfx900", "buffer_load_dword off, s[0:3], 0 lds", True),
    ("gfx900", "s_getreg_b32 s0, hwreg(HW_REG_SH_MEM_BASES, 16, 16)\nds_add_f32 v0, v1", False),
    ("gfx900", "s_mov_b64 s[0:1], src_shared_base\nds_write_b32 v0, v1", False),
    ("gfx900", "s_mov_b64 s[0:1], src_shared_base\nds_write_b32 v0, v1\ns_barrier", True),
    ("gfx950", "global_load_lds_dwordx4 v[0:1], off", True),
    ("gfx1100", "v_mov_b32 v0, 0xd8d80000\nds_permute_b32 v0, v1, v2", False),
    ("gfx700", "ds_write_b32 v0, v1 gds\nds_swizzle_b32 v0, v1\nds_nop", False),
    ("gfx700", "buffer_load_dword off, s[0:3], 0 lds", True),
])
def test_what_counts_as_an_access(target, body, is_lds):
    assert is_flagged(kernel(handwritten(target, body))) == is_lds


def test_gfx7_code_is_stepped_through_by_the_length_of_each_instruction():
    like_ds = 0xd8d80000
    lines = [f"{each} {like_ds}" for each in (
        "s_mov_b32 s0,", "s_add_u32 s0, s1,", "s_cmp_eq_u32 s0,", "v_mov_b32 v0,",
        "s_setreg_imm32_b32 hwreg(1),", "v_madak_f32 v0, v1, v2,", "s_load_dword s0, s[0:1],")]
    lines += [f"v_madmk_f32 v0, v1, {like_ds}, v2", f"s_add_u32 s0, {like_ds}, s1",
              "flat_load_dword v216, v[0:1]", "s_movk_i32 s0, 0xffff", "s_nop 0xff",
              "s_load_dword s0, s[0:1], 0xff", "v_mov_b32 v0, v255",
              "v_interp_mov_f32 v0, p0, attr0.x"]
    text = "".join(
        re.sub(r"\bk\b", f"{name}{n}", handwritten_kernel(f"{line}\n{access}"))
        for n, line in enumerate(lines)
        for name, access in (("clean", ""), ("reads", "ds_read_b32 v0, v1")))
    Path("k.s").write_text(text)
    assert flagged(assemble(Path("k.s"), "gfx700")) == {f"reads{n}" for n in range(len(lines))}


def test_an_atomic_on_a_generic_pointer_is_no_sign():
    source = "__global__ void k(float** p) { __hip_atomic_fetch_add(p[ID], 1.0f, 0, 3); }"
    code = compile_hip(source, "gfx90a", "-munsafe-fp-atomics")
    assert "ds_add_f32" in tool("llvm-objdump", "-d", code).stdout
    assert not is_flagged(kernel(code))


def test_extern_shared_is_found_where_the_metadata_is_silent():
    source = """extern __attribute__((shared)) int tile[];
        __global__ void k(int* p) { tile[ID] = *p; }"""
    code = compile_hip(source, "gfx90a", "-mcode-object-version=4")
    assert b"dynamic_lds" not in code.read_bytes()
    assert is_flagged(kernel(code))


def test_a_graphics_stage_gets_its_lds_from_the_driver():
    code = llc(ir("stage", STORE, "amdgpu_hs"), "k.o", "gfx1030", triple="amdgcn-amd-amdpal")
    assert not is_flagged(kernel(code))


def test_every_kernel_of_a_large_code_object_is_searched():
    code = llc("".join(ir(f"k{n}", STORE) for n in range(33)), "k.o", "gfx942")
    assert len(flagged(code)) == 33


MIXED = """extern __attribute__((shared)) float more[];
template <int size, bool has_more> __device__ void exchange(float* p, int n) {
  __attribute__((shared)) float own[size];
  for (int i = ID; i < size; i += n) own[i] = p[i];
  if (has_more) more[ID * 3 + n] = p[ID];
  __builtin_amdgcn_s_barrier();
  p[ID] = own[(ID + n) % size] + (has_more ? more[ID ^ 1] : 0);
}
"""


@pytest.mark.parametrize("target", ["gfx906", "gfx942", "gfx1100", "gfx1201"])
def test_dynamic_lds_is_found_beside_static_lds_of_any_size(target):
    sizes = [2, 16, 64, 256, 1000, 12000]
    source = MIXED + "".join(
        f"__global__ void {name}{size}(float* p, int n) {{ exchange<{size}, {flag}>(p, n); }}\n"
        for size in sizes for name, flag in (("mixed", "true"), ("plain", "false")))
    code = compile_hip(source, target, "-mcode-object-version=4")
    assert flagged(code) == {f"mixed{size}" for size in sizes}
