"""Builds that stop because a kernel needs more LDS or stack than the hardware has."""

import json
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest

from program import kernel, kernels, note, report, run
from toolchain import ROOT, code_object, handwritten_kernel, hip_command
from wrappers import written

SOURCE = """template <class T> __attribute__((global)) void k(T* p, int n) {
  __attribute__((shared)) T tile[LDS / 4];
  volatile T kept[STACK / 4];
  kept[n] = tile[n] = p[0];
  __builtin_amdgcn_s_barrier();
  p[1] = tile[2 * n] + kept[2 * n];
}
template __attribute__((global)) void k<float>(float*, int);
"""
TOO_MUCH = {"lds": (68000, 16), "scratch": (16, 300000), "lds scratch": (68000, 300000)}
LDS_ERROR = "error: <unknown>:0:0: local memory (68000) exceeds limit (65536) in function 'k'\n"


def build(what, *flags, target="gfx942"):
    """Returns the compiler's messages."""
    lds, stack = TOO_MUCH[what]
    Path("k.hip").write_text(SOURCE)
    return subprocess.run([*hip_command("k.hip", target), "--offload-device-only", f"-DLDS={lds}",
                           f"-DSTACK={stack}", *flags], capture_output=True, text=True).stderr


def stack_of(size):
    return (f"define amdgpu_kernel void @k(i32 %i) {{\n  %a = alloca [{size} x i8], addrspace(5)\n"
            "  %p = getelementptr i8, ptr addrspace(5) %a, i32 %i\n"
            "  store volatile i8 1, ptr addrspace(5) %p\n  ret void\n}\n")


def llc_error(ir, target, *flags, version=22):
    return subprocess.run([f"llc-{version}", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={target}",
                           *flags, "-o", "/dev/null"], input=ir, capture_output=True,
                          text=True).stderr


def test_the_limit_of_scratch_is_llcs_for_every_target_and_wave_size():
    checked = 0
    for target in report("targets")["targets"]:
        for wave in (int(name[4:]) for name in target["wave_sizes"]):
            error = llc_error(stack_of(3 << 20), target["name"], f"-mattr=+wavefrontsize{wave}")
            if "not a recognized processor" in error or "stack frame" not in error:
                continue
            limit = int(re.search(r"exceeds limit \((\d+)\)", error)[1])
            scan = {"schema": 1, "kernels": [
                {"name": "k", "target": target["name"], "wave_size": wave, "total_vgprs": 8,
                 "sgprs": 8, "lds_bytes": 0, "scratch_bytes": size} for size in (limit, limit + 1)]}
            fits, over = kernels(written("k.json", json.dumps(scan).encode()))
            assert fits["occupancy"]["launchable"], target["name"]
            assert over["occupancy"]["limited_by"] == ["scratch"], target["name"]
            logged = kernel("-", "-t", target["name"], input=error)
            assert (logged["wave_size"], logged["occupancy"]["launchable"]) == (wave, False)
            checked += 1
    assert checked > 70


@pytest.mark.parametrize("remarks", [False, True])
@pytest.mark.parametrize("what", TOO_MUCH)
def test_clangs_log_is_one_kernel_that_cannot_launch(what, remarks):
    messages = build(what, "-c", "-fcolor-diagnostics",
                     *["-Rpass-analysis=kernel-resource-usage"] * remarks)
    log = written("build/make.log", f"[ 4%] Building k.o\n{messages}make: *** Error 2\n".encode())
    record = kernel(log)
    assert (record["demangled"], record["target"]) == ("void k<float>(float*, int)", "gfx942")
    assert record["occupancy"]["limited_by"] == what.split()
    for words, field in {"local memory": "lds_bytes", "stack frame size": "scratch_bytes"}.items():
        for size in re.findall(rf"{words} \((\d+)\)", messages):
            assert record[field] == int(size)
    assert "cannot_launch" in run("check", "build", "-f", "csv", exit=1).stdout


@pytest.mark.parametrize("what", TOO_MUCH)
def test_ir_that_fails_so_has_all_its_counts(what):
    build(what, "-S", "-emit-llvm", "-o", "k.ll")
    record = kernel("advise", "k.ll")
    assert record["occupancy"]["limited_by"] == what.split() and record["vgprs"] > 0
    first = record["advice"][0]
    assert first["code"] == "cannot_launch" and first["gives"]["waves_per_simd"] > 0
    cut = f"Cut the stack frame by {record['scratch_bytes'] - 131056} bytes"
    assert (cut in json.dumps(first)) == ("scratch" in what)
    assert "VGPRs ≤" not in run("advise", "k.ll").stdout


def test_a_descriptor_with_too_much_scratch():
    written("k.s", handwritten_kernel(private_segment_fixed_size=131060).encode())
    assert "131056" in note(kernel("k.s", "-t", "gfx906"), "cannot_launch")
    run("check", "k.s", "-t", "gfx906", exit=1)


@pytest.mark.parametrize("version", [16, 19, 22])
def test_what_the_error_does_not_give_is_unknown(version):
    ir = ("@l = addrspace(3) global [68000 x i8] poison\ndefine amdgpu_kernel void @k() {\n"
          "  store volatile i8 0, ptr addrspace(3) @l\n  ret void\n}\n")
    written("k.log", llc_error(ir, "gfx90a", version=version).encode())
    result = report("advise", "k.log", "-t", "gfx90a")
    jsonschema.validate(result, json.loads((ROOT / "docs/schema.json").read_text()))
    [record] = result["kernels"]
    assert (record["name"], record["lds_bytes"]) == ("k", 68000)
    assert [record["vgprs"], record["scratch_bytes"], record["allocated"],
            record["compiler"]["waves"], record["occupancy"]["next"]] == [None] * 5
    [advice] = record["advice"]
    assert advice["change"] == {"lds_bytes": 65536} and not advice["gives"].get("waves_per_simd")
    run("k.log", "-t", "gfx90a", "-o", "saved.json")
    run("check", "saved.json", exit=1)
    for form in ("table", "csv", "html"):
        run("explain", "saved.json", "-f", form)


@pytest.mark.parametrize("line, field, size", [
    ("error: local memory limit exceeded (70000) in k", "lds_bytes", 70000),
    ("ld.lld: error: stack frame size (140000) exceeds limit in function 'k'", "scratch_bytes",
     140000),
    ("> local memory (70000) exceeds limit (65536) in ‘k’", "lds_bytes", 70000),
    ("OutOfResources: out of resource: shared memory, Required: 131072, Hardware limit: 65536.",
     "dynamic_lds_bytes", 131072),
])
def test_other_wordings(line, field, size):
    record = kernel("-", "-t", "gfx942", input=line)
    assert (record[field], record["occupancy"]["launchable"]) == (size, False)


@pytest.mark.parametrize("flags, words", [([], "-t"), (["-t", "gfx950"], "another target")])
def test_a_failed_build_never_passes_for_want_of_its_target(flags, words):
    done = run("check", "-", *flags, input=LDS_ERROR, exit=3)
    assert "the build stopped" in done.stderr and words in done.stderr


def test_a_limit_of_the_users_choice_is_none_of_the_hardware():
    code_object(written("build/k.co", b""))
    written("build/make.log", b"a.c:1:5: error: stack frame size (400008) exceeds limit (4096) in "
            b"'main' [-Werror,-Wframe-larger-than]\n")
    written("build/notes.md", LDS_ERROR.encode())
    assert len(kernels("build")) == 1
    run("check", "build")
