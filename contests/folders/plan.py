"""What an uploaded zip would add to a contest, as a value that can be stored, shown and amended."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from contests.folders.finding import Doubt, Find
from contests.folders.names import Problems, Wanted
from contests.folders.survey import survey
from contests.folders.workspace import PLAYERS, Workspace, workspace_in
from judge.errors import InputError
from judge.languages.registry import LANGUAGES
from judge.store import BlobStore
from judge.values import Frozen
from problems.formats.package import Package, printable

_NAME_CHARACTERS = 100


class PlannedFile(Frozen):
    number: int
    path: str  # in the zip. It is ASCII-escaped, since a database cannot store every name
    shown: str  # within its contestant's folder
    language: str | None
    problem: str | None  # the label that it is to be judged as
    guess: str | None = None
    doubt: Doubt | None = None
    cause: str = ""

    @property
    def real_path(self) -> str:
        return self.path.encode().decode("unicode_escape")

    @property
    def is_open(self) -> bool:
        """Whether the organiser has a choice."""
        return self.doubt not in (None, Doubt.UNUSABLE)


class PlannedFolder(Frozen):
    id: str
    name: str
    files: tuple[PlannedFile, ...]


class Plan(Frozen):
    problems: tuple[tuple[str, int], ...]  # each label, with the key of its problem
    folders: tuple[PlannedFolder, ...]
    notes: tuple[str, ...]

    @property
    def labels(self) -> list[str]:
        return [label for label, _ in self.problems]

    @property
    def total(self) -> int:
        return sum(file.problem is not None for folder in self.folders for file in folder.files)

    def amended(self, choices: Mapping[int, str]) -> "Plan":
        """`choices` gives labels by file number. A chosen file takes the place of one that was found."""
        folders = []
        for folder in self.folders:
            chosen = {f.number: label for f in folder.files if f.is_open and (label := choices.get(f.number))}
            for label, count in Counter(chosen.values()).items():
                if label not in self.labels:
                    raise InputError(f"{folder.name}: there is no problem {label}")
                if count > 1:
                    raise InputError(
                        f"{folder.name}: {count} files are chosen for {label}; leave all but one out"
                    )
            files = [_settled(file, chosen) for file in folder.files]
            folders.append(folder.replace(files=files))
        return self.replace(folders=folders)


def _settled(file: PlannedFile, chosen: Mapping[int, str]) -> PlannedFile:
    if file.is_open:
        return file.replace(problem=chosen.get(file.number))
    return file.replace(problem=None, doubt=Doubt.SECOND) if file.problem in chosen.values() else file


def make_plan(
    package: Package,
    wanted: Sequence[tuple[Wanted, int]],
    contest_id: str,
    languages: Collection[str],
    cpp: str,
    blobs: BlobStore,
) -> Plan:
    """`wanted` pairs each problem with its key. `languages` are those that the contest takes."""
    problems, prefix = [each for each, _ in wanted], ""
    if inner := workspace_in(package):
        workspace, prefix = Workspace(inner, blobs), inner.label.removeprefix(package.label).lstrip("/")
        ids = workspace.contest_ids
        problems = [replace(each, source_folder=workspace.source_folder(each)) for each in problems]
        roster = workspace.roster(ids[0] if len(ids) == 1 else contest_id)
        found = survey(inner, Problems(problems, list(workspace.problems)), roster)
    else:
        found = survey(package, Problems(problems))
    if not found.contestants:
        example = f"{PLAYERS}/ann/{problems[0].label}.cpp"
        raise package.error("", " ".join([f"holds no contestant's folder, such as {example}.", *found.notes]))

    files: dict[str, list[PlannedFile]] = {each.id: [] for each in found.contestants}
    for number, find in enumerate(found.finds):
        files[find.contestant.id].append(_planned(number, _under(find, languages, cpp), prefix))
    names = [printable(each.name)[:_NAME_CHARACTERS] for each in found.contestants]
    uses = Counter(names)
    folders = [
        PlannedFolder(
            id=printable(each.id),
            name=name if uses[name] == 1 else f"{name[:55]} ({printable(each.id)[-40:]})",
            files=tuple(files[each.id]),
        )
        for each, name in zip(found.contestants, names, strict=True)
    ]
    if clashes := [name for name, count in Counter(each.name for each in folders).items() if count > 1]:
        raise package.error("", f"two folders would both become the contestant {clashes[0]}; rename one")
    keys = tuple((each.label, key) for each, key in wanted)
    return Plan(problems=keys, folders=tuple(folders), notes=tuple(map(printable, found.notes)))


def _under(find: Find, languages: Collection[str], cpp: str) -> Find:
    if find.doubt is Doubt.UNUSABLE:
        return find
    own = LANGUAGES[find.language_under(cpp)]
    alike = [own.id, *(each.id for each in LANGUAGES.values() if each.suffix == own.suffix)]
    if language := next((each for each in alike if each in languages), None):
        return replace(find, language=language)
    return replace(find, doubt=Doubt.UNUSABLE, cause=f"{own.title} is not judged in this contest")


def _planned(number: int, find: Find, prefix: str) -> PlannedFile:
    return PlannedFile(
        number=number,
        path=f"{prefix}/{find.path}".lstrip("/").encode("unicode_escape").decode(),
        shown=printable(find.own_path),
        language=find.language,
        problem=find.problem if find.doubt is None or find.is_suggested else None,
        guess=find.problem,
        doubt=find.doubt,
        cause=printable(find.cause),
    )
