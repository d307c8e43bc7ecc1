import csv
import io
import json
import re
from pathlib import Path

import jsonschema

from advised import advice, built, line_with, window
from program import kernels, run
from toolchain import code_object, ir_function


def test_every_format_tells_the_same(sarif_schema):
    path = built(window(140, bound=1024))
    [piece] = advice(path)
    line = line_with("void k0(")
    shown = {name: run("advise", path, "-f", name).stdout
             for name in ["table", "markdown", "csv", "sarif", "diagnostics"]}
    assert shown["diagnostics"] == (f"{Path('k.hip').absolute()}:{line}: warning: k0 on gfx942: "
                                    f"{piece['text']} [lower_workgroup_bound]\n")
    [row] = csv.DictReader(io.StringIO(shown["csv"]))
    assert (row["kernel"], row["text"], row["change_max_workgroup_size"]) == (
        "k0", piece["text"], "512")
    log = json.loads(shown["sarif"])
    jsonschema.validate(log, sarif_schema)
    [result] = log["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == (piece["code"], "warning")
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == line
    for text in [shown["table"], shown["markdown"].replace("\\", "")]:
        assert f"k.hip:{line}: {piece['finding']}" in text and piece["edit"] in text
    assert piece["text"] in run("explain", path).stdout


def test_a_name_stays_on_its_line():
    path = code_object("k.co", name="a\\0Ab.c:1: error: \\1B[2J", vgprs=99)
    shown = run("advise", path, "-f", "diagnostics").stdout
    assert shown.startswith("k.co: warning: ") and shown.count("\n") == 1 and "\x1b" not in shown


def library():
    """Each template in eight instantiations."""
    kinds = {"fine": {"vgprs": 20}, "near": {"vgprs": 99}, "nearer": {"vgprs": 130}}
    return code_object("lib.co", ir="".join(
        ir_function(f"_Z{len(name)}{name}ILi{size}EEvv", **resources)
        for name, resources in kinds.items() for size in range(8)))


def families(*arguments):
    return re.findall(r"(\w+) +8 of 8 +next_level", run("advise", *arguments).stdout)


def test_a_library_gets_a_page_of_families():
    path = library()
    assert families(path) == ["nearer", "near"]  # 3 to 4 waves gains more than 4 to 5.
    assert run("advise", path, "--all").stdout.count("[next_level]") == 16
    assert sum(bool(each["advice"]) for each in kernels("advise", path)) == 16


def test_a_profile_orders_the_families():
    Path("t.csv").write_text(
        "Kernel_Name,Workgroup_Size,LDS_Block_Size,Start_Timestamp,End_Timestamp\n"
        "_Z4nearILi3EEvv,256,0,0,900\n_Z6nearerILi1EEvv,256,0,0,100\n")
    assert families(library(), "--trace", "t.csv") == ["near", "nearer"]
    assert re.search(r"90\.0% +near ", run("advise", "lib.co", "--trace", "t.csv").stdout)
