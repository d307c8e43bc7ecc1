import pickle
from keyword import iskeyword
from pathlib import Path

import pytest

from advised import built, command_for, window
from memory.kit import build
from program import report
from toolchain import EXAMPLES, code_object, hip, ir_function, llc, readelf_kernels

SIGNAL = EXAMPLES / "signal.hip"


def assert_mirrors(value, json):
    """Every key of the JSON is an attribute with its value, so a new key cannot be forgotten."""
    if isinstance(json, dict):
        for key in json:
            assert_mirrors(getattr(value, key + "_" if iskeyword(key) else key), json[key])
        for key, hint in type(value).__annotations__.items():
            assert json.get(key.rstrip("_")) is not None or "None" in str(hint), key
    elif isinstance(json, list):
        for item, json_item in zip(value, json, strict=True):
            assert_mirrors(item, json_item)
    else:
        assert value == json


def test_scan_gives_the_metadatas_counts(gfxocc):
    path = code_object("k.hsaco", vgprs=100, sgprs=40, lds=4096)
    [stated], [found] = readelf_kernels(path), gfxocc.scan(path).kernels
    assert (found.name, found.file) == ("k", "k.hsaco")
    assert (found.total_vgprs, found.sgprs, found.lds_bytes) == (
        stated[".vgpr_count"], stated[".sgpr_count"], stated[".group_segment_fixed_size"])


def test_scan_mirrors_the_json(gfxocc):
    hip(SIGNAL, "signal.hipfb", targets=["gfx90a:xnack-", "gfx1100"])
    llc(ir_function("f", vgprs=70, kernel=False) + ir_function(calls=["f"]), "calls.s", "gfx942")
    Path("trace.csv").write_text(
        "Kernel_Name,Workgroup_Size,LDS_Block_Size,Grid_Size,Start_Timestamp,End_Timestamp\n"
        "k,128,0,1280,10,30\nelsewhere,64,0,64,40,50\n")
    with pytest.warns(UserWarning, match="elsewhere"):
        result = gfxocc.scan("signal.hipfb", "calls.s", trace="trace.csv")
    assert result.functions and result.unmatched
    assert_mirrors(result, report("signal.hipfb", "calls.s", "--trace", "trace.csv"))


def test_pressure_mirrors_the_json(gfxocc):
    hip(SIGNAL, "spills.hipfb", "-gline-tables-only", "-DTAPS=64", "-DWAVES=8")
    hip(SIGNAL, "plain.hipfb", "-DTAPS=64")
    llc(ir_function(vgprs=9), "k.mir.s", "gfx942", "-stop-after=machine-scheduler").rename("k.mir")
    inputs = ["spills.hipfb", "plain.hipfb", "k.mir"]
    result = gfxocc.pressure(*inputs, instructions=True)
    assert any(kernel.pressure.spills for kernel in result.kernels)
    assert_mirrors(result, report("pressure", *inputs, "--instructions"))


def test_diff_takes_bytes_on_both_sides(gfxocc):
    old, new = code_object("old", lds=16384), code_object("new", lds=16640)
    assert_mirrors(gfxocc.diff(old, new), report("diff", old, new))
    [change] = gfxocc.diff(old.read_bytes(), bytearray(new.read_bytes())).changes
    assert (change.verdict, change.file, change.before.file) == ("worse", "<bytes>", "<bytes>")
    assert (change.before.occupancy.workgroups, change.after.occupancy.workgroups) == (4, 3)


def test_options_select_and_launch(gfxocc):
    hip(SIGNAL, "signal.hipfb", targets=["gfx90a", "gfx942", "gfx1100"])
    found = gfxocc.scan("signal.hipfb", target=["MI300X", "gfx1100"], kernel="-|scale", llvm=19,
                        workgroup_size=64, dynamic_lds_bytes=0, jobs=None).kernels
    assert sorted(kernel.target for kernel in found) == ["gfx1100", "gfx942"]
    for kernel in found:
        assert (kernel.workgroup_size, kernel.dynamic_lds_bytes) == (64, 0)
        assert kernel.compiler.llvm == 19


def test_a_configuration_is_read_only_when_named(gfxocc):
    Path("gfxocc.toml").write_text("[[kernel]]\nworkgroup_size = 64\n")
    path = code_object("k.hsaco")
    assert gfxocc.scan(path).kernels[0].workgroup_size == 256
    assert gfxocc.scan(path, config=Path("gfxocc.toml")).kernels[0].workgroup_size == 64


@pytest.mark.parametrize("name", ["-", "--", "--help", "-t", "calc", "[a,b]", "$(a b)", "\udcff"])
def test_any_path_is_a_path(gfxocc, name):
    code_object("k.hsaco").rename(name)
    assert [kernel.name for kernel in gfxocc.scan(name).kernels] == ["k"]


def test_an_unreadable_input_raises_with_what_was_read(gfxocc):
    with pytest.raises(gfxocc.InputError, match=r"(?s)^missing: .*\n<bytes>: ") as caught:
        gfxocc.scan(code_object("k.hsaco"), "missing", b"no kernel")
    assert [kernel.name for kernel in caught.value.report.kernels] == ["k"]
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_wrong_arguments_raise(gfxocc):
    path = code_object("k.hsaco")
    with pytest.raises(gfxocc.UsageError, match="unknown target 'gfx1'"):
        gfxocc.scan(path, target="gfx1")
    with pytest.raises(gfxocc.UsageError, match="PATH is required"):
        gfxocc.scan()
    with pytest.raises(gfxocc.UsageError, match="compiled for an AMD GPU"):
        gfxocc.from_triton(path)


def test_memory_takes_the_kernels_arguments(gfxocc):
    built = build(["data[x * n] = 1;"])
    [open_], [given] = (gfxocc.memory(built, args=args).kernels[0].memory.global_
                        for args in (None, {1: 100}))
    assert (open_.stride_by.argument, open_.stride_by.bytes, given.stride) == (1, 4, 400)


def test_memory_and_the_bank_model_agree(gfxocc):
    built = hip(SIGNAL, "pad.o", "-DPAD=0")
    found = gfxocc.memory(built, kernel="transpose<64", workgroup_size=(256, 1))
    assert_mirrors(found, found.to_dict())
    column = gfxocc.bank_cost("gfx942", "ds_read_b32", [256 * lane for lane in range(64)])
    assert (column.ways, column.cycles, column.ideal_cycles) == (32, 64, 2)
    assert max(access.ways for access in found.kernels[0].memory.lds) == column.ways


def test_cycles_are_those_of_the_program(gfxocc):
    built = hip(SIGNAL, "signal.o", "-gline-tables-only")
    found = gfxocc.cycles(built, instructions=True, workgroup_size=256)
    assert_mirrors(found, report("cycles", built, "--instructions", "--wg", 256))
    assert found.kernels[0].cycles.waits[0].loads[0].counter == "vmem"


def test_families_and_exclusion(gfxocc):
    hip(SIGNAL, "signal.hipfb", targets=["gfx90a", "gfx942"])
    found = gfxocc.scan("signal.hipfb", group="family", exclude="scale")
    assert sorted(family.name for family in found.families) == ["smooth", "transpose"]
    assert_mirrors(found, report("signal.hipfb", "--group", "family", "--exclude", "scale"))


def test_advice_from_a_binary_and_from_a_command(gfxocc):
    command = command_for(window(140, bound=1024))
    [proved] = gfxocc.advise(command=command, workgroup_size=256).kernels[0].advice
    assert (proved.basis, proved.change.max_workgroup_size) == ("compiled", 256)
    Path(built(window(140, bound=1024))).rename("-k.o")
    found = gfxocc.advise("-k.o", workgroup_size=(256, 1))
    assert found.kernels[0].advice[0].change == proved.change
    assert_mirrors(found, report("advise", "./-k.o", "--wg", "256x1"))
