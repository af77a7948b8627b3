"""How commands talk: tables or one JSON document on standard output, and all else on standard error."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from fractions import Fraction
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from judge.text import printable
from judge.values import plain_number

# No markup: names and messages come from users, and must stay text.
stdout = Console(markup=False, emoji=False, highlight=False)
stderr = Console(markup=False, emoji=False, highlight=False, stderr=True)

_STYLES = {
    **dict.fromkeys(("AC", "passed", "ok"), "green"),
    **dict.fromkeys(("PC", "warning"), "yellow"),
    **dict.fromkeys(("SKIPPED", "skipped", "absent"), "dim"),
    "JE": "bold magenta",
}


class Exit(IntEnum):
    WELL = 0
    FELL_SHORT = 1
    BAD_INPUT = 2
    WE_FAILED = 3


def safe(text: str) -> str:
    """Without the control characters that would steer a terminal."""
    return printable(text.encode(errors="backslashreplace"), 20_000)


def complain(message: str) -> None:
    stderr.print(Text.assemble(("error: ", "bold red"), safe(message)), soft_wrap=True)


def remark(message: str) -> None:
    stderr.print(safe(message), style="dim", soft_wrap=True)


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2, default=plain_number))


def coloured(status: str) -> Text:
    return Text(status, style=_STYLES.get(status, "red"))


def points(score: Fraction, most: Fraction) -> str:
    return f"{plain_number(score)}/{plain_number(most)}"


def table(*headings: str) -> Table:
    """A heading that ends in ">" is that of a column of numbers."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        made.add_column(
            heading.rstrip(">"), justify="right" if heading.endswith(">") else "left", overflow="fold"
        )
    return made


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[object], None]]:
    """Gives a function to call after each piece of work. It draws only on a terminal."""
    columns = TextColumn(label, markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=stderr, transient=True, disable=not stderr.is_terminal) as bar:
        task = bar.add_task(label, total=total)
        yield lambda _: bar.advance(task)


@contextmanager
def changing_progress() -> Iterator[Callable[[int, int, str], None]]:
    """For a step's `report`, whose label and total change as it goes."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(*columns, console=stderr, transient=True, disable=not stderr.is_terminal) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, label: bar.update(
            task, completed=done, total=total, description=safe(label)
        )
