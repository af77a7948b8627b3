"""The lines around the first difference of an output and an answer. Only those are ever held in memory."""

import os
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

from judge.checkers.compare import compare
from judge.checkers.difference import character_start, line_of
from judge.checkers.spans import CHUNK_BYTES, Span, chunk_at, chunks, common_prefix
from judge.checkers.tokens import token_start_before
from judge.checkers.tolerance import Tolerance
from judge.task import Comparator
from judge.text import printable
from judge.values import Frozen

_LINES_BEFORE, _LINES = 4, 60
_CHARACTERS_BEFORE, _CHARACTERS = 24, 120  # of a line, around its difference
_TOKEN = re.compile(rb"\S+")


class Excerpt(Frozen):
    """A part of a line, split where it begins to differ."""

    same: str
    rest: str = ""


class Row(Frozen):
    number: int
    found: Excerpt | None  # None: past the end of that file
    expected: Excerpt | None
    differs: bool = False


class SideBySide(Frozen):
    rows: tuple[Row, ...]
    first_difference: int | None  # a line of the output
    goes_on: bool


def side_by_side(comparator: Comparator, output: Path, answer: Path | None) -> SideBySide:
    """With no answer, or no difference, it shows the first lines."""
    difference = compare(comparator, output, answer) if answer else None
    first = line_of(difference) if difference else None
    start = max(1, (first or 1) - _LINES_BEFORE)
    with output.open("rb") as left, (answer or Path(os.devnull)).open("rb") as right:
        files = (Span(file.fileno(), 0, os.fstat(file.fileno()).st_size) for file in (left, right))
        pairs = list(islice(zip_longest(*(_lines_from(file, start) for file in files)), _LINES + 1))
        shown = {number: (pair[0], pair[1]) for number, pair in enumerate(pairs[:_LINES], start)}
        places = _places(comparator, shown, first) if first else {}
        rows = tuple(_row(number, *pair, places.get(number)) for number, pair in shown.items())
    return SideBySide(rows=rows, first_difference=min(places, default=None), goes_on=len(pairs) > _LINES)


def _places(
    comparator: Comparator, pairs: dict[int, tuple[Span | None, Span | None]], first: int
) -> dict[int, tuple[int, int]]:
    """Where each pair of lines parts. When the output just ends, `first` may be a line early, or late."""
    first, nothing, places = min(first, max(pairs)), Span(0, 0, 0), {}
    for number, (found, expected) in pairs.items():
        if number >= first and (
            place := _parting(comparator, found or nothing, expected or nothing, thorough=number == first)
        ):
            places[number] = place
    return places or {first: (0, 0)}


def _lines_from(file: Span, number: int) -> Iterator[Span]:
    start = _after_newlines(file, 0, number - 1)
    while start < len(file):
        end = _after_newlines(file, start, 1)
        yield file.part(start, end - (file[end - 1 : end] == b"\n"))
        start = end


def _after_newlines(file: Span, offset: int, count: int) -> int:
    for chunk in chunks(file, offset):
        if (here := chunk.count(b"\n")) >= count:
            return offset + len(chunk) - len(chunk.split(b"\n", count)[-1])
        offset, count = offset + len(chunk), count - here
    return offset


def _row(number: int, found: Span | None, expected: Span | None, places: tuple[int, int] | None) -> Row:
    left, right = places or (None, None)
    return Row(
        number=number, found=_excerpt(found, left), expected=_excerpt(expected, right), differs=bool(places)
    )


def _parting(
    comparator: Comparator, found: Span, expected: Span, *, thorough: bool
) -> tuple[int, int] | None:
    """Where two lines begin to differ, in each. Unless `thorough`, it looks one chunk past what is equal."""
    same = common_prefix(found, expected)
    start = token_start_before(found, same) if same and found[same - 1 : same].strip() else same
    if comparator.kind == "lines" or comparator.space_sensitive:
        if not any(chunk.strip(b" \t\r") for line in (found, expected) for chunk in chunks(line, same)):
            return None
        return (start, start) if same - start < _CHARACTERS_BEFORE else (same, same)
    tolerance = Tolerance(comparator.absolute, comparator.relative) if comparator.kind == "float" else None
    tokens = (_tokens(line, start) for line in (found, expected))
    pairs = zip_longest(*tokens, fillvalue=(-1, b""))
    for (left_at, left), (right_at, right) in islice(pairs, None if thorough else 2000):
        is_equal = left == right or (not comparator.case_sensitive and left.lower() == right.lower())
        if not is_equal and not (tolerance and left and right and tolerance.accepts(left, right)):
            inside = common_prefix(left, right)
            inside *= inside >= _CHARACTERS_BEFORE
            return left_at + inside if left else len(found), right_at + inside if right else len(expected)
    return None


def _tokens(line: Span, offset: int) -> Iterator[tuple[int, bytes]]:
    """One that is longer than a chunk comes in pieces."""
    while offset < len(line):
        chunk = chunk_at(line, offset)
        matches = list(_TOKEN.finditer(chunk))
        is_cut = len(chunk) == CHUNK_BYTES and matches and matches[-1].start() > 0
        length = matches.pop().start() if is_cut else len(chunk)
        yield from ((offset + match.start(), match[0]) for match in matches)
        offset += length


def _excerpt(line: Span | None, place: int | None) -> Excerpt | None:
    if line is None:
        return None
    if place is None:
        return Excerpt(same=printable(line[: 4 * _CHARACTERS + 4].removesuffix(b"\r"), _CHARACTERS))
    place = character_start(line, place)
    start = character_start(line, max(0, place - _CHARACTERS_BEFORE))
    return Excerpt(
        same="…" * bool(start) + printable(line[start:place], 4 * _CHARACTERS),
        rest=printable(line[place : place + 4 * _CHARACTERS + 4].removesuffix(b"\r"), _CHARACTERS),
    )
