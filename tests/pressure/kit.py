"""Builds the fixtures of the pressure tests and runs the command on them."""

import re
from pathlib import Path

import program
from toolchain import handwritten_kernel, hip, tool

HIP_PRELUDE = """#define __global__ extern "C" __attribute__((global))
#define __device__ __attribute__((device))
#define THREADS(n) __attribute__((amdgpu_flat_work_group_size(1, n)))
#define ID __builtin_amdgcn_workitem_id_x()
"""


def kernels(*arguments):
    return program.kernels("pressure", *arguments)


def kernel(*arguments):
    return program.kernel("pressure", *arguments)


def line_of(text, marker):
    (number,) = (n for n, line in enumerate(text.splitlines(), 1) if marker in line)
    return number


def compile_hip(source, target, *flags, output="k.o"):
    """The prelude is a header, so that `source` keeps its line numbers."""
    Path("prelude.h").write_text(HIP_PRELUDE)
    Path("k.hip").write_text(source)
    return hip("k.hip", output, "--no-gpu-bundle-output", "-include", "prelude.h", *flags,
               targets=[target])


def assemble(source, target, *flags):
    output = source.with_suffix(".o")
    tool("llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj", *flags, source,
         "-o", output)
    return output


def handwritten(target, body, functions="", wave=None):
    """An object whose kernel is `body`, which is launched with v0 and s0."""
    is_rdna = re.fullmatch(r"gfx1\d\d\d", target)
    settings = {"next_free_vgpr": 64, "next_free_sgpr": 40}
    if target in ("gfx90a", "gfx942", "gfx950"):
        settings["accum_offset"] = 32
    features = ["+real-true16"] if target.startswith(("gfx11", "gfx12")) else []
    if is_rdna:
        settings["wavefront_size32"] = int(wave != 64)
        features.append(f"+wavefrontsize{wave or 32}")
    source = Path("k.s")
    source.write_text(handwritten_kernel(body, functions, **settings))
    return assemble(source, target, f"-mattr={','.join(features)}")
