"""Verdict's subtasks, as a scoring tree."""

from judge.groups import Group, Rule, Scoring
from problems.formats.intake import Intake
from problems.formats.package import some_of
from problems.formats.verdict.layout import SETTINGS
from problems.formats.verdict.settings import ListedSubtask, ListedTest

# Verdict rounds each subtask to a whole number, but not the tests that are in none.
_UNROUNDED = Rule(precision=6)


def read_scoring(intake: Intake, subtasks: list[ListedSubtask], tests: list[ListedTest]) -> Scoring:
    members = {
        subtask.id: subtask.tests or [test.id for test in tests if test.subtask == subtask.id]
        for subtask in subtasks
    }
    if faults := _faults(subtasks, tests, members):
        raise intake.package.error(SETTINGS, "; ".join(faults[:10]))
    if empty := [name for name, own in members.items() if not own]:
        intake.note(f"Left out subtasks that have no tests, and so are worth nothing: {some_of(empty)}.")
    grouped = {name for own in members.values() for name in own}
    if free := [test.id for test in tests if test.id in grouped and not test.points]:
        intake.note(f"A test worth 0 can fail its subtask, which in Verdict it cannot: {some_of(free)}.")
    groups = [
        Group(
            name=subtask.id,
            tests=tuple(dict.fromkeys(members[subtask.id])),
            rule=Rule(fold=subtask.scoring, points=subtask.points),
            depends_on=tuple(subtask.dependsOn),
        )
        for subtask in subtasks
        if members[subtask.id]
    ]
    return intake.build(Scoring, SETTINGS, root=_UNROUNDED, groups=groups, precision=0)


def _faults(
    subtasks: list[ListedSubtask], tests: list[ListedTest], members: dict[str, list[str]]
) -> list[str]:
    faults = [] if len(members) == len(subtasks) else ["two subtasks have the same id"]
    known = {test.id for test in tests}
    for subtask in subtasks:
        if unknown := [name for name in subtask.tests if name not in known]:
            faults.append(f"subtask {subtask.id} lists tests that do not exist: {some_of(unknown)}")
        for other in subtask.dependsOn:
            if not members.get(other):
                cause = "has no tests, so nobody could pass it" if other in members else "does not exist"
                faults.append(f"subtask {subtask.id} depends on {other}, which {cause}")
    for test in tests:
        if test.subtask is not None and test.id not in members.get(test.subtask, ()):
            cause = "does not list it" if test.subtask in members else "does not exist"
            faults.append(f"test {test.id} names subtask {test.subtask}, which {cause}")
    return faults
