"""Points: the best submission to each problem counts."""

from collections.abc import Sequence
from fractions import Fraction

from contests.rules.standings import Attempt, Cell, Rules
from judge.verdicts import Verdict


def _cell(attempts: Sequence[Attempt]) -> Cell:
    judged = [attempt for attempt in attempts if attempt.verdict is not None]
    return Cell(
        tries=len(judged),
        pending=len(attempts) - len(judged),
        is_solved=any(attempt.verdict is Verdict.AC for attempt in judged),
        score=max((attempt.score for attempt in judged), default=Fraction(0)),
    )


IOI = Rules(counts_points=True, cell=_cell, merit=lambda cells: (-sum(cell.score for cell in cells),))
