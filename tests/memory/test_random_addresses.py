"""Random indices of ids and arguments, in random types and behind random guards. Clang compiles
them, and Python evaluates them for drawn arguments and workgroups."""

import operator
import os
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

from memory.kit import PRELUDE, memories
from toolchain import hip

ROUNDS = int(os.environ.get("GFXOCC_ROUNDS", 1))
RANGES = {"int": (-2**31, 2**31), "unsigned": (0, 2**32), "long": (-2**40, 2**40)}


def quotient(a, b):
    return abs(a) // b * (1 if a >= 0 else -1)


OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_,
             "^": operator.xor, "/": quotient, "%": lambda a, b: a - quotient(a, b) * b,
             "<": operator.lt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}


def draw(rng, depth):
    """A leaf, or an operator with its two sides. `i` is the global index along x."""
    if depth == 0:
        return rng.choice(["tx", "tx", "ty", "i", "i", "g", "n"])
    sign = rng.choice("+++--***&^/%")
    right = rng.choice([2, 3, 4, 16, 31, 32, 64, 100])
    if sign in "+-^" and rng.random() < 0.7:
        right = draw(rng, rng.randrange(depth))
    elif sign in "*/%" and rng.random() < (0.7 if sign == "*" else 0.2):
        right = "m" if sign != "*" else rng.choice("nm")
    return sign, draw(rng, depth - 1), right


def in_c(tree):
    return f"({in_c(tree[1])} {tree[0]} {in_c(tree[2])})" if isinstance(tree, tuple) else str(tree)


def value_of(tree, names, limits):
    if not isinstance(tree, tuple):
        return names.get(tree, tree)
    result = OPERATORS[tree[0]](*(value_of(side, names, limits) for side in tree[1:]))
    if not limits[0] <= result < limits[1]:
        raise OverflowError
    return result


@dataclass
class Case:
    kind: str
    index: tuple
    guard: tuple | int

    def source(self, name, width):
        return (f"KERNEL {name}(float* data, {self.kind} n, {self.kind} m) {{"
                f" {self.kind} tx = x, ty = y, g = __builtin_amdgcn_workgroup_id_x(),"
                f" i = g * {width} + tx; if ({in_c(self.guard)})"
                f" lds[{in_c(self.index)}] = data[{in_c(self.index)}] = 1; }}\n")

    def waves(self, shape, wave, **given):
        """For each wave that runs the access, the byte offset of each active lane."""
        found = []
        for first in range(0, shape[0] * shape[1], wave):
            lanes = {}
            for lane in range(wave):
                ty, tx = divmod(first + lane, shape[0])
                names = given | {"tx": tx, "ty": ty, "i": given["g"] * shape[0] + tx}
                if value_of(self.guard, names, RANGES[self.kind]):
                    lanes[lane] = 4 * value_of(self.index, names, RANGES[self.kind])
            found += [lanes] if lanes else []
        return found


def draw_case(rng):
    guard = rng.choice([1, 1, ("<", "i", "n"), ("<", "tx", rng.randrange(1, 70)),
                        (rng.choice(["<", ">=", "==", "!="]), draw(rng, 1), rng.choice("nmg"))])
    return Case(rng.choice(["int", *RANGES]), draw(rng, rng.randint(1, 3)), guard)


def lds_cycles(lanes, wave):
    groups = [{at for lane, at in lanes.items() if lane // 32 == group}
              for group in range(wave // 32)]
    return sum(max(Counter(at // 4 % 32 for at in each).values(), default=1) for each in groups)


def segments(waves, pick):
    """Nothing is known of the alignment of what the lanes share."""
    return max(pick(len({(at + shift) // 64 for at in lanes.values()}) for shift in range(0, 64, 4))
               for lanes in waves)


def check(memory, waves, wave, arguments, seen):
    """`exact` is for the worst wave of the worst workgroup, so one workgroup may stay below it."""
    [shared], [access] = memory["lds"], memory["global"]
    if shared["cycles"] is not None:
        assert shared["min_cycles"] <= max(lds_cycles(each, wave) for each in waves) <= (
            shared["cycles"])
    if shared["certainty"] == "exact":
        assert max(lds_cycles(each, wave) for each in waves) == shared["cycles"]
    if access["certainty"] in ("exact", "up_to"):
        assert segments(waves, min) <= access["segments"]
    if access["certainty"] == "exact":
        assert access["segments"] <= segments(waves, max)
    for by in filter(None, (shared["stride_by"], access["stride_by"])):
        steps = [lanes[lane + 1] - lanes[lane] for lanes in waves for lane in lanes
                 if lane + 1 in lanes]
        # A guard may leave only the lanes at which one row ends and the next begins.
        if len(steps) >= 8:
            assert Counter(steps).most_common(1)[0][0] == by["bytes"] * arguments[by["argument"]]
            seen["stride_by"] += 1
    seen[access["certainty"]] += 1


@pytest.mark.parametrize("target, shape", [("gfx942", (128, 2)), ("gfx906", (16, 16)),
                                           ("gfx1100", (32, 4)), ("gfx1201", (64, 3))])
def test_no_answer_is_wrong(target, shape):
    rng = random.Random(target)
    wave = 64 if target.startswith("gfx9") else 32
    cases = [draw_case(rng) for _ in range(40 * ROUNDS)]
    Path("k.hip").write_text(PRELUDE + "".join(
        case.source(f"k{at}", shape[0]) for at, case in enumerate(cases)))
    options = hip("k.hip", "k.o", targets=[target]), "--wg", "{}x{}".format(*shape)
    symbolic, given = memories(*options), memories(*options, "--arg", "1=1000", "--arg", "2=24")

    seen = Counter()
    for at, case in enumerate(cases):
        least = 0 if case.kind == "unsigned" else -300
        launches = [(symbolic, rng.randrange(least, 3000), rng.randrange(1, 300), group)
                    for group in (0, rng.randrange(20))]
        for found, n, m, group in [*launches, (given, 1000, 24, 0), (given, 1000, 24, 3)]:
            try:
                waves = case.waves(shape, wave, n=n, m=m, g=group)
            except OverflowError:
                continue
            if waves:
                try:
                    check(found[f"k{at}"], waves, wave, {1: n, 2: m}, seen)
                except AssertionError as error:
                    pytest.fail(f"{case.source(f'k{at}', shape[0])}n={n} m={m} g={group} "
                                f"given={found is given}\n{error}")
    assert seen["stride_by"] > 0 and seen["exact"] > 20 and seen["unknown"] < 0.1 * seen.total()
