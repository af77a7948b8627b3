"""Which tests contestants may read, and the zip of them. It uses no database, so commands share it."""

from collections.abc import Iterator, Mapping
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from judge.store import BlobStore
from problems.spec import ProblemSpec, TestSpec
from problems.statements.samples import find_samples


def is_readable(spec: ProblemSpec, test: TestSpec) -> bool:
    """An interactive test's files are the interactor's secret, even if it is a sample."""
    return test.sample and not spec.checking.interactive


def write_samples(specs: Mapping[str, ProblemSpec], blobs: BlobStore, target: IO[bytes]) -> None:
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for label, spec in specs.items():
            for number, (given, answer) in enumerate(_samples(spec, blobs), 1):
                archive.writestr(f"{label}/{number}.in", given)
                archive.writestr(f"{label}/{number}.ans", answer)


def _samples(spec: ProblemSpec, blobs: BlobStore) -> Iterator[tuple[bytes, bytes]]:
    """In the order of the problem's page. Those of an interactive problem are transcripts."""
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
