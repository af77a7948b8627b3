"""Questions, answers and announcements."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from autocode_site.accounts.models import User
from contests.models import Clarification, Contest, ContestProblem, Participant
from judge.errors import InputError

MAX_OPEN_QUESTIONS = 10  # of one team


@transaction.atomic
def ask(asker: Participant, problem: ContestProblem | None, question: str) -> Clarification:
    contest = Contest.objects.select_for_update().get(pk=asker.contest_id)
    if contest.finalised_at:
        raise InputError(_("The results are final, so the jury takes no more questions."))
    if contest.clarifications.filter(asker=asker, answered_at=None).count() >= MAX_OPEN_QUESTIONS:
        raise InputError(_("Many of your questions are still open. Wait for the jury to answer one."))
    return contest.clarifications.create(asker=asker, problem=problem, question=question)


@transaction.atomic
def answer(clarification: Clarification, text: str, author: User | None, *, is_public: bool) -> None:
    """A corrected answer arrives as news again."""
    # Stamped under the lock, so that answers appear in the order of their stamps and no reader skips one.
    Contest.objects.select_for_update().get(pk=clarification.contest_id)
    clarification.answer, clarification.answered_by = text, author
    clarification.answered_at = timezone.now()
    clarification.is_public = is_public or clarification.asker_id is None
    clarification.save()


def announce(contest: Contest, problem: ContestProblem | None, text: str, author: User | None) -> None:
    answer(Clarification(contest=contest, problem=problem), text, author, is_public=True)
