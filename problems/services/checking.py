"""Generating a problem's tests, running its gates, and where it stands with them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from judge.errors import InputError
from judge.jobs import queue
from judge.jobs.kinds import JobKind
from judge.jobs.models import Job, StoredResult, Worker
from judge.jobs.stores import TableResults
from problems.checks.gates import Gate, refusal_among, survey
from problems.checks.registry import CHECKS
from problems.generation.keys import why_due
from problems.generation.result import Generated
from problems.models import Problem
from problems.services.drafts import edit, spec_of
from problems.spec import ProblemSpec, Waiver
from problems.tasks import CHECK, GENERATE, enqueue, owner_of

_KEPT_SURVEYS = 32


@dataclass(frozen=True)
class Standing:
    gates: list[Gate]
    refusal: str | None  # why it may not be published
    generation_due: str | None
    job: Job | None  # the latest, finished or not
    lacks_worker: bool

    @property
    def is_working(self) -> bool:
        return self.job is not None and self.job.is_unfinished

    @property
    def running(self) -> str | None:
        """The name of the gate that a worker is at."""
        return self.job.progress.get("label", "").partition(":")[0] if self.job and self.is_working else None

    @property
    def has_work(self) -> bool:
        return bool(self.generation_due) or any(gate.due for gate in self.gates)


@dataclass(frozen=True)
class _Survey:
    spec: ProblemSpec
    stored_at: set[tuple[str, datetime]]  # of the findings that it rests on
    gates: list[Gate]
    refusal: str | None
    generation_due: str | None


_surveys: dict[int, _Survey] = {}  # the last of each problem: hashing 500 tests for each poll would show


def standing_of(problem: Problem) -> Standing:
    # The job is read first. Read last, it could say "ended" beside gates from before its end.
    job = _jobs(problem).defer("result", "state").last()
    lacks_worker = job is not None and job.status == Job.Status.QUEUED and not Worker.objects.alive().exists()
    found = _survey(problem, spec_of(problem))
    return Standing(found.gates, found.refusal, found.generation_due, job, lacks_worker)


def _survey(problem: Problem, spec: ProblemSpec) -> _Survey:
    last = _surveys.get(problem.pk)
    last = last if last and last.spec is spec else None
    keys = [gate.key for gate in last.gates] if last else [check.key(spec) for check in CHECKS.values()]
    stored_at = set(StoredResult.objects.filter(key__in=keys).values_list("key", "stored_at"))
    if last is None or last.stored_at != stored_at:
        gates, generation_due = survey(spec, TableResults()), why_due(spec) if spec.solution("main") else None
        if len(_surveys) >= _KEPT_SURVEYS:
            _surveys.clear()
        last = _surveys[problem.pk] = _Survey(
            spec, stored_at, gates, refusal_among(spec, gates), generation_due
        )
    return last


def last_generation(problem: Problem) -> Generated | None:
    result = (
        _jobs(problem)
        .filter(kind=GENERATE.name, status=Job.Status.DONE)
        .values_list("result", flat=True)
        .last()
    )
    return Generated.model_validate(result) if result else None


def run_what_is_due(problem: Problem, spec: ProblemSpec, *, full_audit: bool = False) -> None:
    if spec.solution("main") and why_due(spec):
        _start(GENERATE, problem, spec, then_check=True, full_audit=full_audit)
    else:
        _start(CHECK, problem, spec, full_audit=full_audit)


def rerun_gate(problem: Problem, spec: ProblemSpec, name: str) -> None:
    if name not in CHECKS:
        raise InputError(_("There is no such gate."))
    _start(CHECK, problem, spec, names=[name])


def start_generation(problem: Problem, spec: ProblemSpec, count: int | None, timeout: int | None) -> None:
    _start(GENERATE, problem, spec, count=count, timeout=timeout)


def cancel_work(problem: Problem) -> None:
    queue.cancel(_jobs(problem))


def waive(problem: Problem, name: str, key: str, reason: str) -> None:
    """`key` is that of the gate as the setter saw it, so that nothing unseen is excused."""

    def change(spec: ProblemSpec) -> ProblemSpec:
        gate = next(
            (gate for gate in survey(spec, TableResults()) if (gate.name, gate.key) == (name, key)), None
        )
        if gate is None:
            raise InputError(_("The problem has changed since that finding. Look at the gate again."))
        if not gate.waivable:
            raise InputError(_("That gate cannot be waived."))
        if not reason.strip():
            raise InputError(_("A waiver needs a reason."))
        return spec.replace(waivers=[*_without(spec, name), Waiver(gate=name, key=key, reason=reason)])

    edit(problem, change)


def withdraw_waiver(problem: Problem, name: str) -> None:
    edit(problem, lambda spec: spec.replace(waivers=_without(spec, name)))


def _without(spec: ProblemSpec, name: str) -> list[Waiver]:
    return [waiver for waiver in spec.waivers if waiver.gate != name]


def _start(kind: JobKind, problem: Problem, spec: ProblemSpec, **arguments: Any) -> None:
    """One at a time: whatever the earlier job had found is stored, and is not done again."""
    with transaction.atomic():
        cancel_work(problem)
        enqueue(kind, problem, spec, **arguments)


def _jobs(problem: Problem) -> QuerySet[Job]:
    return Job.objects.filter(owner=owner_of(problem), kind__in=[GENERATE.name, CHECK.name]).order_by("pk")
