"""Seeded random kernels against the live-ins of llc's basic blocks."""

import os
from collections import Counter
from pathlib import Path

import pytest

from pressure import llc_oracle, random_kernels
from pressure.kit import assemble, kernels
from toolchain import tool

TARGETS = ["gfx803", "gfx908", "gfx942", "gfx1030", "gfx1100", "gfx1200"]
KERNELS_PER_TARGET = int(os.environ.get("GFXOCC_RANDOM_KERNELS", 12))


def compare(target, seeds, *llc_flags):
    """For each kernel, a list of (block, what gfxocc finds live at its start)."""
    ir = random_kernels.compile_to_ir(target, seeds)
    llc = ["llc", f"-mcpu={target}", *llc_flags, ir, "-o", "-"]
    functions = llc_oracle.functions_of(tool(*llc, "-stop-after=branch-relaxation").stdout)
    Path("k.s").write_text(llc_oracle.label_blocks(tool(*llc).stdout))
    code = assemble(Path("k.s"), target)
    addresses = llc_oracle.block_addresses(tool("llvm-readelf", "-sW", code).stdout)

    compared = []
    for kernel in kernels(code, "--instructions"):
        name, pressure = kernel["name"], kernel["pressure"]
        assert not pressure["approximate"]
        assert pressure["peak"]["total_vgprs"] <= kernel["total_vgprs"]
        llc_oracle.drop_stale_live_ins(functions[name])
        live = {each["address"]: each["live_before"] for each in pressure["instructions"]}
        # An empty block shares its address with the next, which is the one that is compared.
        blocks = {at: functions[name][number]
                  for (function, number), at in sorted(addresses.items()) if function == name}
        compared.append([(block, llc_oracle.expand(live[at]))
                         for at, block in blocks.items() if at in live])
    assert len(compared) == len(seeds)
    return compared


def assert_same_sgprs(compared):
    """Machine code does not show where llc starts an undefined value, so those may differ."""
    for kernel in compared:
        undefined = set().union(*(block.undefined for block, _ in kernel))
        for block, live in kernel:
            assert llc_oracle.scalars(block.live_in) <= live | undefined
            assert llc_oracle.scalars(live) <= block.live_in | undefined


def peak_errors(compared):
    def vectors(registers):
        return len(registers - llc_oracle.scalars(registers))

    return [max(vectors(live) for _, live in kernel)
            - max(vectors(block.live_in) for block, _ in kernel) for kernel in compared]


def test_live_registers_are_llcs():
    compared = []
    for n, target in enumerate(TARGETS):
        compared += compare(target, range(n * KERNELS_PER_TARGET, (n + 1) * KERNELS_PER_TARGET))
    errors = peak_errors(compared)
    print(f"{sum(map(len, compared))} blocks; errors of the peak: {Counter(errors)}")
    assert_same_sgprs(compared)
    assert errors.count(0) >= 0.9 * len(errors)
    assert max(map(abs, errors)) <= 2


@pytest.mark.parametrize("target", ["gfx908", "gfx1200"])
def test_long_branches_change_nothing(target):
    compared = compare(target, range(3), "-amdgpu-s-branch-bits=6")
    assert "s_setpc_b64" in Path("k.s").read_text()
    assert_same_sgprs(compared)
    assert max(map(abs, peak_errors(compared))) <= 2
