"""The CMake function gfxocc_check."""

from pathlib import Path

import pytest

from shell import execute
from toolchain import EXAMPLES, code_object


def configure(prefix, source, *options, exit=0):
    return execute("cmake", "-S", source, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", *options,
                   exit=exit, env={"CMAKE_GENERATOR": "Ninja", "CXX": "clang++-22"})


def build(*options, exit=0):
    return execute("cmake", "--build", "build", *options, exit=exit)


def write_project(lines, languages="NONE"):
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(user LANGUAGES {languages})
        find_package(gfxocc REQUIRED)
        add_custom_target(kernels COMMAND ${{CMAKE_COMMAND}} -E copy ../k.hsaco "-a b.hsaco")
        {lines}
    """)


def test_the_example_build_fails_while_a_kernel_spills(prefix):
    configure(prefix, EXAMPLES / "gate")
    build()
    configure(prefix, EXAMPLES / "gate", "-DWAVES=8")
    for _ in range(2):  # Building again must not get past the gate.
        printed = build(exit=1)
        assert "smooth" in printed and "max_spills" in printed
    configure(prefix, EXAMPLES / "gate", "-DWAVES=1")
    build()


def test_a_baseline_is_written_by_a_target_and_then_holds(prefix):
    write_project('gfxocc_check(TARGET kernels FILES "-a b.hsaco" BASELINE "base line.json"\n'
                  '             OPTIONS --kernel "k|<$HOME>")')
    configure(prefix, ".")
    code_object("k.hsaco", lds=16384)
    build(exit=1)
    build("--target", "kernels_gfxocc_baseline")
    assert Path("base line.json").exists()
    build()
    code_object("k.hsaco", lds=16640)
    assert "16384 → 16640" in build(exit=1)


def test_a_new_configuration_file_counts_at_once(prefix):
    write_project('gfxocc_check(TARGET kernels FILES "-a b.hsaco")')
    configure(prefix, ".")
    code_object("k.hsaco", vgprs=100)
    build()
    Path("gfxocc.toml").write_text("[[kernel]]\nmax_vgprs = 99\n")
    assert "max_vgprs" in build(exit=1)


def test_every_object_of_an_object_library_is_checked(prefix):
    Path("host.cpp").write_text("int host;\n")
    write_project(f"""
        set(signal "{EXAMPLES / 'signal.hip'}")
        add_library(objects OBJECT host.cpp ${{signal}})
        set_source_files_properties(${{signal}} PROPERTIES LANGUAGE CXX
            COMPILE_OPTIONS "-x;hip;-O3;-nogpuinc;-nogpulib;--offload-arch=gfx942")
        gfxocc_check(TARGET objects MAX_LDS ${{LDS}})
    """, languages="CXX")
    configure(prefix, ".", "-DLDS=64k")
    build()
    configure(prefix, ".", "-DLDS=16k")
    assert "transpose<64>" in build(exit=1)


@pytest.mark.parametrize("arguments, message", [
    ("TARGET kernels MAX_SPILL 0", "unknown arguments: MAX_SPILL"),
    ("TARGET kernel", "must name a target"),
    ("TARGET kernels", "has no output file"),
    ("TARGET kernels FILES k MAX_SPILLS ${UNSET}", "MAX_SPILLS needs a value"),
    ('TARGET kernels FILES k BASELINE "${UNSET}"', "BASELINE needs a value"),
])
def test_a_mistake_stops_the_configuration(prefix, arguments, message):
    write_project(f"gfxocc_check({arguments})")
    assert message in configure(prefix, ".", exit=1)
