"""What all rules share: attempts, cells, rows, the freeze and the sharing of ranks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import ceil, lcm
from operator import attrgetter
from typing import NamedTuple

from judge.verdicts import Verdict

ZERO = Fraction(0)
MINUTE_MS = 60_000
_UNITS = 10**18  # to a point; a score is rounded to six digits at most


@dataclass(frozen=True, slots=True)
class Team:
    id: int
    name: str
    institution: str = ""
    category: str = ""
    is_official: bool = True


@dataclass(frozen=True)
class Breakdown:
    """A score as the sum of its subtasks' scores."""

    layout: Hashable  # only scores of one layout can be combined: a revision may change the subtasks
    scores: tuple[Fraction, ...]
    max_score: Fraction
    digits: int  # that a sum is rounded to

    @cached_property
    def units(self) -> tuple[int, ...]:
        """The scores as integers, which compare far faster. Rounding up keeps an exact half a half."""
        return tuple(ceil(score * _UNITS) for score in self.scores)

    def score_of(self, units: int) -> Fraction:
        scale = 10**self.digits
        return min(Fraction((2 * units * scale + _UNITS) // (2 * _UNITS), scale), self.max_score)


class Attempt(NamedTuple):
    team: int
    problem: str
    time_ms: int  # since the contest began
    verdict: Verdict | None  # None: not judged yet, a judge error, or concealed
    score: Fraction = ZERO
    breakdown: Breakdown | None = None


class Cell(NamedTuple):
    tries: int = 0
    pending: int = 0
    score: Fraction = ZERO
    verdict: Verdict | None = None  # of the attempt that counts
    solved_ms: int | None = None
    penalty: int = 0
    is_first: bool = False

    @property
    def is_solved(self) -> bool:
        return self.solved_ms is not None

    @property
    def minute(self) -> int:
        return (self.solved_ms or 0) // MINUTE_MS


@dataclass(frozen=True, slots=True)
class Row:
    rank: int | None  # None: unofficial
    entrant: Team
    cells: tuple[Cell, ...]
    score: Fraction

    @property
    def team(self) -> int:
        return self.entrant.id

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def solved(self) -> int:
        return sum(cell.is_solved for cell in self.cells)

    @property
    def penalty(self) -> int:
        return sum(cell.penalty for cell in self.cells)


@dataclass(frozen=True)
class Rules:
    counts_points: bool  # else it counts solved problems and penalty minutes
    cell: Callable[[Sequence[Attempt]], Cell]  # from one team's attempts at one problem, oldest first
    merit: Callable[[Sequence[Cell]], tuple[Fraction | int, ...]]  # the least is the best


def total(scores: Iterable[Fraction]) -> Fraction:
    """`sum`, several times as fast, since it reduces the fraction only once."""
    ratios = [score.as_integer_ratio() for score in scores]
    common = lcm(*[denominator for _, denominator in ratios])
    return Fraction(sum([numerator * (common // denominator) for numerator, denominator in ratios]), common)


def concealed(attempts: Iterable[Attempt], from_ms: int | None) -> list[Attempt]:
    """From that instant on, nothing is left of an attempt but who made it, at what, and when.

    All that the public sees is computed from these, so no count or badge can give a result away.
    """
    return [
        each
        if from_ms is None or each.time_ms < from_ms
        else Attempt(each.team, each.problem, each.time_ms, None)
        for each in attempts
    ]


def standings(
    rules: Rules, teams: Sequence[Team], problems: Sequence[str], attempts: Iterable[Attempt]
) -> list[Row]:
    """Attempts with equal times keep their order. Equal teams share a rank; unofficial ones take none."""
    in_order = sorted(attempts, key=attrgetter("time_ms"))
    by_cell = defaultdict(list)
    for attempt in in_order:
        by_cell[attempt.team, attempt.problem].append(attempt)
    empty = Cell()
    cells = {
        team.id: [rules.cell(own) if (own := by_cell.get((team.id, label))) else empty for label in problems]
        for team in teams
    }
    _mark_first_solves({team.id: cells[team.id] for team in teams if team.is_official}, problems, in_order)
    merit = {team: rules.merit(own) for team, own in cells.items()}

    def place(team: Team) -> tuple[object, ...]:
        listed_as = team.name if rules.counts_points else team.institution or team.name
        return merit[team.id], listed_as.casefold(), team.name.casefold(), team.id

    rows, ahead = [], 0
    for _, equals in groupby(sorted(teams, key=place), key=lambda team: merit[team.id]):
        rank = ahead + 1
        for team in equals:
            own_cells = tuple(cells[team.id])
            score = total(cell.score for cell in own_cells) if rules.counts_points else ZERO
            rows.append(Row(rank if team.is_official else None, team, own_cells, score))
            ahead += team.is_official
    return rows


def _mark_first_solves(
    cells: dict[int, list[Cell]], problems: Sequence[str], in_order: Sequence[Attempt]
) -> None:
    """No solve is called the first while an earlier attempt may yet turn out to be."""
    first_pending: dict[str, int] = {}
    for attempt in in_order:
        if attempt.verdict is None and attempt.team in cells:
            first_pending.setdefault(attempt.problem, attempt.time_ms)
    for column, label in enumerate(problems):
        times = [time for own in cells.values() if (time := own[column].solved_ms) is not None]
        if times and (first := min(times)) <= first_pending.get(label, first):
            for own in cells.values():
                if own[column].solved_ms == first:
                    own[column] = own[column]._replace(is_first=True)
