"""What people paste gives what the file that it came from gives."""

import html
import os
import re
import subprocess
from pathlib import Path

import pytest

from pastes import RADEONSI, RGA, openmp_launch, radv_statistics
from program import codes, kernel, kernels, note, report, run
from toolchain import EXAMPLES, hip, ir_function, llc, tool

COUNTS = ["name", "target", "wave_size", "total_vgprs", "agprs", "sgprs", "lds_bytes",
          "scratch_bytes"]
WHOLE = [*COUNTS, "vgpr_spills", "workgroup_size", "occupancy"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The example for two targets, as {target}.s and {target}.co."""
    folder = tmp_path_factory.mktemp("built")
    for target in ("gfx942", "gfx1100"):
        hip(EXAMPLES / "signal.hip", folder / f"{target}.s", "-S", targets=[target])
        hip(EXAMPLES / "signal.hip", folder / f"{target}.co", "--no-gpu-bundle-output",
            targets=[target])
    return folder


def facts(keys, *arguments, **options):
    return [[record[key] for key in keys] + [record["pressure"] and record["pressure"]["peak"]]
            for record in kernels("pressure", *arguments, **options)]


def pasted(text, keys, *arguments):
    return facts(keys, "-", *arguments, input=text)


def counts(keys, *arguments, **options):
    return [[record[key] for key in keys] for record in kernels(*arguments, **options)]


def each_line(prefix):
    return lambda text: "".join(prefix.format(n + 1) + line
                                for n, line in enumerate(text.splitlines(True)))


JOURNEYS = {
    "log": lambda text: f"INFO: it's /*/ready\nscale='x'\n{text}done: in 3 s\n\"best\n",
    "markdown": lambda text: f"Look at this:\n\n```asm\n{text}```\nAny idea?\n",
    "colours": lambda text: re.sub(r"(?m)^\t(\S+)", "\t\x1b[1;32m\\1\x1b[0m", text),
    "web-page": lambda text: text.replace("\t", "\xa0 ").replace("  ", " \xa0"),
    "entities": html.escape,
    "typography": lambda text: re.sub(r'"([^"\n]*)"', "\u201c\\1\u201d", text).replace("a--",
                                                                                       "a\u2013"),
    "no-indentation": lambda text: re.sub(r"(?m)^[ \t]+", "", text),
    "ci-log": each_line("2026-01-05T10:22:33.{:07}Z "),
    "quoted": each_line("> "),
    "numbered": each_line("{:6}\t"),
    "interleaved": lambda text: text.replace("\ts_endpgm", "[rank 1] step 2 done\n\ts_endpgm"),
    "newer-triple": lambda text: text.replace("amdgcn-amd-amdhsa-", "amdgpu11-amd-amdhsa-unknown"),
    "newer-function": lambda text: re.sub(r"inst_pref_size \d+", "inst_pref_size instprefsize(4)",
                                          text).replace("num_vgpr, 3\n", "num_vgpr, min(3, 9)\n"),
    "newer-directives": lambda text: text.replace(
        "\ts_endpgm", "\t.cfi_llvm_register_pair 16, 62, 32, 63, 32\n\t.prefalign 4\n\ts_endpgm"),
}


@pytest.mark.parametrize("journey", JOURNEYS)
def test_a_listing_outlasts_its_journey(built, journey):
    text = (built / "gfx1100.s").read_text()
    assert JOURNEYS[journey](text) != text
    assert pasted(JOURNEYS[journey](text), WHOLE) == facts(WHOLE, built / "gfx1100.co")


def test_several_listings_in_one_text(built):
    paths = [built / "gfx1100.s", built / "gfx942.s", built / "gfx942.s"]
    texts = [path.read_text() for path in paths]
    assert pasted("next candidate\n".join(texts), WHOLE) == facts(WHOLE, *paths)
    untargeted = re.sub(r".*amd(gcn_|hsa\.)target.*\n", "", texts[1])
    assert pasted(untargeted * 2, WHOLE, "-t", "gfx942") == facts(WHOLE, *paths[1:])
    bundle = hip(EXAMPLES / "signal.hip", "both.s", "-S", "--gpu-bundle-output",
                 targets=["gfx1100", "gfx942"])
    assert facts(WHOLE, bundle) == facts(WHOLE, *paths[:2])


def test_lines_are_those_of_the_whole_text(built):
    text = "starting\n" + (built / "gfx942.s").read_text() + (built / "gfx1100.s").read_text()
    Path("run.log").write_text(text)
    for record in kernels("pressure", "run.log", "--instructions"):
        for instruction in record["pressure"]["instructions"][:8]:
            mnemonic = instruction["text"].split()[0]
            assert instruction["file"] == "run.log"
            assert mnemonic in text.splitlines()[instruction["line"] - 1]


def test_in_a_folder_only_a_log_is_searched(built):
    os.mkdir("tree")
    for name in ["tune.log", "README.md"]:
        Path("tree", name).write_text("Output\n" + (built / "gfx942.s").read_text())
    Path("tree/notes.txt").write_text("; NumVgprs: 8\n.vgpr_count: 8\ns_endpgm\n")
    assert {record["file"] for record in kernels("tree")} == {"tree/tune.log"}


def test_an_unknown_instruction_costs_only_itself(built):
    text = (built / "gfx942.s").read_text()
    future = "\tv_from_the_future v0, v0\n"
    for edited in [text.replace("\ts_endpgm", future + "\ts_endpgm"),
                   f".macro f\n{future}.endm\n" + text.replace("\ts_endpgm", "f\n\ts_endpgm")]:
        assert pasted(edited, WHOLE) == facts(WHOLE, built / "gfx942.co")
        record = kernels("pressure", "-", input=edited)[0]
        assert record["pressure"]["approximate"] and "3 lines" in note(record, "not_assembled")


def test_a_listing_that_is_cut_short_says_so(built):
    text = (built / "gfx942.s").read_text()
    result = report("-", input=text[:text.rindex("s_endpgm")], exit=3)
    assert len(result["kernels"]) == 2 and "ends inside" in result["errors"][0]["message"]


@pytest.mark.parametrize("target", ["gfx942", "gfx1100"])
def test_kernel_info(built, target):
    text, keys = (built / f"{target}.s").read_text(), [*COUNTS, "occupancy"]
    expected = counts(keys, built / f"{target}.co")
    blocks = re.findall(r"(?m)^\t\.size\t_Z.*\n|^; Kernel info:\n(?:;.*\n)+", text)
    assert counts(keys, "-", "-t", target, input="".join(blocks)) == expected
    bare = "".join(blocks[1::2]).replace("; Kernel info:\n", "").replace("; ", "")
    assert counts(keys[1:], "-", "-t", target, input=bare) == [row[1:] for row in expected]


def test_kernel_info_keeps_the_padding_and_leaves_out_device_functions():
    ir = ir_function("f", kernel=False) + ir_function(attributes='"amdgpu-waves-per-eu"="2,2"')
    comments = re.findall(r"(?m)^;.*\n", llc(ir, "k.s", "gfx942").read_text())
    assert kernel("-", "-t", "gfx942",
                  input="".join(comments))["occupancy"] == kernel("k.s")["occupancy"]


@pytest.mark.parametrize("reader", ["llvm-readelf-22", "llvm-readobj-22", "readelf"])
def test_printed_notes(built, reader):
    paths = [built / "gfx942.co", built / "gfx1100.co"]
    text = subprocess.run([reader, "--notes", *paths], capture_output=True, text=True).stdout
    assert counts(WHOLE, "-", input=text) == counts(WHOLE, *paths)


def test_notes_through_grep_and_with_a_required_size():
    ir = ir_function("a", vgprs=70, required=128) + ir_function("b", vgprs=9, lds=600)
    text = tool("llvm-readelf", "--notes", llc(ir, "k.o", "gfx906")).stdout
    assert counts(WHOLE, "-", input=text) == counts(WHOLE, "k.o")
    found = "".join(re.findall(r".*(?:\.name|gpr_count).*\n", text))
    assert counts(["name", "total_vgprs", "lds_bytes", "occupancy"], "-", "-t", "gfx906",
                  input=found) == [["a", 70, None, None], ["b", 9, None, None]]


@pytest.mark.parametrize("target", ["gfx942", "gfx1100"])
@pytest.mark.parametrize("flags", [["-d"], ["-D"], ["-d", "--symbolize-operands"],
                                   ["-d", "--no-leading-addr"]], ids=" ".join)
def test_a_disassembly_has_the_pressure_of_its_object(built, target, flags):
    def peaks(*arguments, **options):
        return [(k["name"], k["pressure"]["peak"]["total_vgprs"], k["pressure"]["at"]["address"])
                for k in kernels("pressure", *arguments, "-t", target, **options)]

    text = tool("llvm-objdump", *flags, built / f"{target}.co").stdout
    assert sorted(peaks("-", input=text)) == sorted(peaks(built / f"{target}.co"))
    without_words = re.sub(r"//.*", "", text)
    assert sorted(row[:2] for row in peaks("-", input=without_words)) == \
        sorted(row[:2] for row in peaks(built / f"{target}.co"))


@pytest.mark.parametrize("target", ["gfx942", "gfx1100"])
def test_a_disassembly_has_counts_only_with_its_descriptors(built, target):
    code = built / f"{target}.co"
    assert counts(["total_vgprs", "occupancy"], "-", input=tool("llvm-objdump", "-d", code, code)
                  .stdout) == [[None, None]] * 6
    described = tool("llvm-objdump", "-D", code).stdout
    keys = ["name", "target", "allocated"]
    assert sorted(counts(keys, "-", input=described)) == sorted(counts(keys, code))


def test_code_as_compiler_explorer_shows_it(built):
    lines = re.findall(r"(?m)^(?:_Z\w+:|\.LBB\w+:|\t[a-z]\w+\b(?!:)).*\n",
                       (built / "gfx942.s").read_text())
    text = tool("llvm-cxxfilt", input="".join(lines)).stdout
    shown, real = (kernels("pressure", *arguments, "-t", "gfx942", input=text)
                   for arguments in (["-"], [built / "gfx942.co"]))
    assert [(k["name"], k["pressure"]["peak"]["total_vgprs"]) for k in shown] == \
        [(k["demangled"], k["pressure"]["peak"]["total_vgprs"]) for k in real]
    assert "no whole kernel" in run("-", input="".join(lines[:9]), exit=3).stderr


def test_an_openmp_trace_has_a_row_for_each_kernel_and_size():
    text = "start\n" + openmp_launch() * 3 + openmp_launch(threads=64) + openmp_launch("b", 1024, 8)
    keys = ["name", "workgroup_size", "total_vgprs", "vgprs", "sgprs", "lds_bytes", "scratch_bytes",
            "vgpr_spills", "sgpr_spills"]
    assert counts(keys, "-", "-t", "gfx90a", input=text) == [
        ["k", 256, 72, 64, 30, 68, 16, 2, 1], ["k", 64, 72, 64, 30, 68, 16, 2, 1],
        ["b", 1024, 8, 0, 30, 68, 16, 2, 1]]
    torn = openmp_launch()[:90] + openmp_launch("c")
    assert "dropped 1 line" in run("check", "-", "-t", "gfx90a", input=text + torn, exit=3).stderr


def test_mesa_counts_scratch_for_a_wave():
    text = radv_statistics() + radv_statistics("Pixel", lds=0) + RADEONSI
    keys = ["name", "wave_size", "workgroup_size", "total_vgprs", "sgprs", "lds_bytes",
            "scratch_bytes", "vgpr_spills"]
    assert counts(keys, "-", "-t", "gfx1030", input=text) == [
        ["Compute Shader", 64, 256, 64, None, 20480, 16, 2],
        ["Pixel Shader", 64, 64, 64, None, 0, 16, 2], ["PS", 32, 32, 36, None, 0, 8, 2]]
    assert kernel("-", "-t", "gfx1030", "--wave", 32,
                  input=radv_statistics())["scratch_bytes"] == 32
    # 800 SGPRs hold seven waves of 112, with no trap handler.
    vega = kernel("-", "-t", "gfx900", input=radv_statistics(vgprs=8, lds=0))
    assert vega["occupancy"]["waves_per_simd"] == 7
    unitless = kernel("-", "-t", "gfx900", input=RADEONSI.replace("LDS: 0", "LDS: 4"))
    assert unitless["lds_bytes"] is None


def test_mesa_blocks_of_lds_beyond_any_count_are_unknown():
    text = "*** SHADER STATS ***\nSGPRS: 16\nVGPRS: 24\nLDS: 999999999999 blocks\n"
    assert kernel("-", "-t", "gfx900", input=text)["lds_bytes"] is None


@pytest.mark.parametrize("separator", ",;\t")
def test_rga_names_the_kernel_in_the_files_name(separator):
    Path("gfx1030_blur_x_stats.csv").write_text(RGA.replace(",", separator), newline="\r\n")
    record = kernel(".")
    assert [record[key] for key in WHOLE[:-1]] == ["blur_x", "gfx1030", 64, 70, 0, 30, 4096, 12, 2,
                                                   128]
    assert record["occupancy"]["waves_per_simd"] == 512 // 72
    assert "assumed_workgroup_size" not in codes(record)
