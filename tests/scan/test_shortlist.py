"""Choosing rows before their code is decoded gives the rows that choosing afterwards does."""

import json
import random
import re
import zipfile
from pathlib import Path

import pytest

from program import in_terminal, kernels, run
from scans import saved
from toolchain import EXAMPLES, code_object, hip, ir_function


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("builds")
    for name, flags in {"a": [], "b": ["-DTAPS=64", "-DWAVES=8"], "c": ["-DTAPS=96", "-DWAVES=8"],
                        "d": ["-DPAD=0"]}.items():
        hip(EXAMPLES / "signal.hip", folder / f"{name}.hipfb", "-gline-tables-only", *flags)
    return folder


@pytest.mark.parametrize("command", ["explain", "pressure", "memory", "cycles", "advise"])
@pytest.mark.parametrize("order", [[], ["--sort", "worst"], ["--sort", "vgprs"], ["--spilling"],
                                   ["--sort", "lds", "--trace", "trace.csv", "-k", "scale|smooth"]],
                         ids=lambda words: " ".join(words[:3]))
def test_the_top_is_the_start_of_the_whole_list(builds, command, order):
    Path("trace.csv").write_text("KernelName,wgr,DurationNs\nscale,64,5\n")
    whole = kernels(command, builds, *order)
    assert len(whole) > 1
    for count in (1, 3):
        assert kernels(command, builds, *order, "--top", count) == whole[:count]


def test_a_filter_leaves_the_other_rows_as_they_were(builds):
    assert kernels("pressure", builds, "--spilling") == [
        k for k in kernels("pressure", builds) if k["vgpr_spills"] + k["sgpr_spills"]]


def test_the_top_of_standard_input_has_its_analyses():
    built = code_object("k.co", ir=ir_function("small", vgprs=8) + ir_function("large", vgprs=90))
    done = run("pressure", "-", "--sort", "vgprs", "--top", 1, "-f", "json", text=False,
               input=built.read_bytes())
    [top] = json.loads(done.stdout)["kernels"]
    assert top["name"] == "large" and top["pressure"]["peak"]


def test_many_entries_match_as_each_does_alone():
    rng = random.Random(5)
    names = list({"".join(rng.choices("abc_", k=rng.randint(1, 6))) for _ in range(300)})
    pieces = ["a", "b", "c_", ".", "a*", "(b|ca)", ".*", "[ab]{2}"]
    patterns = ["", *(rng.choice(["", "^"]) + "".join(rng.choices(pieces, k=4)) +
                      rng.choice(["", "$"]) for _ in range(200))]
    patterns += [f"^{name}$" for name in rng.choices(sorted(names), k=60)]
    rng.shuffle(patterns)
    Path("gfxocc.toml").write_text("".join(
        f"[[kernel]]\nmatch = '{pattern}'\nreason = '{n}'\n" for n, pattern in enumerate(patterns)
        if any(re.search(pattern, name) for name in names)))
    saved("k.json", *({"name": name} for name in names))
    allowed = json.loads(run("check", "k.json", "-f", "json").stdout)["allowances"]
    assert {each["name"]: each["reason"].split("; ") for each in allowed} == {
        name: [str(n) for n, pattern in enumerate(patterns) if re.search(pattern, name)]
        for name in names}


@pytest.mark.parametrize("order", [[], ["--sort", "worst"], ["--sort", "vgprs", "--top", 6],
                                   ["--trace", "trace.csv"]], ids=lambda words: str(words[:2]))
def test_a_terminal_explains_its_few_kernels_in_full(builds, order):
    Path("trace.csv").write_text("KernelName,wgr,DurationNs\nscale,64,5\n")

    def words(*more):
        shown = in_terminal("explain", builds, *order, *more, NO_COLOR="1")
        return re.split("These are the first|gfxocc: ", shown)[0].split()

    assert words() == words("--top", 4, "--all") and len(words()) > 400


def test_a_terminals_overview_has_the_peak_of_every_row(librocrand):
    def rows(*more):
        shown = in_terminal("pressure", librocrand, "--sort", "lds", *more, NO_COLOR="1")
        return re.findall(r"^.* gfx\d.*", shown, re.M)

    assert len(rows()) == 50 and rows() == rows("--top", 50)


@pytest.mark.parametrize("command", [["scan"], ["pressure", "--top", 2]], ids=lambda c: c[0])
def test_no_row_is_left_of_a_file_that_unpacks_too_far(command):
    packed = code_object("packed.co", name="inside").read_bytes()
    with zipfile.ZipFile("many.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(20):
            archive.writestr(f"{n}.co", packed)
    limit = ["--max-unpacked", 10 * len(packed), "-j1"]
    done = run(*command, "many.zip", code_object("k.co", name="outside"), *limit, exit=3)
    assert "bomb" in done.stderr and "outside" in done.stdout and "inside" not in done.stdout
    Path("old.txt").write_text("kept")
    run(*command, "many.zip", *limit, "-o", "old.txt", exit=3)
    assert Path("old.txt").read_text() == "kept"
