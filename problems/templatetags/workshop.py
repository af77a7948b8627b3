"""Drawing gates and their evidence."""

from itertools import chain, cycle
from typing import Any

from django import template
from django.forms import BoundField
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from problems.checks.findings import Chart, Matrix

register = template.Library()

_STATES = {
    "passed": ("good", "✓", _("passed")),
    "warning": ("partial", "!", _("warning")),
    "failed": ("bad", "✗", _("failed")),
    "stale": ("quiet", "○", _("due")),
    "running": ("pending", "●", _("running")),
    "blocked": ("bad", "⊘", _("blocked")),
    "waived": ("alarm", "≈", _("waived")),
    "skipped": ("quiet", "–", _("skipped")),
}
_WIDTH, _HEIGHT, _LEFT, _BOTTOM, _MARGIN = 640, 240, 64, 36, 12
_MARKS = (("pending", "●"), ("partial", "▲"), ("alarm", "■"), ("good", "◆"), ("bad", "▼"))
_MAX_COLUMNS = 60


@register.filter
def gate_sign(state: str) -> str:
    tone, sign, word = _STATES[state]
    return format_html(
        '<span class="sign {}" role="img" aria-label="{}" title="{}">{}</span>', tone, word, word, sign
    )


@register.filter
def gate_badge(state: str) -> str:
    tone, _sign, word = _STATES[state]
    return format_html('<span class="badge {}">{}</span>', tone, word)


@register.filter
def first_line(text: str) -> str:
    return text.partition("\n")[0]


@register.filter
def later_lines(text: str) -> str:
    return text.partition("\n")[2].strip()


@register.filter
def labelled(field: BoundField) -> str:
    """In a table the column's heading is no label to a screen reader."""
    return field.as_widget(attrs={"aria-label": str(field.label)})


@register.inclusion_tag("problems/chart.html")
def draw_chart(chart: Chart) -> dict[str, Any]:
    points = [point for series in chart.series for point in series.points]
    widest = max((size for size, _ms in points), default=0) or 1
    slowest = max((ms for _size, ms in points), default=0) or 1
    limit = chart.time_limit_ms if chart.time_limit_ms and chart.time_limit_ms <= 4 * slowest else None
    top = 1.05 * max(slowest, limit or 0)

    def place(size: float, ms: float) -> tuple[int, int]:
        x = _LEFT + size / widest * (_WIDTH - _LEFT - 3 * _MARGIN)
        return round(x), round(_HEIGHT - _BOTTOM - ms / top * (_HEIGHT - _BOTTOM - _MARGIN))

    steps = [index / 4 for index in range(5)]
    return {
        "chart": chart,
        "x_ticks": [(place(step * widest, 0)[0], f"{step * widest:.3g}") for step in steps],
        "y_ticks": [(place(0, step * top)[1], f"{step * top:,.{int(top < 10)}f}") for step in steps],
        "limit_y": limit and place(0, limit)[1],
        "series": [
            {
                "name": series.name,
                "tone": tone,
                "sign": sign,
                "dots": [(*place(*point), *point) for point in series.points],
            }
            for series, (tone, sign) in zip(chart.series, cycle(_MARKS))
        ],
    }


@register.inclusion_tag("problems/matrix.html")
def draw_matrix(matrix: Matrix) -> dict[str, Any]:
    """Of very many tests it shows each solution's first failure, then other failures, then the rest."""
    failures = [
        [index for index, cell in enumerate(row.cells) if cell and cell[0] != "AC"] for row in matrix.rows
    ]
    by_interest = chain((found[0] for found in failures if found), *failures, range(len(matrix.tests)))
    columns = sorted(list(dict.fromkeys(by_interest))[:_MAX_COLUMNS])
    return {
        "tests": [matrix.tests[index] for index in columns],
        "rows": [(row, [row.cells[index] for index in columns] if row.cells else []) for row in matrix.rows],
        "omitted": len(matrix.tests) - len(columns),
    }
