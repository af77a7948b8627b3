"""Colours source code with Pygments' short class names, such as `k` for a keyword."""

import re
import time
from collections.abc import Iterable
from html import escape

from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES

# Pygments' patterns backtrack, and one match cannot be interrupted. The sizes bound a single match, and
# the clock bounds their sum. Past any of them, the source is shown plain.
MAX_CHARACTERS = 64_000
MAX_LINE_CHARACTERS = 1000
MAX_CPU_SECONDS = 1.0

_LEXERS = {
    **{name: name for name in ("c", "cpp", "python", "java", "kotlin", "rust")},
    **dict.fromkeys(["c++", "cpp14", "cpp17", "cpp20", "cpp23"], "cpp"),
    **dict.fromkeys(["py", "python3", "pypy3"], "python"),
}

_Span = tuple[str, str]  # a class name, or "" for none; and its text


def highlight_source(text: str, language: str) -> str:
    """One `<span class="line" id="L1">` for each line, with newlines between them: for use inside `<pre>`."""
    lines = _lines(text, language)
    return "\n".join(
        f'<span class="line" id="L{number}">{line}</span>' for number, line in enumerate(lines, 1)
    )


def highlight_block(text: str, language: str) -> str:
    """The same without line anchors, of which a page can hold only one set."""
    return "\n".join(_lines(text, language))


def _lines(text: str, language: str) -> list[str]:
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).removesuffix("\n")
    text = re.sub(r"[\x00\ud800-\udfff]", "\ufffd", text)
    spans = _coloured(text + "\n", language)
    return escape(text).split("\n") if spans is None else _split(spans)[:-1]


def _coloured(text: str, language: str) -> list[_Span] | None:
    lexer = _LEXERS.get(language.lower())
    if lexer is None or len(text) > MAX_CHARACTERS or max(map(len, text.split("\n"))) > MAX_LINE_CHARACTERS:
        return None
    tokens = get_lexer_by_name(lexer).get_tokens_unprocessed(text)  # unlike get_tokens, keeps blank lines
    deadline = time.thread_time() + MAX_CPU_SECONDS
    spans = []
    for _, kind, value in tokens:
        if time.thread_time() > deadline:
            return None
        while kind not in STANDARD_TYPES and kind.parent is not None:
            kind = kind.parent
        spans.append(("" if value.isspace() else STANDARD_TYPES[kind], value))
    # A jury reads this as what was submitted, so a lexer that drops a character is not believed.
    return spans if "".join(value for _, value in spans) == text else None


def _split(spans: Iterable[_Span]) -> list[str]:
    """A token of several lines, such as a comment, gets a span in each of them."""
    lines: list[list[str]] = [[]]
    for name, value in spans:
        for index, part in enumerate(escape(value).split("\n")):
            if index:
                lines.append([])
            lines[-1].append(f'<span class="{name}">{part}</span>' if name and part else part)
    return ["".join(line) for line in lines]
