"""A trial build touches nothing of the user's, and its result is that of its own settings."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from advised import command_for, window
from program import kernels, report, run
from toolchain import hip_command, tool

LINK = ["-fgpu-rdc", "-shared", "-fPIC", "-no-hip-rt"]
LAUNCH = """struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
"""


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def source(name="k", kernel="k", linkage="static"):
    """A file with one kernel that spills at its minimum of 8 waves, and not at 2."""
    Path(f"{name}.hip").write_text(LAUNCH + f"""
{linkage} __attribute__((global, amdgpu_flat_work_group_size(1, 256), amdgpu_waves_per_eu(8)))
void {kernel}(float* p, int n) {{
  float w[70];
  p += __builtin_amdgcn_workitem_id_x();
  _Pragma("unroll") for (int i = 0; i < 70; ++i) w[i] = p[i * 256];
  _Pragma("unroll 1") while (n--) _Pragma("unroll") for (int i = 0; i < 70; ++i)
    w[i] += w[i] * w[(i + 1) % 70];
  _Pragma("unroll") for (int i = 0; i < 70; ++i) p[i * 256] = w[i];
}}
void* use_{name}() {{ return (void*){kernel}; }}
""")
    return hip_command(f"{name}.hip")


def at_two_waves(*command, options=()):
    found = report("sweep", "--waves", 2, *options, "--", *command)
    return found["variants"][0], found["references"][0]


def spills(variant):
    return [each["vgpr_spills"] for each in variant["kernels"]]


@pytest.mark.parametrize("through, flags", [
    ([], ["--offload-new-driver", "-save-temps", "-c"]), ([], [*LINK, "--save-temps=obj"]),
    (["sh", "-c", '"$@" -save-temps -o "$0"', "{out}"], ["--offload-new-driver", "-c"])])
def test_no_temporary_file_is_saved_beside_the_source(through, flags):
    command = source(linkage="")
    before = files()
    variant, unchanged = at_two_waves(*through, *command, *flags)
    assert files() == before and spills(variant) == [0] != spills(unchanged)


def has_landlock():
    script = "import ctypes; exit(ctypes.CDLL(None).syscall(444, None, 0, 1) < 1)"
    return subprocess.run(["python3", "-c", script]).returncode == 0


@pytest.mark.skipif(not has_landlock(), reason="this kernel has no Landlock")
@pytest.mark.parametrize("name", ["mine.txt", "new.txt"])
def test_an_unknown_option_cannot_write_outside_the_folder(name):
    command = [*source(), "--offload-device-only", "-c", "-D{N}", "-Xoffload-linker",
               f"--why-extract={name}"]
    Path("mine.txt").write_text("mine")
    before = files()
    assert "temporary folder" in run("sweep", "--set", "N=A", "--", *command, exit=3).stderr
    assert files() == before


@pytest.mark.parametrize("command", [
    "./build.sh", "./build.sh --offload-arch=gfx942 -c k.hip -o k.o", "./build-with-clang",
    "nice -n 1 ./build.sh", "env -u clang ./build.sh", "ccache ./build.sh", "xargs ./build.sh",
    "A=1 timeout 9 stdbuf -oL ./build.sh clang", "taskset -c 0 make", "env"])
def test_only_a_known_compiler_is_run_without_out(command):
    for name in ["build.sh", "build-with-clang"]:
        Path(name).write_text("#!/bin/sh\ntouch ran\n")
        Path(name).chmod(0o755)
    assert "{out}" in run("advise", "--", *command.split(), exit=2).stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize("prefix, output", [
    (f"env -u X A=1 nice -n 1 taskset -c {min(os.sched_getaffinity(0))} timeout 99 ccache", "k.o"),
    ("setsid -w", "{out}")])
def test_a_compiler_behind_another_program_gets_the_settings_and_leaves_no_files(prefix, output):
    command = [*source(), "--offload-device-only", "-c", "-MD", "-MF", "k.d", "-o", output]
    before = files()
    assert spills(at_two_waves(*prefix.split(), *command)[0]) == [0] and files() == before


def test_static_kernels_of_a_relocatable_link_get_their_settings():
    source("other", "second")
    variant, unchanged = at_two_waves(*source(), "other.hip", *LINK)
    assert spills(variant) == [0, 0] and min(spills(unchanged)) > 0
    assert {each["name"] for each in variant["kernels"]} == {"_ZL1kPfi", "_ZL6secondPfi"} == \
        {each["name"] for each in unchanged["kernels"]}


def test_static_namesakes_are_not_shown_with_settings_that_they_never_got():
    source("other")
    found = report("sweep", "--waves", 2, "--", *source(), "other.hip", *LINK, exit=3)
    [variant] = found["variants"]
    assert variant["kernels"] == [] and "cannot reach k" in variant["error"]


def test_fortran_modules_are_not_written_beside_the_source():
    if not shutil.which("gfortran"):
        pytest.skip("gfortran is not installed")
    Path("m.f90").write_text("module m\nend module\n")
    before = files()
    assert "no AMD GPU" in run("advise", "--", "gfortran", "-J", ".", "-c", "m.f90", exit=3).stderr
    assert files() == before


def test_a_kernel_that_is_only_linked_is_said_to_get_no_settings():
    tool("clang", *source("old", "linked", "")[1:], "-fgpu-rdc", "-fPIC", "-c", "-o", "old.o")
    command = [*source(linkage=""), *LINK, "-x", "none", "old.o"]
    variant, _ = at_two_waves(*command)
    said = {each["name"]: [idle["reason"].split(";")[0] for idle in standing["no_effect"]]
            for each, standing in zip(variant["kernels"], variant["standings"])}
    assert said == {"_Z1kPfi": [], "_Z6linkedPfi": ["it did not reach the compiler"]}

    done = run("advise", "-f", "json", "--", *command)
    assert "not proved for linked" in done.stderr
    assert {each["name"]: each["advice"][0]["basis"] for each in json.loads(done.stdout)["kernels"]
            } == {"_Z1kPfi": "compiled", "_Z6linkedPfi": "estimated"}


@pytest.mark.parametrize("flags", [[], ["--offload-new-driver"]])
def test_a_relocatable_object_is_estimated_for_the_chosen_target(flags):
    command = [*source(), "--offload-arch=gfx90a", "-fgpu-rdc", "-c", *flags]
    variant, unchanged = at_two_waves(*command, options=["-t", "gfx90a"])
    assert [each["target"] for each in variant["kernels"]] == ["gfx90a"]
    assert variant["basis"] == "estimated" and spills(variant) == [0] != spills(unchanged)


def test_a_selection_is_over_all_the_sources_of_a_build():
    commands = {"a": command_for(window(4), name="a"),
                "b": command_for(window(4), window(4), name="b", targets=["gfx90a"])}
    Path("compile_commands.json").write_text(json.dumps([
        {"directory": ".", "file": f"{name}.hip", "command": shlex.join(command)}
        for name, command in commands.items()]))
    both = ["advise", "-p", ".", "a.hip", "b.hip"]
    for selection, count in [("-k k1", 1), ("--exclude k0", 1), ("-t gfx90a", 2)]:
        assert [each["file"] for each in kernels(*both, *selection.split())] == ["b.hip"] * count
    assert "matches 'k7'" in run(*both, "-k", "k7", exit=3).stderr
    Path("a.hip").write_text("int host_only;")
    assert "a.hip" in run(*both, "-k", "k1", exit=3).stderr
