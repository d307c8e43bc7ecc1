"""Builds test inputs with LLVM's own tools, and reads back what those tools say of them."""

import re
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
LIBROCRAND = next(iter(sorted(Path("/usr/lib").glob("*/librocrand.so.1"))), None)
NO_WORKITEM_IDS = " ".join(f'"amdgpu-no-workitem-id-{axis}"' for axis in "xyz")


def tool(name, *arguments, version=22, **options):
    """Runs a versioned LLVM tool and returns the finished process."""
    done = subprocess.run([f"{name}-{version}", *map(str, arguments)], capture_output=True,
                          text=True, errors="replace", **options)
    assert done.returncode == 0, done.stderr
    return done


def ir_function(name="k", *, vgprs=0, agprs=0, sgprs=0, lds=0, size=(1, 256), attributes="",
                calls=(), kernel=True, required=None, clobbers=()):
    """IR for a function that uses exactly these registers and this much LDS."""
    registers = [f"{kind}{count - 1}" for kind, count in (("v", vgprs), ("a", agprs), ("s", sgprs))
                 if count]
    constraints = ",".join(f"~{{{register}}}" for register in [*registers, *clobbers])
    text, body = "", [f'call void asm sideeffect "", "{constraints}"()']
    if lds:
        text += f'@"{name}.lds" = internal addrspace(3) global [{lds} x i8] poison, align 1\n'
        body.append(
            f'call void @llvm.donothing() [ "ExplicitUse"(ptr addrspace(3) @"{name}.lds") ]')
    body += [f'call void @"{callee}"() {NO_WORKITEM_IDS}' for callee in calls]
    if size:
        attributes += f' "amdgpu-flat-work-group-size"="{size[0]},{size[1]}"'
    if required:
        attributes += f" !reqd_work_group_size !{{i32 {required}, i32 1, i32 1}}"
    convention = "amdgpu_kernel " if kernel else ""
    return (
        f'{text}define {convention}void @"{name}"() noinline {NO_WORKITEM_IDS} {attributes} {{\n'
        + "".join(f"  {line}\n" for line in body) + "  ret void\n}\n")


def handwritten_kernel(body="", functions="", **directives):
    """Assembly for the kernel `k`, with a descriptor of these `.amdhsa_` directives."""
    fields = {"next_free_vgpr": 8, "next_free_sgpr": 8, **directives}
    return "\n".join([
        ".text", ".globl k", ".p2align 8", ".type k,@function", "k:", body, "s_endpgm", functions,
        ".rodata", ".p2align 6", ".amdhsa_kernel k",
        *(f".amdhsa_{name} {value}" for name, value in fields.items()), ".end_amdhsa_kernel", ""])


def handwritten_metadata(**keys):
    """Metadata for that kernel: what the assembler demands, and these keys."""
    fields = {"name": "k", "symbol": "k.kd", "kernarg_segment_size": 0, "kernarg_segment_align": 4,
              "group_segment_fixed_size": 0, "private_segment_fixed_size": 0, "wavefront_size": 64,
              "max_flat_workgroup_size": 256, **keys}
    entry = ", ".join(f".{key}: {value}" for key, value in fields.items())
    return (f".amdgpu_metadata\namdhsa.version: [1, 0]\namdhsa.kernels:\n  - {{{entry}}}\n"
            ".end_amdgpu_metadata\n")


def llc(ir, output, target, *flags, version=22, triple="amdgcn-amd-amdhsa"):
    """Compiles IR text to `output`: a listing if that ends in .s, else a relocatable object."""
    kind = "asm" if str(output).endswith(".s") else "obj"
    tool("llc", f"-mtriple={triple}", f"-mcpu={target}", f"-filetype={kind}", *flags, "-o", output,
         version=version, input=ir)
    return Path(output)


def link(output, *objects):
    tool("ld.lld", "-shared", *objects, "-o", output)
    return Path(output)


def code_object(output, target="gfx942", ir=None, **counts):
    """A linked code object of `ir`, or of one kernel with these counts."""
    relocatable = llc(ir or ir_function(**counts), f"{output}.o", target)
    link(output, relocatable)
    relocatable.unlink()
    return Path(output)


def assemble(text, output, target="gfx942"):
    tool("llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj", "-o", output,
         input=text)
    return Path(output)


def hip_command(source, *targets):
    return ["clang-22", "-x", "hip", "-nogpuinc", "-nogpulib", "-O3", str(source),
            *(f"--offload-arch={target}" for target in targets or ["gfx942"])]


def hip(source, output, *flags, targets=("gfx942",), host=False):
    """Compiles HIP: for the device alone, unless `host` is set."""
    mode = [] if "-S" in flags else ["-c"]
    done = tool("clang", *hip_command(source, *targets)[1:], *mode, *flags,
                *([] if host else ["--offload-device-only"]), "-o", output)
    if done.stderr:
        Path(f"{output}.log").write_text(done.stderr)
    return Path(output)


def bundle(output, objects, *flags, **options):
    """An offload bundle of {target: code object}."""
    ids = ["host-x86_64-unknown-linux-gnu", *(f"hipv4-amdgcn-amd-amdhsa--{t}" for t in objects)]
    inputs = [f"--input={path}" for path in ["/dev/null", *objects.values()]]
    tool("clang-offload-bundler", "--type=o", f"--targets={','.join(ids)}", *inputs, *flags,
         f"--output={output}", **options)
    return Path(output)


def host_object(output, sections, triple="x86_64-linux-gnu"):
    """A host object with {section name: [files]}, each file on a page of its own."""
    flags = '"dr"' if "windows" in triple else '"a"'
    text = "".join(f'.section {name},{flags}\n' + "".join(f'.p2align 12\n.incbin "{path}"\n'
                                                          for path in paths)
                   for name, paths in sections.items())
    tool("llvm-mc", f"-triple={triple}", "-filetype=obj", "-o", output, input=text)
    return Path(output)


def readelf_kernels(path):
    """The metadata of every kernel, as llvm-readelf prints it."""
    notes = tool("llvm-readelf", "--notes", path).stdout
    documents = re.findall(r"^ *---\n(.*?)^\.\.\.", notes, re.S | re.M)
    return [kernel for text in documents
            for kernel in yaml.load(text, yaml.CSafeLoader)["amdhsa.kernels"]]


def kernel_comments(listing):
    """{kernel: {label: number}} from a listing's `; Kernel info:` comments."""
    blocks = re.findall(r"\.amdhsa_kernel (\S+).*?; Kernel info:(.*?)WaveLimiterHint",
                        Path(listing).read_text(), re.S)
    return {name: {label: int(value) for label, value in re.findall(r"; (\w+): (\d+)", block)}
            for name, block in blocks}
