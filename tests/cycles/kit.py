"""Loops whose cycles can be counted on paper, and profiles of them."""

import csv
import json
import re
from pathlib import Path

from program import kernel
from toolchain import assemble, link, tool

ADD = "v_add_f32 v8, v2, v3"
LOAD = "global_load_dword v2, v1, s[4:5]"
WAIT = "s_waitcnt vmcnt(0)"
MFMA = "v_mfma_f32_32x32x8_f16 a[0:15], v[4:5], v[6:7], a[0:15]"
LDS_POOL = {"gfx950": 163840}
# A compare and a taken branch: one turn and 20 cycles on gfx9.
REPEAT = 24


def loop(*body, name="again"):
    return [f".L{name}:", *body, "s_cmp_lg_u32 s6, 0", f"s_cbranch_scc1 .L{name}"]


def kernel_text(name, code, target, waves, stride):
    """v1 is `stride` times the lane. LDS leaves room for `waves` on each SIMD."""
    is_rdna = len(target) == 7
    threads, lds = (64 * waves, 65536) if is_rdna else (256, LDS_POOL.get(target, 65536) // waves)
    mode = [".amdhsa_accum_offset 32"] if target in ("gfx90a", "gfx942", "gfx950") else []
    mode += [".amdhsa_wavefront_size32 1"] if is_rdna else []
    lds -= lds % (1280 if target == "gfx950" else 512)
    text = [".text", f".globl {name}", ".p2align 8", f".type {name},@function", f"{name}:",
            f"v_mul_u32_u24 v1, {stride}, v0", *code, "s_endpgm", f".size {name}, .-{name}",
            ".rodata", ".p2align 6", f".amdhsa_kernel {name}", *mode,
            f".amdhsa_group_segment_fixed_size {lds}", ".amdhsa_next_free_vgpr 24"
            if target in ("gfx900", "gfx906") else ".amdhsa_next_free_vgpr 64",
            ".amdhsa_user_sgpr_kernarg_segment_ptr 1", ".amdhsa_next_free_sgpr 16",
            ".end_amdhsa_kernel", ""]
    return "\n".join(text), threads


def write_listing(code, target="gfx942", waves=1, stride=4, path="k.s"):
    """Returns the arguments that name the kernel `k` and its launch."""
    text, threads = kernel_text("k", code, target, waves, stride)
    Path(path).write_text(f'.amdgcn_target "amdgcn-amd-amdhsa--{target}"\n{text}')
    return [path, "--wg", threads]


def cycles_of(code, *flags, **settings):
    return kernel("cycles", *write_listing(code, **settings), *flags)["cycles"]


def line_of(text, nth=0, path="k.s"):
    return [number for number, line in enumerate(Path(path).read_text().splitlines(), 1)
            if line == text][nth]


def profile_rows(figures, path="k.s", target="gfx942"):
    """A row for each instruction that llvm-objdump finds in the linked listing.
    `figures(text, number)` gives its hits, latency and stall."""
    code = link("profiled.co", assemble(Path(path).read_text(), "profiled.o", target))
    dump = tool("llvm-objdump", "-d", "--disassemble-symbols=k", code).stdout
    found = re.findall(r"^\t(\S.*?)\s*// ([0-9A-F]+):", dump, re.M)
    rows = [[text, int(address, 16), *figures(text, number), f"/src/k.hip:{100 + number}"]
            for number, (text, address) in enumerate(found)]
    return [["; k", rows[0][1], 0, 0, 0, "k"], *rows]


def write_csv(path, rows, code_object=2, **dialect):
    with open(path, "w", newline="") as file:
        writer = csv.writer(file, **dialect)
        writer.writerow("CodeObj,Vaddr,Instruction,Hitcount,Latency,Stall,Idle,Source".split(","))
        writer.writerows([code_object, address, text, hits, latency, stall, 0, source]
                         for text, address, hits, latency, stall, source in rows)
    return path


def write_json(path, rows, as_samples=False):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps({"code": [
        [text, 0, number, source, 2, address,
         *([0, 0, 0, 0, latency - stall, stall, [0] * 10] if as_samples else
           [hits, latency, stall, 0])]
        for number, (text, address, hits, latency, stall, source) in enumerate(rows)],
        "header": "ISA, _, LineNumber, Source, Codeobj, Vaddr, Hit, Latency, Stall, Idle"}))
    return path
