"""Solved problems, then penalty minutes, then the minute of the last solve."""

from collections.abc import Sequence
from functools import partial

from contests.rules.standings import MINUTE_MS, Attempt, Cell, Rules
from judge.verdicts import Verdict


def icpc(penalty_minutes: int) -> Rules:
    return Rules(counts_points=False, cell=partial(_cell, penalty_minutes), merit=_merit)


def _cell(penalty_minutes: int, attempts: Sequence[Attempt]) -> Cell:
    rejected = pending = 0
    for attempt in attempts:
        if attempt.verdict is Verdict.AC:
            minute = attempt.time_ms // MINUTE_MS  # rounded down here, for each solve, never for the total
            penalty = minute + penalty_minutes * rejected
            return Cell(rejected + 1, pending, verdict=Verdict.AC, solved_ms=attempt.time_ms, penalty=penalty)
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
