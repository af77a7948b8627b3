"""Who takes part in a contest, and who judges it."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import ProtectedError
from django.utils import timezone
from django.utils.translation import gettext as _

from autocode_site.accounts.models import User
from contests.models import Contest, Participant
from contests.services.board import touch_board
from contests.services.finality import locked
from judge.errors import InputError
from problems.models import Problem


def knows_the_problems(contest: Contest, user: User) -> bool:
    """The jury of any contest can read the hidden tests and the tutorials of its problems."""
    return (
        user.is_organiser
        or contest.jury.filter(pk=user.pk).exists()
        or Contest.objects.filter(jury=user, problems__problem__uses__contest=contest).exists()
        or Problem.objects.readable_by(user).filter(uses__contest=contest).exists()
    )


@transaction.atomic
def participant_for(contest: Contest, user: User, at: datetime | None = None) -> Participant:
    """Joins the user if need be. Who comes after the end, or knows the problems, is on no scoreboard."""
    is_late = (at or timezone.now()) >= contest.ends_at
    is_jury = knows_the_problems(contest, user)
    details = {"name": user.name, "is_jury": is_jury, "is_practice_only": is_late}
    participant, is_new = contest.participants.get_or_create(user=user, defaults=details)
    # Since they joined, the contest may have been extended, or have got a problem that they know.
    if not is_late and (is_new or participant.is_practice_only or participant.is_jury != is_jury):
        participant.is_practice_only, participant.is_jury = False, is_jury
        participant.save(update_fields=["is_practice_only", "is_jury"])
        touch_board(contest.pk)
    return participant


@transaction.atomic
def register(contest: Contest, user: User, name: str, institution: str) -> None:
    if contest.phase == "ended":
        raise InputError(_("The contest has ended, so registration is closed."))
    participant = participant_for(contest, user)
    participant.name, participant.institution = name, institution
    save_team(participant)


@transaction.atomic
def save_team(team: Participant) -> None:
    contest = locked(team.contest_id)
    if team.pk is None and team.user:
        if contest.participants.filter(user=team.user).exists():
            raise InputError(_("%(name)s is in this contest already.") % {"name": team.user.username})
        team.is_jury = knows_the_problems(contest, team.user)
    team.save()
    touch_board(contest.pk)


@transaction.atomic
def remove_team(team: Participant) -> None:
    locked(team.contest_id)
    try:
        team.delete()
    except ProtectedError:
        raise InputError(
            _("%(name)s has submissions, which would be lost. Disqualify the team instead.")
            % {"name": team.name}
        ) from None
    touch_board(team.contest_id)


@transaction.atomic
def set_jury(contest: Contest, members: Collection[User]) -> None:
    changed = set(members) ^ set(contest.jury.all())
    contest.jury.set(members)
    for user in changed:
        contest.participants.filter(user=user).update(is_jury=knows_the_problems(contest, user))
    touch_board(contest.pk)
