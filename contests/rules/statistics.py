"""Figures about a board. They come from its official rows alone, so they know nothing that it conceals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from contests.rules.board import Board, Column
from contests.rules.standings import ZERO, Cell, total

_MOST_BARS = 12


@dataclass(frozen=True)
class ProblemFigures:
    problem: Column
    attempted: int  # teams
    solved: int
    tries: int
    pending: int
    average: Fraction | None  # score, of the teams that have a result
    first_minute: int | None


@dataclass(frozen=True)
class Bar:
    low: int  # it counts the totals from here up to, but without, the next bar's
    teams: int


@dataclass(frozen=True)
class Statistics:
    """A total is a score or, under ICPC rules, a number of solved problems."""

    teams: int
    average: Fraction
    highest: Fraction
    lowest: Fraction
    problems: list[ProblemFigures]
    step: int
    distribution: list[Bar]


def statistics_of(board: Board) -> Statistics:
    rows = [row for row in board.rows if row.entrant.is_official]
    totals = [row.score if board.counts_points else Fraction(row.solved) for row in rows]
    highest = max(totals, default=ZERO)
    if board.counts_points:
        most = max(highest, total(problem.max_score for problem in board.problems))
        step = _round_step(most / _MOST_BARS)
    else:
        most, step = Fraction(len(board.problems)), 1
    counts = Counter(each // step for each in totals)
    return Statistics(
        teams=len(rows),
        average=total(totals) / len(totals) if totals else ZERO,
        highest=highest,
        lowest=min(totals, default=ZERO),
        problems=[
            _figures(problem, [row.cells[index] for row in rows])
            for index, problem in enumerate(board.problems)
        ],
        step=step,
        distribution=[Bar(index * step, counts[index]) for index in range(most // step + 1)],
    )


def _figures(problem: Column, cells: Sequence[Cell]) -> ProblemFigures:
    judged = [cell for cell in cells if cell.tries]
    return ProblemFigures(
        problem,
        attempted=sum(bool(cell.tries or cell.pending) for cell in cells),
        solved=sum(cell.is_solved for cell in judged),
        tries=sum(cell.tries for cell in judged),
        pending=sum(cell.pending for cell in cells),
        average=total(cell.score for cell in judged) / len(judged) if judged else None,
        first_minute=next((cell.minute for cell in judged if cell.is_first), None),
    )


def _round_step(least: Fraction) -> int:
    steps = (digit * int(10**power) for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)
