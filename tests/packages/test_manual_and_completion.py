"""The installed man page and completions, held against `--help` and tried in real shells."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest

from program import run
from shell import execute

SETUP = {
    "bash": (["bash", "--norc"], 'source "$SHARE/bash-completion/completions/gfxocc"'),
    "zsh": (["zsh", "-f"], 'fpath+=$SHARE/zsh/site-functions; autoload compinit; compinit -Du'),
    "fish": (["fish", "--no-config"], 'source "$SHARE/fish/vendor_completions.d/gfxocc.fish"'),
}
COMPLETIONS = [
    ("expl", "explain"),
    ("kern", "kernels.hsaco"),
    ("check --max-sp", "check --max-spills"),
    ("check -f sa", "check -f sarif"),
    ("scan --format=js", "scan --format=json"),
    ("calc -t MI325", "calc -t MI325X"),
    ("kernels.hsaco --spi", "kernels.hsaco --spilling"),
    ("diff kernels.hsaco two", "diff kernels.hsaco two words.s"),
    ("check --baseline=kern", "check --baseline=kernels.hsaco"),
    ("calc --vgprs kern", "calc --vgprs kern"),
]


def flags_in_help():
    commands = re.findall(r"^  (\S+)  ", run("--help").stdout.partition("Subcommands:")[2], re.M)
    assert "check" in commands
    # That one has LLVM's parser, and a help of its own.
    commands.remove("llvm-calc-occupancy")
    return {command: set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", run(command, "-h").stdout, re.M))
            for command in commands}


def test_the_man_page_has_every_flag_under_its_command(prefix):
    page = prefix / "share/man/man1/gfxocc.1"
    assert execute("groff", "-man", "-ww", "-z", page) == ""
    text = execute("groff", "-man", "-Tascii", "-P-cbou", page)
    sections = dict(re.findall(r"^   gfxocc (\S+)\n(.*?)(?=^ {0,3}\S)", text, re.S | re.M))
    for command, flags in flags_in_help().items():
        assert flags <= set(re.findall(r"--[\w-]+", sections[command])), command


def test_every_flag_is_offered_under_its_command():
    for command, flags in flags_in_help().items():
        offered = run("--complete", command, "--").stdout
        assert set(re.findall(r"^(--\S+)\t", offered, re.M)) == flags


def type_line(terminal, keys):
    """Types into a shell, and returns what the line then prints between << and >>."""
    os.write(terminal, keys.encode() + b"\r")
    received = ""
    while not (printed := re.search(r"<<(.*)>>", received)):
        assert select.select([terminal], [], [], 60)[0], received
        received += os.read(terminal, 4096).decode(errors="replace")
    return printed[1]


@pytest.mark.parametrize("shell", SETUP)
def test_tab_completes_the_line(prefix, shell):
    for name in ("kernels.hsaco", "two words.s"):
        Path(name).touch()
    Path("show").write_text('echo "<<$*>>"\n')
    command, setup = SETUP[shell]
    variables = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "SHARE": f"{prefix}/share",
                 "HOME": os.getcwd(), "TERM": "xterm"}
    ours, theirs = pty.openpty()
    with subprocess.Popen(["setsid", "--ctty", *command], stdin=theirs, stdout=theirs,
                          stderr=theirs, env=variables) as process:
        try:
            type_line(ours, f"{setup}; sh show ready")
            for typed, expected in COMPLETIONS:
                # Ctrl-A goes to the start, to print the completed line instead of running it.
                assert type_line(ours, f"gfxocc {typed}\t\x01sh show ") == f"gfxocc {expected}"
        finally:
            process.kill()
