"""Real logs and profiles, and a tuning workload, where they are at hand."""

import re

import pytest

from program import kernel, kernels, report
from toolchain import code_object, hip, ir_function


def test_a_log_pasted_from_a_terminal(samples):
    record = kernel(samples / "samples/remarks_gfx950_terminal.txt")
    assert (record["target"], record["vgprs"], record["agprs"], record["sgprs"]) == ("gfx950", 184,
                                                                                     0, 25)
    assert record["compiler"]["waves"] == record["occupancy"]["waves_per_simd"] == 2


@pytest.mark.parametrize("trace, name, size, lds, names, dispatches", [
    ("rocprofv3_gfx942/66960_kernel_trace.csv", "_Z8micro_tk13micro_globals", 256, 32768, 16, 70),
    ("rocprofv3_gfx950_counter_collection.csv", "_Z8micro_tk13micro_globals", 64, None, 33, None),
    ("rocprof_v1_results.csv", "_Z16laplacian_kernelIdEvPT_", 256, 0, 4, 1004),
])
def test_real_profiles(samples, trace, name, size, lds, names, dispatches):
    built = code_object("k.co", ir=ir_function(name, size=None))
    result = report(built, "--trace", samples / "samples" / trace)
    [record] = result["kernels"]
    assert (record["workgroup_size"], record["dynamic_lds_bytes"]) == (size, lds)
    assert len({launch["name"] for launch in result["unmatched"]}) + 1 == names
    assert dispatches in (None,
                          sum(launch["dispatches"]
                              for launch in [record["launch"], *result["unmatched"]]))


def test_a_real_kpack_container(samples):
    errors = report(samples / "samples/placeholder_zstd.kpack", exit=3)["errors"]
    assert sorted(int(re.search(r"(\d+) bytes", e["message"])[1])
                  for e in errors) == [619, 1018, 1019]


@pytest.mark.parametrize("source", ["attention", "calls", "divergent", "dynamic_lds", "gemm"])
def test_object_assembly_and_remarks_agree(samples, source):
    path = samples / f"kernels/{source}.hip"
    built = kernels(hip(path, "k.o", "-Rpass-analysis=kernel-resource-usage"))
    for records in zip(built, kernels(hip(path, "k.s", "-S")), kernels("k.o.log", "-t", "gfx942"),
                       strict=True):
        assert len({(k["name"], k["vgprs"], k["agprs"], k["total_vgprs"], k["sgprs"],
                     k["lds_bytes"], k["scratch_bytes"], k["compiler"]["waves"])
                    for k in records}) == 1


def test_a_callee_sets_the_count(samples):
    direct = kernel(hip(samples / "kernels/calls.hip", "k.s", "-S"))
    assert direct["vgprs"] == 84 and "leaf_field" in direct["set_by"]["vgprs"]
    indirect = kernel(hip(samples / "kernels/calls.hip", "k.s", "-S", "-DINDIRECT=1"))
    assert (indirect["vgprs"], indirect["sgprs"], indirect["compiler"]["waves"]) == (84, 103, 5)
    assert indirect["set_by"]["vgprs"] == "amdgpu.max_num_vgpr"


@pytest.mark.parametrize("old, new, verdict", [
    ("-DBK=32", "-DBK=32 -DPAD=1", "mixed"),
    ("-DBK=32 -DPAD=1", "-DBK=32", "mixed"),
    ("-DTM=8 -DTN=8 -DBK=8", "-DTM=8 -DTN=8 -DBK=8 -DMIN_WAVES=6", "mixed"),
    ("-DTM=8 -DTN=8", "-DTM=8 -DTN=8 -DBK=8", "same"),
])
def test_tuning_steps(samples, old, new, verdict):
    for name, flags in {"old": old, "new": new}.items():
        hip(samples / "kernels/gemm.hip", name, "-g", *flags.split())
    assert [change["verdict"] for change in report("diff", "old", "new")["changes"]] == [verdict]
    report("check", "new", "--baseline", "old", exit=int(verdict in ("worse", "mixed")))


def test_a_loss_that_the_default_bound_hides(samples, tmp_path):
    text = (samples / "kernels/divergent.hip").read_text()
    (tmp_path / "k.hip").write_text(text.replace("__launch_bounds__(256, 1)", ""))
    for window in (64, 96):
        hip("k.hip", f"w{window}", f"-DWINDOW={window}", f"-I{samples}/kernels")
    [change] = report("diff", "w64", "w96")["changes"]
    assert change["verdict"] == "worse" and "6 → 4 waves at workgroup size 256" in change["reason"]
