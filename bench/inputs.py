"""What the benchmarks read: Debian's libraries, and files of any size made with LLVM's tools."""

import json
import mmap
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

LLC = ["llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942"]

# A divergent if-else and a loop in ten instructions; N makes most encodings distinct.
BRANCHES = """1: v_add_f32 v1, N, v1
s_and_saveexec_b64 s[4:5], vcc
s_cbranch_execz 2f
v_fma_f32 v2, v1, v2, v3
2: s_andn2_saveexec_b64 s[4:5], s[4:5]
v_mov_b32 v2, N
s_or_b64 exec, exec, s[4:5]
v_cmp_lt_f32 vcc, v1, v2
s_cmp_eq_u32 s0, 0
s_cbranch_scc0 1b
"""

# A write and a read of LDS, with a conflict.
LDS_ACCESSES = """v_and_b32 v1, 0x3ff, v0
v_lshlrev_b32 v1, 3, v1
v_add_u32 v2, 4 * (N % 1000), v1
ds_write_b32 v2, v1
ds_read_b32 v3, v2 offset:4
"""

# Those in a loop whose trips are unknown.
LDS_LOOP = f"1: {LDS_ACCESSES}s_add_u32 s0, s0, 1\ns_cmp_eq_u32 s0, s1\ns_cbranch_scc0 1b\n"

# A load that is awaited at once, and one that is awaited two pieces later.
WAITS = """global_load_dword v1, v0, s[0:1] offset:4 * (N % 1000)
s_waitcnt vmcnt(0)
global_load_dword v2, v0, s[2:3]
v_add_f32 v3, v1, v3
s_waitcnt vmcnt(2)
"""

# All slots are filled before the first is read.
SPILL = "s_mov_b32 s9, 4 * N\nscratch_store_dword off, v2, s9\n"
RELOAD = "s_mov_b32 s9, 4 * N\nscratch_load_dword v2, off, s9\nv_add_f32 v3, v3, v2\n"


def library(name: str) -> Path:
    for path in sorted(Path("/usr/lib").glob(f"*/lib{name}.so.?")):
        return path
    sys.exit(f"lib{name} is not installed; bench/run installs it on Debian 12")


def extraction_of(name: str, folder: Path) -> list[str | Path]:
    """The command that puts a library's code objects into `folder`, beside a link to it."""
    link = folder / f"lib{name}.so"
    link.symlink_to(library(name))
    return ["llvm-objdump-22", "--offloading", link]


def extracted(folder: Path) -> list[Path]:
    return sorted(folder.glob("*amdgcn*"))


def compiled(output: Path, kernels: int, instructions: int = 1) -> Path:
    """A listing if `output` ends in .s, else an object."""
    text = "\\0A".join(f"v_add_f32 v1, {n}.0, v2" for n in range(instructions))
    body = f'call void asm sideeffect "{text}", "~{{v9}}"()\n'
    kind = ["-asm-verbose=0"] if output.suffix == ".s" else ["-filetype=obj"]
    with subprocess.Popen([*LLC, *kind, "-o", output], stdin=subprocess.PIPE, text=True) as llc:
        assert llc.stdin is not None
        llc.stdin.writelines(f"define amdgpu_kernel void @k{n}() {{\n{body}ret void\n}}\n"
                             for n in range(kernels))
    return output


def long_kernel(output: Path, piece: str, count: int, later_piece: str = "") -> Path:
    """One kernel of `count` such pieces, and as many later ones, with a line table."""
    start, end = compiled(output.with_suffix(".s"), 1).read_text().split("v_add_f32 v1, 0.0, v2")
    if SPILL in piece:
        end = re.sub(r"(private_segment_fixed_size:?|vgpr_spill_count:) +\S+",
                     lambda field: f"{field[1]} {4 * (100 + count)}", end)
    with output.with_suffix(".s").open("w") as listing:
        listing.write(start)
        for each in (piece, later_piece):
            listing.writelines(each.replace("N", str(100 + n)) for n in range(count))
        listing.write(end)
    subprocess.run(["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-g",
                    "-filetype=obj", listing.name, "-o", output], check=True)
    return output


def inlined_calls(output: Path, count: int) -> Path:
    """One kernel that loads through so many calls of a helper, with a line table."""
    calls = "".join(f"sum = sum * load(own + {64 * n}) + 1; __builtin_amdgcn_sched_barrier(0);\n"
                    for n in range(count))
    source = f"""__attribute__((device, always_inline)) float load(float* at) {{ return *at; }}
__attribute__((global)) void k(float* data) {{
float* own = data + __builtin_amdgcn_workitem_id_x(), sum = 0;
{calls} *own = sum; }}"""
    subprocess.run(["clang-22", "-x", "hip", "-nogpuinc", "-nogpulib", "-O1", "-gline-tables-only",
                    "--offload-arch=gfx942", "--offload-device-only", "-c", "-", "-o", output],
                   input=source, text=True, check=True)
    return output


def thread_trace(output: Path, code: Path) -> Path:
    """rocprofv3's CSV of a kernel, with a row for each instruction."""
    dump = subprocess.run(["llvm-objdump-22", "-d", "--disassemble-symbols=k0", code],
                          capture_output=True, text=True, check=True).stdout
    with output.open("w") as rows:
        rows.write("CodeObj,Vaddr,Instruction,Hitcount,Latency,Stall,Idle,Source\n"
                   '2,0,"; k0",0,0,0,0,\n')
        body = dump[:dump.index("s_endpgm")]
        for number, row in enumerate(re.finditer(r"^\t(\S.*?)\s*// ([0-9A-F]+):", body, re.M)):
            rows.write(f'2,{int(row[2], 16)},"{row[1]}",4,{16 + number % 90},{number % 90},0,\n')
    return output


def triton_cache(cache: Path, entries: int, shared: int = 0) -> Path:
    """The eight files of a real entry; those that only repeat the kernel are empty here."""
    code = compiled(cache.with_suffix(".o"), 1, 3000)
    for n in range(entries):
        entry = cache / f"{n:052X}"
        entry.mkdir(parents=True)
        shutil.copy(code, entry / "k.hsaco")
        settings = {"shared": shared + n, "num_warps": 4, "num_stages": 2}
        (entry / "k.json").write_text(json.dumps(settings))
        for name in ("k.amdgcn", "k.llir", "k.source", "k.ttgir", "k.ttir", "__grp__k.json"):
            (entry / name).touch()
    return cache


def compress_bundles(name: str, packed: Path, frames: Path) -> None:
    """Writes a library's bundles as --offload-compress would, and their zstd frames alone."""
    magic = b"__CLANG_OFFLOAD_BUNDLE__"
    section = packed.with_suffix(".section")
    subprocess.run(["llvm-objcopy-22", f"--dump-section=.hip_fatbin={section}", library(name),
                    os.devnull], check=True)
    with section.open("rb") as file, frames.open("wb") as bare, packed.open("wb") as bundles:
        data = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        start = 0
        while start < len(data):
            end = data.find(magic, start + 1) % (len(data) + 1)  # -1 becomes the end.
            frame = subprocess.run(["zstd", "-c", f"--stream-size={end - start}", "--no-check"],
                                   input=data[start:end], capture_output=True, check=True).stdout
            bare.write(frame)
            header = struct.pack("<4sHHQQQ", b"CCOB", 3, 1, 32 + len(frame), end - start, 0)
            bundles.write(header + frame)
            start = end
