"""Turning testdata.yaml's grading into our tree of groups, or refusing what that cannot express."""

from fractions import Fraction

from judge.groups import Group, Rule, Scoring
from judge.programs import Program
from judge.values import plain_number
from problems.formats.icpc.data import DataFolder
from problems.formats.icpc.programs import read_grader
from problems.formats.icpc.settings import ProblemSettings
from problems.formats.intake import Intake

_FOLDS = ("sum", "avg", "min", "max")
_VERDICTS = {"worst_error": "worst", "no_errors": "worst", "first_error": "first", "always_accept": "accept"}
_LENIENT_FLAGS = ("always_accept", "accept_if_any_accepted", "ignore_sample")


def read_scoring(
    intake: Intake, problem: ProblemSettings, root: DataFolder
) -> tuple[Scoring, dict[str, Fraction]]:
    """The groups, and the points of each test that has some."""
    if problem.type == "pass-fail":
        _require_plain_grading(intake, root)
        return Scoring(root=Rule(fold="min", points=Fraction(100))), {}
    tree = _Tree(intake, validator_scores=problem.validates("score"))
    rule, _ = tree.add(root, counts=True)
    order = {folder.name: index for index, folder in enumerate(root.walk())}
    groups = sorted(tree.groups, key=lambda group: order[group.name])
    return intake.build(Scoring, "data", root=rule, groups=groups), tree.test_points


def _require_plain_grading(intake: Intake, root: DataFolder) -> None:
    for folder in root.walk():
        unusual = [flag for flag in folder.settings.grader_flags.split() if flag in _LENIENT_FLAGS]
        if folder.settings.grading == "custom":
            unusual = ["grading: custom"]
        if unusual:
            cause = f"{unusual[0]} is supported only in a problem of type: scoring"
            raise intake.package.error(folder.settings_path, cause)


class _Tree:
    def __init__(self, intake: Intake, *, validator_scores: bool) -> None:
        self._intake = intake
        self._validator_scores = validator_scores
        self._grader: Program | None = None
        self.groups: list[Group] = []
        self.test_points: dict[str, Fraction] = {}

    def add(self, folder: DataFolder, *, counts: bool) -> tuple[Rule, Fraction]:
        """Add all that is inside the folder, and return its own rule and its best score."""
        is_root = folder.path == "data"
        ignores_sample = is_root and "ignore_sample" in folder.settings.grader_flags.split()
        best_scores = []
        if folder.tests:
            points = self._points_of_tests(folder, counts=counts)
            self.test_points |= dict.fromkeys(folder.tests, points)
            best_scores = [points] * len(folder.tests)
        for inner in folder.folders:
            # A custom grader gets the flag and the samples' result, and does the ignoring itself.
            is_ignored = ignores_sample and inner.name == "sample" and folder.settings.grading == "default"
            rule, best = self.add(inner, counts=counts and not is_ignored)
            parent = None if is_root else folder.name
            fields = {"name": inner.name, "parent": parent, "tests": inner.tests, "counts": not is_ignored}
            self.groups.append(self._intake.build(Group, inner.path, rule=rule, **fields))
            if not is_ignored:
                best_scores.append(best)

        if folder.settings.grading == "custom":
            best = self._highest_score(folder, "a custom grader")
            return self._custom_rule(folder, best), best
        rule = self._default_rule(folder)
        best = _folded(rule.fold, best_scores)
        highest = folder.settings.highest_score
        if counts and highest is not None and best > highest:
            cause = f"the tests add up to {plain_number(best)} points, beyond range: {folder.settings.range}"
            raise self._intake.package.error(folder.settings_path, cause)
        return rule, best

    def _points_of_tests(self, folder: DataFolder, *, counts: bool) -> Fraction:
        settings = folder.settings
        if settings.reject_score != 0 and counts:
            cause = f"reject_score: {plain_number(settings.reject_score)} is not supported; it must be 0"
            raise self._intake.package.error(folder.settings_path, cause)
        if not self._validator_scores:
            return settings.accept_score
        # The format gives a scored test no maximum, so it must follow from that of the group.
        if "accept_score" in folder.own_keys and "range" not in folder.own_keys:
            return settings.accept_score
        highest = self._highest_score(folder, "a validator that gives scores")
        if settings.grading == "custom" or self._default_rule(folder).fold != "sum":
            return highest
        if len(folder.children) > 1 and highest > 0:
            self._intake.note(
                f"{folder.path}: each test is taken to be worth an equal share of {plain_number(highest)} "
                "points; a higher score from the validator is a judge error."
            )
        return highest / len(folder.children)

    def _highest_score(self, folder: DataFolder, needed_by: str) -> Fraction:
        highest = folder.settings.highest_score
        if highest is None or not 0 <= highest <= 10**9:
            cause = f"unbounded or negative scores are not supported: {needed_by} needs a range such as 0 100"
            raise self._intake.package.error(folder.settings_path, cause)
        return highest

    def _custom_rule(self, folder: DataFolder, best: Fraction) -> Rule:
        self._grader = self._grader or read_grader(self._intake, folder.settings_path)
        return Rule(
            points=best,
            grader=self._grader,
            grader_args=tuple(folder.settings.grader_flags.split()),
            zero_if_rejected=True,
            stop_at_rejection=folder.settings.on_reject == "break",
        )

    def _default_rule(self, folder: DataFolder) -> Rule:
        flags = folder.settings.grader_flags.split()
        for flag in flags:
            # Inherited flags were checked where they were written, or were meant for a custom grader.
            if "grader_flags" in folder.own_keys and flag not in (*_FOLDS, *_VERDICTS, *_LENIENT_FLAGS):
                cause = f"the default grader has no flag {flag!r}"
                raise self._intake.package.error(folder.settings_path, cause)
        return self._intake.build(
            Rule,
            folder.settings_path,
            fold=next((flag for flag in reversed(flags) if flag in _FOLDS), "sum"),
            verdict=next((_VERDICTS[flag] for flag in reversed(flags) if flag in _VERDICTS), "worst"),
            accept_if_any="accept_if_any_accepted" in flags,
            zero_if_rejected=True,
            stop_at_rejection=folder.settings.on_reject == "break",
        )


def _folded(fold: str, scores: list[Fraction]) -> Fraction:
    if not scores:
        return Fraction(0)
    total = sum(scores, Fraction(0))
    return {"sum": total, "avg": total / len(scores), "min": min(scores), "max": max(scores)}[fold]
