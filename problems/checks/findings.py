"""What a check found, with evidence that a page can draw in place. It is JSON, and it stays small.

Long text and long lists are cut here, so that no check has to remember to.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, JsonValue

from judge.text import printable
from judge.values import Digest, Frozen
from problems.previews import PREVIEW_CHARACTERS

Status = Literal["passed", "warning", "failed", "skipped"]

MAX_ROWS = 50
_MAX_EVIDENCE = 12
_MAX_POINTS = 500


def _cut_to(limit: int) -> AfterValidator:
    return AfterValidator(lambda text: printable(text.encode(errors="backslashreplace"), limit))


Line = Annotated[str, _cut_to(300)]
Preview = Annotated[str, _cut_to(PREVIEW_CHARACTERS)]
Paragraphs = Annotated[str, _cut_to(4000)]


class Log(Frozen):
    """Text to show as it is, such as a compiler's complaint."""

    kind: Literal["log"] = "log"
    title: Line
    text: Paragraphs


class FailingCase(Frozen):
    kind: Literal["case"] = "case"
    title: Line  # a test's name, a generator's command, a scenario
    message: Paragraphs = ""  # what went wrong; for a wrong answer, the first difference
    test: str | None = None  # its name, if it is one of the problem's tests
    command: tuple[str, ...] = ()  # the generator and its arguments, if one made the input
    input_digest: Digest | None = None  # the whole input, in the blob store
    input: Preview = ""
    expected: Preview | None = None
    actual: Preview | None = None


class Table(Frozen):
    kind: Literal["table"] = "table"
    title: Line
    columns: tuple[str, ...]
    rows: tuple[tuple[Line, ...], ...] = Field(max_length=MAX_ROWS)
    omitted: int = 0  # rows that were left out

    @classmethod
    def of(cls, title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Self:
        every = list(rows)
        shown = tuple(tuple(map(str, row)) for row in every[:MAX_ROWS])
        return cls(title=title, columns=tuple(columns), rows=shown, omitted=len(every) - len(shown))


class MatrixRow(Frozen):
    solution: str
    expected: str
    as_expected: bool | None
    cells: tuple[tuple[str, int] | None, ...]  # a verdict and milliseconds for each test; None: not run


class Matrix(Frozen):
    """Solutions by tests."""

    kind: Literal["matrix"] = "matrix"
    title: Line
    tests: tuple[str, ...]
    rows: tuple[MatrixRow, ...]
    time_limit_ms: int


class Series(Frozen):
    name: Line
    points: Annotated[
        tuple[tuple[float, float], ...],  # size, milliseconds
        AfterValidator(lambda points: points[:: len(points) // _MAX_POINTS + 1]),
    ]


class Chart(Frozen):
    """Time against size."""

    kind: Literal["chart"] = "chart"
    title: Line
    size_label: Line  # what the sizes count, such as "n" or "input bytes"
    series: tuple[Series, ...]
    time_limit_ms: int | None = None


Evidence = Annotated[Log | FailingCase | Table | Matrix | Chart, Field(discriminator="kind")]


class Finding(Frozen):
    """One with nothing to check is skipped, never passed."""

    status: Status
    message: Paragraphs  # its first line stands alone
    evidence: Annotated[tuple[Evidence, ...], AfterValidator(lambda items: items[:_MAX_EVIDENCE])] = ()
    data: dict[str, JsonValue] = {}  # for programs: the audit's signals. The check keeps it small
    reusable: bool = True  # False after a judge error or a timing failure: shown, but due again
    ran_on: dict[str, str] = {}  # the host and its toolchains; filled in when the finding is stored
