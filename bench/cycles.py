"""`gfxocc cycles`: one kernel, a whole library, and the longest trips that its budgets allow."""

from pathlib import Path

from inputs import library
from measure import GFXOCC, at_most, cost

DESCRIPTOR = """s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_next_free_vgpr 8
.amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
"""


def long_loop(path: Path, instructions: int) -> Path:
    """Sixteen waves of a loop that never stops loading and waiting."""
    step = ("global_load_b32 v1, v0, s[0:1]\nv_add_f32 v2, v2, v3\ns_waitcnt vmcnt(2)\n"
            "v_exp_f32 v3, v1\n")
    path.write_text('.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"\n.globl k\n.type k,@function\n'
                    f"k:\n{step * (instructions // 4)}s_cbranch_scc1 k\n{DESCRIPTOR}")
    return path


def cycles(folder: Path) -> None:
    alone = cost(GFXOCC, "cycles", library("rocsparse"), "-t", "gfx908",
                 "-k", "csrmmnt_general_main_kernelILj256ELj16ELj8Elidd")
    print(f"librocsparse, cycles of one kernel: {at_most(0.3, alone.seconds, 's')}")
    print(f"librocrand, cycles: {cost(GFXOCC, 'cycles', library('rocrand'), '-f', 'json')}")
    for instructions in (2_000, 20_000):
        listing = long_loop(folder / "long.s", instructions)
        print(f"A listing with a loop of {instructions:,} instructions: "
              f"{cost(GFXOCC, 'cycles', listing, '-f', 'json')}")
