"""Grading a zip of folders: previewed, then entered by a job, and judged like any other submissions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any

from django.db import transaction
from django.db.models import Count, Q
from django.utils.translation import gettext as _

from autocode_site.accounts.models import User
from contests.folders.finding import source_of
from contests.folders.names import Wanted
from contests.folders.plan import Plan, PlannedFolder, make_plan
from contests.models import Contest, Grading, Judging, Participant, Submission
from contests.services.board import touch_board
from contests.services.finality import locked
from contests.services.judgings import discard
from contests.services.rejudging import cancel_emptied
from contests.services.submitting import languages_of, submit_collected
from judge.errors import InputError
from judge.jobs import queue
from judge.jobs.kinds import JobKind, Publish, register
from judge.jobs.models import Job
from judge.jobs.stores import site_blobs
from judge.steps import Cancelled, Context, Done, State
from judge.store import chunks
from judge.verdicts import Verdict
from problems.formats.archives import open_zip
from problems.formats.package import printable


@dataclass(frozen=True)
class Progress:
    judged: int
    failed: int  # judge errors
    total: int
    error: str  # why the folders could not all be entered

    @property
    def is_moving(self) -> bool:
        return self.judged + self.failed < self.total and not self.error


def preview_grading(contest: Contest, author: User, name: str, archive: IO[bytes], cpp: str) -> Grading:
    entries = contest.problems.select_related("problem", "revision").defer("revision__content")
    wanted = [(Wanted(each.label, (each.problem.slug,), each.revision.title), each.pk) for each in entries]
    if not wanted:
        raise InputError(_("Add the problems to the contest first."))
    name, languages = printable(name)[:200], [each.id for each, _multiplier in languages_of(contest)]
    plan = make_plan(open_zip(archive, name), wanted, contest.slug, languages, cpp, site_blobs())
    archive.seek(0)
    digest = site_blobs().put(chunks(archive))
    return contest.gradings.create(
        author=author, name=name, archive=digest, plan=plan.model_dump(mode="json")
    )


def known_contestants(contest: Contest, folders: Sequence[PlannedFolder]) -> dict[str, Participant]:
    """By folder: the entrant whose username it bears, or one of its name who has no account."""
    named = Q(user__username__in=[each.id for each in folders]) | Q(name__in=[each.name for each in folders])
    entrants = list(contest.participants.entrants().filter(named).select_related("user"))
    by_username = {each.user.username: each for each in entrants if each.user}
    by_name = {each.name: each for each in entrants if not each.user}
    found = {each.id: by_username.get(each.id) or by_name.get(each.name) for each in folders}
    return {folder: participant for folder, participant in found.items() if participant}


@transaction.atomic
def start_grading(grading: Grading, choices: Mapping[int, str]) -> None:
    contest, waiting = locked(grading.contest_id), Grading.objects.filter(pk=grading.pk)
    if not waiting.filter(status=Grading.Status.PREVIEW).exists():
        raise InputError(_("This upload has been started or cancelled already."))
    plan = Plan.model_validate(grading.plan).amended(choices)
    if not set(plan.problems) <= set(contest.problems.values_list("label", "pk")):
        raise InputError(_("The contest's problems have changed. Upload the zip again."))
    if not plan.total:
        raise InputError(_("No file is chosen, so there is nothing to judge."))
    job = queue.enqueue(
        ENTER_FOLDERS, {"grading": grading.pk}, owner=f"grading {grading.pk}", priority=Job.Priority.ATTENDED
    )
    waiting.update(
        status=Grading.Status.STARTED, plan=plan.model_dump(mode="json"), total=plan.total, job=job
    )


@transaction.atomic
def cancel_grading(grading: Grading) -> None:
    """Takes back all that it has added: half a grading would rank people by who was judged first."""
    contest = locked(grading.contest_id)
    Grading.objects.filter(pk=grading.pk).update(status=Grading.Status.CANCELLED)
    queue.cancel(Job.objects.filter(pk__in=Grading.objects.filter(pk=grading.pk).values("job")))
    discard(Judging.objects.filter(submission__in=grading.submissions.all()))
    grading.submissions.all().delete()
    cancel_emptied(contest)
    # One whom another upload has given submissions stays, until that is taken back too.
    newcomers = contest.gradings.filter(status=Grading.Status.CANCELLED).values("newcomers")
    contest.participants.filter(pk__in=newcomers, submissions=None, user=None).delete()
    touch_board(contest.pk)


def progress_of(grading: Grading) -> Progress:
    job = grading.job
    counts = grading.submissions.aggregate(
        entered=Count("pk"),
        waiting=Count("pk", filter=Q(judging__verdict="")),
        failed=Count("pk", filter=Q(judging__verdict=Verdict.JE)),
    )
    # Once all are entered, the removal of a problem may lessen them.
    total = counts["entered"] if job and job.status == Job.Status.DONE else grading.total
    error = job.error if job and job.status == Job.Status.FAILED else ""
    return Progress(counts["entered"] - counts["waiting"] - counts["failed"], counts["failed"], total, error)


def _step(job: Job, context: Context, publish: Publish) -> State | Done[Any]:
    grading = Grading.objects.get(pk=job.arguments["grading"])
    plan = Plan.model_validate(grading.plan)
    with context.blobs.path(grading.archive).open("rb") as stream:
        package = open_zip(stream, grading.name)
        for index, folder in list(enumerate(plan.folders))[grading.folders_done :]:
            sources = {f.number: source_of(package, f.real_path) for f in folder.files if f.problem}
            for source in sources.values():
                context.blobs.put(source)  # flushed to disk here, not while the database is locked
            _enter(grading, plan, index, folder, sources)
            if context.should_pause():
                return {}
    return Done(None)


@transaction.atomic
def _enter(
    grading: Grading, plan: Plan, index: int, folder: PlannedFolder, sources: Mapping[int, bytes]
) -> None:
    contest = locked(grading.contest_id)
    due = Grading.objects.filter(pk=grading.pk, status=Grading.Status.STARTED, folders_done=index)
    if not due.update(folders_done=index + 1):  # cancelled, or another worker has taken over
        raise Cancelled
    # Looked up under the lock, since another upload may be bringing the same person.
    participant = known_contestants(contest, [folder]).get(folder.id)
    if participant is None:
        participant = contest.participants.create(name=folder.name)
        grading.newcomers.add(participant)
        touch_board(contest.pk)
    problems, keys = contest.problems.in_bulk(), dict(plan.problems)
    submissions: list[Submission] = [
        submit_collected(participant, problem, str(file.language), sources[file.number])
        for file in folder.files
        if file.problem and (problem := problems.get(keys[file.problem]))
    ]
    grading.submissions.add(*submissions)


ENTER_FOLDERS = register(JobKind("enter folders", _step))
