import sys
from pathlib import Path
from typing import Annotated

import typer

from autocode_site.cli.output import remark, safe
from contests.rules.log import read_log
from contests.spreadsheet import board_csv
from contests.themes import Theme


def standings(
    folder: Annotated[
        Path, typer.Argument(metavar="LOG", help="A folder with contest.json and submissions.csv.")
    ],
    frozen: Annotated[
        bool, typer.Option("--frozen", help="As the public saw them before the freeze was lifted.")
    ] = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the transcript.")] = None,
    theme: Annotated[Theme, typer.Option(help="Of the transcript.")] = Theme.IOI,
) -> None:
    """Print the standings of a recorded contest, as CSV."""
    log = read_log(folder)
    if log.late:
        remark(f"Submissions from before the start or after the end do not count: {log.late}")
    if html:
        from contests.transcript import of_log, save_transcript  # it loads Django

        save_transcript(of_log(log, folder.resolve().name, frozen=frozen), html, theme)
    text = board_csv(log.board(frozen=frozen), with_problems=False, line_end="\n")
    if sys.stdout.isatty():  # names must not steer a terminal
        text = "".join(f"{safe(line)}\n" for line in text.splitlines())
    sys.stdout.buffer.write(text.encode())
