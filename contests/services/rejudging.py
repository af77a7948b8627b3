"""A rejudge runs beside the current judgings. Applying it makes its own current, all at one moment.

A submission is in one open rejudge at most: a newer one takes it from the older.
"""

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from autocode_site.accounts.models import User
from contests.models import Contest, ContestProblem, Judging, Rejudge, Submission
from contests.services.board import touch_board
from contests.services.finality import locked
from contests.services.judgings import discard, jobs_of, start_judgings
from judge.errors import InputError
from judge.jobs import queue
from judge.jobs.kinds import JobKind, Publish, register
from judge.jobs.models import Job
from judge.steps import Context, Done, State
from judge.verdicts import Verdict
from problems.models import Revision

BATCH = 500  # submissions queued in one transaction, for which live submissions must wait


@transaction.atomic
def start_rejudge(
    contest: Contest,
    submissions: QuerySet[Submission],
    title: str,
    author: User | None,
    scope: Rejudge.Scope = Rejudge.Scope.SOME,
) -> Rejudge:
    contest, submissions = locked(contest.pk), submissions.filter(problem__contest=contest)
    if not submissions.exists():
        raise InputError(_("No submission matches, so there is nothing to rejudge."))
    if move := _open(contest).filter(problem__in=submissions.values("problem")).first():
        raise InputError(_("First apply or cancel the open rejudge “%(title)s”.") % {"title": move.title})
    if scope == Rejudge.Scope.SINGLE and submissions.filter(rejudge_count__gte=contest.max_rejudges).exists():
        raise InputError(
            _("This submission has reached the contest's cap of %(cap)d on single rejudges.")
            % {"cap": contest.max_rejudges}
        )
    return _begin(Rejudge(contest=contest, title=title[:500], author=author, scope=scope), submissions)


@transaction.atomic
def start_move(entry: ContestProblem, revision: Revision, author: User | None) -> Rejudge:
    """The problem stays on its present revision until this rejudge is applied."""
    contest = locked(entry.contest_id)
    entry = contest.problems.get(pk=entry.pk)
    if revision.problem_id != entry.problem_id or revision.pk == entry.revision_id:
        raise InputError(_("Choose another revision of %(problem)s.") % {"problem": entry})
    for earlier in _open(contest).filter(problem=entry):
        cancel_rejudge(earlier)
    title = _("Move %(label)s from revision %(old)d to revision %(new)d")
    rejudge = Rejudge(
        contest=contest,
        title=title % {"label": entry.label, "old": entry.revision.number, "new": revision.number},
        author=author,
        problem=entry,
        from_revision=entry.revision,
        to_revision=revision,
    )
    return _begin(rejudge, entry.submissions.all())


def latecomers(rejudge: Rejudge) -> QuerySet[Submission]:
    """Those that a move's preview lacks, since they were sent after it began."""
    if rejudge.problem is None or rejudge.job_id:
        return Submission.objects.none()
    return rejudge.problem.submissions.exclude(pk__in=rejudge.judgings.values("submission"))


@transaction.atomic
def apply_rejudge(rejudge: Rejudge) -> None:
    contest = locked(rejudge.contest_id)
    _close(rejudge, Rejudge.Status.APPLIED)
    judgings = rejudge.judgings.all()
    rejudge.refresh_from_db(fields=["job"])
    if rejudge.job_id or judgings.filter(verdict__in=["", Verdict.JE]).exists():
        raise InputError(_("Some submissions have no new verdict yet, so the rejudge cannot be applied."))
    if rejudge.problem_id:
        start_judgings(contest, _oldest_first(latecomers(rejudge)), Job.Priority.LIVE, rejudge)
        contest.problems.filter(pk=rejudge.problem_id).update(revision=rejudge.to_revision)

    submissions = Submission.objects.filter(pk__in=judgings.values("submission"))
    queue.cancel(jobs_of(Judging.objects.filter(pk__in=submissions.values("judging"))))
    current = Submission.objects.filter(pk=OuterRef("submission")).order_by().values("judging")
    judgings.update(replaced=Subquery(current))
    # Found by submission, not through the rejudge's index, which would be scanned once for each row.
    newest = (
        Judging.objects.filter(submission=OuterRef("pk")).alias(by=F("rejudge") + 0).filter(by=rejudge.pk)
    )
    submissions.update(judging=Subquery(newest.values("pk")))
    if rejudge.scope == Rejudge.Scope.SINGLE:
        submissions.update(rejudge_count=F("rejudge_count") + 1)
    elif rejudge.scope == Rejudge.Scope.CONTEST:
        submissions.update(rejudge_count=0)
    touch_board(contest.pk)


@transaction.atomic
def cancel_rejudge(rejudge: Rejudge) -> None:
    _close(rejudge, Rejudge.Status.CANCELLED)
    discard(rejudge.judgings.all())


def cancel_emptied(contest: Contest) -> None:
    """Closes the open rejudges that have lost all their submissions."""
    emptied = _open(contest).filter(problem=None, job=None, judgings=None)
    emptied.update(status=Rejudge.Status.CANCELLED, closed_at=timezone.now())


def _begin(rejudge: Rejudge, submissions: QuerySet[Submission]) -> Rejudge:
    contest, chosen = rejudge.contest, list(submissions.order_by("pk").values_list("pk", flat=True))
    if _open(contest).exclude(job=None).exists():
        raise InputError(_("Another rejudge is still starting. Try again in a moment, or cancel it."))
    discard(Judging.objects.filter(rejudge__in=_open(contest), submission__in=submissions.values("pk")))
    cancel_emptied(contest)
    if len(chosen) > BATCH:
        owner, priority = f"contest {contest.pk}", Job.Priority.ATTENDED
        rejudge.job = queue.enqueue(QUEUE_REJUDGE, {"submissions": chosen}, owner=owner, priority=priority)
    rejudge.save()
    _queue(rejudge, chosen[:BATCH], Job.Priority.ATTENDED if len(chosen) == 1 else Job.Priority.BACKGROUND)
    return rejudge


def _queue(rejudge: Rejudge, chosen: list[int], priority: int) -> None:
    queued = rejudge.judgings.filter(submission__in=chosen).values_list("submission", flat=True)
    submissions = Submission.objects.filter(pk__in=set(chosen) - set(queued))  # a step may be run twice
    start_judgings(rejudge.contest, _oldest_first(submissions), priority, rejudge)


@transaction.atomic
def _queue_next_batch(job: Job, context: Context, publish: Publish) -> State | Done[None]:
    chosen, start = job.arguments["submissions"], job.state.get("next", BATCH)
    rejudge = Rejudge.objects.select_for_update().filter(job=job, status=Rejudge.Status.OPEN).first()
    if rejudge is None:
        return Done(None)
    _queue(rejudge, chosen[start : start + BATCH], Job.Priority.BACKGROUND)
    if start + BATCH < len(chosen):
        return {"next": start + BATCH}
    Rejudge.objects.filter(pk=rejudge.pk).update(job=None)
    cancel_emptied(rejudge.contest)
    return Done(None)


def _give_up(job: Job) -> None:
    for rejudge in Rejudge.objects.filter(job=job, status=Rejudge.Status.OPEN):
        cancel_rejudge(rejudge)


def _open(contest: Contest) -> QuerySet[Rejudge]:
    return contest.rejudges.filter(status=Rejudge.Status.OPEN)


def _close(rejudge: Rejudge, status: Rejudge.Status) -> None:
    if not _open(rejudge.contest).filter(pk=rejudge.pk).update(status=status, closed_at=timezone.now()):
        raise InputError(_("This rejudge has been applied or cancelled already."))


def _oldest_first(submissions: QuerySet[Submission]) -> list[Submission]:
    return list(submissions.select_related(None).order_by("pk").only("participant", "problem", "language"))


QUEUE_REJUDGE = register(JobKind("queue a rejudge", _queue_next_batch, on_failed=_give_up))
