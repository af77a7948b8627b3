"""Inputs that a validator should refuse, made by damaging one that it accepts.

We do not know the input's format. A number is taken for a count if that many items follow it, and is
given a name if the validator's refusal of a wild value names it, as testlib's does.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from problems.generation.commands import stated_bound

Lines = list[list[bytes]]
Place = tuple[int, int]  # a line, and a word in it

_INTEGER = re.compile(rb"-?\d{1,19}")
_NAMED = re.compile(r"\[name=([A-Za-z_]\w*)")
_WILD_VALUES = (-1_999_999_999, 1_999_999_999, 8_999_999_999_999_999_999)
_PLACES = 6
_MOST_PROBE_BYTES = 16 << 20


@dataclass(frozen=True)
class Probe:
    title: str
    content: bytes
    is_certain: bool  # False: a format that we have misread could make it valid


def probes_of(
    content: bytes,
    others: Sequence[bytes],
    constraints: dict[str, JsonValue],
    objection_to: Callable[[bytes], str | None],
) -> Iterator[Probe]:
    """`content` and `others` are valid. `objection_to` asks the validator: None means that it accepts."""
    yield Probe("extra text at the end", content + b"%$#@! extra text ~~\n", True)
    yield Probe("an empty input", b"", False)
    lines = _split(content)
    places = [
        (row, column)
        for row, line in enumerate(lines[:_PLACES])
        for column, word in enumerate(line[:3])
        if _INTEGER.fullmatch(word)
    ]
    for place in places[:_PLACES]:
        # In one input, any number may equal a length by chance.
        shapes = {_counts(each, place) for each in (lines, *map(_split, others))}
        counts = shapes.pop() if len(shapes) == 1 else None
        if counts:
            is_certain = len({_number(each, place) for each in (lines, *map(_split, others))}) > 1
            count = int(lines[place[0]][place[1]])
            yield Probe("a count that is one too high", _with(lines, place, count + 1), is_certain)
            yield Probe("a count that is one too low", _with(lines, place, count - 1), is_certain)
        yield from _beyond_bounds(lines, place, counts, constraints, objection_to)


def _beyond_bounds(
    lines: Lines,
    place: Place,
    counts: str | None,
    constraints: dict[str, JsonValue],
    objection_to: Callable[[bytes], str | None],
) -> Iterator[Probe]:
    # A wild count could make a validator without bounds allocate that much, so the negative one goes first.
    objections = (objection_to(_with(lines, place, value)) or "" for value in _WILD_VALUES)
    named = next(filter(None, map(_NAMED.search, objections)), None)
    if named is None and place != (0, 0):
        return
    name = named[1] if named else "t" if (stated_bound(constraints, "t", "max") or 1) > 1 else "n"
    for side, step in (("min", -1), ("max", 1)):
        bounds = (stated_bound(constraints, each, side) for each in (name, name.lower()))
        if (bound := next((each for each in bounds if each is not None), None)) is not None:
            resized = _resized(lines, place, counts, bound + step)
            if resized is not None:
                title = f"{name} = {bound + step}, though {name}_{side} is {bound}"
                yield Probe(title, _with(resized, place, bound + step), named is not None)


def _split(content: bytes) -> Lines:
    return [line.split(b" ") for line in content.removesuffix(b"\n").split(b"\n")]


def _number(lines: Lines, place: Place) -> int | None:
    row, column = place
    is_number = row < len(lines) and column < len(lines[row]) and _INTEGER.fullmatch(lines[row][column])
    return int(lines[row][column]) if is_number else None


def _counts(lines: Lines, place: Place) -> str | None:
    """What the number there counts: the "words" of the next line, or all the "lines" that follow."""
    number, following = _number(lines, place), lines[place[0] + 1 :]
    if not number or not following:
        return None
    return "words" if number == len(following[0]) else "lines" if number == len(following) else None


def _resized(lines: Lines, place: Place, counts: str | None, size: int) -> Lines | None:
    """With as many items as the number is about to say, so that only its bound is at fault."""
    head, following = lines[: place[0] + 1], lines[place[0] + 1 :]
    if counts is None:
        return lines
    if counts == "words":
        words = following[0]
        if size * (len(words[-1]) + 1) > _MOST_PROBE_BYTES:
            return None
        return [*head, (words + words[-1:] * size)[: max(size, 0)], *following[1:]]
    if size * (len(b" ".join(following[-1])) + 1) > _MOST_PROBE_BYTES:
        return None
    return head + (following + following[-1:] * size)[: max(size, 0)]


def _with(lines: Lines, place: Place, value: int) -> bytes:
    row, column = place
    changed = [*lines[row][:column], str(value).encode(), *lines[row][column + 1 :]]
    return b"".join(b" ".join(line) + b"\n" for line in (*lines[:row], changed, *lines[row + 1 :]))
