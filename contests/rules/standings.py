"""What all rules share: attempts, cells, rows and the sharing of ranks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from judge.verdicts import Verdict


@dataclass(frozen=True, slots=True)
class Attempt:
    team: int
    problem: str
    time_ms: int  # since the contest began
    verdict: Verdict | None  # None: not judged yet, or a judge error
    score: Fraction = Fraction(0)


@dataclass(frozen=True, slots=True)
class Cell:
    tries: int = 0
    pending: int = 0
    is_solved: bool = False
    score: Fraction = Fraction(0)
    minute: int = 0  # of the solve
    penalty: int = 0


@dataclass(frozen=True, slots=True)
class Row:
    rank: int
    team: int
    name: str
    cells: tuple[Cell, ...]

    @property
    def score(self) -> Fraction:
        return sum((cell.score for cell in self.cells), Fraction(0))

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


def standings(
    rules: Rules, teams: Mapping[int, str], problems: Sequence[str], attempts: Iterable[Attempt]
) -> list[Row]:
    """Attempts with equal times keep their order. Equal teams share a rank, and are listed by name."""
    by_cell = defaultdict(list)
    for attempt in sorted(attempts, key=lambda attempt: attempt.time_ms):
        by_cell[attempt.team, attempt.problem].append(attempt)
    cells = {team: tuple(rules.cell(by_cell[team, problem]) for problem in problems) for team in teams}
    merit = {team: rules.merit(cells[team]) for team in teams}
    rows: list[Row] = []
    in_order = sorted(teams, key=lambda team: (merit[team], teams[team].casefold(), team))
    for _, equals in groupby(in_order, key=merit.__getitem__):
        rank = len(rows) + 1
        rows += [Row(rank, team, teams[team], cells[team]) for team in equals]
    return rows
