"""Thread traces and PC samples, written here in rocprofv3's formats with figures that are known."""

import csv
from pathlib import Path

import pytest

from program import codes, kernel, kernels, report, run

from cycles.kit import (ADD, LOAD, WAIT, line_of, loop, profile_rows, write_csv, write_json,
                        write_listing)

READ, LDS_WAIT = "ds_read_b32 v3, v1", "s_waitcnt lgkmcnt(0)"
# The first loop is longer, so it is the hot one until a profile shows that it hardly runs.
CODE = [*loop(*[ADD] * 30, name="rare"), *loop(LOAD, WAIT, READ, LDS_WAIT, "s_barrier")]
FIRST_OF_HOT, AFTER_HOT = 33, 40
TRIP = 7 * 4 + 100 + 800 + 72


def figures(text, number):
    """Four waves make 50 trips of the second loop."""
    hits = 200 if FIRST_OF_HOT <= number < AFTER_HOT else 4
    stall = {WAIT: 100, LDS_WAIT: 800, "s_barrier": 72}.get(text, 0)
    return hits, hits * (4 + stall), hits * stall


@pytest.fixture
def traced():
    """The arguments that name the kernel, and the rows of its profile."""
    return write_listing(CODE), profile_rows(figures)


def check_hot_loop(found):
    assert found["basis"] == "measured" and found["is_loop"]
    assert found["waiting"]["lds"] == pytest.approx(800 / TRIP, abs=0.005)
    assert found["waiting"]["barrier"] == pytest.approx(72 / TRIP, abs=0.005)
    assert [wait["counter"] for wait in found["waits"]] == ["lds", "vmem"]


def test_a_trace_chooses_the_hot_loop_and_gives_its_waits(traced):
    arguments, rows = traced
    assert kernel("cycles", *arguments)["cycles"]["waits"] == []
    found = kernel("cycles", *arguments, "--trace", write_csv("t.csv", rows))["cycles"]
    check_hot_loop(found)
    assert found["per_trip"] == TRIP and found["waits"][0]["cycles"] == 800
    assert found["lines"][0]["line"] == found["waits"][0]["loads"][0]["line"] == line_of(READ)
    assert found["waits"][0]["estimated_share"] < found["waits"][1]["estimated_share"]


@pytest.mark.parametrize("as_samples", [False, True])
def test_a_profile_chooses_the_main_loop_of_other_commands_too(traced, as_samples):
    arguments, rows = traced

    def main_loop(*flags):
        loops = kernel("pressure", *arguments, *flags)["pressure"]["loops"]
        return [each["main"] for each in loops]

    assert main_loop() == [True, False]
    assert main_loop("--trace", write_json("code.json", rows, as_samples)) == [False, True]


def test_measured_stalls_give_advice_its_share():
    arguments = write_listing(loop(READ, LDS_WAIT, *[ADD] * 8), waves=4, stride=128)

    def share(stall):
        def figures(text, _):
            hits = 4 if text.startswith(("v_mul", "s_endpgm")) else 4000
            return hits, hits * (4 + stall * (text == LDS_WAIT)), hits * stall * (text == LDS_WAIT)

        trace = write_csv("t.csv", profile_rows(figures))
        pieces = kernel("advise", *arguments, "--all", "--trace", trace)["advice"]
        [conflict] = [each for each in pieces if each["code"] == "lds_conflict"]
        assert conflict["share_is_measured"]
        return conflict["share"]

    # The other 48 cycles of a trip are its instructions, and 31 of 32 bank cycles are conflicts.
    assert share(48) == pytest.approx(0.5 * 31 / 32, abs=0.02)
    assert "(from your profile)" in run("advise", *arguments, "--trace", "t.csv").stdout
    assert "(estimated)" in run("advise", *arguments).stdout
    assert share(0) < 0.01


def test_samples_give_shares_but_no_cycles(traced):
    arguments, rows = traced
    found = kernel("cycles", *arguments, "--trace", write_json("code.json", rows, True))["cycles"]
    check_hot_loop(found)
    assert found["profile"] == "pc_samples"
    assert found["per_trip"] is found["busy"] is found["waits"][0]["cycles"] is None


def test_every_way_to_give_a_trace_has_one_result(traced):
    arguments, rows = traced
    clean = kernel("cycles", *arguments, "--trace", write_csv("t.csv", rows))["cycles"]
    saved = Path(write_csv("saved.csv", rows, delimiter=";", quoting=csv.QUOTE_ALL))
    saved.write_bytes(b"\xef\xbb\xbfMy trace\r\n\r\n" +
                      saved.read_bytes().replace(b"CodeObj", b"Codeobj"))
    moved = [[text, address + 4096, *rest] for text, address, *rest in rows]
    write_json("out/ui_output_agent_1_dispatch_1/code.json", rows)
    write_csv("out/stats_ui_output_agent_1_dispatch_1.csv", rows)
    write_csv("out/stats_ui_output_agent_1_dispatch_2.csv", moved, code_object=3)
    for path in saved, "out", "out/ui_output_agent_1_dispatch_1":
        assert kernel("cycles", *arguments, "--trace", path)["cycles"] == clean


@pytest.mark.parametrize("write", [write_csv, write_json])
def test_a_profile_is_an_input_by_itself(traced, write):
    _, rows = traced
    found = kernel("cycles", write("profile", rows))
    check_hot_loop(found["cycles"])
    assert (found["name"], found["target"]) == ("k", "gfx942") and "inferred_target" in codes(found)
    wait = found["cycles"]["waits"][0]
    assert [wait["address"], f"{wait['file']}:{wait['line']}"] == next(
        [row[1], row[-1]] for row in rows if row[0] == LDS_WAIT)
    assert "not those of gfx803" in run("cycles", "profile", "-t", "gfx803", exit=3).stderr


def test_by_itself_it_may_lack_what_never_ran_and_repeat_addresses():
    write_listing(["s_cbranch_scc0 .Lover", *[ADD] * 3, ".Lover:", *loop(LOAD, WAIT)], "gfx1100")
    rows = profile_rows(lambda text, _: (8, 800, 700) if "wait" in text else (8, 8, 0),
                        target="gfx1100")
    rows = [row for row in rows if not row[0].startswith("v_add")]
    other = Path(write_csv("other.csv", [["; other", *rows[0][1:]], *rows[1:]], code_object=3))
    Path("both.csv").write_text(Path(write_csv("k.csv", rows)).read_text() + other.read_text())
    found = kernels("cycles", "both.csv")
    assert [(each["name"], each["target"]) for each in found] == [("k", "gfx1100"),
                                                                  ("other", "gfx1100")]
    assert all(each["cycles"]["waits"][0]["cycles"] == 99 for each in found)


def test_a_profile_of_other_code_is_refused_with_the_first_difference(traced):
    _, rows = traced
    changed = write_listing([line.replace("ds_read_b32", "ds_read_u16") for line in CODE])
    whole = report("cycles", *changed, "--trace", write_csv("t.csv", rows), exit=3)
    [error] = whole["errors"]
    address = next(row[1] for row in rows if row[0] == READ)
    assert error["file"] == "t.csv" and f"{address:#x}" in error["message"]
    assert READ in error["message"] and "ds_read_u16 v3, v1" in error["message"]
    assert whole["kernels"][0]["cycles"]["basis"] == "estimated"


def test_of_several_builds_with_one_name_it_goes_to_the_one_that_ran(traced):
    arguments, rows = traced
    write_listing([ADD, *CODE], path="other.s")
    found = kernels("cycles", "other.s", *arguments, "--trace", write_csv("t.csv", rows))
    assert [(each["file"], each["cycles"]["basis"]) for each in found] == [
        ("k.s", "measured"), ("other.s", "estimated")]


@pytest.mark.parametrize("text, cause", [
    ("Vaddr,Instruction,Hitcount,Latency,Stall\n0,; other,0,0,0\n0,s_endpgm,1,4,0\n", "not among"),
    ("Vaddr,Instruction,Hitcount,Latency,Stall\n0,s_endpgm,many,4,0\n", "line 2: Hitcount"),
    ("Instruction,Hitcount,Latency,Stall\ns_endpgm,1,4,0\n", "no Vaddr column"),
    ('{"code": [["s_endpgm", 0]]}', "row 1"),
    ('{"code": [["s_endpgm", 0, 0, "", 2, -4, 1, 4, 0, 0]]}', "field 6"),
    ('{"code": [["s_endpgm", 0, 0, ""', "not valid JSON"),
    ("Sample_Timestamp,Exec_Mask,Instruction\n1,1,s_endpgm\n", "no addresses")])
def test_a_bad_profile_gets_one_error(text, cause):
    Path("bad").write_text(text)
    whole = report("cycles", *write_listing(CODE), "--trace", "bad", exit=3)
    [error] = whole["errors"]
    assert cause in error["message"] and len(whole["kernels"]) == 1


def test_the_text_of_a_profile_is_never_taken_for_a_directive():
    write_json("code.json", [['.include "secret"', 0, 1, 4, 0, ""]])
    assert "holds no GPU instruction" in run("cycles", "code.json", exit=3).stderr
    write_json("code.json", [['; a"b', 0, 0, 0, 0, ""], ["s_endpgm", 0, 1, 4, 0, 'x"\n.err:3']])
    assert kernel("cycles", "code.json")["cycles"]["lines"][0]["file"] == 'x"?.err'
