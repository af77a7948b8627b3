"""Lifting the freeze, and declaring the results final."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from contests.models import Contest, Grading, Rejudge, Submission
from contests.services.board import touch_board
from judge.errors import InputError
from judge.jobs.models import Job
from judge.verdicts import Verdict


def locked(contest_id: int) -> Contest:
    """The contest as it is now, held until the transaction ends. Refused once its results are final."""
    contest = Contest.objects.select_for_update().get(pk=contest_id)
    if contest.finalised_at:
        raise InputError(_("The results are final. An organiser must reopen the contest first."))
    return contest


@transaction.atomic
def set_unfrozen(contest: Contest, is_unfrozen: bool) -> None:
    if locked(contest.pk).phase != "ended":
        raise InputError(_("The freeze can be lifted only after the end."))
    Contest.objects.filter(pk=contest.pk).update(is_unfrozen=is_unfrozen)
    touch_board(contest.pk)


def obstacles_to_finalising(contest: Contest) -> list[str]:
    counted = Submission.objects.filter(
        problem__contest=contest, is_practice=False, participant__is_jury=False
    )
    found = []
    if contest.phase != "ended":
        found.append(_("The contest has not ended."))
    elif contest.is_frozen:
        found.append(_("The scoreboard is still frozen."))
    if count := counted.filter(judging__verdict="").count():
        found.append(
            ngettext("%d submission is not judged.", "%d submissions are not judged.", count) % count
        )
    if count := counted.filter(judging__verdict=Verdict.JE).count():
        found.append(
            ngettext("%d submission has a judge error.", "%d submissions have a judge error.", count) % count
        )
    started = contest.gradings.filter(status=Grading.Status.STARTED, job__isnull=False)
    for name in started.exclude(job__status=Job.Status.DONE).values_list("name", flat=True):
        found.append(_("Not all the folders of %(name)s have been entered.") % {"name": name})
    if count := contest.rejudges.filter(status=Rejudge.Status.OPEN).count():
        found.append(ngettext("%d rejudge is open.", "%d rejudges are open.", count) % count)
    if count := contest.clarifications.filter(answered_at=None).count():
        found.append(ngettext("%d question has no answer.", "%d questions have no answer.", count) % count)
    return found


@transaction.atomic
def finalise(contest: Contest) -> None:
    if found := obstacles_to_finalising(locked(contest.pk)):
        raise InputError(" ".join([_("The results cannot be final yet."), *found]))
    Contest.objects.filter(pk=contest.pk).update(finalised_at=timezone.now())
    touch_board(contest.pk)


@transaction.atomic
def reopen(contest: Contest) -> None:
    Contest.objects.filter(pk=contest.pk).update(finalised_at=None)
    touch_board(contest.pk)
