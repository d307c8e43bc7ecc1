"""What users rely on from one release to the next."""

import json
import re
from fnmatch import fnmatch
from pathlib import Path

import jsonschema
import pytest

from program import kernels, report, run
from toolchain import EXAMPLES, ROOT, code_object, hip, ir_function, llc

HERE = Path(__file__).parent


def closed(schema):
    """The schema with no room for keys that it does not describe, outside `pressure`."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    strict = {key: value if key == "pressure" else closed(value) for key, value in schema.items()}
    return strict | {"additionalProperties": False} if "properties" in schema else strict


@pytest.mark.parametrize("command", [
    "scan k.o calls.s new.s missing -t gfx1100,MI300X", "scan new.s",
    "advise k.o other.co new.s --dynamic-lds 50k",
    "explain k.o --trace trace.csv", "calc -t MI300X --vgprs 300 --wg 2048",
    "calc -t gfx1200 --dynamic-vgpr-block 16", "targets", "targets gfx942",
    "pressure k.o new.s --instructions", "memory k.o new.s", "diff k.o other.co",
    "check k.o --baseline k.o --max-vgprs 1 --config CONFIG", "sweep k.ll -t gfx942 --waves 1..2"
])
def test_output_follows_the_schema(command):
    hip(EXAMPLES / "signal.hip", "k.o", "-gline-tables-only")
    code_object("other.co", name="_Z5scalePff", vgprs=200)
    Path("k.ll").write_text(ir_function("f", kernel=False) + ir_function(calls=["f"]))
    listing = llc(Path("k.ll").read_text(), "calls.s", "gfx11-generic")
    Path("new.s").write_text(listing.read_text().replace("gfx11-generic", "gfx9999"))
    Path("trace.csv").write_text("KernelName,wgr,DurationNs\nscale,64,5\nother,64,1\n")
    schema = json.loads((ROOT / "docs/schema.json").read_text())
    output = report(
        *(HERE / "gfxocc.toml" if word == "CONFIG" else word for word in command.split()),
        exit=None)
    jsonschema.validate(output, closed(schema))


@pytest.mark.parametrize("name", ["baseline-1.json", "scan-1.json"])
def test_stored_scans_load_whole(name):
    stored = json.loads((HERE / name).read_text())["kernels"]

    def assert_kept(old, new):
        for key, value in old.items():
            if isinstance(value, dict):
                assert_kept(value, new[key])
            elif key != "notes":
                assert new[key] == value, key

    for old, new in zip(stored, kernels(HERE / name), strict=True):
        assert_kept(old, new)


def test_the_stored_digests_load_whole():
    stored = json.loads((HERE / "baseline-digests.json").read_text())["kernels"]
    run("check", HERE / "baseline-digests.json", "--baseline", "again.json", "--update-baseline")
    for old, new in zip(stored, json.loads(Path("again.json").read_text())["kernels"], strict=True):
        assert old["code_hash"] == new["code_hash"]
        assert old["digest"].items() <= new["digest"].items()
    found = report("check", HERE / "baseline-digests.json", "--forbid", "lds_conflict", exit=1)
    assert ["transpose" in each["name"] for each in found["findings"]] == [True]


def test_the_stored_configuration_loads_whole():
    arguments = ["check", HERE / "scan-1.json", "--baseline", HERE / "baseline-1.json",
                 "--config", HERE / "gfxocc.toml"]
    assert "bank conflicts" in run(*arguments).stdout
    [tile] = kernels(*arguments, "-k", "transpose", "-t", "gfx942")
    assert (tile["workgroup_size"], tile["dynamic_lds_bytes"]) == (128, 1024)


def test_the_stored_budgets_on_spills_load_whole():
    stored = json.loads((HERE / "scan-1.json").read_text())

    def rules(exit, **counts):
        stored["kernels"][0].update(counts)
        Path("new.json").write_text(json.dumps(stored))
        found = report("check", "new.json", "--baseline", HERE / "baseline-1.json",
                       "--config", HERE / "gfxocc-spills.toml", exit=exit)["findings"]
        return {finding["rule"] for finding in found}

    assert rules(0, sgpr_spills=3) == set()
    assert rules(1, scratch_bytes=8) == {"max_loop_spills"}
    assert rules(1, scratch_bytes=0, vgpr_spills=1) == {"max_vgpr_spills", "regression"}


def test_a_newer_schema_is_refused():
    Path("new.json").write_text('{"schema": 2, "kernels": []}')
    assert "update gfxocc" in run("new.json", exit=3).stderr


def test_folders_include_only_those_before_them():
    order = ["model", "advise", "support", "read", "isa", "flow", "debug", "mir", "analysis",
             "scan", "compare", "sweep", "render", "cli"]
    for path in ROOT.glob("src/*/**/*.?pp"):
        allowed = ["gfxocc", *order[:order.index(path.relative_to(ROOT).parts[1]) + 1]]
        assert set(re.findall(r'#include "(\w+)/', path.read_text())) <= set(allowed), path
    for path in [*ROOT.glob("include/gfxocc/*"), *ROOT.glob("src/model/*.?pp"),
                 *ROOT.glob("src/advise/*.?pp")]:
        assert not re.search(r"#include <\S*[./]", path.read_text()), path


def test_every_note_is_in_the_manual():
    manual = (ROOT / "docs/json.md").read_text().split("## Notes")[1]
    patterns = re.findall(r"`([a-z_*]+)`", manual)
    table = (ROOT / "src/model/note_codes.def").read_text()
    names = re.findall(r"^GFXOCC_NOTE\((\w+),", table, re.M)
    assert len(names) > 30
    for name in names:
        assert any(fnmatch(name, pattern) for pattern in patterns), name


def test_every_budget_is_in_the_manual():
    header = (ROOT / "src/flow/budgets.hpp").read_text().replace("'", "")
    manual = (ROOT / "docs/performance.md").read_text().split("## Budgets")[1].split("\n## ")[0]
    budgets = dict(re.findall(r"constexpr \S+ (\w+) = (\d+);", header))
    assert len(budgets) > 10
    assert dict(re.findall(r"^\| `(\w+)` \| (\d+) \|", manual.replace(",", ""), re.M)) == budgets


def test_no_two_headers_define_one_type():
    """The linker would merge their members without a word."""
    homes = {}
    for path in [*ROOT.glob("src/**/*.hpp"), *ROOT.glob("include/gfxocc/*")]:
        text = path.read_text()
        space = re.search(r"^namespace (\S+)", text, re.M)
        for name in re.findall(r"^(?:struct|class|enum class|enum) (\w+)[^;\n]*\{", text, re.M):
            assert homes.setdefault((space[1], name), path) == path, name


def test_only_isa_reads_the_names_of_opcodes():
    for path in ROOT.glob("src/**/*.?pp"):
        if path.parent.name != "isa":
            assert not re.search(r'opcode(->|\.)name|"isa/names.hpp"', path.read_text()), path
