"""One small file of every format, to be damaged by tests and fuzzers."""

import os
import sys
import tempfile
from pathlib import Path

from program import run
from toolchain import code_object, ir_function, llc, tool
from wrappers import WRAPPERS, written

IR = ir_function("f", vgprs=70, kernel=False) + ir_function("_Z1kIiEvv", agprs=4, calls=["f"])
SHADER = "define amdgpu_cs void @_amdgpu_cs_main() {\n  ret void\n}\n"
TRACE = ("Kernel_Name,Agent_Id,Workgroup_Size_X,Workgroup_Size_Y,Grid_Size_X,Grid_Size_Y,"
         "Group_Segment_Size,Start_Timestamp,End_Timestamp\n"
         '"void k<int>()",2,64,4,"1,024",4,4096,100,200\nother.kd,2,64,1,64,1,0,200,250\n')
CONFIG = '[[kernel]]\nmatch = "k<"\ntarget = "gfx942"\ndynamic_lds = "32k"\nmin_waves = 1.5\n'
FUZZ_TARGETS = {".s": "listing", ".ll": None, ".bc": None,
                **dict.fromkeys([".log", ".yaml", ".json", ".csv", ".toml"], "text")}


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
    for path in [
            code, "stripped.co", "k.ll", "k.bc", "k.s", "k.yaml",
            llc(IR, "k.o", "gfx942"),
            llc(ir_function(), "v2.o", *v2, version=16),
            llc(ir_function(), "v2.s", *v2, version=16),
            llc(SHADER, "pal.o", "gfx1030", triple="amdgcn--amdpal"),
            llc(SHADER, "pal.s", "gfx1030", triple="amdgcn--amdpal")
    ]:
        seeds[str(path)] = Path(path).read_bytes()
    texts = {
        "k.log": log,
        "k.json": run("k.s", "-f", "json").stdout,
        "k.csv": TRACE,
        "k.toml": CONFIG
    }
    return seeds | {name: text.encode() for name, text in texts.items()}


if __name__ == "__main__":
    corpus = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, data in write_seeds().items():
            if target := FUZZ_TARGETS.get(Path(name).suffix, "binary"):
                written(corpus / target / name, data)
