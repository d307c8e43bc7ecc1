"""One code object in every kind of container."""

import hashlib
import os
import struct
import subprocess
import zipfile
import zlib
from pathlib import Path

from toolchain import bundle, host_object, tool


def message_pack(value):
    if isinstance(value, dict):
        return bytes([0x80 | len(value)]) + b"".join(message_pack(key) + message_pack(item)
                                                     for key, item in value.items())
    if isinstance(value, list):
        return bytes([0x90 | len(value)]) + b"".join(map(message_pack, value))
    if isinstance(value, str):
        return bytes([0xD9, len(value)]) + value.encode()
    return b"\xce" + struct.pack(">I", value)


def written(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(data)
    return Path(path)


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return Path(path)


def plain_bundle(code):
    return bundle("k.hipfb", {"gfx942": code})


def compressed_bundle(code, version=3):
    return bundle(f"v{version}.ccob", {"gfx942": code}, "--compress",
                  env={**os.environ, "COMPRESSED_BUNDLE_FORMAT_VERSION": str(version)})


def first_compressed_bundle(code, method):
    plain = plain_bundle(code).read_bytes()
    header = b"CCOB" + struct.pack("<HHI", 1, method, len(plain)) + hashlib.md5(plain).digest()[:8]
    return written(f"v1-{method}.ccob", header + (zstd if method else zlib.compress)(plain))


def hip_object(code):
    return host_object("hip.o", {".hip_fatbin": [compressed_bundle(code)]})


def linked(name, *arguments):
    tool("ld.lld", *arguments, "-o", name)
    return Path(name)


def without_sections(code):
    tool("llvm-objcopy", "--strip-sections", linked("full.so", "-shared", hip_object(code)),
         "bare.so")
    return Path("bare.so")


def archive(code, flags="rc"):
    tool("llvm-ar", flags, f"lib{flags}.a", hip_object(code))
    return Path(f"lib{flags}.a")


def wheel(code):
    return zipped("k.whl", {"k/__init__.py": "", "k/lib/libk.a": archive(code).read_bytes()})


def coff_object(code):
    return host_object("k.obj", {".hip_fatbin": [plain_bundle(code)]}, "x86_64-pc-windows-msvc")


def dll(code):
    tool("lld-link", "/dll", "/noentry", "/nodefaultlib", "/out:k.dll", coff_object(code))
    return Path("k.dll")


def offload_binary(code):
    tool("llvm-offload-binary", "-o", "k.offload",
         f"--image=file={code},triple=amdgcn-amd-amdhsa,arch=gfx942,kind=openmp")
    return Path("k.offload")


def openmp_object(code):
    return host_object("omp.o", {".llvm.offloading": [offload_binary(code)]})


def kpack(code, path="k.kpack", compress=False):
    data = Path(code).read_bytes()
    table = {"toc": {"lib/libk.so#0": {"gfx942": {"type": "hsaco", "ordinal": 0,
                                                  "original_size": len(data)}}}}
    if compress:
        data = struct.pack("<II", 1, len(zstd(data))) + zstd(data)
        table |= {"compression_scheme": "zstd-per-kernel", "zstd_offset": 16}
    else:
        table |= {"compression_scheme": "none", "blobs": [{"offset": 16, "size": len(data)}]}
    return written(path,
                   b"KPAK" + struct.pack("<IQ", 1, 16 + len(data)) + data + message_pack(table))


def split_library(code):
    kpack(code, "rocm/.kpack/blas_gfx94X.kpack", compress=True)
    reference = written("reference", message_pack(
        {"kpack_search_paths": ["../.kpack/blas_@GFXARCH@.kpack"], "kernel_name": "lib/libk.so"}))
    Path("rocm/lib").mkdir()
    return host_object("rocm/lib/libk.so", {".hip_fatbin": [written("zeros", bytes(4096))],
                                            ".rocm_kpack_ref": [reference]})


def embedded_array(code):
    decoy = b"\x7fELF\x02\x01\x01\x40 and CCOB are only text here"
    return host_object("array.o", {".rodata": [written("array", decoy + Path(code).read_bytes())]})


# Each with a piece of the `member` that must lead to the kernel.
WRAPPERS = {
    "bundle": (plain_bundle, "hipv4-amdgcn-amd-amdhsa--gfx942"),
    "compressed-v1-zlib": (lambda code: first_compressed_bundle(code, 0), "gfx942"),
    "compressed-v1-zstd": (lambda code: first_compressed_bundle(code, 1), "gfx942"),
    "compressed-v2": (lambda code: compressed_bundle(code, 2), "gfx942"),
    "compressed-v3": (compressed_bundle, "gfx942"),
    "object": (hip_object, ".hip_fatbin!hipv4"),
    "library": (lambda code: linked("k.so", "-shared", hip_object(code)), ".hip_fatbin"),
    "program": (lambda code: linked("app", "-e0", hip_object(code)), ".hip_fatbin"),
    "library-without-sections": (without_sections, "+0x"),
    "archive": (archive, "hip.o!.hip_fatbin"),
    "thin-archive": (lambda code: archive(code, "rcT"), "hip.o!.hip_fatbin"),
    "wheel": (wheel, "k/lib/libk.a!hip.o!.hip_fatbin!hipv4"),
    "coff": (coff_object, ".hip_fatbin"),
    "dll": (dll, ".hip_fat!"),
    "offload-binary": (offload_binary, "gfx942"),
    "openmp-object": (openmp_object, ".llvm.offloading!gfx942"),
    "kpack": (kpack, "lib/libk.so#0!gfx942"),
    "kpack-zstd": (lambda code: kpack(code, compress=True), "lib/libk.so#0"),
    "split-library": (split_library, "blas_gfx94X.kpack!lib/libk.so#0"),
    "array": (embedded_array, ".rodata+0x"),
}
