"""The figures in the comments of the sample banks.hip."""

import pytest

from memory.kit import memories
from toolchain import hip

TARGETS = ["gfx942", "gfx950", "gfx1100", "gfx1201"]

# For each of those targets, the ways, cycles and ideal cycles of every such access.
UNIT = [(1, 2, 2)] * 2 + [(1, 1, 1)] * 2
WIDE_STORE = [(1, 8, 8)] * 2 + [(1, 4, 4)] * 2
FIGURES = {
    "unit_stride": {"write": UNIT, "read": UNIT},
    "stride_2": dict.fromkeys(["write", "read"], [(2, 4, 2)] * 2 + [(2, 2, 1)] * 2),
    "stride_32": dict.fromkeys(["write", "read"], [(32, 64, 2)] * 2 + [(32, 32, 1)] * 2),
    "float4_unit": {"write": WIDE_STORE, "read": [(1, 8, 8)] + [(1, 4, 4)] * 3},
    "float4_stride_2": {"write": [(2, 16, 8)] * 2 + [(2, 8, 4)] * 2,
                        "read": [(2, 16, 8)] + [(2, 8, 4)] * 3},
    "float4_groups": {"write": WIDE_STORE, "read": [(2, 16, 8), (2, 8, 4), (2, 8, 4), (1, 4, 4)]},
    "broadcast": {"write": UNIT, "read": UNIT},
    "loop_carried": {"write": UNIT, "read": [(4, 8, 2)] * 2 + [(4, 4, 1)] * 2},
    "reduce_sequential": {"write": UNIT, "read": UNIT},
}


def figures(accesses):
    assert {each["certainty"] for each in accesses} == {"exact"}
    return {(each["ways"], each["cycles"], each["ideal_cycles"]) for each in accesses}


def of_kind(memory, kind):
    return [each for each in memory["lds"] if each["kind"] == kind]


@pytest.mark.parametrize("at, target", enumerate(TARGETS))
def test_every_figure(samples, at, target):
    built = hip(samples / "kernels/banks.hip", "k.o", targets=[target])
    found, groups = memories(built), 2 if target.startswith("gfx9") else 1
    for name, kinds in FIGURES.items():
        for kind, expected in kinds.items():
            assert figures(of_kind(found[name], kind)) == {expected[at]}, (name, kind)

    tree = found["reduce_interleaved"]["lds"]
    in_loop = [each for each in tree if each["loop_depth"] > 0]
    assert figures(in_loop) == {(8, 9, 2) if groups == 2 else (8, 8, 1)}
    assert {each["min_cycles"] for each in in_loop} == {groups}
    assert figures([each for each in tree if each["loop_depth"] == 0]) == {UNIT[at]}

    for name, kind, reason in [("runtime_stride", "read", "runtime_stride"),
                               ("histogram_bins", "atomic", "loaded")]:
        assert [(each["reason"], each["ways"]) for each in of_kind(found[name], kind)] == [
            (reason, None)]
        assert figures([each for each in found[name]["lds"] if each["kind"] != kind]) == {UNIT[at]}

    assert (found["transpose_plain"]["shape"], found["transpose_plain"]["shape_from"]) == (
        [32, 8, 1], "inferred")
    tiles = memories(built, "-k", "transpose", "--wg", "32x8")
    plain = tiles["transpose_plain"]
    assert len(of_kind(plain, "read")) == 2
    assert figures(of_kind(plain, "read")) == {(32, 64 * groups, 2 * groups)}
    assert figures(of_kind(plain, "write")) == {(1, 2 * groups, 2 * groups)}
    assert plain["cures"][0]["added_bytes"] == 128
    for name in "transpose_padded", "transpose_swizzled":
        assert {ways for ways, _, _ in figures(tiles[name]["lds"])} == {1}
    assert len(of_kind(tiles["transpose_swizzled"], "read")) == 4
