"""From the peak to the lines to edit, in compiled kernels and in every format."""

import csv
import io
import os
import random
import re
from pathlib import Path

import pytest

from pressure.kit import compile_hip, handwritten, kernel, kernels, line_of
from program import codes, in_terminal, run
from toolchain import link, llc, tool

# 56 values are loaded on one line and all needed in each round of another.
WINDOW = """
static __device__ inline float settle(const float *samples, float x, int rounds) {
  float kept[56];
  _Pragma("unroll") for (int i = 0; i < 56; ++i) kept[i] = samples[i];  // LOAD
#pragma unroll 1
  do {
    _Pragma("unroll") for (int i = 0; i < 56; ++i) x += kept[i] / (3 + x * x);  // PEAK
  } while (--rounds > 0);
  return x;
}
static __device__ inline float smooth(const float *samples, float x, int rounds) {
  return x + settle(samples, x, rounds);  // MIDDLE
}
__global__ THREADS(256) void filter(const float *in, float *out, int rounds) {
  float x = in[ID + 99];
  if (x > 1) x = smooth(in + ID, x, rounds);  // OUTER
  out[ID] = x;
}
"""
CHAIN = [("settle", line_of(WINDOW, "PEAK")), ("smooth", line_of(WINDOW, "MIDDLE")),
         ("filter", line_of(WINDOW, "OUTER"))]
LINES = "-gline-tables-only"


def chain_of(found):
    return [(each["function"], each["line"]) for each in found["pressure"]["at"]["frames"]]


@pytest.fixture
def window():
    return compile_hip(WINDOW, "gfx908", LINES)


@pytest.mark.parametrize("target, flags", [
    *((each, [LINES]) for each in
      ["gfx803", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"]),
    ("gfx1100", [LINES, "-mwavefrontsize64"]),
    ("gfx942", ["-g"]),
    ("gfx942", [LINES, "-gdwarf-4"]),
    ("gfx942", [LINES, "-S"]),
    ("gfx942", [LINES, "-mllvm", "-amdgpu-kernarg-preload-count=4"]),
])
def test_the_peak_is_on_the_line_that_needs_the_values(target, flags):
    found = kernel(compile_hip(WINDOW, target, *flags))
    pressure = found["pressure"]
    assert chain_of(found) == CHAIN
    assert pressure["at"]["loop_depth"] == 1
    assert not pressure["approximate"]
    leader = pressure["live_from"][0]
    assert (leader["file"], leader["line"]) == ("k.hip", line_of(WINDOW, "LOAD"))
    assert leader["registers"] == 56
    assert sum(each["registers"] for each in pressure["live_from"]) == pressure["peak"]["vgprs"]


def test_sections_that_all_start_at_zero_keep_their_own_chains():
    source = WINDOW + """
static __device__ inline float other(const float *in) { return in[ID] / in[ID + 7]; }  // OTHER
__global__ void second(const float *in, float *out) { out[ID] = other(in); }  // SECOND
"""
    ir = compile_hip(source, "gfx942", LINES, "-S", "-emit-llvm", output="k.ll")
    tool("llc", "-mcpu=gfx942", ir, "-function-sections", "-filetype=obj", "-o", Path("k.o"))
    first, second = kernels("k.o")
    assert chain_of(first) == CHAIN
    assert chain_of(second) == [("other", line_of(source, "OTHER")),
                                ("second", line_of(source, "SECOND"))]


def test_the_summary_agrees_with_the_instructions(window):
    found = kernel(window, "--instructions")
    pressure, budget = found["pressure"], found["occupancy"]["next"]["needs"]["total_vgprs"]
    rows = pressure["instructions"]
    assert pressure["peak"] == {key: max(row[key] for row in rows) for key in pressure["peak"]}
    assert pressure["at"]["address"] == max(rows, key=lambda row: row["total_vgprs"])["address"]
    for line in pressure["lines"]:
        own = [row["total_vgprs"] for row in rows if row["line"] == line["line"]]
        assert line["total_vgprs"] == max(own)
        assert line["over_budget"] == (max(own) > budget)
    assert pressure["lines"][0]["over_budget"]

    printed = re.findall(r"^\t(.*?) *// ([0-9A-F]+):", tool("llvm-objdump", "-d", window).stdout,
                         re.MULTILINE)
    assert [(row["text"], row["address"]) for row in rows] == [
        (text, int(address, 16)) for text, address in printed[:len(rows)]]


def test_the_budget_follows_a_traced_launch(window):
    Path("trace.csv").write_text(
        "Kernel_Name,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Group_Segment_Size,"
        "Start_Timestamp,End_Timestamp\nfilter,256,1,1,65536,0,10\n")
    found = kernel(window, "--trace", "trace.csv")
    assert found["occupancy"]["limited_by"] == ["lds"]
    assert not any(line["over_budget"] for line in found["pressure"]["lines"])


def test_without_lines_there_are_addresses_and_advice():
    path = compile_hip(WINDOW, "gfx908")
    found = kernel(path)
    pressure = found["pressure"]
    assert pressure["at"]["frames"] == [{"function": "filter", "file": None, "line": None}]
    assert pressure["lines"] == []
    assert pressure["ranges_over_budget"][0]["total_vgprs"] == pressure["peak"]["total_vgprs"]
    assert pressure["live_from"][0]["registers"] >= 56
    text = run("pressure", path).stdout
    assert f"live at {pressure['at']['address']:#x}" in text and "-gline-tables-only" in text


def test_a_listing_without_lines_gives_its_own():
    path = compile_hip(WINDOW, "gfx942", "-S", output="k.s").resolve()
    pressure = kernel(path, "--instructions")["pressure"]
    (frame,) = pressure["at"]["frames"]
    (row,) = (each for each in pressure["instructions"]
              if each["address"] == pressure["at"]["address"])
    assert frame["file"] == str(path)
    assert path.read_text().splitlines()[frame["line"] - 1].strip() == row["text"]
    assert row["text"] in run("pressure", path).stdout


def test_the_page_says_what_to_edit(window):
    found = kernel(window)
    text = run("pressure", window, "--instructions").stdout
    assert f"{found['pressure']['peak']['vgprs']} VGPRs live at k.hip:{CHAIN[0][1]}" in text
    assert f"VGPRs ≤ {found['occupancy']['next']['needs']['total_vgprs']} gives" in text
    assert re.search(r"56 +k\.hip:\d+ .*// LOAD", text)
    assert "█" in text and text.count("← peak") == 1


def test_a_terminal_gets_a_row_for_each_of_many_kernels():
    source = "".join(f"__global__ void k{n}(int *out) {{ out[ID] = {n}; }}\n" for n in range(6))
    path = compile_hip(source, "gfx942", LINES)
    shown = in_terminal("pressure", path, NO_COLOR="1")
    assert re.search(r"k5 +gfx942 +2 +2 +\d+ +k\.hip:6", shown) and "-k REGEX" in shown
    assert in_terminal("pressure", path, "--all").count("Live at the peak") == 6


def test_csv_has_a_row_for_each_kernel(window):
    (row,) = csv.DictReader(io.StringIO(run("pressure", window, "-f", "csv").stdout))
    assert int(row["peak_total_vgprs"]) == kernel(window)["pressure"]["peak"]["total_vgprs"]
    assert (row["peak_file"], int(row["peak_line"])) == ("k.hip", CHAIN[0][1])


def test_llvms_format_needs_mir(window):
    assert "needs MIR" in run("pressure", window, "-f", "llvm", exit=2).stderr


def test_source_is_found_where_it_was_moved_and_stays_text():
    built, moved = Path.cwd(), Path("moved")
    moved.mkdir()
    text = WINDOW.replace("// PEAK", "// \x1b[2J <b>|")
    path = compile_hip(text, "gfx942", LINES)
    Path("k.hip").unlink()
    assert "kept" not in run("pressure", path).stdout

    (moved / "k.hip").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    for folder in (moved, f"{built}={moved}"):
        shown = run("pressure", path, "--source-dir", folder).stdout
        assert "// LOAD\n" in shown and "\\x1b[2J" in shown and "\x1b" not in shown
    markdown = run("pressure", path, "--source-dir", moved, "-f", "markdown").stdout
    assert "2J" in markdown and "<b>|" not in markdown
    assert "not a folder" in run("pressure", path, "--source-dir", "nowhere", exit=2).stderr


def test_code_stripped_of_its_sections_has_the_same_peak(window):
    tool("llvm-objcopy", "--strip-sections", window, "bare.co")
    assert kernel("bare.co")["pressure"]["peak"] == kernel(window)["pressure"]["peak"]


def relocatable_window(*flags):
    ir = compile_hip(WINDOW, "gfx942", *flags, "-S", "-emit-llvm", output="k.ll")
    return llc(ir.read_text(), "k.o", "gfx942")


@pytest.mark.parametrize("flags", [[LINES], ["-g", "-gdwarf-4"]])
@pytest.mark.parametrize("method", ["zlib", "zstd"])
def test_relocated_and_compressed_dwarf(flags, method):
    assert chain_of(kernel(relocatable_window(*flags))) == CHAIN
    tool("llvm-objcopy", f"--compress-debug-sections={method}", "k.o")
    assert chain_of(kernel("k.o")) == chain_of(kernel(link("k.co", "k.o"))) == CHAIN


def test_dwarf_that_compresses_very_well_keeps_its_lines():
    """As a large object's string offsets do, which are all 0 until they are relocated."""
    tool("llvm-objcopy", "--dump-section=.debug_str_offsets=offsets", relocatable_window(LINES))
    Path("offsets").write_bytes(Path("offsets").read_bytes() + bytes(1 << 20))
    tool("llvm-objcopy", "--update-section=.debug_str_offsets=offsets", "k.o")
    tool("llvm-objcopy", "--compress-debug-sections=zstd", "k.o")
    assert chain_of(kernel("k.o")) == CHAIN


@pytest.mark.parametrize("section, field", [(".debug_str", "claimed size"),
                                            (".rela.debug_info", "entry size")])
def test_dwarf_that_would_end_llvm_gives_no_lines(section, field):
    tool("llvm-objcopy", "--compress-debug-sections", relocatable_window(LINES))
    index, offset = re.search(rf"\[ *(\d+)\] {section} +\w+ +\w+ (\w+)",
                              tool("llvm-readelf", "-SW", "k.o").stdout).groups()
    data = bytearray(Path("k.o").read_bytes())
    headers = int.from_bytes(data[40:48], "little")
    at = int(offset, 16) + 8 if field == "claimed size" else headers + 64 * int(index) + 56
    data[at:at + 8] = (1 << 40).to_bytes(8, "little")
    Path("k.o").write_bytes(data)
    assert "pressure_no_lines" in codes(kernel("k.o"))


def test_a_log_has_no_pressure():
    compile_hip(WINDOW, "gfx942", "-Rpass-analysis=kernel-resource-usage")
    found = kernel("k.o.log", "-t", "gfx942")
    assert found["pressure"] is None and "pressure_unknown" in codes(found)


def test_a_dwarf_value_that_leaves_its_section_gives_no_lines():
    # The unit's entry has a block of 4 GiB, and then a number that must be read to be skipped.
    dwarf = """.section .debug_abbrev
.byte 1, 0x11, 0, 0x02, 0x04, 0x0b, 0x0f, 0, 0, 0
.section .debug_info
.long 13
.short 4
.long 0
.byte 8, 1
.long 0xfffffff0
.byte 0"""
    assert "pressure_no_lines" in codes(kernel(handwritten("gfx906", "", dwarf)))


@pytest.mark.parametrize("is_linked, flags", [(True, [LINES]), (False, ["-g", "-gdwarf-4"]),
                                              (False, ["-g"])])
def test_damaged_code_and_dwarf_neither_crash_nor_print(is_linked, flags):
    """Most of this runs inside LLVM, where the fuzzers are blind."""
    count = 150 * int(os.environ.get("GFXOCC_ROUNDS", 1))
    path = compile_hip(WINDOW, "gfx942", *flags) if is_linked else relocatable_window(*flags)
    sections = re.findall(r"\.(?:text|debug_\w+) +PROGBITS +\w+ (\w+) (\w+)",
                          tool("llvm-readelf", "-SW", path).stdout)
    dice = random.Random(1)
    os.mkdir("damaged")
    for number in range(count):
        data = bytearray(path.read_bytes())
        start, size = (int(each, 16) for each in dice.choice(sections))
        for _ in range(dice.choice([1, 4, size // 4])):
            data[start + dice.randrange(size)] = dice.choice([dice.randrange(256), 4, 255])
        Path(f"damaged/{number}.co").write_bytes(data)
    result = run("pressure", "damaged", "--instructions")
    assert result.stderr == ""
    assert result.stdout.count("filter on gfx942") == count
