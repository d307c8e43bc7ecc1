"""Drops the autotuning candidates that spill or cannot launch, and puts the others in order, before
any of them is timed."""

import gfxocc
from distances import CANDIDATES, compile_for


def flaw_of(kernel: gfxocc.Kernel) -> str | None:
    if kernel.occupancy and not kernel.occupancy.launchable:
        return f"cannot launch ({', '.join(kernel.occupancy.limited_by)})"
    if kernel.vgpr_spills or kernel.sgpr_spills:
        return f"spills {kernel.vgpr_spills} VGPRs and {kernel.sgpr_spills} SGPRs"
    return None


def matrix_share(kernel: gfxocc.Kernel) -> float:
    """Of the hot loop's cycles. It is an estimate, good for an order and not for a choice."""
    return kernel.cycles.busy.matrix if kernel.cycles and kernel.cycles.busy else 0


kept = []
for config in CANDIDATES:
    kernel = gfxocc.from_triton(compile_for("gfx942", config))
    flaw = flaw_of(kernel)
    print(f"{config.kwargs}, {config.num_warps} warps: {flaw or 'kept'}")
    if flaw is None:
        print(f"  its matrix pipe is busy for {matrix_share(kernel):.0%} of a trip")
        kept.append((matrix_share(kernel), config))
    for advice in kernel.advice or []:
        if advice.edit:
            print(f"  a candidate to add has {advice.edit}, against {advice.code}")

# For triton.autotune(configs=worth_timing, ...).
worth_timing = [config for _, config in sorted(kept, key=lambda each: -each[0])]
