"""Each cure is applied to the source, which is then built again."""

import os
import random
from pathlib import Path

import pytest

from memory.kit import PRELUDE, memories
from toolchain import hip

ROUNDS = int(os.environ.get("GFXOCC_ROUNDS", 1))
SIZES = {"float": 4, "double": 8}
SYNC = '__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); __builtin_amdgcn_s_barrier();'


def built(kernels, *flags, target="gfx942", shape="32x8"):
    Path("k.hip").write_text(PRELUDE + "".join(
        f"KERNEL k{at}(float* data, unsigned n) {{ {body} }}\n" for at, body in enumerate(kernels)))
    found = memories(hip("k.hip", "k.o", *flags, targets=[target]), "--wg", shape)
    return [found[f"k{at}"] for at in range(len(kernels))]


def tile(kind, columns, write, read):
    return (f"__attribute__((shared)) {kind} tile[64][{columns}];"
            f" tile{write} = data[y * 32 + x]; {SYNC} data[y * 32 + x] = tile{read};")


def cycles(memory):
    return sum(each["cycles"] for each in memory["lds"])


def padding(memory):
    return next((each for each in memory["cures"] if each["kind"] == "padding"), None)


@pytest.mark.parametrize("target, flags", [("gfx942", []), ("gfx1100", ["-g"])])
def test_a_padding_gives_the_cycles_that_it_promises(target, flags):
    rng = random.Random(target)
    along_rows = ["[y][x]", "[y + 4][x]", "[2 * y + x / 16][x % 16]", "[y + 1][x + 1]"]
    down_columns = ["[x][y]", "[x][0]", "[x + 2][y + 8]", "[x % 16][y + 8 * (x / 16)]",
                    "[x / 2][x % 2]", "[x / 4][x % 4 + 4 * y]", "[31 - x][y]"]
    # Without debug information, two rows at a step look like one row of twice the length.
    down_columns += ["[2 * x][y]", "[31 - x][x]"] * len(flags)
    cases = [(rng.choice([*SIZES]), rng.choice([33, 34, 36, 40, 48, 64, 96]),
              *rng.sample([rng.choice(along_rows), rng.choice(down_columns)], 2))
             for _ in range(40 * ROUNDS)]
    before = built([tile(*case) for case in cases], *flags, target=target)
    cured = [(case, memory, padding(memory)) for case, memory in zip(cases, before)
             if padding(memory)]
    after = built([tile(kind, columns + cure["pad_bytes"] // SIZES[kind], *indices)
                   for (kind, columns, *indices), _, cure in cured], *flags, target=target)
    for (case, plain, cure), padded in zip(cured, after):
        assert cure["row_bytes"] == case[1] * SIZES[case[0]], case
        assert cure["array"] == ("tile" if flags else None), case
        assert cycles(padded) == cure["cycles_after"] < cure["cycles_before"] == cycles(plain), case
    assert len(cured) >= 0.4 * len(cases)


def test_a_diagonal_has_the_rows_of_the_other_accesses():
    def walk(columns, last="t[x + 2][48] = 1;"):
        return (f"__attribute__((shared)) int t[34][{columns}]; t[x][0] = data[x]; {last} {SYNC}"
                " data[x] = t[33 - x][x];")
    plain, padded, vague = built([walk(49), walk(51), walk(49, "")], shape="32x1")
    # Without its last column, rows of 48 and of 49 fit the addresses equally well.
    assert vague["cures"] == []
    assert max(each["ways"] for each in plain["lds"]) == 16
    cure = padding(plain)
    assert (cure["row_bytes"], cure["pad_bytes"], cure["cycles_after"]) == (196, 8, cycles(padded))


def test_a_flat_array_that_is_filled_from_end_to_end():
    def strip(row):
        return (f"__attribute__((shared)) float t[64 * {row}];"
                f' _Pragma("unroll") for (int i = 0; i < 24; ++i) t[i * 64 + x] = data[i * 64 + x];'
                f" {SYNC} data[x] = t[x * {row} + 23];")
    plain, padded = built([strip(24), strip(25)], shape="64x1")
    cure = padding(plain)
    assert (cure["row_bytes"], cure["pad_bytes"], cure["keeps_sweeps"]) == (96, 4, True)
    assert cure["cycles_after"] == cycles(padded)


def test_a_swizzle_that_is_too_short_is_lengthened():
    def swizzled(rows):
        return tile("float", 32, f"[y][x ^ y % {rows}]", f"[x][y ^ x % {rows}]")
    short, long = built([swizzled(4), swizzled(32)])
    [cure] = short["cures"]
    assert (cure["kind"], cure["row_bytes"], cure["swizzled_rows"], cure["swizzle_rows"]) == (
        "swizzle", 128, 4, 32)
    assert cure["cycles_after"] == cycles(long) < cycles(short)


def test_a_conflict_without_rows_gets_no_padding():
    [tree] = built(['_Pragma("unroll 1") for (unsigned s = 1; s < 256; s *= 2) {'
                    f" if (2 * s * x < 256) lds[2 * s * x] += lds[2 * s * x + s]; {SYNC} }}"],
                   shape="256x1")
    assert max(each["ways"] for each in tree["lds"]) > 1 and tree["cures"] == []


def test_two_arrays_with_one_fault_get_one_cure():
    [both] = built(["__attribute__((shared)) float t[2][32][32]; t[0][y][x] = data[x];"
                    f" t[1][y][x] = data[y]; {SYNC} data[x] = t[0][x][y] * t[1][x][y + 8];"])
    assert [each["kind"] for each in both["cures"]] == ["padding", "swizzle"]
