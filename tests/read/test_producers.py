"""Which LLVM made a kernel's code, where a device library has left its mark too."""

import pytest

from program import kernel
from toolchain import ir_function, link, llc

TRITON = """
!llvm.dbg.cu = !{!7}
!llvm.module.flags = !{!9}
!7 = distinct !DICompileUnit(language: DW_LANG_C, file: !8, producer: "triton",
                             emissionKind: FullDebug, retainedTypes: !{!10})
!8 = !DIFile(filename: "k.py", directory: ".")
!9 = !{i32 2, !"Debug Info Version", i32 3}
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
"""


def producers(versions, more="", version=22):
    """What gfxocc says of the listing and of the linked code object."""
    ir = ir_function() + more + f"!llvm.ident = !{{{', '.join(f'!{each}' for each in versions)}}}\n"
    ir += "".join(f'!{each} = !{{!"AMD clang version {each}.0.0git"}}\n' for each in versions)
    paths = [llc(ir, "k.s", "gfx906", version=version),
             link("k.co", llc(ir, "k.o", "gfx906", version=version))]
    return [kernel(path)["compiler"]["llvm"] for path in paths]


@pytest.mark.parametrize("versions", [(22, 19), (19, 22), (20, 22, 17)])
def test_the_newest_compiler_made_the_code(versions):
    assert producers(versions) == [22, 22]


def test_a_newer_linker_did_not():
    assert producers((19, 17), version=19) == [19, 19]


def test_clangs_mark_in_a_triton_kernel_is_the_librarys():
    assert producers((17,), TRITON) == [22, 22]
