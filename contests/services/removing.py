"""Removing a problem, at one of three depths. None of them touches another contest."""

from dataclasses import dataclass
from enum import StrEnum

from django.db import transaction
from django.utils.translation import gettext as _

from contests.models import Contest, ContestProblem, Judging
from contests.services.board import touch_board
from contests.services.finality import locked
from contests.services.judgings import discard
from contests.services.rejudging import cancel_emptied
from judge.errors import InputError
from problems.services.drafts import edit, spec_of
from problems.spec import ProblemSpec, TestSpec


class Depth(StrEnum):
    CONTEST = "contest"  # the library keeps the problem
    PACKAGE = "package"  # the library keeps its tests, as a draft
    DATA = "data"  # the library keeps nothing


@dataclass(frozen=True)
class Stakes:
    submissions: int
    clarifications: int
    revisions: int
    programs: int
    tests: int
    other_contests: list[Contest]  # while there are any, the problem stays in the library


def stakes_of(entry: ContestProblem) -> Stakes:
    spec = spec_of(entry.problem)
    return Stakes(
        submissions=entry.submissions.count(),
        clarifications=entry.contest.clarifications.filter(problem=entry).count(),
        revisions=entry.problem.revisions.count(),
        programs=len(spec.programs),
        tests=len(spec.tests),
        other_contests=list(
            Contest.objects.filter(problems__problem=entry.problem).exclude(pk=entry.contest_id)
        ),
    )


@transaction.atomic
def remove_problem(entry: ContestProblem, depth: Depth, expected_submissions: int) -> None:
    """`expected_submissions` is how many the organiser was told would be lost."""
    contest, problem, stakes = locked(entry.contest_id), entry.problem, stakes_of(entry)
    if stakes.submissions > expected_submissions:
        raise InputError(_("More submissions have come meanwhile. Check what would be lost, and try again."))
    if depth is not Depth.CONTEST and stakes.other_contests:
        raise InputError(
            _("%(title)s stays in the library, since other contests use it: %(contests)s.")
            % {"title": problem.title, "contests": ", ".join(map(str, stakes.other_contests))}
        )
    discard(Judging.objects.filter(submission__problem=entry))
    entry.submissions.all().delete()
    entry.delete()
    cancel_emptied(contest)
    touch_board(contest.pk)
    if depth is Depth.PACKAGE:
        problem.revisions.all().delete()
        edit(problem, _tests_alone)
    elif depth is Depth.DATA:
        problem.delete()


def _tests_alone(spec: ProblemSpec) -> ProblemSpec:
    tests = [
        TestSpec(name=test.name, input=test.input, answer=test.answer, sample=test.sample)
        for test in spec.tests
        if test.input
    ]
    return ProblemSpec(title=spec.title, tests=tuple(tests), profile="tests_only")
