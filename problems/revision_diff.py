"""What differs between two versions of a problem, in words and lines that a setter can read."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import yaml

from judge.languages.sources import source_text
from judge.programs import File
from judge.store import BlobStore
from judge.text import printable
from problems.spec import ProblemSpec

_MAX_LINES = 200  # shown of each difference
_MAX_FILE_BYTES = 64 * 1024  # read of each file; comparing takes quadratic time at worst
_MAX_COMPARED_LINES = 2000
_MAX_DETAILED = 40  # further differences are only named
_BOOKKEEPING = {"input_key", "answer_key"}


@dataclass(frozen=True)
class Line:
    sign: str  # "+", "-", " ", or "@" for lines that are left out
    text: str


@dataclass(frozen=True)
class Difference:
    title: str
    change: Literal["added", "removed", "changed"]
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class _Stored:
    digest: str


def differences(old: ProblemSpec, new: ProblemSpec, blobs: BlobStore) -> list[Difference]:
    before, after = dict(_pieces(old)), dict(_pieces(new))
    found: list[Difference] = []
    for title in after | before:
        was, now = before.get(title), after.get(title)
        if was != now:
            lines = _compare(was, now, blobs) if len(found) < _MAX_DETAILED else ()
            found.append(
                Difference(title, "added" if was is None else "removed" if now is None else "changed", lines)
            )
    in_both = {test.name for test in old.tests} & {test.name for test in new.tests}
    shared = [[test.name for test in each.tests if test.name in in_both] for each in (old, new)]
    if shared[0] != shared[1]:
        found.append(
            Difference(
                "Order of the tests", "changed", _compare("\n".join(shared[0]), "\n".join(shared[1]), blobs)
            )
        )
    return found


def _pieces(spec: ProblemSpec) -> Iterator[tuple[str, str | _Stored]]:
    """All of the spec, cut into named texts and files. A field that is added later shows up by itself."""
    rest = spec.model_dump(
        mode="json", exclude={"statements", "programs", "tests", "attachments", "resources"}
    )
    for key, value in rest.items():
        yield key.replace("_", " ").capitalize(), _outline(value)
    for statement in spec.statements:
        language = f" ({statement.language})" if statement.language else ""
        yield f"Statement{language}", statement.text
        yield f"Tutorial{language}", statement.tutorial
        yield from _files(f"Image{language}", statement.files)
    for each in spec.programs:
        title = f"{each.kind.capitalize()} {each.name}"
        settings = each.model_dump(mode="json", exclude={"kind", "name", "program"}, exclude_defaults=True)
        yield f"{title}: settings", _outline({**settings, "language": each.program.language})
        yield from _files(f"{title}:", each.program.files)
    for test in spec.tests:
        for part, digest in (("input", test.input), ("answer", test.answer)):
            if digest:
                yield f"Test {test.name}: {part}", _Stored(digest)
        if settings := test.model_dump(
            mode="json", exclude={"name", "input", "answer", *_BOOKKEEPING}, exclude_defaults=True
        ):
            yield f"Test {test.name}: settings", _outline(settings)
    yield from _files("Attachment", spec.attachments)
    yield from _files("File", spec.resources)


def _files(title: str, files: tuple[File, ...]) -> Iterator[tuple[str, _Stored]]:
    return ((f"{title} {file.path}", _Stored(file.digest)) for file in files)


def _outline(value: object) -> str:
    return value if isinstance(value, str) else yaml.safe_dump(value, allow_unicode=True, sort_keys=False)


def _compare(was: str | _Stored | None, now: str | _Stored | None, blobs: BlobStore) -> tuple[Line, ...]:
    old, new = (_text(each, blobs).splitlines()[:_MAX_COMPARED_LINES] for each in (was, now))
    lines = [
        Line(line[0], "" if line[0] == "@" else printable(line[1:].encode(), 300))
        for line in islice(difflib.unified_diff(old, new, lineterm=""), 3, 4 + _MAX_LINES)
    ]
    return (*lines[:_MAX_LINES], Line("@", "")) if len(lines) > _MAX_LINES else tuple(lines)


def _text(piece: str | _Stored | None, blobs: BlobStore) -> str:
    if not isinstance(piece, _Stored):
        return piece or ""
    with blobs.path(piece.digest).open("rb") as file:
        head = file.read(_MAX_FILE_BYTES)
    return "" if b"\0" in head else source_text(head)
