import csv
import io
from fractions import Fraction

from contests.rules.standings import Cell
from contests.services.board import Board
from judge.values import plain_number


def as_text(value: str) -> str:
    """A spreadsheet would run a cell that begins like a formula, unless an apostrophe leads it."""
    return (
        f"'{value}"
        if value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
        else value
    )


def board_csv(board: Board) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    totals = ["score"] if board.counts_points else ["solved", "penalty"]
    writer.writerow(["rank", "team", *totals, *(as_text(problem.label) for problem in board.problems)])
    for row in board.rows:
        figures = [_number(row.score)] if board.counts_points else [str(row.solved), str(row.penalty)]
        writer.writerow([row.rank, as_text(row.name), *figures, *(_cell(board, cell) for cell in row.cells)])
    return text.getvalue()


def _cell(board: Board, cell: Cell) -> str:
    if board.counts_points:
        return _number(cell.score) if cell.tries else ""
    return str(cell.penalty) if cell.is_solved else ""


def _number(score: Fraction) -> str:
    return str(plain_number(score))
