"""Reruns every `console` block of the manual. GFXOCC_UPDATE_DOCS=1 rewrites their output."""

import os
import re
import shutil
import subprocess

import pytest

from program import EXECUTABLE, run
from toolchain import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"(?<=```console\n).*?(?=^```)", re.S | re.M)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)
SEPARATOR = "=== next command ==="


def rerun(text):
    """The page with each command's real output. Its commands share one shell."""
    commands = [command for block in BLOCK.findall(text) for command in COMMAND.findall(block)]
    script = "".join(f"{command}\nstatus=$?; echo '{SEPARATOR}'; (exit $status)\n"
                     for command in commands)
    environment = {**os.environ, "PATH": f"{EXECUTABLE.parent}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, env=environment)
    outputs = iter(done.stdout.split(SEPARATOR + "\n"))
    return BLOCK.sub(lambda block: "".join(f"$ {command}\n{next(outputs)}"
                                           for command in COMMAND.findall(block[0])), text)


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()],
                         ids=lambda page: page.name)
def test_examples_print_what_the_page_shows(page):
    shutil.copytree(EXAMPLES, "examples")
    real = rerun(page.read_text())
    if os.environ.get("GFXOCC_UPDATE_DOCS"):
        page.write_text(real)
    assert page.read_text() == real


def test_links_lead_somewhere():
    for page in PAGES:
        prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_every_option_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    for command in re.findall(r"^  ([a-z]+) {2,}[A-Z]", run("--help").stdout, re.M):
        for option in re.findall(r"^  (?:-\w,)?(--[\w-]+)", run(command, "--help").stdout, re.M):
            assert option in manual, option
