"""A kernel's answers are the same alone and among others, in every command."""

import random

import pytest

from pressure.kit import compile_hip
from program import placeless, report, run

OWN = """extern __attribute__((shared)) float given[];
static __device__ __attribute__((noinline)) float total(float* p, int n) {
  float sum = 0, some[40];
  for (int i = 0; i < 40; ++i) some[i] = p[i];
  for (int i = 0; i < n; ++i) sum += some[i % 40];
  return sum;
}
__global__ THREADS(256) void own_dynamic(float* p) {
  given[ID * 50] = p[ID];
  __builtin_amdgcn_s_barrier();
  p[ID] = given[ID];
}
__global__ THREADS(256) void own_tile(float* p, int n) {
  __attribute__((shared)) float tile[64 * 33];
  for (int round = 0; round < n; ++round) {
    tile[ID] = p[round * 256 + ID];
    __builtin_amdgcn_s_barrier();
    p[round * 256 + ID] = tile[ID % 64 * ROW];
  }
}
__global__ THREADS(256) void own_caller(float* p, int n) { p[ID * 64] = total(p, n); }
"""
BODIES = ["p[ID] *= {n};", "p[ID * {n}] = 0;", "given[ID * {n}] = 1;",
          "for (int i = 0; i < p[0]; ++i) p[i + ID] += {n};"]


def without_addresses(value):
    """Neighbours move a kernel's code, and so its distance to a callee."""
    if isinstance(value, list):
        return [without_addresses(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {key: without_addresses(each) for key, each in placeless(value).items()
            if "address" not in key or key == "address" and "accumulator" in value}


def answers(neighbours):
    rng = random.Random(neighbours)
    source = OWN + "".join(
        f"__global__ void other{n}(float* p) {{ {rng.choice(BODIES).format(n=n + 2)} }}\n"
        for n in range(neighbours))
    old, new = (compile_hip(source, "gfx942", "-gline-tables-only", f"-DROW={row}",
                            "-mcode-object-version=4", output=f"{row}.o") for row in (33, 32))
    run(new, "-f", "json", "-o", "scan.json")
    budgets = ["--min-waves", 8, "--max-lds-ways", 1, "--max-loop-spills", 0]
    commands = [*([name, new] for name in ("scan", "explain", "pressure", "memory", "cycles",
                                           "advise")),
                ["diff", old, new], ["check", new, *budgets], ["check", "scan.json", *budgets]]
    found = []
    for command in commands:
        output = report(*command, exit=None)
        rows = output.get("findings") or output.get("changes") or output["kernels"]
        found.append(without_addresses([row for row in rows if row["name"].startswith("own")]))
        assert found[-1], command
    return found


@pytest.mark.parametrize("neighbours", [20, 200])
def test_neighbours_change_no_answer(neighbours):
    for among, alone in zip(answers(neighbours), answers(0), strict=True):
        assert among == alone
