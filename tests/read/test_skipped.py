"""Files in a folder or an archive that should hold GPU code, and do not."""

import gzip
import os
import re
import tarfile
from pathlib import Path

import pytest

from program import report, run
from toolchain import EXAMPLES, bundle, code_object, hip, host_object, tool
from wrappers import COMPRESSORS, conda, cpio, deb, rpm, tar, written, zipped

LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 4096\n"


def folder(files):
    for name, data in files.items():
        written(f"tree/{name}", data)
    return "tree"


PLACES = {"folder": folder, "zip": lambda files: zipped("tree.zip", files),
          "tar": lambda files: written("tree.tgz", gzip.compress(tar(files)))}


def warnings(path):
    """{file name: cause}"""
    found = re.findall(r"^gfxocc: warning: tree\S*?[/!](\S+): (.*)", run(path).stderr, re.M)
    assert len(found) == len(dict(found))
    return dict(found)


@pytest.mark.parametrize("place", PLACES)
def test_each_is_named_with_its_cause(place):
    code = code_object("k.co").read_bytes()
    spirv = bundle("spirv", {"gfx942": written("k.spv", b"\x03\x02\x23\x07" + bytes(20))})
    broken = {
        "empty.o": (b"", "empty"),
        "empty.HSACO": (b"", "empty"),
        "empty.co.gz": (gzip.compress(b""), "empty"),
        "libk.so.1.2": (b"", "empty"),
        "k-hip-amdgcn-amd-amdhsa-gfx942.s": (b"", "empty"),
        "two.o": (code[:2], "truncated"),
        "cut": (code[:5], "truncated"),
        "cut.o": (b"__CLANG_OFFL", "truncated"),
        "class": (code[:4] + b"\7" + code[5:], "corrupt"),
        "zeros.o": (bytes(9000), "zeros"),
        "lfs.co": (LFS, "git lfs pull"),
        "page.hsaco": (b"<html>404</html>", "named like GPU code"),
        "spirv.co": (spirv.read_bytes(), "SPIR-V"),
    }
    innocent = {
        "host.o": host_object("host.o", {}).read_bytes(),
        "rdc.o": hip(EXAMPLES / "signal.hip", "rdc.o", "-fgpu-rdc", host=True).read_bytes(),
        "mach.o": b"\xcf\xfa\xed\xfe" + bytes(9000), "libc.so": b"GROUP ( libc.so.6 )\n",
        "none.a": b"!<arch>\n", "__init__.py": b"", "weights.bin": LFS, "zeros.bin": bytes(9000),
        "._k.co": b"\0\5\x16\7" + bytes(200), "k.co": code,
    }
    found = warnings(PLACES[place]({name: data for name, (data, _) in broken.items()} | innocent))
    assert found.keys() == broken.keys()
    assert [name for name, (_, cause) in broken.items() if cause not in found[name]] == []


def test_links_that_lead_nowhere():
    code = code_object("k.co").read_bytes()
    folder({"k.co": code})
    links = {"gone.hsaco": "nowhere", "notes.txt": "nowhere", "fine.co": "k.co"}
    for name, target in links.items():
        os.symlink(target, Path("tree", name))
    written("tree.tar", tar({name: (tarfile.SYMTYPE, target) for name, target in links.items()}
                            | {"k.co": code}))
    assert list(warnings("tree")) == list(warnings("tree.tar")) == ["gone.hsaco"]


@pytest.mark.parametrize("place", PLACES)
def test_wherever_an_object_is_cut_it_is_named(place):
    code = code_object("k.co")
    whole = [code.read_bytes(), host_object("k.o", {".hip_fatbin": [bundle("b", {"gfx942": code})]})
             .read_bytes()]
    files = {f"{len(data)}-{size}.o": data[:size]
             for data in whole for size in [*range(70), *range(70, len(data), 499)]}
    stderr = run(PLACES[place](files), exit=3).stderr
    assert set(re.findall(r"[/!](\d+-\d+\.o)", stderr)) == files.keys()


def test_a_saved_scan_remembers_what_was_skipped():
    folder({"k.co": code_object("k.co").read_bytes(), "cut.hsaco": b""})
    run("tree", "-o", "saved.json")
    assert "cut.hsaco" in run("check", "saved.json", exit=3).stderr


def archives(code):
    """{file name: bytes}, of every kind."""
    files = {"a.txt": b"text", "k.co": code}
    packed = {f"k.tar.{suffix}": pack(tar(files)) for suffix, pack in COMPRESSORS.items()}
    return packed | {
        "k.tar": tar(files).rstrip(b"\0"), "k.TGZ": packed["k.tar.gz"],
        "k.cpio": cpio(files).rstrip(b"\0"), "k.zip": zipped("k.zip", files).read_bytes(),
        "k.conda": conda(packed["k.tar.zst"]).read_bytes(), "k.deb": deb(packed["k.tar.xz"])[:-1],
        "k.rpm": rpm(gzip.compress(cpio(files))), "k.co.xz": COMPRESSORS["xz"](code),
        "libk.so.bz2": COMPRESSORS["bz2"](code)}


@pytest.mark.parametrize("place", PLACES)
def test_wherever_an_archive_is_cut_it_is_named(place):
    files = {f"{size}-{name}": data[:size]
             for name, data in archives(code_object("k.co").read_bytes()).items()
             for size in [*range(min(280, len(data))), *range(280, len(data), 128)]}
    files["0-none.zip"] = zipped("none.zip", {}).read_bytes()
    stderr = run("check", PLACES[place](files), exit=3).stderr
    assert files.keys() - set(re.findall(r"[/!](\d+-[\w.]+)", stderr)) == set()


def test_a_static_library_that_is_cut_between_its_members():
    for name in "ab":
        code_object(f"{name}.o", name=name)
    tool("llvm-ar", "rc", "libk.a", "a.o", "b.o")
    whole = Path("libk.a").read_bytes()
    result = report(written("cut.a", whole[:whole.index(b"b.o/")]), exit=3)
    assert len(result["kernels"]) == 1 and "truncated" in result["errors"][0]["message"]
