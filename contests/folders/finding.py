"""Which file in a contestant's folder answers which problem.

Only a file that is where the rules say is taken unasked. Any other source is a doubt, for a person to settle.
"""

import posixpath
from dataclasses import dataclass, replace
from enum import StrEnum

from contests.folders.names import SUFFIXES, USUAL_NAMES, FileName, Problems, Wanted
from judge.errors import InputError
from judge.languages.registry import LANGUAGES
from judge.languages.sources import MAX_SOURCE_BYTES, check_submission
from judge.languages.suffixes import language_of
from problems.formats.package import Package, base_name, inner_path, natural_key

_ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")


class Doubt(StrEnum):
    MISNAMED = "misnamed"
    MISPLACED = "misplaced"
    SECOND = "second"  # its problem has a better candidate
    UNCLEAR = "unclear"  # it names no problem, or more than one
    UNUSABLE = "unusable"


@dataclass(frozen=True)
class Contestant:
    id: str
    name: str
    folder: str


@dataclass(frozen=True)
class Find:
    contestant: Contestant
    path: str
    problem: str | None  # with a doubt, only a guess
    language: str | None
    doubt: Doubt | None = None
    cause: str = ""  # why it is unusable

    @property
    def is_suggested(self) -> bool:
        return self.doubt in (Doubt.MISNAMED, Doubt.MISPLACED)

    def language_under(self, cpp: str) -> str:
        """A name cannot tell the standard of C++."""
        return cpp if str(self.language).startswith("cpp") else str(self.language)

    @property
    def own_path(self) -> str:
        return self.path.removeprefix(f"{self.contestant.folder}/")


def find_sources(package: Package, contestant: Contestant, problems: Problems, workspace: str) -> list[Find]:
    """From names alone: no file is read."""
    finds: dict[str, Find] = {}
    for problem in problems.wanted:
        path = _look_up(package, contestant, problem, problems, workspace)
        if path and path not in finds:
            finds[path] = Find(contestant, path, problem.label, language_of(path))
    taken = {find.problem for find in finds.values()}
    others = [path for path in package.under(contestant.folder) if path not in finds]
    doubts = [find for path in others if (find := _doubtful(contestant, path, problems))]
    for find in sorted(doubts, key=_unlikeliness):
        is_second = find.is_suggested and find.problem in taken
        finds[find.path] = replace(find, doubt=Doubt.SECOND) if is_second else find
        if find.is_suggested:
            taken.add(find.problem)
    return list(finds.values())


def inspected(package: Package, find: Find) -> Find:
    """Reads the file, which may turn out to be no source at all."""
    if find.doubt is Doubt.UNUSABLE or find.language is None:
        return find
    try:
        content = source_of(package, find.path)
        check_submission(content)
    except InputError as error:
        cause = str(error).removeprefix(f"{package.label}/{find.path}: ")
        return replace(find, doubt=Doubt.UNUSABLE, cause=cause)
    is_pypy = find.language == "python3" and language_of("main.py", content[:200]) == "pypy3"
    return replace(find, language="pypy3") if is_pypy else find


def source_of(package: Package, path: str) -> bytes:
    """Of a file that is too large, only enough to tell that."""
    content = b""
    for chunk in package.files[path].chunks():
        if len(content := content + chunk) > MAX_SOURCE_BYTES:
            break
    return content


def _look_up(
    package: Package, contestant: Contestant, problem: Wanted, problems: Problems, workspace: str
) -> str | None:
    home, is_alone = contestant.folder, len(problems.wanted) == 1
    names = [name for name in (problem.label, *problem.names) if problems.named(name) == problem.label]
    own_names = [name + suffix for name in names for suffix in SUFFIXES]

    def in_folder(folder: str, *, is_exclusive: bool) -> str | None:
        """Only in a folder that serves this problem alone can a file with another name be meant for it."""
        present = [base_name(path) for path in package.children(folder) if path in package]
        candidates = own_names
        if is_exclusive:
            others = [name for name in present if _is_neutral(name, problem, problems)]
            candidates = [*USUAL_NAMES, *own_names, *sorted(others, key=natural_key)]
        return next((f"{folder}/{name}" for name in candidates if name in present), None)

    places = []
    if stated := _stated_folder(contestant, problem, workspace):
        users = [each for each in problems.wanted if _stated_folder(contestant, each, workspace) == stated]
        is_shared = stated == home or len(users) > 1 or problems.meant_by(base_name(stated))
        places.append((stated, not is_shared or problems.meant_by(base_name(stated)) == problem.label))
    places += [(f"{home}/{name}", True) for name in names]
    places += [(home, False), (home, is_alone)]
    return next(filter(None, (in_folder(folder, is_exclusive=only) for folder, only in places)), None)


def _stated_folder(contestant: Contestant, problem: Wanted, workspace: str) -> str | None:
    stated = problem.source_folder
    if not stated:
        return None
    if "*" not in stated:  # else everybody would be judged on one source
        own = inner_path(posixpath.join(workspace, stated)) or ""
        return (
            own
            if f"{own}/".startswith(f"{contestant.folder}/")
            else inner_path(f"{contestant.folder}/{stated}")
        )
    return inner_path(posixpath.join(workspace, stated.replace("*", base_name(contestant.folder))))


def _is_neutral(file_name: str, problem: Wanted, problems: Problems) -> bool:
    name = FileName.of(file_name)
    # B.cpp answers some problem B, even if this contest has none.
    is_a_label = len(name.stem) == len(problem.label) == 1 and name.stem.isalpha()
    return name.is_proper and (problems.mentioned_in(name.stem) or is_a_label) in (False, {problem.label})


def _doubtful(contestant: Contestant, path: str, problems: Problems) -> Find | None:
    """None for a file that nobody would miss, such as a test or a compiled program."""
    *folders, file_name = path.removeprefix(f"{contestant.folder}/").split("/")
    name = FileName.of(file_name)
    by_folder = {label for folder in folders if (label := problems.meant_by(folder))}
    meant = problems.mentioned_in(name.stem) | by_folder
    label = next((each.label for each in problems.wanted if meant == {each.label}), None)

    def unusable(cause: str) -> Find:
        return Find(contestant, path, label, None, Doubt.UNUSABLE, cause)

    if name.language is None:
        if file_name.lower().endswith(_ARCHIVES):
            return unusable("it is an archive: unpack it into the folder")
        is_near = file_name.lower().endswith(".txt") and problems.meant_by(name.stem)
        return unusable("its name does not tell its language") if is_near else None
    if name.language not in LANGUAGES:
        return None if name.language == "shell" else unusable(f"we do not judge {name.language}")
    if label is None:
        return Find(contestant, path, None, name.language, Doubt.UNCLEAR)
    is_well_named = name.is_proper and (problems.named(name.stem) or by_folder)
    return Find(contestant, path, label, name.language, Doubt.MISPLACED if is_well_named else Doubt.MISNAMED)


def _unlikeliness(find: Find) -> tuple[object, ...]:
    name = base_name(find.path)
    is_expected = name in USUAL_NAMES or FileName.of(name).stem.casefold() == (find.problem or "").casefold()
    return not is_expected, find.path.count("/"), len(name), natural_key(find.path)
