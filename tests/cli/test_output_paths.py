"""`-o` loses nobody's data, and writes what the file's name says."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from program import EXECUTABLE, run
from scans import saved
from toolchain import code_object, hip_command, ir_function, llc


@pytest.mark.parametrize("path, number", [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3),
                                          ("/proc/self/fd/1", 1), ("log", 1)])
def test_an_open_descriptor_is_written_not_replaced(path, number):
    script = (f'{{ echo before >&{number}; "$0" targets gfx942 -o {path}; echo after >&{number}; }}'
              f' {number}>log')
    subprocess.run(["sh", "-c", script, EXECUTABLE], check=True)
    assert Path("log").read_text() == f"before\n{run('targets', 'gfx942').stdout}after\n"


@pytest.mark.parametrize("arguments", [
    "build -o build/one.s", "build -o build/k.hsaco", "links -o build/one.s",
    "build/k.hsaco -o build/k.json", "build/k.hsaco -o gfxocc.toml",
    "check build --baseline new.json --update-baseline -o ./new.json"])
def test_nothing_that_is_read_is_overwritten(arguments):
    os.mkdir("build")
    os.mkdir("links")
    Path("links/one.s").symlink_to("../build/one.s")
    llc(ir_function(), "build/one.s", "gfx942")
    code_object("build/k.hsaco")
    Path("build/k.json").write_text('{"num_warps": 4, "shared": 0}')
    Path("gfxocc.toml").write_text("[[kernel]]\n")
    before = {path: path.read_bytes() for path in Path().glob("**/*.*")}
    assert "would overwrite" in run(*arguments.split(), exit=2).stderr
    assert {path: path.read_bytes() for path in Path().glob("**/*.*")} == before


COMPILE = [*hip_command("k.hip"), "--offload-device-only", "-c", "@flags"]


@pytest.mark.parametrize("output", ["k.hip", "link", "flags", "table.csv", "hard.txt", "unused.h",
                                    "sub/../compile_commands.json"])
def test_nothing_that_a_build_reads_is_overwritten(output):
    os.mkdir("sub")
    Path("k.hip").write_text('__attribute__((global)) void k(int* p) { *p = \n'
                             '#include "table.csv"\n; }')
    for name, text in [("table.csv", "1"), ("unused.h", "int x;"), ("flags", "-O2")]:
        Path(name).write_text(text)
    Path("link").symlink_to("k.hip")
    os.link("table.csv", "hard.txt")
    Path("compile_commands.json").write_text(
        json.dumps([{"directory": ".", "file": "k.hip", "arguments": COMPILE}]))
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    commands = [["advise", "-o", output, "-p", ".", "k.hip"]]
    if "json" not in output:
        commands += [["advise", "-o", output, "--", *COMPILE],
                     ["sweep", "--set", "N=1", "-o", output, "--", *COMPILE, "-DN={N}"]]
    for command in commands:
        assert "would overwrite" in run(*command, exit=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before


def test_an_earlier_report_of_a_build_is_replaced():
    code_object("k.co")
    Path("r.json").write_text("old")
    run("sweep", "--set", "N=k", "-o", "r.json", "--", "cp", "{N}.co", "{out}")
    assert json.loads(Path("r.json").read_text())["variants"]


def test_what_is_read_without_being_named_is_not_overwritten():
    code = code_object("k.co").read_bytes()
    with open("k.co") as file:
        assert "would overwrite" in run("-", "-o", "k.co", stdin=file, exit=2).stderr
    assert Path("k.co").read_bytes() == code

    Path("macros").write_text(".set unused, 1\n")
    listing = llc(ir_function(), "k.s", "gfx942")
    listing.write_text('.include "macros"\n' + listing.read_text())
    assert "would overwrite" in run("pressure", "k.s", "-o", "macros", exit=2).stderr
    assert Path("macros").read_text() == ".set unused, 1\n"


def test_a_baseline_does_not_replace_the_scan_that_it_is_made_of():
    text = Path(saved("k.json", {})).read_text()
    done = run("check", "k.json", "--baseline", "./k.json", "--update-baseline", exit=2)
    assert "would overwrite" in done.stderr and Path("k.json").read_text() == text


@pytest.mark.parametrize("command", [["scan"], ["explain"], ["pressure", "--instructions"]])
def test_an_earlier_report_in_the_folder_is_replaced(command):
    code_object("k.co")
    for name in ["r.json", "r.csv", "r.txt", "r.md", "r.html"] * 2:
        assert run(*command, ".", "-o", name).stderr == ""


@pytest.mark.parametrize("command, name", [("targets", "r.html"), ("scan", "r.sarif"),
                                           ("pressure", "r.SARIF")])
def test_an_extension_that_the_command_cannot_write_is_refused(command, name):
    subject = "gfx942" if command == "targets" else saved("k.json", {})
    assert "cannot write" in run(command, subject, "-o", name, exit=2).stderr
    assert not Path(name).exists()
    run(command, subject, "-o", name, "-f", "table")


def test_the_longest_name():
    name = "n" * (os.pathconf(".", "PC_NAME_MAX") - 4) + ".csv"
    for _ in ("new", "replaced"):
        run("targets", "-o", name)
    assert os.listdir() == [name]
    assert "too long" in run("targets", "-o", "n" + name, exit=3).stderr


def test_a_link_that_leads_nowhere_yet_is_followed():
    os.mkdir("sub")
    Path("first").symlink_to("sub/second")
    Path("sub/second").symlink_to("real")
    Path("loop").symlink_to("loop")
    run("targets", "-o", "first")
    assert Path("first").is_symlink() and Path("sub/real").read_text() == run("targets").stdout
    assert "levels of symbolic links" in run("targets", "-o", "loop", exit=3).stderr
    assert Path("loop").is_symlink()
