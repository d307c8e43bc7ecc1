import json
import os
from pathlib import Path

import pytest

from program import kernel, report, run
from scans import saved
from toolchain import code_object, ir_function


def config(text, path="gfxocc.toml", **options):
    Path(path).write_text(text, **options)


def rules(*arguments):
    done = run("check", *arguments, "-f", "json", exit=None)
    findings = json.loads(done.stdout)["findings"]
    assert done.returncode == (1 if findings else 0), done.stderr
    return [(finding["name"], finding["rule"]) for finding in findings]


@pytest.mark.parametrize("rule, limit, beyond", [
    ("min_waves", 4, 4.5), ("max_vgprs", 100, 99), ("max_sgprs", 20, 19), ("max_lds", 3000, 2999),
    ("max_scratch", 64, 63), ("max_spills", 5, 4)])
def test_each_budget_holds_at_its_value(rule, limit, beyond):
    saved("k.json", {"lds_bytes": 1000, "dynamic_lds_bytes": 2000, "scratch_bytes": 64,
                     "vgpr_spills": 2, "sgpr_spills": 3})
    for value, expected in [(limit, []), (beyond, [("k", rule)])]:
        assert rules("k.json", "--no-config", "--" + rule.replace("_", "-"), value) == expected
        config(f"[[kernel]]\n{rule} = {value}\n")
        assert rules("k.json") == expected


def test_later_entries_override_and_reasons_are_printed():
    saved("k.json", {"name": "_Z9attentionILi64EEvv", "vgpr_spills": 8},
          {"name": "other", "vgpr_spills": 1})
    config('[[kernel]]\nmax_spills = 0\n[[kernel]]\nmatch = "attention<"\ntarget = "MI300X"\n'
           'max_spills = 8\nreason = "outside the loop"\n')
    assert rules("k.json") == [("other", "max_spills")]
    text = run("check", "k.json", exit=1).stdout
    assert "outside the loop" in text and "gfxocc.toml" in text
    # A flag overrides the general entry, but not an allowance.
    assert rules("k.json", "--max-spills", 1) == []


def test_launch_facts_serve_every_command_from_any_folder_below(monkeypatch):
    built = code_object("k.co", size=None).resolve()
    config('[[kernel]]\nworkgroup_size = 128\ndynamic_lds = "32k"\n', encoding="utf-8-sig",
           newline="\r\n")
    os.makedirs("a/b")
    monkeypatch.chdir("a/b")
    record = kernel(built)
    assert (record["workgroup_size"], record["workgroup_size_from"]) == (128, "config")
    assert record["dynamic_lds_bytes"] == 32768
    assert report(built)["config"] == "../../gfxocc.toml"
    assert "../../gfxocc.toml" in run(built).stderr
    assert kernel(built, "--wg", 64)["workgroup_size_from"] == "option"


@pytest.mark.parametrize("text, words", [
    ("[[kernel]]\nmax_spill = 0",
     "gfxocc.toml:2: unknown key 'max_spill'; did you mean 'max_spills'"),
    ("[[kernels]]\nmax_spills = 0", "unknown key 'kernels'"),
    ("max_spills = 0", "[[kernel]]"),
    ("[kernel]\nmax_spills = 0", "double brackets"),
    ('[[kernel]]\nmax_spills = "0"', "whole number"),
    ("[[kernel]]\nmin_waves = nan", "number of waves"),
    ('[[kernel]]\nmatch = "f("', "regular expression"),
    ('[[kernel]]\ntarget = "gfx9420"', "unknown target"),
    ("[[kernel]]\nallow_regression = true", "reason"),
    ('[[kernel]]\nmatch = "renamed"', "matches no kernel"),
    ("[[kernel", "gfxocc.toml:1"),
    ("[[=", "gfxocc.toml:1"),
    ("[[kernel]]\né = 1", "gfxocc.toml:2"),
])
def test_a_bad_configuration_fails(text, words):
    config(text)
    assert words in run("check", saved("k.json", {}), exit=2).stderr


def test_an_entry_that_only_the_selection_leaves_idle_is_fine():
    saved("k.json", {"name": "a"}, {"name": "b", "target": "gfx90a", "vgpr_spills": 9})
    config('[[kernel]]\nmatch = "b"\nmax_spills = 0')
    assert rules("k.json", "-k", "a") == rules("k.json", "-t", "gfx942") == []


def test_it_cannot_pass_by_accident():
    good = saved("k.json", {})
    os.mkdir("empty")
    assert "no AMD GPU kernels" in run("check", "empty", exit=3).stderr
    assert "passed" not in run("check", good, "missing.so", exit=3).stdout
    assert "--update-baseline" in run("check", good, "--baseline", "none.json", exit=3).stderr
    assert "nothing was compared" in run("check", good, "--baseline",
                                         saved("b.json", {"name": "x"}), exit=2).stderr
    run(good, "missing.so", "-f", "json", "-o", "partial.json", exit=3)
    assert "incomplete" in run("check", "partial.json", exit=3).stderr
    assert rules(saved("k.json", {"vgpr_spills": None}), "--max-spills", 9) == [("k", "max_spills")]
    assert rules(saved("k.json", {"dynamic_stack": True}), "--max-scratch",
                 99) == [("k", "max_scratch")]
    assert rules(saved("k.json", {"target": "gfx9999"}), "--min-waves", 1) == [("k", "min_waves")]
    assert rules(saved("k.json", {"lds_bytes": 70000})) == [("k", "cannot_launch")]


def test_against_a_baseline():
    saved("old.json", {"name": "worse"}, {"name": "mixed"}, {"name": "better"}, {"name": "gone"})
    saved("new.json", {"name": "worse", "total_vgprs": 200}, {"name": "better", "total_vgprs": 8},
          {"name": "mixed", "total_vgprs": 8, "vgpr_spills": 1}, {"name": "added", "sgprs": 99})
    assert rules("new.json", "--baseline", "old.json") == [("worse", "regression"),
                                                           ("mixed", "regression")]
    config('[[kernel]]\nmax_sgprs = 50\n'
           '[[kernel]]\nmatch = "worse|mixed"\nallow_regression = true\nreason = "measured"')
    assert rules("new.json", "--baseline", "old.json") == [("added", "max_sgprs")]


def test_updating_the_baseline():
    padded = ir_function("z", attributes='"amdgpu-waves-per-eu"="2,2"')
    build = [
        code_object("a.co", ir=padded + ir_function("a")).resolve(),
        code_object("b.co", "gfx1100", name="m")
    ]
    update = ["--baseline", "base.json", "--update-baseline"]
    run("check", *build, *update)
    text = Path("base.json").read_text()
    assert [k["name"] for k in json.loads(text)["kernels"]] == ["a", "m", "z"]
    assert "/" not in text and len(text) < 4000
    assert kernel("base.json", "-k", "z")["occupancy"] == kernel("a.co", "-k", "z")["occupancy"]
    assert rules(*build, "--baseline", "base.json") == []

    run("check", *build[::-1], *update, "-t", "gfx1100")
    run("check", build[0], "missing.so", *update, exit=3)
    assert Path("base.json").read_text() == text
    assert "will not overwrite" in run("check", "a.co", "--baseline", "b.co", "--update-baseline",
                                       exit=2).stderr


def test_markdown_fits_in_a_comment():
    names = [f"k{n}_" + "<|>" * 300 for n in range(3000)]
    saved("old.json", *({"name": name} for name in names))
    saved("new.json", *({"name": name, "vgpr_spills": 1} for name in names))
    config('[[kernel]]\nreason = "' + "&" * 5000 + '"')
    for command in [["diff", "old.json", "new.json"],
                    ["check", "new.json", "--baseline", "old.json"]]:
        text = run(*command, "-f", "markdown", exit=None).stdout
        assert 30000 < len(text.encode()) < 65536 and "more;" in text and "3000 worse" in text
