"""Reads a list of teams, as people save it from a spreadsheet or type it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from judge.errors import InputError
from problems.formats.text import decode_prose

MAX_BYTES = 2 << 20
MAX_TEAMS = 5000
_DELIMITERS = ",;\t|，"
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b]")
_TITLE_LINES = 30  # that may come before the headings
# For each column, the headings that mean it, best first, in lower case and with letters only.
_HEADINGS = {
    "username": "username login loginname user account handle userid 用户名 账号",
    "name": "teamname team displayname fullname name contestant student participant 队名 姓名",
    "first_name": "firstname givenname forename",
    "last_name": "lastname surname familyname",
    "institution": "institution university school affiliation organisation organization college 学校",
    "category": "category division group class 类别 组别",
    "status": "status",
    "password": "password pass 密码",
}


@dataclass(frozen=True)
class Entry:
    """A cell that is empty, or has no column, is the empty string."""

    line: int
    username: str
    name: str
    institution: str
    category: str
    status: str
    password: str


@dataclass(frozen=True)
class Roster:
    entries: list[Entry]
    ignored_columns: list[str]


def roster_text(content: bytes) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("This is a spreadsheet's own format. Save it as CSV, or copy and paste the rows.")
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES >> 20} MiB.")
    return decode_prose(content)


def read_roster(text: str) -> Roster:
    text = re.sub(r"\r\n?", "\n", text.replace("\ufeff", "")).rstrip("\x1a")
    delimiter, first_line, headings = _find_headings(text)
    columns = _columns(headings)
    entries = []
    for line, cells in _rows(text, delimiter, first_line, len(headings)):
        if not any(cells) or _is_remark(cells, headings):
            continue
        if any(cells[len(headings) :]):
            raise InputError(
                f"Line {line} has more cells than there are headings. "
                f"If a name has “{delimiter}” in it, put the name in double quotes."
            )
        row = {column: cells[index] if index < len(cells) else "" for column, index in columns.items()}
        entries.append(_entry(line, row))
    if not entries:
        raise InputError("There are no rows below the headings.")
    if len(entries) > MAX_TEAMS:
        raise InputError(f"There are {len(entries)} rows. Import at most {MAX_TEAMS} at a time.")
    ignored = [name for index, name in enumerate(headings) if name and index not in columns.values()]
    return Roster(entries, ignored)


def _find_headings(text: str) -> tuple[str, int, list[str]]:
    """The delimiter, line and cells of the row that names most columns; of equals, the first."""
    best: tuple[str, int, list[str]] | None = None
    for number, line in enumerate(islice(io.StringIO(text), _TITLE_LINES), 1):
        for delimiter in _DELIMITERS:
            cells = [_tidy(cell) for cell in next(_reader(line[:10_000], delimiter), [])]
            columns = _columns(cells)
            names_a_team = not columns.keys().isdisjoint(("username", "name", "last_name", "first_name"))
            if names_a_team and (best is None or len(columns) > len(_columns(best[2]))):
                best = delimiter, number, cells
    if best is None:
        raise InputError(
            "No row of headings was found. Put one above the teams, such as: "
            "username, name, institution, category"
        )
    return best


def _columns(headings: list[str]) -> dict[str, int]:
    # "Team name (as printed)*" is "teamname".
    keys = ["".join(filter(str.isalpha, re.sub(r"\(.*\)", "", each))).casefold() for each in headings]
    found = {
        column: [keys.index(name) for name in names.split() if name in keys]
        for column, names in _HEADINGS.items()
    }
    return {column: indexes[0] for column, indexes in found.items() if indexes}


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _rows(text: str, delimiter: str, after: int, width: int) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its first line."""
    rest = "".join(islice(io.StringIO(text), after, None)).removesuffix("\n") + "\n"
    line, is_unbalanced = after + 1, rest.count('"') % 2
    try:
        for cells in _reader(rest, delimiter):
            # An unclosed quote would quietly swallow the teams below it.
            broken = [cell.partition("\n")[2] for cell in cells if "\n" in cell]
            if broken and (is_unbalanced or any(each.count(delimiter) >= width - 1 for each in broken)):
                raise csv.Error
            yield line, [_tidy(cell) for cell in cells]
            line += 1 + sum(cell.count("\n") for cell in cells)
    except csv.Error:
        raise InputError(f"Line {line} opens a double quote that is never closed.") from None


def _is_remark(cells: list[str], headings: list[str]) -> bool:
    """A comment, a rule or a fence, or the headings once more."""
    filled = [cell for cell in cells if cell]
    return (
        (len(filled) == 1 and cells[0].startswith("# "))
        or all(re.fullmatch(r"[-=:]{3,}|```", cell) for cell in filled)
        or [cell.casefold() for cell in filled] == [cell.casefold() for cell in headings if cell]
    )


def _tidy(cell: str) -> str:
    cell = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split())
    # The two ways in which a spreadsheet is told that a cell is text.
    return re.sub(r"^'(?=[=+\-@]|\d+$)", "", re.sub(r'^="(.*)"$', r"\1", cell))


def _entry(line: int, row: dict[str, str]) -> Entry:
    parts = [row.get("first_name", ""), row.get("last_name", "")]
    name = row.get("name") or " ".join(filter(None, parts))
    row["status"] = unicodedata.normalize("NFKC", row.get("status", "")).rstrip(".").lower()
    details = (row.get(column, "") for column in ("institution", "category", "status", "password"))
    return Entry(line, row.get("username", ""), name, *details)
