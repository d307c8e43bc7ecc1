"""Reruns every `console` block of the manual. GFXOCC_UPDATE_DOCS=1 rewrites their output."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from program import EXECUTABLE, run
from toolchain import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"(?<=```console\n).*?(?=^```)", re.S | re.M)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)
SEPARATOR = "=== next command ==="


def rerun(text, programs):
    """The page with each command's real output. Its commands share one shell, which looks first in
    the folders of `programs`."""
    commands = [command for block in BLOCK.findall(text) for command in COMMAND.findall(block)]
    script = "".join(f"{command}\nstatus=$?; echo '{SEPARATOR}'; (exit $status)\n"
                     for command in commands)
    environment = {**os.environ, "PATH": os.pathsep.join([*map(str, programs), os.environ["PATH"]])}
    done = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, env=environment)
    # Triton records the whole path of a source file.
    outputs = iter(done.stdout.replace(f"{os.getcwd()}/", "").split(SEPARATOR + "\n"))
    return BLOCK.sub(lambda block: "".join(f"$ {command}\n{next(outputs)}"
                                           for command in COMMAND.findall(block[0])), text)


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()],
                         ids=lambda page: page.name)
def test_examples_print_what_the_page_shows(page, request):
    shutil.copytree(EXAMPLES, "examples")
    programs = [EXECUTABLE.parent]
    if page.name == "triton.md":
        programs.append(Path(request.getfixturevalue("triton_python")).parent)
    real = rerun(page.read_text(), programs)
    if os.environ.get("GFXOCC_UPDATE_DOCS"):
        page.write_text(real)
    assert page.read_text() == real


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose_of(page), re.M)}


def links_of(page):
    """The file and the anchor of each link within the project."""
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor
            in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))]


def test_links_lead_somewhere():
    assert [f"{page.name}: {file.name}#{anchor}"
            for page in [*ROOT.glob("*.md"), *PAGES] for file, anchor in links_of(page)
            if not file.exists() or anchor and anchor not in anchors_of(file)] == []


def test_every_page_is_linked_to():
    linked = {file for page in PAGES for file, _ in links_of(page) if file != page}
    assert set(PAGES) - linked == {ROOT / "README.md"}


def test_every_option_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    for command in re.findall(r"^  ([a-z]+) {2,}[A-Z]", run("--help").stdout, re.M):
        for option in re.findall(r"^  (?:-\w,)?(--[\w-]+)", run(command, "--help").stdout, re.M):
            assert option in manual, option
