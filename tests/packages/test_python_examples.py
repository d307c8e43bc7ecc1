"""The manual's Python sessions print what their pages show."""

import doctest
import re

import pytest

from toolchain import ROOT

PAGES = [page for page in sorted(ROOT.glob("docs/*.md")) if ">>> " in page.read_text()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_sessions_print_what_the_page_shows(gfxocc, page):
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.S | re.M)
    session = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, None, None)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted > 0 and failed == 0
