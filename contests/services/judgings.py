"""Putting submissions into the queue, and taking them out."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from contests.models import Contest, Judging, Rejudge, Submission
from contests.tasks import JUDGE_SUBMISSION
from judge.jobs import queue
from judge.jobs.models import Job
from judge.verdicts import Verdict


def start_judgings(
    contest: Contest, submissions: Sequence[Submission], priority: int, rejudge: Rejudge | None = None
) -> list[Judging]:
    """None of them is current yet. Call it in a transaction, so that no problem moves meanwhile."""
    revisions = dict(contest.problems.values_list("pk", "revision_id"))
    if rejudge and rejudge.problem_id and rejudge.to_revision_id:
        revisions[rejudge.problem_id] = rejudge.to_revision_id
    orders = [(f"participant {each.participant_id}", {"submission": each.pk}) for each in submissions]
    jobs = queue.enqueue_many(JUDGE_SUBMISSION, orders, priority=priority)
    return Judging.objects.bulk_create(
        Judging(
            submission=submission,
            revision_id=revisions[submission.problem_id],
            time_multiplier=contest.time_multiplier(submission.language),
            rejudge=rejudge,
            job=job,
        )
        for submission, job in zip(submissions, jobs, strict=True)
    )


def jobs_of(judgings: QuerySet[Judging]) -> QuerySet[Job]:
    return Job.objects.filter(pk__in=judgings.values("job"))


def discard(judgings: QuerySet[Judging]) -> None:
    queue.cancel(jobs_of(judgings))
    judgings.only("pk").delete()


@transaction.atomic
def retry_failed(judgings: QuerySet[Judging]) -> int:
    failed = judgings.filter(verdict=Verdict.JE)
    queue.retry(jobs_of(failed))
    return failed.update(verdict="", message="", finished_at=None)
