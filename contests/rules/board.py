"""A board: the standings, with all that a page or an export says about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from contests.rules.icpc import icpc
from contests.rules.ioi import IOI, IOI_SUBTASKS
from contests.rules.oi import OI
from contests.rules.standings import Attempt, Row, Rules, Team, concealed, standings

State = Literal["final", "provisional", "frozen", "hidden"]


@dataclass(frozen=True)
class Column:
    label: str
    title: str = ""
    max_score: Fraction = Fraction(100)


@dataclass(frozen=True)
class Board:
    rules: str  # icpc, ioi, ioi_subtasks or oi
    counts_points: bool
    problems: Sequence[Column]
    rows: Sequence[Row]
    state: State
    freeze_minutes: int = 0  # that remained at the freeze, if the board is frozen


def rules_named(name: str, penalty_minutes: int = 20) -> Rules:
    return {"icpc": icpc(penalty_minutes), "ioi": IOI, "ioi_subtasks": IOI_SUBTASKS, "oi": OI}[name]


def make_board(
    rules: str,
    teams: Sequence[Team],
    problems: Sequence[Column],
    attempts: Iterable[Attempt],
    *,
    penalty_minutes: int = 20,
    state: State = "final",
    freeze_ms: int | None = None,
    freeze_minutes: int = 0,
) -> Board:
    """It conceals the attempts made `freeze_ms` or more after the start, and all if it is hidden."""
    seen = concealed(attempts, 0 if state == "hidden" else freeze_ms)
    scoring = rules_named(rules, penalty_minutes)
    rows = standings(scoring, teams, [problem.label for problem in problems], seen)
    minutes = freeze_minutes if state == "frozen" else 0
    return Board(rules, scoring.counts_points, problems, rows, state, minutes)


def without_first_solves(board: Board) -> Board:
    """For sources that were collected from folders: their times say nothing about who was first."""
    rows = [
        replace(row, cells=tuple(cell._replace(is_first=False) for cell in row.cells)) for row in board.rows
    ]
    return replace(board, rows=rows)
