"""Trial runs: a source on the samples or on one's own input, and one test of a submission run again."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from autocode_site.accounts.models import User
from contests.models import ContestProblem, Judging, Trial
from contests.tasks import task_for
from judge.errors import InputError
from judge.inspection import Inspection, inspect_input, inspect_test
from judge.jobs import queue
from judge.jobs.kinds import JobKind, Publish, register
from judge.jobs.models import Job
from judge.jobs.stores import site_blobs
from judge.languages.registry import LANGUAGES, language_named
from judge.languages.sources import check_submission
from judge.languages.workshop import CompileError
from judge.programs import Program
from judge.steps import Cancelled, Context, Done, State
from judge.task import Case, Task
from judge.verdicts import Verdict
from problems.formats import clean_text
from problems.spec import ProblemSpec
from problems.statements.samples import Sample, find_samples

MAX_INPUT_BYTES = 256 * 1024
_MAX_SAMPLES = 10
_KEPT_TRIALS = 20  # of each user


def try_source(
    user: User, problem: ContestProblem, language: str, source: bytes, given: bytes | None
) -> Trial:
    """On the samples, unless an input is given."""
    contest, blobs = problem.contest, site_blobs()
    if not contest.allows_language(language_named(language).id):
        raise InputError(_("%(language)s is not allowed in this contest") % {"language": language})
    check_submission(source)
    spec = problem.revision.spec
    samples = [test.name for test in spec.tests if test.sample][:_MAX_SAMPLES]
    if given is None and not samples and not _written_samples(spec):
        raise InputError(_("this problem has no sample that can be run, so type an input of your own"))
    if given is not None and len(given) > MAX_INPUT_BYTES:
        raise InputError(_("the input is larger than the limit of %d KiB") % (MAX_INPUT_BYTES // 1024))
    _require_turn(user)  # before anything is stored
    trial = Trial(
        user=user,
        problem=problem,
        revision=problem.revision,
        language=language,
        source=blobs.put(source),
        time_multiplier=contest.time_multiplier(language),
        tests=samples if given is None else [],
        input="" if given is None else blobs.put(clean_text(given)),
    )
    return _start(trial)


def rerun_test(user: User, judging: Judging, number: int, *, for_jury: bool) -> Trial:
    """`number` counts from 1. Only the jury can rerun a hidden test."""
    tests, submission = judging.revision.spec.tests, judging.submission
    if not 1 <= number <= len(tests) or not (for_jury or tests[number - 1].sample):
        raise InputError(_("that test cannot be run again"))
    trial = Trial(
        user=user,
        problem=submission.problem,
        revision=judging.revision,
        submission=submission,
        language=submission.language,
        source=submission.source,
        time_multiplier=judging.time_multiplier,
        tests=[tests[number - 1].name],
        for_jury=for_jury,
    )
    return _start(trial)


def cancel_trial(trial: Trial) -> None:
    """One that is running keeps its worker to the end of its step, so it keeps its user's turn too."""
    queue.cancel(Job.objects.filter(pk=trial.job_id, status=Job.Status.QUEUED))


@transaction.atomic
def _start(trial: Trial) -> Trial:
    User.objects.select_for_update().get(pk=trial.user_id)  # so that two requests cannot both pass
    _require_turn(trial.user)
    # Behind live submissions, which trials must never delay by more than one step.
    trial.job = queue.enqueue(TRIAL, {}, owner=_owner(trial.user), priority=Job.Priority.ATTENDED)
    trial.save()
    old = list(Trial.objects.filter(user=trial.user).values_list("job", flat=True)[_KEPT_TRIALS:])
    Job.objects.filter(pk__in=old).delete()
    return trial


def _require_turn(user: User) -> None:
    if Job.objects.unfinished().filter(owner=_owner(user)).exists():
        raise InputError(_("your last trial run has not ended; wait for it, or cancel it"))


def _owner(user: User) -> str:
    return f"trials of user {user.pk}"


def _step(job: Job, context: Context, publish: Publish) -> State | Done[Any]:
    trial = Trial.objects.select_related("revision").defer("revision__content").filter(job=job).first()
    if trial is None:  # its problem has been removed
        queue.cancel(queue.held(job))
        raise Cancelled
    engine, task = context.engine, task_for(trial.revision, trial.time_multiplier)
    program = Program.single(trial.language, f"main{LANGUAGES[trial.language].suffix}", trial.source)
    runs, cases = list(job.state.get("runs", [])), _cases_of(trial, task)
    try:
        if trial.input:
            plain = inspect_input(engine, task, program, context.blobs.path(trial.input))
            runs.append(plain.model_dump(mode="json"))
        for case in cases[len(runs) :]:
            run = inspect_test(engine, task, program, case, keep_output=trial.for_jury)
            runs.append((run if trial.for_jury else _for_contestant(run, task)).model_dump(mode="json"))
            publish({"runs": list(runs)})
            if len(runs) < len(cases) and context.should_pause():
                return {"runs": runs}
    except CompileError as error:
        return Done({"log": str(error)})
    return Done({"runs": runs})


def _cases_of(trial: Trial, task: Task) -> list[Case]:
    if trial.tests or trial.input:
        return [test for test in task.tests if test.name in trial.tests]
    put, first = site_blobs().put, task.tests[0]  # which lends its comparator and its checker's arguments
    return [
        first.replace(name=str(number), input=put(sample.input.encode()), answer=put(sample.output.encode()))
        for number, sample in enumerate(_written_samples(trial.revision.spec), 1)
    ]


def _written_samples(spec: ProblemSpec) -> list[Sample]:
    """Those of an interactive problem are transcripts."""
    return [] if spec.checking.interactive else find_samples(spec.statement.text)[:_MAX_SAMPLES]


def _for_contestant(run: Inspection, task: Task) -> Inspection:
    """An interactor's words may quote its input, and a broken checker's its own source."""
    run = run.replace(input=None) if task.interactor else run
    is_secret = task.interactor or run.result.verdict is Verdict.JE
    return run.replace(result=run.result.replace(message=run.result.hint)) if is_secret else run


TRIAL = register(JobKind("trial run", _step))
