"""The ways in: a problem in any format, a folder of problems, and uploaded tests."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from judge.errors import InputError
from judge.store import BlobStore, chunks
from problems.formats.archives import open_zip
from problems.formats.autocode.reader import read_autocode
from problems.formats.bare import mentions_samples, names_samples, read_bare, read_loose_tests
from problems.formats.detection import Format, format_of, package_roots, require_no_misnamed_settings
from problems.formats.folders import name_of, open_folder
from problems.formats.icpc.reader import read_icpc
from problems.formats.intake import Intake
from problems.formats.package import (
    Entry,
    Package,
    base_name,
    inner_path,
    is_hidden,
    is_litter,
    natural_key,
    printable,
    require_within_limits,
    some_of,
)
from problems.formats.pairing import match_up
from problems.formats.verdict import layout
from problems.formats.verdict.reader import read_verdict
from problems.spec import ProblemSpec, TestSpec

_READERS = {Format.AUTOCODE: ("autocode", read_autocode), Format.ICPC: ("icpc-legacy", read_icpc)}
_SEARCH_DEPTH = 3  # enough for contest/day1/problems/


@dataclass(frozen=True)
class Reading:
    spec: ProblemSpec
    format: str  # "autocode", "icpc-legacy", "verdict" or "tests"
    name: str  # the package's short name
    notes: tuple[str, ...]  # what was changed or left out


def read_problem(path: Path, blobs: BlobStore, *, unfinished: bool = False) -> Reading:
    """Read a folder or a zip. Whatever is wrong with it is one `InputError`.

    `unfinished` lets an AutoCode package lack answers, and tests that its manifest names.
    """
    if workspace := layout.workspace_around(path):
        root = inner_path(f"{layout.PROBLEMS}/{name_of(path.resolve())}") or ""
        return _read_verdict(open_folder(workspace, lenient=True), root, "", blobs)
    with opened(path, lenient=os.path.isdir(path / layout.HOME)) as package:  # noqa: PTH112
        name = _without_zip(package.label) or "problem"
        roots = package_roots(package)
        if not roots:
            require_no_misnamed_settings(package)
            intake = Intake(package, blobs)
            return Reading(read_bare(intake, name), "tests", name, intake.notes)
        if len(roots) > 1:
            advice = "name one of them" if path.is_dir() else "unpack it, and import the folder"
            raise package.error("", f"holds {len(roots)} problems ({some_of(roots)}); {advice}")

        [(root, found)] = roots.items()
        if found is Format.VERDICT:
            return _read_verdict(package, root, name, blobs)
        if found not in _READERS:
            raise package.error(root, f"is {found.value}, a format that cannot be read yet")
        intake = Intake(package.rooted_at(root), blobs, unfinished=unfinished)
        require_no_misnamed_settings(intake.package)
        _account_for_files_outside(intake, package, root)
        name = printable(base_name(root)) or name
        format_name, read = _READERS[found]
        return Reading(read(intake, name), format_name, name, intake.notes)


def _read_verdict(package: Package, root: str, name: str, blobs: BlobStore) -> Reading:
    if posixpath.join(root, layout.SETTINGS) not in package:
        folders = layout.problem_folders(package, root)
        if len(folders) != 1:
            held = f"{len(folders)} problems ({some_of(folders)})" if folders else "no problem"
            advice = f"name a folder under {layout.PROBLEMS}/ that holds a {layout.SETTINGS}"
            raise package.error(root, f"is a Verdict workspace with {held}; {advice}")
        [root] = folders.values()
    name = printable(base_name(root)) or name
    problem = read_verdict(package, root, name, blobs)
    return Reading(problem.spec, "verdict", name, problem.notes)


def _account_for_files_outside(intake: Intake, package: Package, root: str) -> None:
    outside = [path for path in package.under("") if root and not path.startswith(f"{root}/")]
    if matches := match_up(outside)[0]:
        cause = f"is ambiguous: it holds the package {root} and, outside it, tests such as"
        raise package.error("", f"{cause} {matches[0].inputs[0].path}")
    if outside:
        intake.note(f"Left out files outside {root}: {some_of(outside)}.")


@contextmanager
def opened(path: Path, *, lenient: bool = False) -> Iterator[Package]:
    try:
        stream = path.open("rb") if path.is_file() else None
        is_folder = path.is_dir()
    except OSError as error:
        raise InputError(printable(f"{path}: cannot be read: {error.strerror}")) from None
    if stream:
        with stream:
            yield open_zip(stream, name_of(path))
    elif is_folder:
        yield open_folder(path, lenient=lenient)
    else:
        raise InputError(printable(f"{path}: there is no such folder or zip"))


def _without_zip(name: str) -> str:
    return name[:-4] if _is_zip(name) else name


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def find_problems(path: Path) -> list[Path]:
    """The path itself if it is a problem, else the problems in it. If there are none, still the path
    itself, so that reading it says what is wrong.

    Subfolders of bare tests are the parts of one problem, unless they lie beside packages or zips.
    """
    try:
        return _problems_in(path, _SEARCH_DEPTH) or [path]
    except OSError as error:
        raise InputError(printable(f"{error.filename}: cannot be read: {error.strerror}")) from None


def _problems_in(folder: Path, depth: int) -> list[Path]:
    if not folder.is_dir():
        return []
    if inside := [each.parent for each in folder.glob(f"{layout.PROBLEMS}/[!.]*/{layout.SETTINGS}")]:
        return sorted(inside, key=lambda path: natural_key(path.name))
    if format_of(lambda marker: (folder / marker).exists()):
        return [folder]
    children = [child for child in folder.iterdir() if not (is_hidden(child.name) or is_litter(child.name))]
    if depth == 0 or match_up(child.name for child in children if child.is_file())[0]:
        return []
    found = []
    others = []
    for child in children:
        if inner := _problems_in(child, depth - 1):
            found += inner
        elif child.is_dir():
            others.append(child)
        elif _is_zip(child.name) and _holds_a_problem(child):
            found.append(child)
    if found:
        found += filter(_holds_a_problem, others)
    return sorted(found, key=lambda path: natural_key(str(path)))


def _holds_a_problem(path: Path) -> bool:
    try:
        with opened(path) as package:
            if package_roots(package):
                return True
            # Contests publish the samples of all their problems in one zip.
            return not mentions_samples(path.name) and bool(match_up(package.files)[0])
    except InputError:
        return path.is_file()  # a damaged zip is reported when it is read, not passed over


def read_tests(
    files: Iterable[tuple[str, IO[bytes]]], blobs: BlobStore, *, need_answers: bool = True
) -> tuple[tuple[TestSpec, ...], tuple[str, ...]]:
    """The tests in uploaded files and zips, and the notes. The streams must be seekable.

    Without `need_answers`, as suits an interactive problem, an input alone gets an empty answer.
    """
    loose: dict[str, Entry] = {}
    zips = []
    for name, stream in files:
        path = inner_path(name)
        if not path:
            raise InputError(f"{name!r}: is not a name inside the upload")
        if is_litter(path):
            continue
        if _is_zip(path):
            zips.append(_zip_of_tests(stream, printable(path)))
        else:
            _add(loose, path, Entry(stream.seek(0, os.SEEK_END), partial(_from_start, stream)))

    uses = Counter([*loose, *(path for archive in zips for path in archive.files)])
    for archive in zips:
        # A zip becomes a folder only where its name matters, so its files can pair with others.
        name = _without_zip(archive.label)
        is_folder = names_samples(name) or any(uses[path] > 1 for path in archive.under(""))
        for path in archive.under(""):
            _add(loose, f"{name}/{path}" if is_folder else path, archive.files[path])
    require_within_limits("the upload", len(loose), sum(entry.size for entry in set(loose.values())))
    intake = Intake(Package("", loose), blobs)
    return read_loose_tests(intake, need_answers=need_answers), intake.notes


def _zip_of_tests(stream: IO[bytes], name: str) -> Package:
    archive = open_zip(stream, name)
    if roots := package_roots(archive):
        found = next(iter(roots.values()))
        raise archive.error("", f"is {found.value}, not bare tests; import it as a problem")
    return archive


def _add(files: dict[str, Entry], path: str, entry: Entry) -> None:
    if path in files:
        raise InputError(printable(f"{path}: two uploaded files have this name"))
    files[path] = entry


def _from_start(stream: IO[bytes]) -> Iterator[bytes]:
    stream.seek(0)
    return chunks(stream)
