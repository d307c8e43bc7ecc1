"""Which lines and loops `diff` says have changed."""

import json
import random
import re
from pathlib import Path

import jsonschema

from pressure.kit import compile_hip, line_of
from program import report, run
from toolchain import ROOT, assemble, handwritten_kernel

SOURCE = """
__global__ THREADS(1024) void k(const float *in, float *out, int n) {
  float kept[COUNT], x = ID;
  _Pragma("unroll") for (int i = 0; i < COUNT; ++i) kept[i] = in[ID + i];  // KEPT
  _Pragma("unroll 1") for (int k = 0; k < n; ++k)  // FIRST
    x = __builtin_amdgcn_sinf(x) + in[k];
  _Pragma("unroll 1") for (int k = 0; k < n; ++k) {  // SECOND
    _Pragma("unroll") for (int i = 0; i < COUNT; ++i) x = x * x + kept[i];  // USE
  }
  out[ID] = x;
}
"""


def build(source, count, output, lines=("-gline-tables-only",)):
    """Both builds have one path, as when a file is edited."""
    return compile_hip(source, "gfx942", *lines, f"-DCOUNT={count}", output=output)


def with_comments(source, seed):
    rng = random.Random(seed)
    return "".join("// more\n" * rng.choice([0, 0, 1, 2, 7]) + line
                   for line in source.splitlines(keepends=True))


def code_of(*inputs):
    [change] = report("diff", *inputs)["changes"]
    return change.get("code")


def test_lines_added_above_change_nothing():
    old = build(SOURCE, 140, "old.o")
    for seed in range(3):
        moved = with_comments(SOURCE, seed)
        assert code_of(old, build(moved, 140, "new.o")) is None
        # Another bound keeps the code, but has its lines compared.
        code = code_of(old, build(moved.replace("1024", "1000"), 140, "new.o"))
        assert code["lines"] == code["loops"] == []


def test_the_lines_that_gained_and_the_loops_that_changed():
    moved = with_comments("\n\n" + SOURCE, 5)
    inputs = build(SOURCE, 40, "old.o"), build(moved, 140, "new.o")
    found = report("diff", *inputs)
    jsonschema.validate(found, json.loads((ROOT / "docs/schema.json").read_text()))
    code = found["changes"][0]["code"]

    def pair(changes, marker):
        [change] = (each for each in changes
                    if each["after"] and each["after"]["line"] == line_of(moved, marker))
        assert change["before"]["line"] == line_of(SOURCE, marker)
        return change["before"], change["after"]

    before, after = pair(code["lines"][:2], "KEPT")
    assert before["registers"] == 40 and after["registers"] > 100
    before, after = pair(code["lines"][:2], "USE")
    assert before["spills"]["scratch"] == 0 < after["spills"]["scratch"]
    before, after = pair(code["loops"], "SECOND")
    assert (before["mix"]["valu"], after["mix"]["valu"]) == (40, 140)
    assert len(code["loops"]) == 2 and pair(code["loops"], "FIRST")

    for form in ("table", "markdown"):
        text = run("diff", *inputs, "-f", form).stdout.replace("\\", "")
        assert re.search(rf"Main loop at k.hip:{after['line']} \(was {before['line']}\): .*"
                         rf"scratch spills 0 → {after['spills']['scratch']}, VALU 40 → 140", text)


def test_a_loop_that_came_and_builds_without_lines():
    lines = SOURCE.splitlines(keepends=True)
    without = "".join(lines[:4] + lines[6:])
    code = code_of(build(without, 40, "old.o"), build(SOURCE, 40, "new.o"))
    assert [each["after"]["line"] for each in code["loops"] if not each["before"]] == [
        line_of(SOURCE, "FIRST")]
    assert all(each["after"] for each in code["loops"])

    code = code_of(build(SOURCE, 20, "bare.o", lines=()), "new.o")
    assert code["lines"] == []
    assert [(each["before"]["mix"]["valu"], each["after"]["mix"]["valu"])
            for each in code["loops"] if each["after"]["main"]] == [(20, 40)]

    Path("saved.json").write_text(run("new.o", "-f", "json").stdout)
    assert code_of("saved.json", "new.o") is None


def test_every_changed_kernel_is_read_and_no_other():
    def library(output, changed):
        return assemble("".join(
            re.sub(r"\bk\b", f"k{at}", handwritten_kernel(
                f"l{at}: " + "v_add_f32 v0, v0, v0\n" * (2 if at in changed else 1)
                + f"s_cbranch_scc0 l{at}", accum_offset=8,
                next_free_vgpr=200 if at in changed else 8)) for at in range(60)), output)

    inputs = library("old.o", ()), library("new.o", range(10, 50))
    changes = report("diff", *inputs, "--wg", 256)["changes"]
    assert ["code" in each for each in changes] == [True] * 40 + [False] * 20
    text = run("diff", *inputs, "--wg", 256).stdout
    assert text.count("VALU 1 → 2") == 5 and "of 35 more kernels" in text
