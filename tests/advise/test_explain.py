"""Each rule has one text, which the manual, `--explain` and SARIF's help all show."""

import json
import re

import pytest

from advised import built, window
from program import in_terminal, run
from toolchain import ROOT

CODES = re.findall(r"(?m)^GFXOCC_(?:CODE_)?ADVICE\((\w+),",
                   (ROOT / "include/gfxocc/advice_rules.def").read_text())
SECTIONS = ["What it finds", "Why it costs", "Example", "Cure", "When to leave it"]


def words(markdown):
    """Without the targets of links, the languages of code blocks and the marks of emphasis."""
    return re.findall(r"\w+", re.sub(r"\]\([^)]*\.md[^)]*\)|```\w*", " ", markdown))


def test_every_code_has_a_page():
    assert sorted(CODES) == sorted(page.stem for page in (ROOT / "docs/rules").iterdir())


@pytest.mark.parametrize("code", CODES)
def test_explain_shows_the_whole_page(code):
    page = (ROOT / f"docs/rules/{code}.md").read_text()
    assert re.findall(r"(?m)^##? (.*)", re.sub(r"(?s)```.*?```", "", page)) == [code, *SECTIONS]
    title, text = run("advise", "--explain", code).stdout.split("\n", 1)
    assert title.startswith(f"{code}: ") and words(text) == words(page)[1:]


def test_a_terminal_gets_wrapped_prose_and_code_as_it_is():
    shown = in_terminal("advise", "--explain", "LDS_conflict", NO_COLOR="1")
    assert "\n    __shared__ float tile[64][64];\n" in shown and "##" not in shown
    assert max(map(len, shown.split("\n"))) <= 100


def test_sarif_carries_the_same_page():
    log = json.loads(run("advise", built(window(140, bound=1024)), "-f", "sarif").stdout)
    [rule] = log["runs"][0]["tool"]["driver"]["rules"]
    assert rule["help"] == {
        "text": run("advise", "--explain", rule["id"]).stdout,
        "markdown": (ROOT / f"docs/rules/{rule['id']}.md").read_text()}


@pytest.mark.parametrize("arguments, said", [
    (["conflict"], "lds_conflict"), (["spills", "k.o"], "takes no input"),
    (["spills", "-f", "json"], "text or markdown")])
def test_wrong_use(arguments, said):
    assert said in run("advise", "--explain", *arguments, exit=2).stderr
