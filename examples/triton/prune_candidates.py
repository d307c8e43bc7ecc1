"""Drops the autotuning candidates that spill or cannot launch, before any of them is timed."""

import gfxocc
from distances import CANDIDATES, compile_for


def flaw_of(kernel: gfxocc.Kernel) -> str | None:
    if kernel.occupancy and not kernel.occupancy.launchable:
        return f"cannot launch ({', '.join(kernel.occupancy.limited_by)})"
    if kernel.vgpr_spills or kernel.sgpr_spills:
        return f"spills {kernel.vgpr_spills} VGPRs and {kernel.sgpr_spills} SGPRs"
    return None


worth_timing = []  # For triton.autotune(configs=worth_timing, ...).
for config in CANDIDATES:
    flaw = flaw_of(gfxocc.from_triton(compile_for("gfx942", config)))
    print(f"{config.kwargs}, {config.num_warps} warps: {flaw or 'kept'}")
    if flaw is None:
        worth_timing.append(config)
