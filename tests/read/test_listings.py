"""Assembly and IR: counts, expressions, the call graph, and input that breaks LLVM."""

import random
import re
from pathlib import Path

import pytest

from program import codes, kernel, kernels, note, placeless, report, run, without
from toolchain import EXAMPLES, code_object, handwritten_kernel, hip, ir_function, llc, tool


def function(name, vgprs=0, agprs=0, **options):
    return ir_function(name, vgprs=vgprs, agprs=agprs, size=(1, 512), **options)


MODULE = "".join([
    function("own", 9, 32),
    function("least", 1),
    function("both", 40, 16),
    function("full", 256, 256),
    function("leaf", 9, 32, kernel=False),
    function("wide", 32, 9, kernel=False),
    function("middle", kernel=False, calls=["leaf"]),
    function("through", calls=["middle"]), "declare void @elsewhere()\n",
    function("unknown", calls=["elsewhere"])
])

# Total, blocks, AccumOffset and waves.
EXPECTED = {
    "gfx908": {"own": (32, 7, None, 8), "through": (32, 7, None, 8), "least": (1, 0, None, 10),
               "both": (40, 9, None, 6), "full": (256, 63, None, 1), "unknown": (32, 7, None, 8)},
    "gfx90a": {"own": (44, 5, 12, 8), "through": (44, 5, 12, 8), "least": (1, 0, 4, 8),
               "both": (56, 6, 40, 8), "full": (512, 63, 256, 1), "unknown": (64, 7, 32, 8)},
}

# A fault that the assembler cannot go past, so that the counts come from the text.
REFUSED = ".err"


def listing(vgprs="24", before="", after="", body="s_endpgm", target="gfx90a"):
    return Path("k.s").write_text(f""".amdgcn_target "amdgcn-amd-amdhsa--{target}"
{before}
.text
k:
{body}
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr {vgprs}  // a comment
  ; .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 20 /* another */
  {".amdhsa_accum_offset 4" if target == "gfx90a" else ""}
.end_amdhsa_kernel
{after}
""") and "k.s"


@pytest.mark.parametrize("target", EXPECTED)
def test_ir_bitcode_listing_and_object_agree(target):
    Path("m.ll").write_text(MODULE)
    tool("llvm-as", "m.ll")
    for path in ["m.ll", "m.bc", llc(MODULE, "m.s", target), llc(MODULE, "m.o", target)]:
        assert {k["name"]: (k["total_vgprs"], k["compiler"]["vgpr_blocks"],
                            k["compiler"]["accum_offset"], k["compiler"]["waves"])
                for k in kernels(path, "-t", target)} == EXPECTED[target], path
    assert "LLVM 22." in note(kernel("m.ll", "-t", target, "-k", "^own"), "compiled_here")
    totals = {f["name"]: f["total_vgprs"] for f in report("m.s")["functions"]}
    assert totals["wide"] == {"gfx908": 32, "gfx90a": 41}[target]


def test_who_sets_each_count():
    result = report(llc(MODULE, "m.s", "gfx90a"))
    set_by = {k["name"]: k["set_by"] for k in result["kernels"]}
    assert set_by["own"] == {"vgprs": "own", "agprs": "own", "sgprs": "own"}
    assert (set_by["through"]["vgprs"], set_by["through"]["agprs"]) == ("leaf", "leaf")
    assert set_by["unknown"]["agprs"] == "amdgpu.max_num_agpr"
    assert {f["name"]: f["calls"] for f in result["functions"]} == \
        {"leaf": [], "wide": [], "middle": ["leaf"]}
    assert re.search(r"^middle +gfx90a +9 +32 +44 .* leaf$", run("m.s", "--functions").stdout, re.M)
    tree = run("explain", "m.s", "-k", "through|unknown").stdout
    assert re.search(r"└─ middle.*\n   └─ leaf .*sets the VGPRs and AGPRs", tree)
    assert "elsewhere" in tree and "unknown callee" in tree


def test_an_older_listing_has_its_calls_in_the_instructions():
    ir = function("leaf", 50, kernel=False) + function("k", calls=["leaf"])
    assert kernel(llc(ir, "m.s", "gfx90a", version=19))["set_by"]["vgprs"] == "leaf"


def test_recursion_is_marked():
    ir = (function("ping", 60, kernel=False, calls=["pong"]) + function("k", calls=["ping"])
          + function("pong", kernel=False, calls=["ping"]))
    result = report(llc(ir, "m.s", "gfx942"))
    assert [f["recursive"] for f in result["functions"]] == [True, True]
    assert result["kernels"][0]["dynamic_stack"]
    tree = run("explain", "m.s").stdout
    assert "recursive" in tree and "dynamic stack" in tree


@pytest.mark.parametrize("target", ["gfx908", "gfx942", "gfx1100"])
def test_object_assembly_and_remarks_agree(target):
    source = EXAMPLES / "signal.hip"
    built = hip(source, "k.o", "-Rpass-analysis=kernel-resource-usage", targets=[target])
    listed = kernels(hip(source, "k.s", "-S", targets=[target]))
    for code, text, remark in zip(kernels(built), listed, kernels("k.o.log", "-t", target),
                                  strict=True):
        for key in ["name", "vgprs", "agprs", "total_vgprs", "sgprs", "lds_bytes", "scratch_bytes",
                    "vgpr_spills", "dynamic_stack", "occupancy"]:
            assert code[key] == text[key] == remark[key], key
        assert code["compiler"]["waves"] == text["compiler"]["waves"] == remark["compiler"]["waves"]
        assert "not_assembled" not in codes(text)


def test_macros_includes_and_later_symbols():
    Path("use.inc").write_text(".macro use n\nv_mov_b32 v\\n, 0\n.endm\n")
    assert kernel(listing(".amdgcn.next_free_vgpr", '.include "use.inc"',
                          body="use 39"))["total_vgprs"] == 40
    late = listing("max(totalnumvgprs(a, v), 1)", after=".set a, 32\n.set v, or(8, 1)")
    assert kernel(late)["total_vgprs"] == 44


def test_expressions_are_evaluated_as_the_assembler_does():
    rng = random.Random(3)

    def expression(depth):
        if depth == 0:
            return rng.choice(["3", "17", "0x2a", "x", "-5", "~x", "!x"])
        a, b = expression(depth - 1), expression(rng.randrange(depth))
        operator = rng.choice(["+", "-", "*", "&", "|", "^", "==", "<", ">=", "&&", "||"])
        return rng.choice([f"{a} {operator} {b}", f"({a}){operator}{b}", f"{a} / 3", f"{a} << 2",
                           f"max({a}, {b})", f"or({a}, {b})", f"alignto(({a}) & 255, 12)",
                           f"occupancy(8, 8, 512, 8, 8, ({a}) & 127, ({b}) & 511)",
                           f"extrasgprs(({a}) & 1, ({b}) & 1, 0)"])

    blocks = "".join(
        f"k{n}:\n.amdhsa_kernel k{n}\n.amdhsa_next_free_vgpr 4\n.amdhsa_accum_offset 4\n"
        f".amdhsa_next_free_sgpr 8\n.amdhsa_private_segment_fixed_size "
        f"({expression(3)}) & 0xffff\n.end_amdhsa_kernel\n" for n in range(300))
    assembled = kernels(listing(before=".set x, 9", after=blocks))
    from_text = kernels(listing(before=".set x, 9", after=blocks, body=REFUSED))
    assert "not_assembled" not in codes(assembled[0]) and "not_assembled" in codes(from_text[0])
    assert {k["name"]: k["scratch_bytes"] for k in from_text} == \
        {k["name"]: k["scratch_bytes"] for k in assembled}


def test_nested_conditions_are_followed_as_the_assembler_does():
    rng = random.Random(4)

    def branches(depth):
        if depth == 0:
            return f".set x, (x * 3 + {rng.randrange(1, 99)}) & 0xffff\n"
        heads = [f".if {rng.randrange(2)}", f".elseif {rng.randrange(2)}", ".else"]
        return "".join(f"{head}\n{branches(depth - 1)}" for head in heads) + ".endif\n"

    text = ".set x, 0\n" + "".join(branches(3) for _ in range(20))
    assembled, from_text = (kernel(listing("x % 500 + 4", before=text, body=body))
                            for body in ("s_nop 0", REFUSED))
    assert "not_assembled" not in codes(assembled) and "not_assembled" in codes(from_text)
    assert from_text["total_vgprs"] == assembled["total_vgprs"]


@pytest.mark.parametrize("old, new", [
    ("s_endpgm", "s_from_the_future"),
    ('"amdgcn-amd-amdhsa', '"amdgpu9.0a-amd-amdhsa'),
    (".set wide.num_vgpr, 32", ".set wide.num_vgpr, min(32, 99)"),
])
def test_what_llvm_cannot_assemble_scans_from_its_directives(old, new):
    original = llc(MODULE, "m.s", "gfx90a")
    Path("new.s").write_text(original.read_text().replace(old, new))
    for assembled, read in zip(kernels(original), kernels("new.s"), strict=True):
        del read["notes"][codes(read).index("not_assembled")]
        if new == "s_from_the_future" and read["scratch_bytes"]:
            assert read["notes"].pop()["code"] == "hidden_code"
            assembled["notes"] = [each for each in assembled["notes"]
                                  if each["code"] != "hidden_code"]
        assert without(placeless(read), "code_hash") == without(placeless(assembled), "code_hash")


def test_a_target_that_only_newer_llvms_know():
    record = kernel(listing("min(100, 200)", target="gfx1310"))
    assert (record["total_vgprs"], record["occupancy"]["waves_per_simd"]) == (100, 8)
    assert {"not_assembled", "provisional_target"} <= set(codes(record))


def test_a_listing_without_a_target_takes_it_from_the_option():
    Path("k.s").write_text(Path(listing(target="gfx906")).read_text().split("\n", 1)[1])
    assert (kernel("k.s")["total_vgprs"], kernel("k.s")["occupancy"]) == (24, None)
    assert kernel("k.s", "-t", "gfx906")["occupancy"]["waves_per_simd"] == 10


def test_stale_comments_are_not_believed():
    text = llc(function("k", 60), "m.s", "gfx906").read_text()
    Path("m.s").write_text(text.replace("next_free_vgpr 60", "next_free_vgpr 128"))
    assert kernel("m.s")["compiler"]["waves"] == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_saved_on_windows(encoding):
    Path("m.ll").write_text(MODULE)
    for path in [Path("m.ll"), llc(MODULE, "m.s", "gfx90a")]:
        clean = kernels(path, "-t", "gfx90a")
        path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
        assert kernels(path, "-t", "gfx90a") == clean


@pytest.mark.parametrize("trouble", [
    {"vgprs": "occupancy(8,8)"}, {"vgprs": "alignto(8,0)"}, {"vgprs": "nowhere"},
    {"after": ".set a, max(nowhere, 1)"}, {"vgprs": "a", "after": ".set a, b\n.set b, a"},
    {"body": ".fill 100000000000, 4, 1"}, {"body": ".rept 2000000000\ns_nop 0\n.endr"},
    {"body": ".rept 99999\n.rept 99999\n.set a, 1\n.endr\n.endr"},
], ids=lambda trouble: str(trouble)[:30])
def test_input_that_breaks_llvm_is_an_error(trouble, tmp_path):
    (tmp_path / "tmp").mkdir()
    result = report(listing(**trouble), code_object("good.co"), "--time-limit", 1, exit=3,
                    env={"TMPDIR": str(tmp_path / "tmp")})
    assert [k["file"] for k in result["kernels"]] == ["good.co"]
    assert [error["file"] for error in result["errors"]] == ["k.s"]
    assert not list((tmp_path / "tmp").iterdir())


def test_ir_is_compiled_for_its_own_target_or_for_each_that_is_named():
    module = hip(EXAMPLES / "signal.hip", "k.ll", "-S", "-emit-llvm", targets=["gfx90a"])
    assert kernel(module, "-k", "scale")["target"] == "gfx90a"
    own, other = kernels(module, "-k", "scale", "-t", "gfx90a,gfx1100")
    assert (own["target"], other["target"], other["wave_size"]) == ("gfx90a", "gfx1100", 32)
    assert "made for gfx90a" in note(other, "compiled_here")


@pytest.mark.parametrize("text, cause", [
    (MODULE, "give it with -t"),
    ("define amdgpu_kernel void @k() {\n  frobnicate\n}\n", "line 2"),
    ('target triple = "x86_64-pc-linux-gnu"\n', "not for an AMD GPU"),
], ids=["no-target", "invalid", "host"])
def test_ir_that_cannot_be_compiled_says_why(text, cause):
    Path("m.ll").write_text(text)
    assert cause in run("m.ll", exit=3).stderr


@pytest.mark.parametrize("instruction, exit", [("ds_read_b32 v0, v1", 1), ("v_mov_b32 v0, v1", 0),
                                               ("ds_bpermute_b32 v0, v1, v2", 0)])
def test_the_text_alone_shows_dynamic_lds(instruction, exit):
    text = '.amdgcn_target "amdgcn-amd-amdhsa--gfx1399"\n'
    text += handwritten_kernel(instruction, group_segment_fixed_size=0)
    run("check", "-", "--max-lds", "1k", input=text, exit=exit)
