"""What a transcript is written from. All that is put here is shown, so leave out what is secret."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from contests.rules.board import Board
from problems.spec import ProblemSpec


class SubtaskLine(NamedTuple):
    name: str
    verdict: str
    score: Fraction
    max_score: Fraction | None = None


class TestLine(NamedTuple):
    name: str
    verdict: str
    score: Fraction | None = None
    max_score: Fraction | None = None
    time_ms: int | None = None
    memory_kb: int | None = None
    message: str = ""  # a comparator's begins with the first line that differs


@dataclass(frozen=True, slots=True)
class Entry:
    """One submission."""

    team: int
    problem: str  # its label
    verdict: str | None  # None: pending
    time_ms: int | None = None  # since the start
    score: Fraction | None = None
    max_score: Fraction | None = None
    language: str = ""
    message: str = ""
    rejudges: int | None = None
    revision: int | None = None
    subtasks: Sequence[SubtaskLine] = ()
    tests: Sequence[TestLine] = ()


@dataclass(frozen=True)
class Transcript:
    title: str
    id: str
    board: Board
    entries: Sequence[Entry] = ()  # oldest first
    specs: Mapping[str, ProblemSpec] = field(default_factory=dict)  # by label, for those that have one
    names_tests: bool = True  # False: hidden tests are numbered, since a name can give a trap away
    starts_at: datetime | None = None
    ends_at: datetime | None = None
