import csv
from pathlib import Path

import pytest

from program import codes, kernel, kernels, note, report, run
from toolchain import code_object, ir_function

GEMM, GEMM_NAME = "_Z4gemmILi4EEvPfi", "void gemm<4>(float*, int)"
V3 = ("Kind,Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Group_Segment_Size,Workgroup_Size_X,"
      "Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z").split(",")


@pytest.fixture
def library():
    return code_object("lib.co", ir="".join([
        ir_function(GEMM, vgprs=70, lds=1000, size=None), ir_function("copy", size=None),
        ir_function("_Z4sortIiEvv"), ir_function("_Z4sortIfEvv"), ir_function("idle")]))


def write(rows, path="1_kernel_trace.csv", **options):
    with open(path, "w", newline="", encoding=options.pop("encoding", None)) as file:
        csv.writer(file, **options).writerows(rows)
    return path


def dispatch(name, time, lds=0, size=(256, 1), grid=(1 << 20, 1)):
    return ["KERNEL_DISPATCH", 2, name, 10**15, 10**15 + time, lds, *size, 1, *grid, 1]


ROWS = [V3, dispatch("copy.kd", 100), dispatch(GEMM_NAME, 300, 33768, (16, 16)),
        dispatch(GEMM_NAME, 200, 1000, (1024, 1)), dispatch(GEMM_NAME, 400, 33768)]


def test_a_row_per_launch_ranked_by_time(library):
    rows = kernels(library, "--trace", write(ROWS))
    assert [(k["name"], k["workgroup_size"], k["dynamic_lds_bytes"], k["launch"]["time_share"],
             k["launch"]["dispatches"], k["occupancy"]["waves_per_simd"]) for k in rows[:3]] == \
        [(GEMM, 256, 32768, 0.7, 2, 1), (GEMM, 1024, 0, 0.2, 1, 4), ("copy", 256, 0, 0.1, 1, 8)]
    assert [k["workgroup_size_from"] for k in rows] == ["launch"] * 3 + ["bound"] * 3
    assert "70.0%" in run(library, "--trace", "1_kernel_trace.csv").stdout
    assert kernels(library, "--trace", "1_kernel_trace.csv", "--wg", 64)[0]["workgroup_size"] == 64


def test_names_that_fit_none_or_several_are_listed(library):
    trace = write([V3, dispatch("sort", 5), dispatch("missing", 9), dispatch("gemm", 1)])
    result = report(library, "--trace", trace)
    assert [(u["name"], len(u["candidates"])) for u in result["unmatched"]] == \
        [("missing", 0), ("sort", 2)]
    assert [k["name"] for k in result["kernels"] if "launch" in k] == [GEMM]
    assert "missing" in run(library, "--trace", trace).stdout


@pytest.mark.parametrize("header, lds, dynamic", [
    ("KernelName,wgr,lds,BeginNs,EndNs", 1024, 0),
    ("KernelName,wgr,lds,BeginNs,EndNs", 9216, 8216),
    ("Kernel_Name,Workgroup_Size,LDS_Per_Workgroup,Start_Timestamp,End_Timestamp", 9216, 8216),
    ("Kernel_Name,Workgroup_Size,LDS_Block_Size,Start_Timestamp,End_Timestamp", 1024, None),
])
def test_each_profilers_lds_column(library, header, lds, dynamic):
    trace = write([header.split(","), [GEMM_NAME + " [clone .kd]", 128, lds, 1, 2]])
    record = kernel(library, "--trace", trace, "-k", "gemm")
    assert (record["workgroup_size"], record["dynamic_lds_bytes"]) == (128, dynamic)
    assert ("profile_without_dynamic_lds" in codes(record)) == (dynamic is None)


def test_a_counter_file_has_each_dispatch_several_times(library):
    trace = write([["Dispatch_Id", "Kernel_Name", "Workgroup_Size", "Counter_Name"],
                   *([n, "copy", 64, counter] for n in range(3) for counter in "AB")])
    assert kernel(library, "--trace", trace, "-k", "copy")["launch"]["dispatches"] == 3


def test_a_small_grid_is_flagged_on_a_known_product(library):
    trace = write([V3, dispatch("copy", 1, grid=(256 * 10, 30))])
    assert "small_grid" not in codes(kernel(library, "--trace", trace, "-k", "copy"))
    write([["Node_Id", "Logical_Node_Id", "Cu_Count", "Name", "Product_Name"],
           [2, 2, 304, "gfx942", "AMD Instinct MI300X"]], "1_agent_info.csv")
    text = note(kernel(library, "--trace", trace, "-k", "copy"), "small_grid")
    assert "300 workgroups" in text and "2432" in text


@pytest.mark.parametrize("rows, options", [
    (ROWS, {"delimiter": ";", "encoding": "utf-8-sig"}),
    (ROWS, {"delimiter": "\t", "encoding": "utf-16"}),
    (ROWS, {"quoting": csv.QUOTE_ALL, "lineterminator": "\r"}),
    ([["Trace of Monday", "", ""], [], *ROWS[:2], [""] * 12, ROWS[0], *ROWS[2:], []], {}),
    ([[name.upper().replace("_", " ") for name in V3], *ROWS[1:]], {}),
    ([row[::-1] for row in ROWS], {}),
    ([[f"{cell:,}" if cell in (33768, 1024) else cell for cell in row] for row in ROWS], {}),
    ([[f"{cell}.0" if isinstance(cell, int) else cell for cell in row] for row in ROWS], {}),
])
def test_csv_as_spreadsheets_save_it(library, rows, options):
    clean = kernels(library, "--trace", write(ROWS))
    assert kernels(library, "--trace", write(rows, **options)) == clean


def test_rounded_times_are_not_used(library):
    trace = write([V3, *(row[:3] + ["1E+15", "1E+15"] + row[5:] for row in ROWS[1:])])
    assert kernels(library, "--trace", trace)[0]["launch"]["time_share"] is None
    assert "spreadsheets" in run(library, "--trace", trace).stderr


@pytest.mark.parametrize("text, cause", [
    (b"Kernel_Name,Workgroup_Size\ncopy,lots\n", "line 2: Workgroup_Size is 'lots'"),
    (b"Kernel_Name,Workgroup_Size,lds\ncopy,64,32.000\n", "'32.000'"),
    (b'Kernel_Name,Workgroup_Size\n"copy,64\n', "quote"),
    (b"Kernel_Name,Calls\ncopy,3\n", "workgroup size"),
    (b"a,b\n1,2\n", "Kernel_Name"),
    (b"SQLite format 3\0", "truncated"),
])
def test_a_bad_trace_is_an_error_and_the_kernels_are_still_listed(library, text, cause):
    Path("bad.csv").write_bytes(text)
    result = report(library, "--trace", "bad.csv", exit=3)
    assert len(result["kernels"]) == 5
    assert result["errors"][0]["file"] == "bad.csv" and cause in result["errors"][0]["message"]


def test_a_trace_is_no_source_of_registers():
    assert "--trace" in run(write(ROWS), exit=3).stderr


COMPUTE = "Kernel_Name,Workgroup_Size,Grid_Size,Start_Timestamp,End_Timestamp".split(",")


@pytest.mark.parametrize("start, end, nanoseconds", [
    ("1731000000000000001.75", "1731000000000000104.25", 102.5),
    ("731000000000000,5", "731000000000200", 199.5),
    ("731000000000000.125", "731000000000000.375", 0.25),
    (repr(2.0**60), repr(2.0**60 + 4096), 4096),
])
def test_times_that_are_means(library, start, end, nanoseconds):
    trace = write([COMPUTE, ["copy", 64, 64, start, end]])
    assert kernels(library, "--trace", trace)[0]["launch"]["nanoseconds"] == nanoseconds


@pytest.mark.parametrize("read, others", [
    (["w/MI300X/pmc_perf.csv"], ["w/MI300X/pmc_perf_0.csv", "w/MI300X/SQ_LEVEL_WAVES.csv",
                                 "w/MI300X/out/pmc_1/1_kernel_trace.csv"]),
    (["pmc_perf_0.csv"], ["pmc_perf_1.csv"]),
    (["a/1_kernel_trace.csv", "a/2_kernel_trace.csv", "b/3_counter_collection.csv"],
     ["a/1_counter_collection.csv", "a/1_kernel_stats.csv"]),
    (["results.csv"], ["results.stats.csv", "results.db"]),
])
def test_a_profilers_folder_gives_each_dispatch_once(library, read, others):
    for name in read + others:
        Path("out", name).parent.mkdir(parents=True, exist_ok=True)
        write([COMPUTE, ["copy" if name in read else "idle", 64, 64, 1, 2]], f"out/{name}")
    assert [(k["name"], k["launch"]["dispatches"]) for k in kernels(library, "--trace", "out")
            if "launch" in k] == [("copy", len(read))]
    assert "overwrite" in run(library, "--trace", "out", "-o", f"out/{read[0]}", exit=2).stderr


def test_a_workload_names_its_gpu(library):
    Path("out").mkdir()
    assert "no profile" in run(library, "--trace", "out", exit=3).stderr
    write([COMPUTE, ["copy", 64, 640, 1, 2]], "out/pmc_perf.csv")
    write([["gpu_model", "gpu_arch", "cu_per_gpu"], ["MI300X_A1", "gfx942", 304]],
          "out/sysinfo.csv")
    assert "MI300X" in note(kernels(library, "--trace", "out")[0], "small_grid")
