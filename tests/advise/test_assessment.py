"""Silence is earned: what is clear, what is incomplete, what is minor and what the user ignores."""

import json
import re
from pathlib import Path

import pytest

from advised import advice, built, window
from planted import Source
from program import kernel, kernels, run
from toolchain import code_object, ir_function

CLEAR = Source("", "out[ID] = alpha * in[ID];")
GATHER = Source("", "ROUNDS out[k * 256 + ID] = in[(int)in[k * 256 + ID]];")


def gaps(found):
    return [gap["code"] for gap in found["gaps"]]


def test_only_hot_code_that_was_judged_is_clear():
    cold_gather = Source("", "float x = in[(int)in[ID]]; ROUNDS x = x * x + alpha; out[ID] = x;")
    path = built(CLEAR, GATHER, cold_gather, window(150, bound=1024))
    found = kernels("advise", path, "--wg", 256)
    assert [each["assessment"] for each in found] == ["clear", "incomplete", "clear", "advice"]
    assert [gaps(each) for each in found] == [[], ["addresses"], [], []]
    assert "comes from loaded data" in found[1]["gaps"][0]["text"]
    for each in found:
        shown = run("advise", path, "--wg", 256, "-k", each["name"]).stdout
        assert ("Nothing found" in shown) == (each["assessment"] == "clear")
        assert ("Incomplete" in shown) == (each["assessment"] == "incomplete")


@pytest.mark.parametrize("body, code, flag", [
    ("extern __attribute__((shared)) float t[]; t[ID] = in[ID]; SYNC out[ID] = t[ID ^ 1];",
     "dynamic_lds", ["--dynamic-lds", 1024]),
    ("SHARED float t[4096]; t[ID] = in[ID]; SYNC out[ID] = t[ID ^ 1];",
     "launch_size", ["--wg", 1024])])
def test_the_flag_that_a_gap_names_closes_it(body, code, flag):
    path = built(Source("", body, bound=1024))
    [gap] = kernel("advise", path)["gaps"]
    assert gap["code"] == code and flag[0] in gap["text"]
    assert kernel("advise", path, *flag)["assessment"] == "clear"


def test_counts_alone_are_never_clear():
    run(built(CLEAR), "-o", "counts.json")
    found = kernel("advise", "counts.json")
    assert (found["assessment"], gaps(found)) == ("incomplete", ["machine_code"])


def test_a_minor_piece_is_counted_and_shown_only_on_request():
    path = built(Source("", """float table[100];
  table[n] = alpha;
  float x = ((volatile float*)table)[(int)alpha];
  ROUNDS x = x * x + alpha;
  out[ID] = x;"""))
    found = kernel("advise", path)
    assert (found["advice"], found["minor_pieces"], found["assessment"]) == ([], 1, "clear")
    assert "1 minor piece" in run("advise", path).stdout
    [piece] = advice(path, "--all")
    assert (piece["code"], piece["minor"]) == ("private_array", True)
    for name in ["table", "csv", "sarif", "diagnostics"]:
        assert "private_array" not in run("advise", path, "-f", name).stdout
        assert "private_array" in run("advise", path, "-f", name, "--all").stdout
    log = json.loads(run("advise", path, "-f", "sarif", "--all").stdout)
    assert [each["level"] for each in log["runs"][0]["results"]] == ["note"]


def test_a_code_is_ignored_for_all_kernels_or_for_some():
    path = built(window(150, bound=1024), window(140, bound=1024))

    def codes(*options):
        return [[piece["code"] for piece in each["advice"]]
                for each in kernels("advise", path, "--wg", 256, *options)]

    assert codes() == codes("--ignore", "spills") == [["lower_workgroup_bound"]] * 2
    assert codes("--ignore", "next_level,Lower_Workgroup_Bound") == [[], []]
    Path("gfxocc.toml").write_text(
        '[[kernel]]\nmatch = "k1"\nignore = ["waves", "lower_workgroup_bound"]\n')
    assert codes() == [["lower_workgroup_bound"], []]
    assert "1 piece of advice is ignored" in run("advise", path, "--wg", 256).stdout
    assert "lds_conflict" in run("advise", path, "--ignore", "conflict", exit=2).stderr


def test_a_librarys_summary_adds_up():
    def function(name, number, **resources):
        return ir_function(f"_Z{len(name)}{name}ILi{number}EEvv", **resources)

    path = code_object("lib.co", ir="".join(
        [function("mixed", size, vgprs=200 if size < 5 else 20, lds=4096 if size < 9 else 0,
                  size=(1, 1024) if size >= 5 else (1, 256)) for size in range(12)] +
        [function(f"other{number}", 1, vgprs=20, size=(1, 1024)) for number in range(33)]))
    Path("gfxocc.toml").write_text(
        '[[kernel]]\nmatch = "other"\nworkgroup_size = 32\n'
        '[[kernel]]\nmatch = "mixed<[0-4]>"\nworkgroup_size = 1024\n'
        '[[kernel]]\nmatch = "mixed<[56]>"\nworkgroup_size = 32\n')
    shown = run("advise", path).stdout
    in_rows = sum(int(count) for count in re.findall(r"(?m)^\w+ +(\d+) of \d+ ", shown))
    [left_out] = re.findall(r"The remaining (\d+) kernels", shown)
    assert shown.startswith("40 of 45 kernels have advice") and in_rows + int(left_out) == 40
    assert re.search(r"mixed +7 of 12 +cannot_launch in 5", shown)
    assert "worth changing in 5 kernels" in shown


def test_lanes_that_scatter_only_for_guessed_arguments_are_a_gap():
    path = built(Source("", "out[ID] = in[ID % (n + 3) * n + ID / (n + 3)];"))
    found = kernel("advise", path, "--ignore", "slow_division")
    assert (found["advice"], gaps(found)) == ([], ["arguments"])
    assert "strided_global" in [each["code"] for each in advice(path, "--arg", "2=512")]
    assert "lie far apart" in found["gaps"][0]["text"]


def test_rows_that_threads_write_in_a_loop_are_strided_for_any_likely_arguments():
    row = "(ID / (n + 3) * (n + 5) + ID % (n + 3)) * n"
    path = built(Source("", f"ROUNDS\n    out[{row} + k] =\n      alpha * in[{row} + k];"))
    assert [each["code"] for each in advice(path, "--ignore", "slow_division,serial_loads")] == [
        "strided_global"]
    path = built(Source("", f"ROUNDS alpha += in[{row} + k];\n  out[ID] = alpha;"))
    assert gaps(kernel("advise", path)) == ["arguments"]
