import subprocess
from pathlib import Path

import pytest

from program import EXECUTABLE, run
from toolchain import tool


@pytest.mark.parametrize("arguments, checks", [
    ("-mcpu=gfx1030 --vgprs=128", """
        CHECK: Max waves/EU: 16 (waves per SIMD, hardware limit)
        CHECK: Workgroup size: 1 .. 1024 (unspecified -> full range)
        CHECK: Occupancy: 8 waves/EU (32 waves/CU)
        CHECK-NEXT: Limited by: VGPRs"""),
    ("--mcpu gfx950 -vgprs 250 -flat-workgroup-size=64", """
        CHECK: Next step: reach 3 waves/EU:
        CHECK-NEXT: VGPRs <= 168 (currently 250)"""),
    ("-mcpu=gfx90a --vgprs=80 --sgprs=102", """
        CHECK: Limited by: VGPRs, SGPRs
        CHECK-NEXT: reach 7 waves/EU (requires all of):
        CHECK-NEXT: VGPRs <= 72 (currently 80)
        CHECK-NEXT: SGPRs <= 96 (currently 102)"""),
    ("-mcpu=gfx90a --wg-size=256 --lds=40k", """
        CHECK: LDS per workgroup: 40960 bytes (40 KiB)
        CHECK: Limited by: workgroup size / LDS
        CHECK: LDS <= 32768 bytes (currently 40960)"""),
    ("-mcpu=gfx90a --lds=103KB", """
        CHECK: warning: LDS request (105472 bytes) exceeds addressable LDS
        CHECK: Occupancy: 1 waves/EU"""),
    ("-mcpu=gfx90a --limits", """
        CHECK: already at the hardware maximum
        CHECK: Per-occupancy register limits
        CHECK: 8 64 80
        CHECK: 1 512 102"""),
    ("-mcpu=gfx942 --wg-size=513-1024", "CHECK: Occupancy: 6 .. 8 waves/EU (24 .. 32 waves/CU)"),
    ("-mcpu=gfx900 --wg-size=1024", "CHECK: workgroup size <= {{[0-9]+}} (currently 1024)"),
    ("-mcpu=gfx90a --sgprs=96 -mtriple=amdgcn--amdpal", "CHECK: Occupancy: 8 waves/EU"),
    ("-mcpu=gfx90a --sgprs=96 -mattr=-trap-handler", "CHECK: Occupancy: 8 waves/EU"),
    ("-mcpu=gfx1100 --vgprs=96 -mattr=+wavefrontsize64,+cumode", """
        CHECK: Wavefront size: 64
        CHECK: Occupancy: 8 waves/EU (16 waves/CU)"""),
    ("-mcpu=gfx1200 --vgprs=100 --dynamic-vgpr-block-size=16", "CHECK: Occupancy: 13 waves/EU"),
])
def test_known_answers(arguments, checks):
    done = run("llvm-calc-occupancy", *arguments.split())
    Path("checks").write_text(checks)
    tool("FileCheck", "checks", input=done.stderr + done.stdout)


@pytest.mark.parametrize("arguments, message", [
    ("", "error: no GPU specified"),
    ("-mcpu=gfx90a --wg-size=0", "error: invalid --wg-size"),
    ("-mcpu=gfx90a --wg-size=256:64", "error: invalid --wg-size"),
    ("-mcpu=gfx90a --lds=lots", "error: invalid --lds"),
    ("-mcpu=gfx90a -mtriple=x86_64-linux", "only supports the amdgcn target"),
    ("-mcpu=gfx90a --vgprs=many", "vgprs"),
])
def test_errors(arguments, message):
    assert message in run("llvm-calc-occupancy", *arguments.split(), exit=1).stderr


def test_a_link_under_llvms_name_is_that_tool():
    Path("llvm-calc-occupancy").symlink_to(EXECUTABLE)
    linked = subprocess.run(["./llvm-calc-occupancy", "-mcpu=gfx90a"], capture_output=True,
                            text=True)
    assert linked.stdout == run("llvm-calc-occupancy", "-mcpu=gfx90a").stdout
    assert "\nTarget\n  Triple:              amdgpu-amd-amdhsa\n" in linked.stdout
