"""Triton kernels for the benchmark and the tests. A Python that has Triton runs this file.

Each line of standard input is a JSON request, as `triton_builds.Launch` makes it. The kernel is
compiled from its source into the cache that the request names, and a line answers: `null`, or why
that failed.
"""

import json
import os
import sys
from typing import Any

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon._runtime import GluonASTSource


@triton.jit
def gemm(a_ptr: tl.tensor, b_ptr: tl.tensor, c_ptr: tl.tensor, inner: tl.int32, lda: tl.int32,
         ldc: tl.int32, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr) -> None:
    rows = tl.program_id(0) * BM + tl.arange(0, BM)
    columns = tl.program_id(1) * BN + tl.arange(0, BN)
    a = a_ptr + rows[:, None] * lda + tl.arange(0, BK)[None, :]
    b = b_ptr + columns[None, :] * lda + tl.arange(0, BK)[:, None]
    sums = tl.zeros((BM, BN), tl.float32)
    for _ in range(inner // BK):
        sums += tl.dot(tl.load(a), tl.load(b))
        a += BK
        b += BK
    tl.store(c_ptr + rows[:, None] * ldc + columns[None, :], sums)


@triton.jit
def staged_gemm(a_ptr: tl.tensor, b_ptr: tl.tensor, inner: tl.int32, B: tl.constexpr,
                STAGES: tl.constexpr) -> None:
    """Its loop names its own stages."""
    tile = tl.arange(0, B)[:, None] * B + tl.arange(0, B)[None, :]
    sums = tl.zeros((B, B), tl.float32)
    for step in tl.range(inner, num_stages=STAGES):
        sums += tl.dot(tl.load(a_ptr + step * B * B + tile), tl.load(b_ptr + step * B * B + tile))
    tl.store(a_ptr + tile, sums)


@triton.jit
def attention(q_ptr: tl.tensor, k_ptr: tl.tensor, v_ptr: tl.tensor, o_ptr: tl.tensor,
              keys: tl.int32, BQ: tl.constexpr, BK: tl.constexpr, HEAD: tl.constexpr) -> None:
    channels = tl.arange(0, HEAD)
    own = (tl.program_id(0) * BQ + tl.arange(0, BQ))[:, None] * HEAD + channels[None, :]
    queries = tl.load(q_ptr + own)
    largest = tl.full((BQ,), -1e9, tl.float32)
    total = tl.zeros((BQ,), tl.float32)
    mixed = tl.zeros((BQ, HEAD), tl.float32)
    for first in range(0, keys, BK):
        block = (first + tl.arange(0, BK))[:, None] * HEAD + channels[None, :]
        logits = tl.dot(queries, tl.trans(tl.load(k_ptr + block)))
        raised = tl.maximum(largest, tl.max(logits, 1))
        shares = tl.exp2(logits - raised[:, None])
        fade = tl.exp2(largest - raised)
        total = total * fade + tl.sum(shares, 1)
        mixed = mixed * fade[:, None] + tl.dot(shares.to(tl.float16), tl.load(v_ptr + block))
        largest = raised
    tl.store(o_ptr + own, mixed * (1 / total)[:, None])


@triton.jit
def centre(x_ptr: tl.tensor, y_ptr: tl.tensor, WIDTH: tl.constexpr) -> None:
    """Holds a whole row, twice over."""
    at = tl.program_id(0) * WIDTH + tl.arange(0, WIDTH)
    x, y = tl.load(x_ptr + at).to(tl.float32), tl.load(y_ptr + at).to(tl.float32)
    tl.store(y_ptr + at, x * tl.max(y) - y * tl.max(x))


@gluon.jit
def centre_in_gluon(x_ptr: gl.tensor, y_ptr: gl.tensor, count: gl.int32, WIDTH: gl.constexpr,
                    RUN: gl.constexpr) -> None:
    at = gl.arange(0, WIDTH, layout=gl.BlockedLayout([RUN], [64], [1], [0]))
    x, y = gl.load(x_ptr + at, at < count).to(gl.float32), gl.load(y_ptr + at).to(gl.float32)
    gl.store(y_ptr + at, x * gl.max(y, 0) - y * gl.max(x, 0))


@gluon.jit
def transpose_in_gluon(x_ptr: gl.tensor, tiles: gl.int32, PHASES: gl.constexpr) -> None:
    across: gl.constexpr = gl.BlockedLayout([1, 1], [1, 64], [1, 1], [1, 0])
    down: gl.constexpr = gl.BlockedLayout([1, 1], [64, 1], [1, 1], [0, 1])
    rows = gl.arange(0, 64, layout=gl.SliceLayout(1, across))
    at = rows[:, None] * 64 + gl.arange(0, 64, layout=gl.SliceLayout(0, across))[None, :]
    to = (gl.arange(0, 64, layout=gl.SliceLayout(1, down))[:, None]
          + gl.arange(0, 64, layout=gl.SliceLayout(0, down))[None, :] * 64)
    buffer = gl.allocate_shared_memory(gl.float32, [64, 64],
                                       gl.SwizzledSharedLayout(1, 1, PHASES, [1, 0]))
    for tile in range(tiles):
        buffer.store(gl.load(x_ptr + tile * 4096 + at))
        gl.store(x_ptr + tile * 4096 + to, buffer.load(down))


@triton.jit
def add_bias(x_ptr: tl.tensor, bias_ptr: tl.tensor, height: tl.int32, width: tl.int32,
             stride: tl.int32, rounds: tl.int32, ROUND: tl.constexpr) -> None:
    """`stride` is in the addresses and `width` in the masks along a row, but no other integer."""
    stride = stride // ROUND * ROUND
    rows = tl.program_id(0) * 16 + tl.arange(0, 16)
    columns = tl.program_id(1) * 128 + tl.arange(0, 128)
    inside = (rows[:, None] < height) & (columns[None, :] < width)
    at = x_ptr + rows[:, None] * stride + columns[None, :]
    for _ in range(rounds):
        tl.store(at, tl.load(at, inside) + tl.load(bias_ptr + rows)[:, None], inside)
        at += 16 * stride


@triton.jit
def wrapped_copy(x_ptr: tl.tensor, y_ptr: tl.tensor, period: tl.int32, shift: tl.int32,
                 limit: tl.int32, rounds: tl.int32) -> None:
    """A remainder, a difference and a `while` lie between its arguments and its addresses."""
    at = tl.program_id(0) * 2048 + tl.arange(0, 2048)
    to = y_ptr + (at - shift)
    while rounds > 0:
        tl.store(to, tl.load(x_ptr + at % period), limit > at)
        to += 4096
        rounds -= 1


@triton.jit
def gather(x_ptr: tl.tensor, index_ptr: tl.tensor, start: tl.int32) -> None:
    """No alignment can widen its second load."""
    at = tl.arange(0, 2048)
    tl.store(x_ptr + at, tl.load(x_ptr + start + tl.load(index_ptr + at).to(tl.int32)))


@triton.jit
def count_up(lock_ptr: tl.tensor, rounds: tl.int32, LOCKS: tl.constexpr) -> None:
    """Its loop has a fence either way."""
    if LOCKS:
        while tl.atomic_cas(lock_ptr, 0, 1) != 0:
            pass
        tl.store(lock_ptr + 1, tl.load(lock_ptr + 1) + rounds)
        tl.atomic_xchg(lock_ptr, 0)
    else:
        for step in range(rounds):
            tl.atomic_add(lock_ptr + step * 256 + tl.arange(0, 256), 1)


@triton.jit
def triton_poi_fused_copy_0(in_ptr: tl.tensor, out_ptr: tl.tensor, xnumel: tl.int32) -> None:
    """Named as Inductor names its kernels."""
    at = tl.program_id(0) * 2048 + tl.arange(0, 2048)
    tl.store(out_ptr + at, tl.load(in_ptr + at, at < xnumel), at < xnumel)


def build(request: dict[str, Any]) -> None:
    """As a launch would, with tensors of under 2 GiB."""
    kernel, sizes, target = globals()[request["kernel"]], request["sizes"], request["target"]
    types = {name: "constexpr" if name in sizes else
             f"*{request['element']}" if name.endswith("_ptr") else "i32"
             for name in kernel.arg_names}
    facts = {(index,): [["tt.divisibility", 16]] * (name not in request["unaligned"])
             + [["tt.pointer_range", 32]] * name.endswith("_ptr")
             for index, name in enumerate(types) if name not in sizes}
    source = (GluonASTSource if kernel.is_gluon() else ASTSource)(kernel, types, sizes, facts)
    os.environ.update(request["environment"], TRITON_CACHE_DIR=request["cache"])
    try:
        triton.compile(source, GPUTarget("hip", target, 64 if target[3] == "9" else 32),
                       request["options"])
    finally:
        for name in request["environment"]:
            del os.environ[name]


if __name__ == "__main__":
    for line in sys.stdin:
        try:
            build(json.loads(line))
            print("null", flush=True)
        except Exception as error:
            print(json.dumps(repr(error)), flush=True)
