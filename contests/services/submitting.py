from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from autocode_site.accounts.models import User
from contests.models import Contest, ContestProblem, Judging, Participant, Submission
from contests.services.board import touch_board
from contests.tasks import JUDGE_SUBMISSION
from judge.errors import InputError
from judge.jobs import queue
from judge.jobs.models import Job
from judge.jobs.stores import site_blobs
from judge.languages.registry import language_named
from judge.languages.sources import check_submission
from judge.verdicts import Verdict
from problems.models import Problem


def participant_for(contest: Contest, user: User) -> Participant:
    """A user joins a contest with their first submission."""
    if participant := contest.participants.filter(user=user).first():
        return participant
    knows_a_problem = Problem.objects.readable_by(user).filter(uses__contest=contest).exists()
    details = {"name": user.name, "is_jury": user.is_organiser or knows_a_problem}
    return contest.participants.get_or_create(user=user, defaults=details)[0]


def submit(
    participant: Participant, problem: ContestProblem, language: str, source: bytes, received_at: datetime
) -> Submission:
    contest = problem.contest
    if not participant.is_jury and not contest.starts_at <= received_at < contest.ends_at:
        raise InputError(_("the contest is not running, so it takes no submissions"))
    return _store(participant, problem, language, source, Job.Priority.LIVE, received_at=received_at)


def submit_collected(
    participant: Participant, problem: ContestProblem, language: str, source: bytes
) -> Submission:
    """Stores a source from a contestant's folder, to be judged behind all live work.

    It counts whenever it is handed in: it is stamped with the nearest moment of the contest.
    """
    contest = problem.contest
    moment = max(contest.starts_at, min(timezone.now(), contest.ends_at - timedelta(milliseconds=1)))
    return _store(
        participant, problem, language, source, Job.Priority.BACKGROUND, received_at=moment, is_collected=True
    )


def _store(
    participant: Participant,
    problem: ContestProblem,
    language: str,
    source: bytes,
    priority: int,
    **details: datetime | bool,
) -> Submission:
    language_named(language)
    check_submission(source)
    digest = site_blobs().put(source)
    with transaction.atomic():
        submission = Submission.objects.create(
            participant=participant,
            problem=problem,
            language=language,
            source=digest,
            size=len(source),
            **details,
        )
        # Read here, under the write lock, in case the contest has just moved to another revision.
        revision_id = ContestProblem.objects.values_list("revision_id", flat=True).get(pk=problem.pk)
        submission.judging = _start_judging(submission, revision_id, priority)
        submission.save(update_fields=["judging"])
        touch_board(problem.contest_id)
    return submission


def judge_errors(contest: Contest) -> QuerySet[Submission]:
    return Submission.objects.filter(problem__contest=contest, judging__verdict=Verdict.JE)


@transaction.atomic
def retry_judge_errors(contest: Contest) -> int:
    judgings = Judging.objects.filter(pk__in=list(judge_errors(contest).values_list("judging_id", flat=True)))
    queue.retry(Job.objects.filter(pk__in=judgings.values("job")))
    return judgings.update(verdict="", message="", finished_at=None)


def _start_judging(submission: Submission, revision_id: int, priority: int) -> Judging:
    judging = Judging.objects.create(submission=submission, revision_id=revision_id)
    owner = f"participant {submission.participant_id}"
    judging.job = queue.enqueue(JUDGE_SUBMISSION, {"judging": judging.pk}, owner=owner, priority=priority)
    judging.save(update_fields=["job"])
    return judging
