"""Spills are weighed by kind and place: in the table, the order, filters, sweeps and budgets."""

import json
import re
from pathlib import Path

import pytest

from program import kernels, report, run
from toolchain import assemble, handwritten_kernel, handwritten_metadata

SPILL = "scratch_store_dword off, v1, off offset:4\nscratch_load_dword v1, off, off offset:4\n"
ARRAY = "scratch_store_dword v2, v1, off\nscratch_load_dword v1, v3, off\n"

# From the worst, and so that a bare total would give the reverse.
KINDS = {"inner": dict(depth=2, vgprs=1), "outer": dict(depth=1, vgprs=2),
         "prologue": dict(depth=0, vgprs=3), "array": dict(depth=1, access=ARRAY),
         "agprs": dict(vgprs=20), "lanes": dict(sgprs=90), "clean": {}}


def build(name, depth=None, access=SPILL, vgprs=0, sgprs=0):
    at = [access if level == depth else "" for level in range(3)]
    body = (f"v_mov_b32 v1, 0\n{at[0]}outer: {at[1]}\ns_nop 0\ninner: {at[2]}\n"
            "s_cbranch_scc0 inner\ns_cbranch_vccz outer")
    scratch = 0 if depth is None else 8
    metadata = handwritten_metadata(private_segment_fixed_size=scratch, sgpr_count=14, vgpr_count=8,
                                    vgpr_spill_count=vgprs, sgpr_spill_count=sgprs)
    code = handwritten_kernel(body, accum_offset=8, private_segment_fixed_size=scratch)
    return str(assemble(code + metadata, f"{name}.o"))


@pytest.fixture
def files():
    return sorted(build(name, **options) for name, options in KINDS.items())


def names(records):
    return [Path(record["file"]).stem for record in records]


def test_the_worst_have_scratch_in_loops_and_lanes_come_last(files):
    assert names(kernels(*files, "--sort", "worst")) == list(KINDS)


def test_a_sweep_ranks_in_the_reverse_order(files):
    axis = "K=" + ",".join(KINDS)
    output = run("sweep", "-f", "json", "--set", axis, "--", "cp", "{K}.o", "{out}")
    variants = json.loads(output.stdout)["variants"]
    assert [(each["settings"]["K"], each["best"], each["loop_spills"]) for each in variants] == [
        (name, name == "clean", 2 if name in ("inner", "outer") else 0) for name in reversed(KINDS)]


def test_the_filter_finds_all_that_use_scratch(files):
    assert set(names(kernels(*files, "--scratch"))) == {"inner", "outer", "prologue", "array"}


def test_the_table_tells_the_kinds_apart():
    table = run(build("both", depth=1, vgprs=5, sgprs=7), "--sort", "worst").stdout
    assert re.search(r"SCRATCH +VSPILL +SSPILL +IN LOOPS .*\n.* 8 +5 +7 +2 ", table)


def test_neighbours_with_equal_scratch_keep_their_own_spills_in_loops():
    table = run(build("outer", **KINDS["outer"]), build("prologue", **KINDS["prologue"]),
                "--sort", "worst").stdout
    assert re.search(r"SCRATCH +VSPILL +IN LOOPS .*\n.* 8 +2 +2 .*\n.* 8 +3 +0 ", table)


@pytest.mark.parametrize("budget, most, failing", [
    ("max_loop_spills", 0, {"inner", "outer"}), ("max_loop_spills", 2, set()),
    ("max_vgpr_spills", 2, {"prologue", "agprs"})])
def test_budgets(files, budget, most, failing):
    Path("c.toml").write_text(f"[[kernel]]\n{budget} = {most}\n")
    for options in (["--" + budget.replace("_", "-"), most], ["--config", "c.toml"]):
        findings = report("check", *files, *options, exit=1 if failing else 0)["findings"]
        assert set(names(findings)) == failing
        assert all(finding["rule"] == budget for finding in findings)


def test_without_code_only_a_kernel_without_scratch_has_no_loop_spills(files):
    run(*files, "-o", "saved.json")
    findings = report("check", "saved.json", "--max-loop-spills", 9, exit=1)["findings"]
    assert set(names(findings)) == {"inner", "outer", "prologue", "array"}
    assert all("cannot be checked" in finding["message"] for finding in findings)
