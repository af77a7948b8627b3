"""What the templates of a board and its statistics need. It uses no database, so commands share it.

Cells are drawn here because a template takes over a second for the 13,000 of a large board.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import ceil
from urllib.parse import quote

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from contests.rules.board import Board, Column
from contests.rules.standings import MINUTE_MS, Cell, Row
from contests.rules.statistics import Statistics, statistics_of
from judge.values import plain_number

_CHART_WIDTH, _BAR_HEIGHT, _CHART_TOP = 480, 110, 18


def board_context(board: Board, *, is_offline: bool, has_links: bool = True) -> dict[str, object]:
    """For board.html. A live cell is no link until `open_cells` makes it one."""
    draw = _cell_drawer(board, is_offline, has_links)
    figures = statistics_of(board)
    return {
        "board": board,
        "is_offline": is_offline,
        "rows": [(row, _figure(row.score), draw(row)) for row in board.rows],
        "figures": figures,
        "bars": _bars(figures),
    }


def open_cells(html: str) -> str:
    """Users' text is escaped, so only our own markup can hold these quotes."""
    return html.replace(' data-href="', ' href="')


def with_own_row(html: str, team: int) -> str:
    """Marks a team's row in the board that all readers share, and opens its cells."""
    before, start, rest = html.partition(f'<tr id="team-{team}"')
    if not start:
        return html
    row, end, after = rest.partition("</tr>")
    row = open_cells(row).replace(
        "<!--you-->", format_html(' <span class="badge pending">{}</span>', _("You"))
    )
    return f'{before}{start} aria-current="true"{row}{end}{after}'


def _cell_drawer(board: Board, is_offline: bool, has_links: bool) -> Callable[[Row], SafeString]:
    labels = [quote(problem.label, safe="") for problem in board.problems]

    @cache
    def face(column: int, cell: Cell) -> str:
        return _face(board, board.problems[column], cell, is_offline)

    def draw(row: Row) -> SafeString:
        parts, team = [], row.team
        for column, cell in enumerate(row.cells):
            if not cell.tries and not cell.pending:
                parts.append("<td></td>")
                continue
            if cell.solved_ms is not None:  # cells that look the same are drawn once
                cell = cell._replace(solved_ms=0 if board.counts_points else cell.minute * MINUTE_MS)
            link = f'href="#cell-{team}-{column}"' if is_offline else f'data-href="{team}/{labels[column]}/"'
            rest = face(column if board.counts_points else 0, cell)
            parts.append(f"<td><a {link if has_links else ''} {rest}</a></td>")
        return mark_safe("".join(parts))

    return draw


def _face(board: Board, problem: Column, cell: Cell, is_offline: bool) -> str:
    """The rest of the cell's opening tag, and its content."""
    tone = "good" if cell.is_solved else "pending" if cell.pending else "partial" if cell.score else "bad"
    note = ngettext("%(count)d try", "%(count)d tries", cell.tries) % {"count": cell.tries}
    if not board.counts_points:
        figure = f"✓ {cell.minute}" if cell.is_solved else "?" if cell.pending else "✗"
        shade = 5 * cell.is_solved
    else:
        figure = _figure(cell.score) if cell.tries else "?"
        shade = min(5, ceil(5 * cell.score / problem.max_score)) if problem.max_score else 0
        if is_offline and cell.tries:
            figure, note = f"{figure}/{_figure(problem.max_score)}", cell.verdict or ""
    if cell.pending:
        pending = _("%(count)d pending") % {"count": cell.pending}
        note = f"{cell.tries} + {pending}" if cell.tries else pending
    if is_offline and (shade or (board.counts_points and not cell.pending)):
        tone += f" shade-{shade}"
    if cell.is_first:
        return format_html(
            'class="{} first" title="{}">★ {}<small>{}</small>',
            *(tone, _("First to solve it"), figure.removeprefix("✓ "), note),
        )
    return format_html('class="{}">{}<small>{}</small>', tone, figure, note)


def _figure(score: Fraction) -> str:
    number = plain_number(score)
    return str(number) if isinstance(number, int) else f"{number:.6f}".rstrip("0").rstrip(".")


def _bars(figures: Statistics) -> list[dict[str, int]]:
    """In the units of the chart's view box."""
    tallest = max(bar.teams for bar in figures.distribution) or 1
    slot = max(2, _CHART_WIDTH // len(figures.distribution))
    width = min(48, max(1, slot - 4))
    bars = []
    for index, bar in enumerate(figures.distribution):
        height = ceil(_BAR_HEIGHT * bar.teams / tallest)
        middle, top = index * slot + slot // 2, _CHART_TOP + _BAR_HEIGHT - height
        place = {"x": middle - width // 2, "y": top, "width": width, "height": height, "middle": middle}
        bars.append({"low": bar.low, "below": bar.low + figures.step, "teams": bar.teams, **place})
    return bars
