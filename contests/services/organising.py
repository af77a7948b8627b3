from datetime import timedelta
from itertools import count
from math import ceil
from string import ascii_uppercase

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from autocode_site.accounts.models import User
from contests.models import Contest, ContestProblem, Submission
from contests.services.board import touch_board
from contests.services.clarifying import announce
from contests.services.finality import locked
from judge.errors import InputError
from problems.models import Problem


@transaction.atomic
def save_contest(contest: Contest) -> None:
    if contest.pk is None:
        contest.save()
        return
    before = locked(contest.pk)
    contest.is_unfrozen = before.is_unfrozen and contest.phase == "ended"
    is_extended = contest.ends_at > before.ends_at and contest.phase != "upcoming"
    if is_extended and before.is_frozen and contest.freeze_minutes == before.freeze_minutes:
        # A freeze that has begun keeps its moment: a later one would show the results in between.
        contest.freeze_minutes += ceil((contest.ends_at - before.ends_at) / timedelta(minutes=1))
    # Workers raise the board's version meanwhile, and writing back an older one would repeat a version.
    editable = [field.name for field in Contest._meta.fields if field.editable and not field.primary_key]
    contest.save(update_fields=[*editable, "is_unfrozen"])
    collected = Submission.objects.filter(problem__contest=contest, is_collected=True)
    collected.filter(received_at__lt=contest.starts_at).update(received_at=contest.starts_at)
    last_moment = contest.ends_at - timedelta(milliseconds=1)
    collected.filter(received_at__gt=last_moment).update(received_at=last_moment)
    touch_board(contest.pk)


@transaction.atomic
def extend(contest: Contest, minutes: int, author: User | None) -> None:
    contest = locked(contest.pk)
    contest.ends_at += timedelta(minutes=minutes)
    save_contest(contest)
    news = ngettext(
        "The contest is extended by %d minute.", "The contest is extended by %d minutes.", minutes
    )
    announce(contest, None, news % minutes, author)


@transaction.atomic
def add_problem(contest: Contest, problem: Problem, label: str = "") -> ContestProblem:
    """Pins the problem's latest revision. Without a label, it takes the first free letter."""
    locked(contest.pk)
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
