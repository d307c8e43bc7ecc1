"""One small file of every format, to be damaged by tests and fuzzers."""

import os
import sys
import tempfile
from pathlib import Path

from pastes import RADEONSI, RGA, openmp_launch, radv_statistics
from program import ANY_MEMORY, run
from rocpd import dispatch, write_rocpd
from toolchain import code_object, handwritten_kernel, hip, ir_function, llc, tool
from wrappers import WRAPPERS, message_pack, written

IR = ir_function("f", vgprs=70, kernel=False) + ir_function("_Z1kIiEvv", agprs=4, calls=["f"])
SHADER = "define amdgpu_cs void @_amdgpu_cs_main() {\n  ret void\n}\n"
TRACE = ("Kernel_Name,Agent_Id,Workgroup_Size_X,Workgroup_Size_Y,Grid_Size_X,Grid_Size_Y,"
         "Group_Segment_Size,Start_Timestamp,End_Timestamp\n"
         '"void k<int>()",2,64,4,"1,024",4,4096,100,200\nother.kd,2,64,1,64,1,0,200,250\n')
THREAD_TRACE = ('CodeObj,Vaddr,Instruction,Hitcount,Latency,Stall,Idle,Source\n'
                '2,256,"; _Z1kIiEvv",0,0,0,0,\n2,256,"s_mov_b32 s0, 1",4,16,0,8,"k.hip:3"\n'
                '2,260,s_endpgm,4,16,0,90,"k.h:1 -> k.hip:4"\n')
PC_SAMPLES = ('{"code": [["; _Z1kIiEvv", 0, 0, "", 2, 256, 0, 0, 0, 0, 0, 0],\n'
              '["s_endpgm", 0, 1, "k.hip:4", 2, 256, 0, 0, 0, 0, 1, 2]], "version": "3.0.0"}')
OUT_OF_RESOURCES = ("OutOfResources: out of resource: shared memory, Required: 131072, "
                    "Hardware limit: 65536.\n")
CONFIG = '[[kernel]]\nmatch = "k<"\ntarget = "gfx942"\ndynamic_lds = "32k"\nmin_waves = 1.5\n'
BY_HAND = """.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.macro twice n /* of no use */
  .set doubled, \\n * 2
.endm
tiles = 3 // rows
.if tiles > 2 && (1 << tiles) % 3
  .equ vgprs, alignto(max(tiles * 5, 0x10), 4)
.else
  .set vgprs, ~-8
.endif
""" + handwritten_kernel("v_mov_b32 v0, 1", next_free_vgpr="vgprs", accum_offset=4)
# Loops, a divergent if-else, a call and spills of every kind.
SOURCE = """#define DEVICE __attribute__((device))
DEVICE __attribute__((noinline)) float far(float x) { return x * x; }
DEVICE float near(volatile float* p, int i) { return p[i] > 0 ? p[i + 1] : far(p[0]); }
__attribute__((global, amdgpu_num_vgpr(12), amdgpu_num_sgpr(24)))
void k(volatile float* p, int n) {
  float kept[12];
  for (int i = 0; i < 12; ++i) kept[i] = p[i + __builtin_amdgcn_workitem_id_x()];
  for (int j = 0; j < n; ++j) p[j] = near(p, j);
  for (int i = 0; i < 12; ++i) p[i] = kept[i];
}
"""
# For the address evaluator: counted loops, swizzled and masked LDS accesses, strided global ones.
TILES = """__attribute__((global)) void k(float* p, int n) {
  __attribute__((shared)) float tile[32][32];
  const unsigned id = __builtin_amdgcn_workitem_id_x();
#pragma unroll 1
  for (unsigned i = 0; i < 4; ++i) tile[id % 32][(id / 32 + 8 * i) ^ (id % 8)] = p[id * n + i];
  __builtin_amdgcn_s_barrier();
#pragma unroll 1
  for (unsigned step = 16; step > 0; step /= 2)
    if (id < step) tile[id][0] += tile[id + step][n % 32];
  for (int j = id; j < n; j += 64) p[3 * j] = tile[j % 32][j / 32 % 32];
}
"""
FUZZ_TARGETS = {".s": "listing", ".csv": "profile", ".db": "profile", ".toml": "settings",
                ".ll": None, ".bc": None,
                **dict.fromkeys([".log", ".txt", ".yaml", ".json", ".mir"], "text")}
SETTINGS = [b'{"num_warps": 4, "num_stages": 2, "shared": 32768, "waves_per_eu": 1}',
            message_pack({"kpack_search_paths": ["../@GFXARCH@.kpack"], "kernel_name": "libk.so"}),
            b"MI300X 1.5KiB", b"gfx90a:xnack- 64:256", b"gfx1100 2,4"]


def with_lines(output, target, *flags, source=SOURCE):
    Path("k.hip").write_text(source)
    return hip("k.hip", output, "--no-gpu-bundle-output", "-gline-tables-only", *flags,
               targets=[target])


def machine_code(target, source=SOURCE):
    code_object = with_lines("code.co", target, source=source)
    tool("llvm-objcopy", "--dump-section=.text=text", code_object, os.devnull)
    return f"{target}\n".encode() + Path("text").read_bytes()


def pasted(code, listing):
    logged = "".join(f"12:00:01 \x1b[1m{line}\x1b[0m\n" for line in listing.splitlines())
    return {"twice.s": listing * 2, "in-log.s": f"make all\n{logged}done\n",
            "kernel-info.txt": listing[listing.index("; Kernel info:"):].split("\t.")[0],
            "notes.txt": tool("llvm-readelf", "--notes", code).stdout,
            "objdump.s": tool("llvm-objdump", "-d", code).stdout,
            "openmp.txt": openmp_launch() + openmp_launch("other"), "radv.txt": radv_statistics(),
            "radeonsi.txt": RADEONSI, "rga.txt": RGA}


def write_seeds():
    """{name: bytes}, built in the current folder, which keeps k.co."""
    code = code_object("k.co", ir=IR)
    seeds = {name: Path(wrap(code)).read_bytes() for name, (wrap, _) in WRAPPERS.items()}
    Path("k.ll").write_text(IR.replace("noinline", 'noinline "target-cpu"="gfx942"'))
    tool("llvm-as", "k.ll")
    tool("llvm-objcopy", "--strip-sections", code, "stripped.co")
    v2 = ["gfx803", "--amdhsa-code-object-version=2"]
    log = tool("llc", "-mtriple=amdgcn-amd-amdhsa", "k.ll", "-o", "k.s",
               "-pass-remarks-output=k.yaml", "-pass-remarks-filter=kernel-resource-usage",
               "-pass-remarks-analysis=kernel-resource-usage").stderr
    tool("llc", "-mtriple=amdgcn-amd-amdhsa", "k.ll", "-stop-after=machine-scheduler",
         "-o", "k.mir")
    with_debug_info = with_lines("lines.ll", "gfx942", "-S", "-emit-llvm").read_text()
    llc(with_debug_info, "relocatable.co", "gfx942")
    tool("llvm-objcopy", "--compress-debug-sections", "relocatable.co", "zipped-dwarf.co")
    for path in [
            code, "stripped.co", "k.ll", "k.bc", "k.s", "k.yaml", "k.mir",
            with_lines("dwarf4.co", "gfx1100", "-gdwarf-4", "-gline-tables-only"),
            with_lines("dwarf5.co", "gfx90a"), "relocatable.co", "zipped-dwarf.co",
            llc(IR, "k.o", "gfx942"),
            write_rocpd("k.db", [dispatch("_Z1kIiEvv", 4096), dispatch("other")]),
            llc(ir_function(), "v2.o", *v2, version=16),
            llc(ir_function(), "v2.s", *v2, version=16),
            llc(SHADER, "pal.o", "gfx1030", triple="amdgcn--amdpal"),
            llc(SHADER, "pal.s", "gfx1030", triple="amdgcn--amdpal")
    ]:
        seeds[str(path)] = Path(path).read_bytes()
    saved = run("k.s", "-f", "json", *ANY_MEMORY).stdout
    log += ("error: stack frame size (160016) exceeds limit (131056) in function 'deep'\n"
            "1 error generated when compiling for gfx942.\n")
    run("check", "dwarf5.co", "--baseline", "baseline.json", "--update-baseline", *ANY_MEMORY)
    texts = {"baseline.json": Path("baseline.json").read_text(), "triton.log": OUT_OF_RESOURCES,
             "k.log": log, "k.json": saved, "k.csv": TRACE, "stats.csv": THREAD_TRACE,
             "code.json": PC_SAMPLES,
             "k.toml": CONFIG, "by-hand.s": BY_HAND} | pasted(code, Path("k.s").read_text())
    return seeds | {name: text.encode() for name, text in texts.items()}


if __name__ == "__main__":
    corpus = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, data in write_seeds().items():
            if target := FUZZ_TARGETS.get(Path(name).suffix, "binary"):
                written(corpus / target / name, data)
        for target in ("gfx803", "gfx908", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201",
                       "gfx1250"):
            written(corpus / "machine_code" / target, machine_code(target))
            tiles = machine_code(target, TILES)
            for extra in range(3):  # The fuzzer takes one or two more bytes to ask for a profile.
                written(corpus / "machine_code" / f"{target}-tiles-{extra}", tiles + bytes(extra))
        for number, data in enumerate(SETTINGS):
            written(corpus / "settings" / str(number), data)
