import re
from html import unescape

import pytest

from problems.statements import highlight
from problems.statements.highlight import highlight_source


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", html))


@pytest.mark.parametrize(
    "language", ["c", "cpp14", "cpp17", "cpp20", "cpp23", "python3", "pypy3", "java", "kotlin", "rust"]
)
def test_every_language_is_coloured_and_unchanged(language):
    source = '\n\n\treturn "<b>" & 1;  \n'
    html = highlight_source(source + "\n", language)
    assert '<span class="k">return</span>' in html
    assert "<b>" not in html
    assert text_of(html) == source
    assert re.findall('id="(.*?)"', html) == ["L1", "L2", "L3", "L4"]


def test_a_comment_of_two_lines_is_closed_in_each():
    assert highlight_source("/* a\r\nb */", "c") == (
        '<span class="line" id="L1"><span class="cm">/* a</span></span>\n'
        '<span class="line" id="L2"><span class="cm">b */</span></span>'
    )


@pytest.mark.parametrize(
    ("source", "language"),
    [("int <a>;", "cobol"), ("int <a>;\n" * 10_000 + "}", "c"), ("int <a>;" * 200, "c")],
    ids=["unknown language", "large", "long line"],
)
def test_plain_sources_are_still_escaped(source, language):
    html = highlight_source(source, language)
    assert set(re.findall('class="(.*?)"', html)) == {"line"}
    assert text_of(html) == source


def test_a_source_that_takes_too_long_is_plain(monkeypatch):
    monkeypatch.setattr(highlight, "MAX_CPU_SECONDS", -1)
    assert highlight_source("int", "c") == '<span class="line" id="L1">int</span>'


def test_an_empty_source_is_one_empty_line():
    assert highlight_source("", "c") == '<span class="line" id="L1"></span>'
