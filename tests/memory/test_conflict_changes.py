"""`diff` shows a conflict that comes or goes."""

import json
import re
from pathlib import Path

import jsonschema
import pytest

from memory.kit import build
from program import report, run
from toolchain import ROOT

LINES = "-gline-tables-only"


def tile(column, output, *flags, above=""):
    """Every layout takes the same LDS."""
    return build([f"""{above}__attribute__((shared)) float tile[256 * 32];
        tile[x] = data[x];
        __builtin_amdgcn_s_barrier();
        data[x] = tile[{column}];"""], "gfx942", *flags, output=output)


def conflicts(*arguments):
    found = report("diff", *arguments)
    jsonschema.validate(found, json.loads((ROOT / "docs/schema.json").read_text()))
    [change] = found["changes"]
    return [(each["before"]["ways"], each["after"]["ways"])
            for each in change["code"]["conflicts"]]


@pytest.mark.parametrize("flags", [[LINES], []])
def test_one_that_comes_and_goes(flags):
    free = tile("x * 33", "free.o", *flags)
    column = tile("x * 32", "column.o", *flags, above="\n\n")
    assert conflicts(free, column) == [(1, 32)]
    assert conflicts(column, free) == [(32, 1)]
    for form in "table", "markdown":
        text = run("diff", free, column, "-f", form).stdout.replace("\\", "")
        assert "LDS conflict none → 32-way" in text
        assert re.search(r"read.* none → 32-way .* 2/2 → 64/2", text)
        assert ("k.hip:11 (was 9)" in text) == bool(flags)


def test_one_that_only_moves_is_no_news():
    old = tile("x * 32", "old.o", LINES)
    new = tile("x * 32", "new.o", LINES, above='asm volatile("s_nop 0");\n\n\n')
    assert conflicts(old, new) == []
    assert "conflict" not in run("diff", old, new).stdout.lower()


def test_one_that_turns_unknown_has_not_gone():
    old, new = tile("x * 32", "old.o", LINES), tile("x * n", "new.o", LINES)
    assert conflicts(old, new) == [(32, None)]
    assert report("diff", old, new)["changes"][0]["verdict"] == "same"
    assert "32-way → ? (runtime_stride)" in run("diff", old, new).stdout


def test_the_shape_comes_from_an_option_or_a_trace():
    old, new = tile("x * 33 + y", "old.o", LINES), tile("x * 32 + y", "new.o", LINES)
    assert conflicts(old, new) == []
    assert conflicts(old, new, "--wg", "32x8") == [(1, 32)]
    Path("trace.csv").write_text(
        "Kernel_Name,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z\nk0,32,4,1\n")
    assert conflicts(old, new, "--trace", "trace.csv") == [(1, 32)]
