"""A Verdict problem's tests: those that problem.json lists, or else those in its data folder."""

import posixpath
import re

from problems.formats.bare import mentions_samples
from problems.formats.intake import Intake
from problems.formats.package import Package, base_name, inner_path, natural_key, some_of
from problems.formats.text import clean_text
from problems.formats.verdict.layout import SETTINGS, beside_problems
from problems.formats.verdict.settings import ListedTest
from problems.spec import TestSpec

_ANSWER_SUFFIXES = (".out", ".ans", ".expected")


def data_folder(whole: Package, root: str, stated: str | None) -> str:
    """Its path in `whole`, which is the workspace if the problem lies in one."""
    if stated is None:
        own = posixpath.join(root, "data")
        return own if own in whole.folders else beside_problems(root, f"data/{base_name(root)}") or own
    settings, written = posixpath.join(root, SETTINGS), stated.replace("\\", "/")
    is_absolute = re.match(r"/|[A-Za-z]:", written)
    folder = None if is_absolute else inner_path(posixpath.normpath(posixpath.join(root, written)))
    if folder is None:
        raise whole.error(settings, f"dataDir {stated!r} is outside the problem and its workspace")
    if folder not in whole.folders:
        raise whole.error(settings, f"dataDir {stated!r} does not exist, or is empty")
    return folder


def scan_tests(data: Intake) -> list[ListedTest]:
    package, tests, single = data.package, [], []
    for path in sorted(package.children(""), key=lambda path: natural_key(path.removesuffix(".in"))):
        if path in package and path.endswith(".in"):
            name = path.removesuffix(".in")
            if answer := next((name + end for end in _ANSWER_SUFFIXES if name + end in package), None):
                tests.append(data.build(ListedTest, path, id=name, input=path, answer=answer))
            else:
                single.append(path)
    if single:
        data.note(f"Left out inputs that have no answer file, as Verdict does: {some_of(single)}.")
        data.mark_used(*single)
    return tests


def store_tests(data: Intake, tests: list[ListedTest]) -> list[TestSpec]:
    stored = [
        TestSpec(
            name=test.id,
            input=_store(data, test.id, test.input, test.inputText),
            answer=_store(data, test.id, test.answer, test.answerText),
            points=test.points,
            sample=mentions_samples(test.id) or (test.inputText is not None and not test.points),
        )
        for test in tests
    ]
    if samples := [test.name for test in stored if test.sample]:
        data.note(f"Took as samples, which contestants see: {some_of(samples)}.")
    if others := [path for path in data.unused(data.package.under("")) if path.lower().endswith(".in")]:
        data.note(f"Left out inputs that are no test of {SETTINGS}: {some_of(others)}.")
    return stored


def _store(data: Intake, test: str, written: str | None, text: str | None) -> str:
    if written is None:
        return data.store_text(clean_text((text or "").encode()).decode())
    path = inner_path(re.sub(r"(?i)^data[/\\]", "", written))
    if path is None:
        raise data.package.error("", f"test {test} names {written!r}, which is outside this folder")
    # A workspace made on Windows or macOS may spell a name in another case.
    alike = [path] if path in data.package else [p for p in data.package.files if p.lower() == path.lower()]
    if len(alike) != 1:
        raise data.package.error(path, f"does not exist, but test {test} names it")
    return data.store_test(alike[0])
