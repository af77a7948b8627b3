import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autocode_site.cli import options
from autocode_site.cli.output import print_json, safe, stdout
from judge.errors import InputError
from problems.starters import starter_files


class Kind(StrEnum):
    PLAIN = "plain"
    CHECKER = "checker"
    INTERACTIVE = "interactive"


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    kind: Annotated[Kind, typer.Option(help="How outputs are judged.")] = Kind.PLAIN,
    title: Annotated[str | None, typer.Option(help="Default: the folder's name.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Start a problem from a small one that works."""
    files = starter_files(kind.value, folder.resolve().name if title is None else title)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if present := sorted(each.name for each in folder.iterdir() if each.name != ".git"):
            raise InputError(f"{folder}: is not empty: it holds {present[0]}")
        for path, content in files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            with (folder / path).open("xb") as file:
                file.write(content)
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    if as_json:
        print_json({"files": list(files)})
    else:
        stdout.print(*(f"  {path}" for path in files), sep="\n")
        stdout.print(safe(f"\nNext: autocode generate {shlex.quote(str(folder))}"), soft_wrap=True)
