"""MIR before register allocation, against llc's pressure printer and its allocator."""

import re
from pathlib import Path

import pytest

from pressure import llc_oracle, random_kernels
from pressure.kit import compile_hip, kernel, kernels, line_of
from pressure.test_source_lines import WINDOW
from program import codes, run
from toolchain import tool

CLASSES = {"vgprs": "vgpr_32", "agprs": "agpr_32", "avgprs": "av_32", "sgprs": "sgpr_32"}


def write_mir(classes, attributes=None):
    """A function in which a value of each of `classes` is live at once."""
    ir = (f"--- |\n  define amdgpu_kernel void @f() #0 {{ ret void }}\n"
          f"  attributes #0 = {{ {attributes} }}\n...\n") if attributes else ""
    body = [f"%{n}:{each} = IMPLICIT_DEF" for n, each in enumerate(classes)]
    body += [f"S_NOP 0, implicit %{n}" for n in range(len(classes))] + ["S_ENDPGM 0"]
    path = Path("f.mir")
    path.write_text(ir + "---\nname: f\ntracksRegLiveness: true\n"
                    "machineFunctionInfo:\n  isEntryFunction: true\nbody: |\n  bb.0:\n"
                    + "".join(f"    {line}\n" for line in body) + "...\n")
    return path


def holding(attributes=None, **counts):
    classes = [CLASSES[kind] for kind, count in counts.items() for _ in range(count)]
    return write_mir(classes, attributes)


def limited_to(waves, more=""):
    return f'"amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="{waves}" {more}'


@pytest.mark.parametrize("target", ["gfx908", "gfx942", "gfx950", "gfx1100", "gfx1200"])
def test_every_instruction_agrees_with_the_printer(target):
    mir = Path("k.mir")
    ir = random_kernels.compile_to_ir(target, range(100, 106))
    tool("llc", f"-mcpu={target}", ir, "-stop-after=machine-scheduler", "-o", mir)
    found = kernels(mir, "--instructions")

    # llc cannot read the wave32 MIR that it writes.
    mir.write_text(re.sub(r"(implicit[a-z -]* \$vcc)_lo", r"\1", mir.read_text()))
    printed = llc_oracle.printed_pressure(
        tool("llc", f"-mcpu={target}", "-run-pass=amdgpu-print-rp", mir, "-o", "-").stderr)
    assert len(printed) == 6
    assert printed == {
        each["name"]: [(row["sgprs"], max(row["vgprs"] + row["avgprs"], row["agprs"]))
                       for row in each["pressure"]["instructions"]] for each in found}


@pytest.mark.parametrize("avgprs, waves", [
    (64, 8), (65, 7), (72, 7), (73, 6), (80, 6), (81, 5), (96, 5), (97, 4), (128, 4), (129, 3),
    (168, 3), (169, 2), (256, 2), (257, 1), (512, 1), (513, 0)])
def test_avgprs_at_each_boundary_of_gfx950(avgprs, waves):
    found = kernel(holding(avgprs=avgprs), "-t", "gfx950")
    assert found["pressure"]["peak"] == {
        "vgprs": 0, "agprs": 0, "avgprs": avgprs, "total_vgprs": avgprs, "sgprs": 0}
    assert (found["vgprs"], found["agprs"]) == (min(avgprs, 256), max(avgprs - 256, 0))
    assert found["occupancy"]["waves_per_simd"] == waves


@pytest.mark.parametrize("target, total", [("gfx950", 16), ("gfx908", 8)])
def test_the_total_follows_the_kind_of_file(target, total):
    found = kernel(holding(vgprs=3, avgprs=5, agprs=8), "-t", target)
    assert found["pressure"]["peak"] == {
        "vgprs": 3, "agprs": 8, "avgprs": 5, "total_vgprs": total, "sgprs": 0}


def test_avgprs_overflow_into_agprs_but_llvms_line_keeps_their_sum():
    path = holding(avgprs=320)
    found = kernel(path, "-t", "gfx908")
    assert (found["vgprs"], found["agprs"], found["total_vgprs"]) == (256, 64, 256)
    assert "pressure_assumed_limit" in codes(found)
    assert "VGPRs: 320 AGPRs: 0(O1)" in run("pressure", path, "-t", "gfx908", "-f", "llvm").stdout


@pytest.mark.parametrize("target, attributes, avgprs", [
    ("gfx950", limited_to(1), 300),
    ("gfx950", limited_to(2), 150),
    ("gfx950", limited_to(4), 100),
    ("gfx950", limited_to(4, '"amdgpu-agpr-alloc"="0"'), 100),
    ("gfx950", limited_to(4, '"amdgpu-agpr-alloc"="32"'), 110),
    ("gfx942", '"amdgpu-flat-work-group-size"="1,1024"', 100),
    ("gfx908", limited_to(2), 150),
])
def test_the_split_is_the_allocators(target, attributes, avgprs):
    path = holding(attributes, avgprs=avgprs)
    allocated = tool("llc", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={target}",
                     "-run-pass=greedy,virtregrewriter", path, "-o", "-").stdout
    taken = re.findall(r"\$([va])gpr\d+ = IMPLICIT_DEF", allocated)
    kept_back = int(target == "gfx908")  # for copies between AGPRs
    found = kernel(path, "-t", target)
    assert found["vgprs"] == taken.count("v") + kept_back
    assert found["agprs"] == taken.count("a") - kept_back


@pytest.mark.parametrize("target, counts, gains", [
    ("gfx908", {"avgprs": 200}, True),
    ("gfx908", {"avgprs": 20}, False),
    ("gfx950", {"avgprs": 61, "agprs": 3}, True),
    ("gfx950", {"avgprs": 200}, False),
])
def test_a_better_split_is_named_where_it_gains_a_wave(target, counts, gains):
    found = kernel(holding(**counts), "-t", target)
    assert ("pressure_avgpr_split" in codes(found)) == gains


@pytest.mark.parametrize("body", ["", "    S_ENDPGM 0\n"])
def test_llvms_line_for_an_empty_block(body):
    path = Path("f.mir")
    path.write_text(f"---\nname: f\nbody: |\n  bb.0:\n{body}...\n")
    line = "VGPRs: 0 AGPRs: 0(O8), SGPRs: 0(O10), LVGPR WT: 0, LSGPR WT: 0 -> Occ: 8"
    assert run("pressure", path, "-t", "gfx950", "-f", "llvm").stdout == (
        f"f:%bb.0\nLive-in pressure: {line}\nPeak pressure: {line}\n")
    assert "the chip holds 8" in run("pressure", path, "-t", "gfx950").stdout


def test_a_partly_live_tuple_counts_its_lanes_and_weighs_whole():
    path = Path("f.mir")
    path.write_text("""---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    undef %0.sub1:vreg_128_align2 = IMPLICIT_DEF
    %1:sgpr_64 = IMPLICIT_DEF
  bb.1:
    S_ENDPGM 0, implicit %0.sub1, implicit %1
...
""")
    pressure = kernel(path, "-t", "gfx942")["pressure"]
    live_in = pressure["blocks"][1]["live_in"]
    assert (live_in["vgprs"], live_in["vector_tuple_weight"]) == (1, 4)
    assert (live_in["sgprs"], live_in["scalar_tuple_weight"]) == (2, 2)
    assert [(each["line"], each["registers"]) for each in pressure["live_from"]] == [(6, 1)]


def test_source_lines_and_lds_come_from_the_mir():
    ir = compile_hip(WINDOW, "gfx942", "-g", "-S", "-emit-llvm", output="k.ll")
    mir = Path("k.mir")
    tool("llc", ir, "-stop-after=machine-scheduler", "-o", mir)
    mir.write_text(mir.read_text().replace("ldsSize:         0", "ldsSize: 4096"))
    found = kernel(mir)
    assert found["lds_bytes"] == 4096
    assert [each["function"] for each in found["pressure"]["at"]["frames"]] == [
        "settle", "smooth", "filter"]
    assert found["pressure"]["live_from"][0]["line"] == line_of(WINDOW, "LOAD")


def test_mir_after_allocation_has_unknown_counts():
    ir = compile_hip(WINDOW, "gfx942", "-S", "-emit-llvm", output="k.ll")
    tool("llc", "-mcpu=gfx942", ir, "-stop-after=branch-relaxation", "-o", "k.mir")
    found = kernel("k.mir")
    assert found["vgprs"] is None and found["pressure"] is None
    assert "pressure_allocated" in codes(found)


def test_crlf_a_bom_and_older_keys_change_nothing():
    path = holding(limited_to(2), vgprs=5, avgprs=2)
    path.write_text(path.read_text().replace("body:", "#\nbody:"))
    expected = kernel(path, "-t", "gfx942", "--instructions")
    text = path.read_text().replace("#\nbody:", "hasEHCatchret: false\nbody:")
    path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert kernel(path, "-t", "gfx942", "--instructions") == expected


@pytest.mark.parametrize("text, message", [
    ("--- |\n  define void @f() { ret void }\n...\n", "no function with a body"),
    ("---\nname: f\n...\n", "no function with a body"),
    ("---\nname: f\nbody: |\n  bb.0:\n    NO_SUCH 0\n...\n", "line 5: unknown machine instruction"),
    ("---\nname: f\nbody: [\n", "cannot parse this MIR"),
    ("---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    S_NOP 0, implicit $vgpr7\n...\n",
     "undefined physical register"),
    ("---\nname: f\nbody: |\n  bb.0:\n    %0:_(s32) = G_IMPLICIT_DEF\n...\n", "no classes yet"),
    ('--- |\n  target triple = "x86_64-linux"\n  define void @f() { ret void }\n...\n',
     "not for an AMD GPU"),
])
def test_bad_mir_gets_one_message_and_other_inputs_are_reported(text, message):
    Path("bad.mir").write_text(text)
    result = run("pressure", Path("bad.mir"), holding(vgprs=7), "-t", "gfx942", exit=3)
    (error,) = result.stderr.splitlines()
    assert "bad.mir" in error and message in error
    assert "7 VGPRs live" in result.stdout


def test_mir_without_a_target_asks_for_one():
    assert "give it with -t" in run("pressure", holding(vgprs=1), exit=3).stderr


def test_other_commands_point_to_pressure():
    assert "gfxocc pressure" in run("scan", holding(vgprs=1), exit=3).stderr
