"""A Triton kernel with its autotuning candidates. Compiling it needs no GPU."""

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, CompiledKernel

FEATURES = 256

CANDIDATES = [
    triton.Config({"POINTS": 32, "CENTRES": 32}, num_warps=4),
    triton.Config({"POINTS": 64, "CENTRES": 32}, num_warps=4),
    triton.Config({"POINTS": 64, "CENTRES": 32, "waves_per_eu": 8}, num_warps=4),
    triton.Config({"POINTS": 128, "CENTRES": 32}, num_warps=8),
]


@triton.jit
def nearest_distance(points: tl.tensor, centres: tl.tensor, nearest: tl.tensor,
                     centre_count: tl.int32, FEATURES: tl.constexpr, POINTS: tl.constexpr,
                     CENTRES: tl.constexpr) -> None:
    """The squared distance from each point to the nearest centre."""
    feature = tl.arange(0, FEATURES)
    point = tl.program_id(0) * POINTS + tl.arange(0, POINTS)
    own = tl.load(points + point[:, None] * FEATURES + feature[None, :])
    best = tl.full((POINTS,), float("inf"), tl.float32)
    for first in range(0, centre_count, CENTRES):
        centre = first + tl.arange(0, CENTRES)
        other = tl.load(centres + feature[:, None] + centre[None, :] * FEATURES)
        partial = tl.sum(other * other, axis=0)[None, :] - 2 * tl.dot(own, other)
        best = tl.minimum(best, tl.min(partial, axis=1))
    tl.store(nearest + point, best + tl.sum(own * own, axis=1))


def compile_for(target: str, config: triton.Config) -> CompiledKernel:
    """With a GPU at hand, `nearest_distance.warmup(...)` gives the same."""
    options = config.all_kwargs()
    sizes = {"FEATURES": FEATURES} | {name: options.pop(name) for name in ("POINTS", "CENTRES")}
    types = {"points": "*fp32", "centres": "*fp32", "nearest": "*fp32", "centre_count": "i32"}
    aligned = {(index,): [["tt.divisibility", 16]] for index in range(len(types))}
    source = ASTSource(nearest_distance, types | dict.fromkeys(sizes, "constexpr"), sizes, aligned)
    wave_size = 64 if target.startswith("gfx9") else 32
    return triton.compile(source, target=GPUTarget("hip", target, wave_size), options=options)


if __name__ == "__main__":
    for candidate in CANDIDATES:
        compile_for("gfx942", candidate)
