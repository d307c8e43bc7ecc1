"""Damaged inputs, failing outputs, signals, threads and locales."""

import os
import random
import resource
import signal
import string
import subprocess
import time
from pathlib import Path

import pytest

from program import ANY_MEMORY, EXECUTABLE, kernels, report, run
from processes import STOPS, living_in_session, started, wait_until
from scans import saved
from seeds import write_seeds
from toolchain import code_object, tool


def damaged(data, rng, count):
    for n in range(count):
        copy = bytearray(data[:rng.randrange(1, len(data))] if n % 3 == 0 else data)
        # Headers and tables lie at the two ends, and are where damage matters most.
        for _ in range(n % 3 * rng.randint(1, 4)):
            at = rng.choice([rng.randrange(len(copy)), rng.randrange(min(len(copy), 200)),
                             -1 - rng.randrange(min(len(copy), 1200))])
            copy[at] = rng.choice([0, 0xFF, 0x7F, copy[at] ^ (1 << rng.randrange(8))])
        yield bytes(copy)


def limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 31, 1 << 31))


def test_every_format_survives_damage():
    rng = random.Random(8)
    seeds = write_seeds()
    for name, data in seeds.items():
        copies = list(damaged(data, rng, 6 if name.endswith((".s", ".ll", ".bc", ".mir")) else 60))
        paths = [f"{n}-{name}" for n in range(len(copies))]
        for path, copy in zip(paths, copies):
            Path(path).write_bytes(copy)
        arguments = paths
        if name.endswith((".csv", ".db")):
            arguments = ["k.co", *(word for path in paths for word in ("--trace", path))]
        if name.endswith((".mir", ".co")):
            arguments = ["pressure", *paths]
        result = report(*arguments, exit=None, preexec_fn=limit_memory)
        assert all(error["message"] and "memory" not in error["message"]
                   for error in result["errors"])
        if not name.endswith((".csv", ".db", ".json")):
            assert {entry["file"]
                    for entry in result["kernels"] + result["errors"]} == set(paths), name


@pytest.fixture(scope="session")
def german(tmp_path_factory):
    """The environment of a locale with a decimal comma, which few machines have installed."""
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    environment = {**os.environ, "LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["printf", "%'.1f", "1234"], env=environment) == b"1.234,0"
    return environment


def test_a_fraction_is_read_with_a_point_in_any_locale(librocrand, german):
    assert "9.5" in run("check", librocrand, "--min-waves", "9.5", exit=1, env=german).stdout
    run("check", librocrand, "--min-waves", "9,5", exit=2, env=german)


@pytest.mark.parametrize("command", [
    *(f"scan LIB LIB --wg 320 -f {kind}" for kind in ("table", "json", "csv", "markdown", "html")),
    "explain LIB", "pressure LIB -t gfx90a -f json", "diff LIB LIB -f json",
    "check LIB --min-waves 9 -f sarif", "scan . -f json", "sweep k.ll -t gfx942 --waves 1..4",
    "advise LIB -t gfx90a -k sobol -f json", "advise LIB -k mtgp32 --all -f json",
    "cycles LIB -k sobol -f json"])
def test_same_bytes_on_any_threads_and_in_any_locale(librocrand, german, command):
    if "LIB" not in command:
        write_seeds()
    arguments = [librocrand if word == "LIB" else word for word in command.split()]
    arguments += ANY_MEMORY
    runs = [run(*arguments, "-j", jobs, exit=None, env={**german, "LC_ALL": locale})
            for jobs, locale in [(1, "C"), (8, "de_DE.UTF-8"), (3, "no-such-locale")]]
    assert len({(done.returncode, done.stdout, done.stderr) for done in runs}) == 1
    assert "gfx9" in runs[0].stdout or "html" in command


@pytest.mark.parametrize("disposition", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_closed_pipe_ends_quietly(librocrand, disposition):
    with subprocess.Popen([EXECUTABLE, librocrand, "-f", "json"], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(signal.SIGPIPE, disposition)) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode in (0, -signal.SIGPIPE)


def test_a_reader_that_waits_still_gets_everything(librocrand):
    arguments = [librocrand] * 10 + ["-f", "json", "-j", "4"]
    with subprocess.Popen([EXECUTABLE, *arguments], stdout=subprocess.PIPE, text=True) as process:
        time.sleep(0.3)
        assert process.stdout.read() == run(*arguments).stdout


def test_a_full_disk_is_an_error(librocrand):
    assert "No space left" in run(librocrand, "-o", "/dev/full", exit=3).stderr
    with open("/dev/full", "w") as full:
        done = subprocess.run([EXECUTABLE, "targets"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 3 and b"No space left" in done.stderr


def test_a_failed_write_or_scan_leaves_the_old_file(librocrand):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    Path("out.json").write_text("old")
    run(librocrand, "-o", "out.json", exit=None, preexec_fn=limit_file_size)
    run("missing.so", "-o", "out.json", exit=3)
    assert os.listdir() == ["out.json"] and Path("out.json").read_text() == "old"
    assert "cannot write" in run(librocrand, "-o", "no/such/folder", exit=3).stderr


def test_the_output_follows_a_link_and_keeps_the_permissions():
    os.mkdir("100%")
    Path("100%/real.csv").touch(0o600)
    Path("link.csv").symlink_to("100%/real.csv")
    run("targets", "-o", "link.csv")
    assert Path("link.csv").is_symlink() and "gfx942" in Path("100%/real.csv").read_text()
    assert os.stat("100%/real.csv").st_mode & 0o777 == 0o600


def test_the_output_never_replaces_an_input():
    data = code_object("k.co").read_bytes()
    run("k.co", "-o", "./k.co", exit=2)
    assert Path("k.co").read_bytes() == data


@pytest.mark.parametrize("stop", STOPS.values(), ids=STOPS)
@pytest.mark.parametrize("arguments, processes", [
    (["k.co", "slow.s", "--time-limit", "600", "-j1", "-o", "old.json"], 2),
    (["check", "k.co", "slow.s", "--time-limit", "600", "--baseline", "old.json",
      "--update-baseline"], 2),
], ids=["output", "baseline"])
def test_a_signal_leaves_no_child_and_no_file(arguments, processes, stop):
    Path("slow.s").write_text('.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n'
                              + ".rept 999\n" * 4 + ".set a, 1\n" + ".endr\n" * 4)
    code_object("k.co")
    old = Path(saved("old.json", {})).read_text()
    process = started(*arguments)
    wait_until(lambda: living_in_session(process.pid) == processes)
    stop(process.pid)
    process.wait()
    wait_until(lambda: living_in_session(process.pid) == 0)
    assert os.listdir("tmp") == [] and Path("old.json").read_text() == old
    assert sorted(os.listdir()) == ["k.co", "old.json", "slow.s", "tmp"]


def doubling_name(times):
    """Each parameter is a template of the one before it, twice."""
    digits = "123456789" + string.ascii_uppercase
    return "_Z1f1A1BIS_S_E" + "".join(f"S0_IS{n}_S{n}_E" for n in digits[:times])


def test_a_name_that_would_demangle_to_gigabytes_stays_mangled():
    modest, huge = doubling_name(6), doubling_name(35)
    found = kernels(saved("k.json", {"name": modest}, {"name": huge}), preexec_fn=limit_memory)
    assert [record["demangled"] for record in found] == \
        [tool("llvm-cxxfilt", modest).stdout.strip(), huge]


DEEP = 200_000
UNKNOWN_TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx9999"\n'


@pytest.mark.parametrize("name, text", [
    ("k.json", '{"schema": 1, "kernels": ' + "[" * DEEP + "]" * DEEP + "}"),
    ("k.s", UNKNOWN_TARGET + ".amdgpu_metadata\n" + "[" * DEEP),
    ("k.s", UNKNOWN_TARGET + ".set a, " + "(" * DEEP),
    ("k.s", UNKNOWN_TARGET + ".if 1\n" * DEEP),
    ("gfxocc.toml", "a = " + "[" * DEEP),
    ("gfxocc.toml", "a." * DEEP + "a = 1"),
    ("gfxocc.toml", "[" + "'a' . \"b\"." * DEEP + "c]"),
], ids=lambda value: value[:12])
def test_endless_nesting_is_an_error(name, text):
    Path(name).write_text(text)
    assert name in run(name, exit=2 if name.endswith(".toml") else 3).stderr
