"""A validator's bounds, from the log in which testlib says what it has read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from judge.languages.sources import source_text
from judge.store import BlobStore
from problems.checks.validation import Opinion

Side = Literal["minimum", "maximum"]

_HITS = re.compile(r'^"(.+)":(.*)$', re.MULTILINE)
_CONSTANTS = re.compile(r'^constant-bounds "(.+)": (\S+) (\S+)$', re.MULTILINE)
_ASSIGNMENT = re.compile(r"(\w+)(?:\[[^\]\n]{0,80}\])*\s*[-+*]?=(?!=)([^;{]{0,300})")
_NAMED_READ = re.compile(r'\binf\s*\.\s*read\w+\(((?:[^;"()]|\([^;"()]{0,200}\)){0,300}),\s*"~?([^"~]+)~?"')
_TOP_COMMA = re.compile(r",(?![^()]*\))")
_SIDES: tuple[Side, Side] = ("minimum", "maximum")


@dataclass(frozen=True)
class Bound:
    variable: str
    side: Side
    value: str | None  # None: it depends on the input, or an old testlib.h does not tell


def bounds_reached(opinions: Sequence[Opinion], blobs: BlobStore) -> dict[Bound, bool]:
    """A bound that several subtasks share is reached if a test of any of them reaches it."""
    dependent: set[tuple[str, Side]] = set()
    for validator in {opinion.validator for opinion in opinions if opinion.validation.overview}:
        source = source_text(blobs.path(validator.program.entry.digest).read_bytes())
        dependent |= set(_depending_on_input(source))
    readings, values = [], defaultdict(set)
    for opinion in opinions:
        log = opinion.validation.overview
        constants = {name: pair for name, *pair in _CONSTANTS.findall(log)}
        for name, hits in _HITS.findall(log):
            for side, value in zip(_SIDES, constants.get(name, "??"), strict=True):
                readings.append((name, side, value, f"{side[:3]}-value-hit" in hits))
                values[name, side, opinion.validator.name, opinion.question.args].add(value)
    dependent |= {(name, side) for (name, side, *_), seen in values.items() if len(seen) > 1 or "?" in seen}
    reached: dict[Bound, bool] = defaultdict(bool)
    for name, side, value, is_hit in readings:
        reached[Bound(name, side, None if (name, side) in dependent else value)] |= is_hit
    return dict(reached)


def _depending_on_input(source: str) -> Iterable[tuple[str, Side]]:
    """Within one input, the n of `readInt(1, n, "k")` looks like a constant. Only the source can tell."""
    read = {"inf"}
    for name, expression in _ASSIGNMENT.findall(source):
        if read & set(re.findall(r"\w+", expression)):
            read.add(name)
        # `int n = inf.readInt(), m = ...` is one statement.
        read.update(re.findall(r"(\w+)\s*=\s*inf\b", expression))
    for arguments, name in _NAMED_READ.findall(source):
        for side, argument in zip(_SIDES, _TOP_COMMA.split(arguments)[-2:], strict=False):
            if read & set(re.findall(r"\w+", argument)):
                yield name, side
