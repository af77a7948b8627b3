"""The data/ folder: a tree of tests, each folder with the settings that it inherits."""

from collections.abc import Iterator
from dataclasses import dataclass

from judge.task import Comparator
from problems.formats.icpc.settings import (
    PROBLEM_YAML,
    GroupSettings,
    ProblemSettings,
    read_group_settings,
    require_no_test_settings,
)
from problems.formats.intake import Intake
from problems.formats.package import base_name, some_of
from problems.formats.pairing import match_up
from problems.spec import TestSpec

_JUDGED = ("data/sample", "data/secret")
_NOT_JUDGED = ("invalid", "valid_output", "bad")  # the starts of the names of validators' own tests
_TOLERANCES = {
    "float_tolerance": ("absolute", "relative"),
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
}


@dataclass(frozen=True)
class DataFolder:
    path: str
    settings: GroupSettings
    own_keys: frozenset[str]  # the settings that it does not inherit
    children: tuple["DataFolder | str", ...]  # in judging order; a test is its name

    @property
    def name(self) -> str:
        return self.path.removeprefix("data/")

    @property
    def settings_path(self) -> str:
        return f"{self.path}/testdata.yaml"

    @property
    def tests(self) -> list[str]:
        return [child for child in self.children if isinstance(child, str)]

    @property
    def folders(self) -> list["DataFolder"]:
        return [child for child in self.children if isinstance(child, DataFolder)]

    def walk(self) -> Iterator["DataFolder"]:
        yield self
        for folder in self.folders:
            yield from folder.walk()

    def all_tests(self) -> Iterator[tuple[str, "DataFolder"]]:
        for child in self.children:
            yield from [(child, self)] if isinstance(child, str) else child.all_tests()


def read_data(intake: Intake) -> DataFolder:
    root = _read_folder(intake, "data", GroupSettings())
    _require_no_stray_tests(intake, root)
    if "secret" not in (folder.name for folder in root.folders):
        intake.note("There are no tests in data/secret.")
    return root


def _read_folder(intake: Intake, path: str, inherited: GroupSettings) -> DataFolder:
    package = intake.package
    settings_path = f"{path}/testdata.yaml"
    own = read_group_settings(intake, settings_path)
    settings = own.inheriting(inherited)

    children: list[DataFolder | str] = []
    for child in package.children(path):
        if base_name(child).lower() in ("testdata.yaml", "testdata.yml") and child != settings_path:
            raise package.error(child, "must be named testdata.yaml to be read")
        if path == "data" and child not in _JUDGED:
            continue
        if child in package.folders:
            if (folder := _read_folder(intake, child, settings)).children:
                children.append(folder)
        elif child.endswith(".in"):
            children.append(child.removeprefix("data/").removesuffix(".in"))
        elif child.endswith(".ans") and f"{child.removesuffix('.ans')}.in" not in package:
            raise package.error(child, "is an answer, but has no input file")
        elif "." not in base_name(child):
            package.head(child)  # fails on a dead link, which may stand for a whole group
    children.sort(key=lambda child: child if isinstance(child, str) else child.name)
    return DataFolder(path, settings, frozenset(own.model_fields_set), tuple(children))


def _require_no_stray_tests(intake: Intake, root: DataFolder) -> None:
    """Tests that the format does not see would leave a package that opens, but judges too little."""
    stems = {f"data/{name}" for name, _ in root.all_tests()}
    paths = intake.package.under("data" if stems else "")
    paths = [path for path in paths if path.rpartition(".")[0] not in stems]
    stray = [match.inputs[0].path for match in match_up(paths)[0]]
    stray = [path for path in stray if not path.removeprefix("data/").startswith(_NOT_JUDGED)]
    for path in stray:
        if path.startswith(_JUDGED) or "data/secret" not in (folder.path for folder in root.folders):
            cause = "looks like a test, but an ICPC package's tests are the .in and .ans files"
            raise intake.package.error(path, f"{cause} under data/sample and data/secret")
    if stray:
        intake.note(f"Tests outside data/sample and data/secret are not judged: {some_of(stray)}.")


def read_test(intake: Intake, problem: ProblemSettings, folder: DataFolder, name: str) -> TestSpec:
    """All but its points, which depend on the whole tree."""
    package = intake.package
    stem = f"data/{name}"
    require_no_test_settings(intake, f"{stem}.yaml")
    flags = folder.settings.output_validator_flags.split()
    comparator = None
    if not problem.validates("custom"):
        comparator = comparator_of(intake, folder.settings_path, problem.validator_flags.split() + flags)

    if f"{stem}.ans" in package:
        # Where white space counts, a newline added to the answer would reject the jury's own output.
        exact_ending = comparator is not None and comparator.space_sensitive
        answer = intake.store_test(f"{stem}.ans", final_newline=not exact_ending)
    elif problem.validates("interactive"):
        answer = intake.store_empty()
    else:
        raise package.error(f"{stem}.in", f"has no answer file: {base_name(stem)}.ans is missing")

    return intake.build(
        TestSpec,
        f"{stem}.in",
        name=name,
        input=intake.store_test(f"{stem}.in"),
        answer=answer,
        # The input of an interactive test is the interactor's secret.
        sample=name.startswith("sample/") and not problem.validates("interactive"),
        description=intake.prose(f"{stem}.desc").strip() if f"{stem}.desc" in package else "",
        comparator=None if comparator == problem_comparator(intake, problem) else comparator,
        checker_args=flags if problem.validates("custom") else (),
        validator_args=_validator_args(intake, folder),
    )


def _validator_args(intake: Intake, folder: DataFolder) -> list[str]:
    flags = folder.settings.input_validator_flags
    if isinstance(flags, str):
        return flags.split()
    intake.note("Left out input_validator_flags that are given for one validator by name.")
    return []


def problem_comparator(intake: Intake, problem: ProblemSettings) -> Comparator:
    flags = [] if problem.validates("custom") else problem.validator_flags.split()
    return comparator_of(intake, PROBLEM_YAML, flags)


def comparator_of(intake: Intake, path: str, flags: list[str]) -> Comparator:
    """What the default output validator does with these flags. A later tolerance replaces an earlier."""
    options: dict[str, object] = {"kind": "tokens", "case_sensitive": False}
    words = iter(flags)
    for flag in words:
        if flag == "case_sensitive":
            options["case_sensitive"] = True
        elif flag == "space_change_sensitive":
            options["space_sensitive"] = True
        elif flag not in _TOLERANCES:
            raise intake.package.error(path, f"the default output validator has no flag {flag!r}")
        elif tolerance := next(words, None):
            options |= {"kind": "float", **dict.fromkeys(_TOLERANCES[flag], tolerance)}
        else:
            raise intake.package.error(path, f"the flag {flag} needs a number after it")
    return intake.build(Comparator, path, **options)
