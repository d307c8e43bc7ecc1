"""Listings that are spread over files."""

import gzip
from pathlib import Path

import pytest

from program import kernel, kernels, note, run
from toolchain import handwritten_kernel, handwritten_metadata
from wrappers import tar, written, zipped

TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx906"\n'
METADATA = handwritten_metadata(max_flat_workgroup_size=64, sgpr_count=8, vgpr_count=8)


def tree(files):
    return {name: written(f"src/{name}", text.encode()).read_bytes()
            for name, text in files.items()}


def lines_in(*arguments):
    """The text of the source line of each instruction."""
    listed = kernel("pressure", *arguments, "--instructions")["pressure"]["instructions"]
    return [Path(each["file"]).read_text().splitlines()[each["line"] - 1].split(";")[0].strip()
            for each in listed]


def test_each_instruction_has_its_own_file_and_line():
    tree({"k.s": TARGET + handwritten_kernel(
              's_nop 1\n  .include "inc/outer.inc" /* two\nlines */\ns_nop 5\n; .include "no"\n'
              "pause\n.include \"inc/inner.inc\"\ns_nop 6"),
          "inc/outer.inc": '\n\ns_nop 2\r\n.include "inner.inc"\r\ns_nop 4\r\n'
                           ".macro pause\ns_nop 7\n.endm",
          "inc/inner.inc": "; A comment.\ns_nop 3"})
    assert lines_in("src/k.s") == [*(f"s_nop {n}" for n in range(1, 6)), "pause", "s_nop 3",
                                   "s_nop 6", "s_endpgm"]


def test_a_line_that_is_left_out_is_named_with_its_file():
    tree({"k.s": TARGET + handwritten_kernel('.include "new.inc"'), "new.inc": "\nv_unheard v0\n"})
    assert "line 2 of src/new.inc" in note(kernel("src/k.s"), "not_assembled")


@pytest.mark.parametrize("main", ["a.s", "z.s"])
@pytest.mark.parametrize("metadata", ["", METADATA])
def test_an_included_kernel_counts_once_wherever_the_files_are(main, metadata):
    files = tree({main: '.include "parts/m.s"\n' + metadata,
                  "parts/m.s": TARGET + handwritten_kernel()})
    for inputs in [[f"src/{main}"], ["src"], ["src/parts/m.s", f"./src/{main}"],
                   [zipped("src.zip", files)], [written("src.tgz", gzip.compress(tar(files)))]]:
        record = kernel(*inputs)
        assert (record["member"] or record["file"]).endswith(main), inputs
        assert record["workgroup_size"] == (64 if metadata else 256), inputs
    assert kernel("src/parts/m.s")["name"] == "k"


def test_a_kernel_that_a_condition_leaves_out_is_still_read():
    other = handwritten_kernel().replace(" k", " other").replace("\nk:", "\nother:")
    tree({"a.s": TARGET + handwritten_kernel() + '.ifdef MORE\n.include "b.s"\n.endif\n',
          "b.s": TARGET + other})
    assert [k["name"] for k in kernels("src")] == ["k", "other"]


def test_files_that_include_each_other_are_not_both_dropped():
    tree({"a.s": f'.ifndef A\nA = 1\n{TARGET}.include "b.s"\n.endif\n',
          "b.s": f'.ifndef B\nB = 1\n.include "a.s"\n{handwritten_kernel()}.endif\n'})
    assert kernel("src")["file"] == "src/a.s"


def test_an_included_file_may_be_empty_but_not_damaged():
    tree({"k.s": TARGET + handwritten_kernel('.include "more.inc"'), "more.inc": ""})
    assert kernel("src")["name"] == "k"
    written("src/more.inc", bytes(4096))
    assert "src/more.inc is not text" in run("src", exit=3).stderr


def test_includes_that_multiply_are_refused():
    tree({f"{n}.inc": f'.include "{n + 1}.inc"\n' * 2 + ";" * 50000 for n in range(40)}
         | {"40.inc": "", "k.s": TARGET + handwritten_kernel('.include "0.inc"')})
    assert "256 MiB" in run("src/k.s", exit=3).stderr
