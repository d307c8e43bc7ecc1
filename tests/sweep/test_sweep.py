import json
import sys
from pathlib import Path

import pytest

from program import run
from toolchain import EXAMPLES, code_object, hip, hip_command

COMPILE = [*hip_command(EXAMPLES / "signal.hip"), "--offload-device-only", "-c", "-o", "{out}"]


def variants(*arguments, command=()):
    return json.loads(
        run("sweep", "-f", "json", *arguments,
            *(["--", *command] if command else [])).stdout)["variants"]


def summary(variant):
    [record] = variant["kernels"]
    return record["occupancy"]["waves_per_simd"], record["vgpr_spills"] + record["sgpr_spills"]


def assert_best_are_unbeaten(found):
    """Spills in a loop are a fault, which no number of waves makes up for."""
    rivals = [variant for variant in found if variant["loop_spills"] == 0]
    scores = [summary(variant) for variant in rivals]
    assert 0 < len(rivals) < len(found)
    for variant in found:
        waves, spills = summary(variant)
        beaten = any(w >= waves and s <= spills and (w, s) != (waves, spills) for w, s in scores)
        assert variant["best"] == (variant in rivals and not beaten)
    assert [v["best"] for v in found] == sorted((v["best"] for v in found), reverse=True)


def test_a_matrix_of_settings_with_a_variant_that_fails():
    found = variants("-k", "smooth", "--set", "TAPS=96,nonsense", "--set", "WAVES=1,4,8",
                     command=[*COMPILE, "-DTAPS={TAPS}", "-DWAVES={WAVES}"])
    built, failed = found[:3], found[3:]
    assert {v["settings"]["WAVES"] for v in built} == {"1", "4", "8"}
    assert all("nonsense" in v["error"] and v["kernels"] == [] and not v["best"] for v in failed)
    assert max(map(summary, built))[1] > 0 == min(map(summary, built))[1]
    assert_best_are_unbeaten(built)


@pytest.mark.parametrize("command", [["sweep", "--waves", "4..8"], ["advise"]])
def test_builds_give_the_same_on_any_number_of_threads(command):
    one, many = (run(*command, "-k", "smooth", "-j", jobs, "--", *COMPILE).stdout
                 for jobs in (1, 4))
    assert one == many and "smooth" in one


def test_ir_at_each_level():
    module = hip(EXAMPLES / "signal.hip", "k.ll", "-S", "-emit-llvm", "-DTAPS=96")
    found = variants(module, "-t", "gfx942", "--waves", "1,4..6,8", "-k", "smooth")
    assert len(found) == 5
    assert all(summary(v)[0] >= int(v["settings"]["waves"]) for v in found)
    assert_best_are_unbeaten(found)
    assert "Time them on a GPU" in run("sweep", module, "--waves", "2").stdout


def test_values_reach_the_command_as_they_are():
    code_object("k.co")
    script = ("import shutil, sys; open('seen', 'a').write(sys.argv[1]); "
              "shutil.copy('k.co', sys.argv[2])")
    value = "$(touch pwned); 'a b' {V}"
    variants("--set", f"V={value}", command=[sys.executable, "-c", script, "{V}", "{out}"])
    assert Path("seen").read_text() == value and not Path("pwned").exists()


@pytest.mark.parametrize("value, word, words", [
    ("-DA=1 '-DB=x y'", "{V}", ["-DA=1", "-DB=x y"]), ("64 32", "{V...}", ["64", "32"]),
    (" ", "{V...}", []), ("-a b", "-DV={V}", ["-DV=-a b"])])
def test_values_of_several_words(value, word, words):
    script = "import sys; sys.exit(repr(sys.argv[2:]))"
    done = run("sweep", "-f", "json", f"--set=V={value}", "--", sys.executable, "-c", script,
               "{out}", word, exit=3)
    assert json.loads(done.stdout)["variants"][0]["error"] == repr(words)


@pytest.mark.parametrize("arguments, exit, words", [
    (["--set", "A=1", "--", "sh", "-c", "cc {A} -o k.o"], 2, "{out}"),
    (["--set", "A=1", "--", "cc", "{out}"], 2, "does not use {A}"),
    (["--set", "A=1", "--", "cc", "{A}", "{B}", "{out}"], 2, "no --set B"),
    (["--set", "A=1", "--", "no-such-compiler", "{A}", "{out}"], 3, "cannot run no-such-compiler"),
    (["--set", "A=1", "--", "true", "{A}", "{out}"], 3, "wrote no file"),
    (["k.co", "--waves", "1..2"], 2, "needs LLVM IR"),
    (["k.co"], 2, "either"),
    (["k.ll", "--waves", "2", "--bound", "64"], 2, "needs your compiler's command"),
    (["--bound", "2048", "--", "cc"], 2, "from 1 to 1024"),
    (["--set", "waves=1", "--waves", "2", "--", "cc", "{waves}"], 2, "clashes"),
    (["--set", "A=1", "--", "cc", "-D{A...}"], 2, "a word of its own"),
    (["--waves", "2", "--", "sh", "-c", "echo fatal error: no; false", "{out}"], 3, "error: no"),
])
def test_mistakes(arguments, exit, words):
    code_object("k.co")
    assert words in run("sweep", *arguments, exit=exit).stderr
