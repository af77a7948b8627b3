"""Solved problems, then penalty minutes, then the minute of the last solve."""

from collections.abc import Sequence

from contests.rules.standings import Attempt, Cell, Rules
from judge.verdicts import Verdict

PENALTY_MINUTES = 20


def _cell(attempts: Sequence[Attempt]) -> Cell:
    rejected = pending = 0
    for attempt in attempts:
        if attempt.verdict is Verdict.AC:
            minute = attempt.time_ms // 60_000  # rounded down here, for each solve, never for the total
            return Cell(
                rejected + 1, pending, True, minute=minute, penalty=minute + PENALTY_MINUTES * rejected
            )
        if attempt.verdict is None:
            pending += 1
        elif attempt.verdict is not Verdict.CE:
            rejected += 1
    return Cell(rejected, pending)


def _merit(cells: Sequence[Cell]) -> tuple[int, ...]:
    solved = [cell for cell in cells if cell.is_solved]
    return (
        -len(solved),
        sum(cell.penalty for cell in solved),
        max((cell.minute for cell in solved), default=0),
    )


ICPC = Rules(counts_points=False, cell=_cell, merit=_merit)
