"""The samples of a contest's problems, as one zip."""

from collections.abc import Iterator, Sequence
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from contests.models import ContestProblem
from judge.store import BlobStore
from problems.spec import ProblemSpec
from problems.statements.samples import find_samples


def write_samples(problems: Sequence[ContestProblem], blobs: BlobStore, target: IO[bytes]) -> None:
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for problem in problems:
            for number, (given, answer) in enumerate(_samples(problem.revision.spec, blobs), 1):
                archive.writestr(f"{problem.label}/{number}.in", given)
                archive.writestr(f"{problem.label}/{number}.ans", answer)


def _samples(spec: ProblemSpec, blobs: BlobStore) -> Iterator[tuple[bytes, bytes]]:
    """In the order of the problem's page. An interactive test's files are the interactor's secret."""
    if spec.checking.interactive:
        return
    written = [(each.input.encode(), each.output.encode()) for each in find_samples(spec.statement.text)]
    yield from written
    shown = [given.split() for given, _ in written]
    for test in spec.tests:
        if test.sample and test.input and test.answer:
            given = blobs.path(test.input).read_bytes()
            if given.split() not in shown:
                yield given, blobs.path(test.answer).read_bytes()
