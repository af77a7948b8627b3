"""The wording of a comparator's message."""

from judge.checkers.spans import Text
from judge.text import printable

_BYTES_BEFORE = 30
_CHARACTERS_AFTER = 40
# On either side of a difference, `quote` needs this much to know whether it leaves anything out.
CONTEXT_BYTES = 4 * (_CHARACTERS_AFTER + 2)


def describe(line: int, expected: str | None, found: str | None) -> str:
    """None stands for the end of that file."""
    end = "the end of the output"
    return f"line {line}: expected {expected or end}, found {found or end}"


def line_of(description: str) -> int:
    """The line that `describe` was given."""
    return int(description.removeprefix("line ").partition(":")[0])


def quote(text: Text, position: int) -> str:
    """The part of `text` around `position`, on one line."""
    position = character_start(text, position)
    start = character_start(text, max(0, position - _BYTES_BEFORE))
    # Shortened apart, so that long escapes before the difference cannot push it out of sight.
    before = printable(text[start:position], CONTEXT_BYTES)
    after = printable(text[position : position + CONTEXT_BYTES], _CHARACTERS_AFTER)
    shown = (before + after).replace("\n", r"\n").replace("\t", r"\t")
    return f'"…{shown}"' if start else f'"{shown}"'


def character_start(text: Text, position: int) -> int:
    for start in range(position, max(-1, position - 4), -1):
        if not b"\x80" <= text[start : start + 1] <= b"\xbf":  # not a UTF-8 continuation byte
            return start
    return position
