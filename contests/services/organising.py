from itertools import count
from string import ascii_uppercase

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from contests.models import Contest, ContestProblem
from contests.services.board import touch_board
from judge.errors import InputError
from problems.models import Problem


@transaction.atomic
def save_contest(contest: Contest) -> None:
    # Workers raise the board's version meanwhile, and writing back an older one would repeat a version.
    editable = [field.name for field in Contest._meta.fields if field.editable and not field.primary_key]
    contest.save(update_fields=editable if contest.pk else None)
    touch_board(contest.pk)


@transaction.atomic
def add_problem(contest: Contest, problem: Problem, label: str = "") -> ContestProblem:
    """Pins the problem's latest revision. Without a label, it takes the first free letter."""
    revision = problem.latest_revision
    if revision is None:
        raise InputError(_("%(title)s has no published revision yet.") % {"title": problem.title})
    if contest.problems.filter(problem=problem).exists():
        raise InputError(_("%(title)s is in this contest already.") % {"title": problem.title})
    taken = set(contest.problems.values_list("label", flat=True))
    if label in taken:
        raise InputError(_("Another problem has the label %(label)s.") % {"label": label})
    letters = (f"{letter}{round_ or ''}" for round_ in count() for letter in ascii_uppercase)
    touch_board(contest.pk)
    return contest.problems.create(
        label=label or next(each for each in letters if each not in taken),
        position=(contest.problems.aggregate(last=Max("position"))["last"] or 0) + 1,
        problem=problem,
        revision=revision,
    )


@transaction.atomic
def remove_problem(entry: ContestProblem) -> None:
    if entry.submissions.exists():
        raise InputError(_("%(problem)s has submissions, which would be lost.") % {"problem": entry})
    entry.delete()
    touch_board(entry.contest_id)


@transaction.atomic
def pin_latest_revision(entry: ContestProblem) -> None:
    if entry.submissions.exists():
        raise InputError(
            _("%(problem)s has submissions, which were judged on its present revision.") % {"problem": entry}
        )
    entry.revision = entry.problem.revisions.latest("number")
    entry.save(update_fields=["revision"])
    touch_board(entry.contest_id)
