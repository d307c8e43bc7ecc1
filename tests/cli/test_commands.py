"""calc, targets, explain, and what all commands share."""

import re
import subprocess

import pytest

from program import EXECUTABLE, codes, kernel, kernels, note, report, run
from scans import saved
from toolchain import EXAMPLES, code_object, ir_function


def test_calc_gives_the_documented_record():
    record = kernel("calc", "-t", "gfx942:xnack-", "--vgprs", 92, "--agprs", 32, "--sgprs", 23,
                    "--lds", 8960, "--wg", "1:256")
    assert record["allocated"] == {"vgprs": 128, "sgprs": 32, "lds_bytes": 9216}
    assert record["occupancy"] == {
        "launchable": True, "per": "cu", "workgroups": 4, "waves_per_simd": 4,
        "max_waves_per_simd": 8, "limited_by": ["vgprs"],
        "next": {"workgroups": 5, "waves_per_simd": 5, "needs": {"total_vgprs": 96}},
        "keeps": {"total_vgprs": 128, "sgprs": 108, "lds_bytes": 16384}}
    assert (record["total_vgprs"], record["target_features"], record["notes"]) == (124, "xnack-",
                                                                                   [])


def test_a_misspelt_command_is_named_unless_a_file_is_called_so():
    assert "did you mean `gfxocc advise`?" in run("advice", "k.o", exit=2).stderr
    assert kernel(code_object("advice"))["target"]


def test_calc_says_what_it_assumes():
    record = kernel("calc", "-t", "gfx906", "--lds", 7168)
    assert (record["vgprs"], record["occupancy"]["workgroups"]) == (None, 9)
    assert {"assumed_counts", "assumed_workgroup_size"} <= set(codes(record))
    assert "8 workgroups" in note(record, "compiler_would_pad")


@pytest.mark.parametrize("size", ["32768", "32k", "32KiB", "32 KB", "0.03125m"])
def test_sizes(size):
    assert kernel("calc", "-t", "gfx942", "--lds", size)["lds_bytes"] == 32768


def test_explanations_show_the_slots_and_the_change_in_the_users_terms():
    full = run("calc", "-t", "gfx950", "--vgprs", 20).stdout
    assert "SIMD 3   1  2  3  4  5  6  7  8\n" in full and "has 8 wave slots" in full
    text = run("calc", "-t", "MI300X", "--vgprs", 132).stdout
    for words in ["__launch_bounds__(256, 4)", "amdgpu_waves_per_eu(4)", "waves_per_eu=4",
                  "can spill", "at most 912 workgroups"]:
        assert words in text
    assert re.search(r"^VGPRs +132 +136 +512 per SIMD +3  ← limit$", text, re.M)
    assert "num_warps=4" in run("calc", "-t", "gfx942", "--wg", 320).stdout


def test_targets():
    listed = report("targets")
    names = {target["name"] for target in listed["targets"]}
    assert {"gfx600", "gfx940", "gfx1310", "gfx12-generic"} <= names
    two_dies = {"name": "MI250X", "target": "gfx90a", "compute_units": 110, "devices": 2}
    assert two_dies in listed["products"]
    levels = report("targets", "MI300X")["levels"]
    assert [level["total_vgprs"] for level in levels] == [64, 72, 80, 96, 128, 168, 256, 512]
    assert re.search(r"^gfx1010 +32 +WGP +20 ", run("targets").stdout, re.M)


@pytest.mark.parametrize("arguments, words", [
    ([], "--help"),
    (["calc"], "--target is required"),
    (["calc", "-t", "gfx943"], "gfx942"),
    (["calc", "-t", "gfx942", "--wave", "32"], "no wave size 32"),
    (["calc", "-t", "gfx906", "--agprs", "4"], "no AGPRs"),
    (["calc", "-t", "gfx942", "--vgprs", "-1"], "--vgprs"),
    (["calc", "-t", "gfx942", "--wg", "0"], "--wg"),
    (["calc", "-t", "gfx942", "--wg", "256:64"], "--wg"),
    (["calc", "-t", "gfx942", "--lds", "32.768"], "--lds"),
    (["x", "-k", "f(int"], "regular expression"),
    (["x", "-f", "sarif"], "table|json"),
    (["x", "--frobnicate"], "--frobnicate"),
    (["advise"], "`--` and then your compile command"),
    (["advise", "hipcc", "-O3", "-c", "k.hip"], "a compile command goes after `--`"),
    (["diff", "one"], "diff --help"),
    (["diff", "one", "two", "three"], "diff --help"),
])
def test_wrong_usage(arguments, words):
    done = run(*arguments, exit=2)
    assert words in done.stderr and done.stdout == ""


def test_a_source_file_is_refused_with_the_command_that_compiles_it():
    assert "gfxocc advise -- hipcc" in run("advise", EXAMPLES / "signal.hip", exit=3).stderr


def test_help_and_version():
    assert re.fullmatch(r"gfxocc \d+\.\d+\.\d+\n", run("--version").stdout)
    commands = re.findall(r"^  ([a-z]+) {2,}[A-Z]", run("--help").stdout, re.M)
    assert {"scan", "explain", "calc", "targets", "diff", "check", "sweep"} <= set(commands)
    for command in commands:
        assert "Examples:" in run(command, "--help").stdout


def test_the_program_needs_only_the_systems_runtimes():
    libraries = subprocess.run(["ldd", EXECUTABLE], capture_output=True, text=True,
                               check=True).stdout
    assert set(re.findall(r"(lib\S+?)\.so\S* =>",
                          libraries)) <= {"libc", "libm", "libstdc++", "libgcc_s"}


def test_selecting_sorting_and_filtering():
    code_object("a.co", ir=ir_function("lean", vgprs=8) + ir_function("_Z3fatIiEvv", vgprs=200)
                + ir_function("tiles", lds=16384))
    code_object("b.co", "gfx1100", name="other")

    def names(*arguments):
        return [k["name"] for k in kernels("a.co", "b.co", *arguments)]

    assert names("-t", "mi300x", "--sort", "waves") == ["_Z3fatIiEvv", "tiles", "lean"]
    assert names("-k", "fat<int>") == names("-k", "IiE") == names("--sort", "vgprs", "--top", 1)
    assert names("--limiter", "lds,vgprs") == ["_Z3fatIiEvv", "tiles"]
    assert names("--spilling") == []
    assert "gfx1100, gfx942" in run("a.co", "b.co", "-t", "gfx906", exit=3).stderr
    assert "'nothing'" in run("a.co", "-k", "nothing", exit=3).stderr


def test_features_select_among_builds_for_one_target(librocrand):
    assert {k["target_features"] for k in kernels(librocrand, "-t", "gfx90a:xnack-")} == {"xnack-"}
    assert len(kernels(librocrand, "-t", "gfx90a")) == 160


def test_the_default_bound_is_mentioned_once():
    code_object("k.co",
                ir=ir_function("a", size=None) + ir_function("b", size=None) + ir_function("c"))
    done = run("k.co")
    assert (done.stdout + done.stderr).count("default bound") == 1
    assert "2 kernels" in done.stderr and "--wg" in done.stderr
    assert run("k.co", "--wg", 256).stderr == ""


@pytest.mark.parametrize("names, targets", [
    ("gfx90a, MI300X", ["gfx90a", "gfx942"]),
    ("Advanced Micro Devices, Inc. [AMD/ATI] Navi 31 [Radeon RX 7900 XT/7900 XTX]", ["gfx1100"])])
def test_a_comma_parts_targets_unless_it_belongs_to_a_name(names, targets):
    path = saved("k.json", *({"target": name} for name in ["gfx90a", "gfx942", "gfx1100"]))
    assert [record["target"] for record in kernels(path, "-t", names)] == targets
