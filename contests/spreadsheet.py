"""A board as data: CSV for spreadsheets, and JSON."""

import csv
import io
import json
from collections.abc import Iterable
from fractions import Fraction

from contests.rules.board import Board
from contests.rules.standings import Cell, Row
from contests.rules.statistics import statistics_of
from judge.values import plain_number, round_half_up


def as_text(value: str) -> str:
    """A spreadsheet would run a cell that begins like a formula, unless an apostrophe leads it."""
    return (
        f"'{value}"
        if value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
        else value
    )


def csv_of(rows: Iterable[Iterable[object]], line_end: str = "\r\n") -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(
        [as_text(value) if isinstance(value, str) else value for value in row] for row in rows
    )
    return text.getvalue()


def board_csv(board: Board, *, with_problems: bool = True, line_end: str = "\r\n") -> str:
    problems = [problem.label for problem in board.problems if with_problems]
    lines: list[list[object]] = [
        ["rank", "team", *(["score"] if board.counts_points else ["solved", "penalty"]), *problems]
    ]
    for row in board.rows:
        cells = [_csv_cell(board, cell) for cell in row.cells if with_problems]
        lines.append([row.rank, row.name, *_totals(board, row).values(), *cells])
    return csv_of(lines, line_end)


def board_json(board: Board, slug: str, title: str) -> str:
    figures = statistics_of(board)
    document = {
        "contest": slug,
        "title": title,
        "rules": board.rules,
        "state": board.state,
        "problems": [
            {
                "label": each.problem.label,
                "title": each.problem.title,
                "attempted": each.attempted,
                "solved": each.solved,
                **(
                    {"max_score": each.problem.max_score, "average_score": _average(each.average)}
                    if board.counts_points
                    else {}
                ),
            }
            for each in figures.problems
        ],
        "standings": [
            {
                "rank": row.rank,
                "team": row.name,
                "institution": row.entrant.institution,
                "category": row.entrant.category,
                **_totals(board, row),
                "problems": {
                    problem.label: _json_cell(board, cell)
                    for problem, cell in zip(board.problems, row.cells, strict=True)
                },
            }
            for row in board.rows
        ],
    }
    return json.dumps(document, ensure_ascii=False, default=plain_number)


def _totals(board: Board, row: Row) -> dict[str, int | float]:
    if board.counts_points:
        return {"score": plain_number(row.score)}
    return {"solved": row.solved, "penalty": row.penalty}


def _csv_cell(board: Board, cell: Cell) -> int | float | None:
    if board.counts_points:
        return plain_number(cell.score) if cell.tries else None
    return cell.penalty if cell.is_solved else None


def _json_cell(board: Board, cell: Cell) -> dict[str, object]:
    return {
        "tries": cell.tries,
        "pending": cell.pending,
        "solved_minute": cell.minute if cell.is_solved else None,
        "first": cell.is_first,
        **({"score": cell.score} if board.counts_points else {"penalty": cell.penalty}),
    }


def _average(value: Fraction | None) -> Fraction | None:
    return None if value is None else round_half_up(value, 1)
