"""One code object in every kind of container."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import struct
import subprocess
import tarfile
import zipfile
import zlib
from pathlib import Path
from unittest import mock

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


def zstd(data, *flags):
    return subprocess.run(["zstd", "-c", *flags], input=data, capture_output=True,
                          check=True).stdout


COMPRESSORS = {"gz": lambda data: gzip.compress(data, mtime=0), "zst": zstd, "bz2": bz2.compress,
               "xz": lambda data: lzma.compress(data, preset=0)}


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return Path(path)


def zipped_64(path, members, method=zipfile.ZIP_DEFLATED):
    """With the records that a file of over 4 GiB has."""
    with mock.patch("zipfile.ZIP64_LIMIT", 0):
        return zipped(path, members, method)


def tar(members, dialect=tarfile.GNU_FORMAT):
    """A member is bytes, or the type and the target of a link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=dialect) as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            if isinstance(data, tuple):
                (entry.type, entry.linkname), data = data, b""
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def cpio(members):
    """In the "new ASCII" dialect, as RPM has it."""
    archive = b""
    for inode, (name, data) in enumerate([*members.items(), ("TRAILER!!!", b"")]):
        fields = [inode, 0o100644, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0]
        header = b"070701" + b"".join(b"%08X" % field for field in fields) + name.encode() + b"\0"
        archive += b"".join(piece + bytes(-len(piece) % 4) for piece in (header, data))
    return archive


def rpm(payload):
    header = b"\x8e\xad\xe8\1" + struct.pack(">7I", 0, 1, 4, 1000, 4, 0, 1) + bytes(4)
    return b"\xed\xab\xee\xdb\3".ljust(96, b"\0") + header + bytes(4) + header + payload


def deb(payload):
    members = {"debian-binary": b"2.0\n", "data.tar.xz": payload,
               "control.tar.gz": COMPRESSORS["gz"](tar({"./control": b"Package: k\n"}))}
    return b"!<arch>\n" + b"".join(
        f"{name:16}{0:<12}{0:<6}{0:<6}{100644:<8}{len(members[name]):<10}`\n".encode()
        + members[name] + b"\n" * (len(members[name]) % 2)
        for name in ("debian-binary", "control.tar.gz", "data.tar.xz"))


def conda(payload, path="k.conda"):
    return zipped(path, {"metadata.json": "{}", "pkg-k.tar.zst": payload}, zipfile.ZIP_STORED)


def aks2(images):
    """Of {name: (bytes, LDS, threads)}."""
    directory = blobs = b""
    for name, (data, lds, threads) in images.items():
        directory += struct.pack("<5I", lds, threads, len(blobs), len(data), len(name) + 1)
        directory += name.encode() + b"\0"
        blobs += data
    return (b"AKS2" + struct.pack("<3I", len(directory + blobs), len(images), len(directory))
            + COMPRESSORS["xz"](directory + blobs))


def flat_buffer(identifier, root):
    """A dict is a table, a list a vector, bytes are a string, and a tuple is inline numbers."""
    out = bytearray(4) + identifier

    def put(slot, value):
        items = list(value.values() if isinstance(value, dict) else value)
        sizes = [4 * len(item) if isinstance(item, tuple) else 4 for item in items]
        head = len(items)
        if isinstance(value, dict):
            offsets = [4 + sum(sizes[:index]) for index in range(len(items))]
            layout = struct.pack(f"<{len(items) + 2}H", 2 * len(items) + 4, 4 + sum(sizes),
                                 *offsets)
            out.extend(layout + bytes(len(layout) % 4))
            head = len(layout) + len(layout) % 4
        struct.pack_into("<I", out, slot, len(out) - slot)
        out.extend(struct.pack("<I", head))
        if isinstance(value, bytes):
            return out.extend(value + bytes(4 - len(value) % 4))
        pointers = []
        for item in items:
            if not isinstance(item, tuple):
                pointers.append((len(out), item))
                item = (0,)
            out.extend(struct.pack(f"<{len(item)}I", *item))
        for pointer in pointers:
            put(*pointer)

    put(0, root)
    return bytes(out)


def iree_executable(code, sizes=(32, 2, 1), lds=0, name=b"k", identifier=b"HIP1"):
    image = Path(code).read_bytes()
    if identifier == b"ROCM":
        return flat_buffer(identifier, {"names": [name], "sizes": [sizes], "lds": [(lds,)],
                                        "image": image})
    export = {"module": (0,), "name": name, "sizes": sizes, "lds": (lds,)}
    return flat_buffer(identifier, {"exports": [export], "modules": [{"image": image}]})


def iree_module(*executables):
    module = flat_buffer(b"IREE", {"data": list(executables)})
    return struct.pack("<I", len(module)) + module


def vmfb(executable, *small_ones):
    return zipped_64("k.vmfb", {"module.fb": iree_module(*small_ones),
                                "k_rocm_hsaco_fb.bin": executable}, zipfile.ZIP_STORED)


def packed(path, pack):
    """The wrapper that writes `pack({name: code})`."""
    return lambda code: written(path, pack({"./lib/k.co": Path(code).read_bytes()}))


def compressed(suffix):
    return lambda code: written(f"bundle.{suffix}",
                                COMPRESSORS[suffix](plain_bundle(code).read_bytes()))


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


def lto_object(code):
    data = compressed_bundle(code).read_bytes()
    text = "".join(f"\\{byte:02X}" for byte in data)
    tool("llvm-as", "-o", "lto.o", input='target triple = "x86_64-linux-gnu"\n'
         f'@code = constant [{len(data)} x i8] c"{text}", section ".hip_fatbin"\n')
    return Path("lto.o")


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
    "lto-object": (lto_object, ".hip_fatbin!hipv4"),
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
    "zip64": (lambda code: zipped_64("k.zip", {"a": "text", "k": code.read_bytes()}), "k"),
    "tar": (packed("k.tar", tar), "lib/k.co"),
    "tar-bzip2": (packed("k.tbz", lambda files: bz2.compress(tar(files, tarfile.PAX_FORMAT))),
                  "lib/k.co"),
    "deb": (packed("k.deb", lambda files: deb(COMPRESSORS["xz"](tar(files)))),
            "data.tar.xz!lib/k.co"),
    "rpm": (packed("k.rpm", lambda files: rpm(cpio(files))), "lib/k.co"),
    "conda": (lambda code: conda(zstd(tar({"lib/k.co": code.read_bytes()}))),
              "pkg-k.tar.zst!lib/k.co"),
    "gzip": (compressed("gz"), "gfx942"),
    "aks2": (lambda code: written("k.aks2", aks2({"first": (code.read_bytes(), 0, 0)})), "first"),
    "vmfb": (lambda code: vmfb(iree_executable(code, name=b"other")), "k_rocm_hsaco_fb.bin+0x"),
    "iree-module": (lambda code: written("bare.vmfb", iree_module(
        iree_executable(code, name=b"other", identifier=b"ROCM"))), "+0x"),
}
