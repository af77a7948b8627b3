"""What somebody is shown of a judging. This is the only way from a judging's tests to a page."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from contests.models import Judging
from judge.jobs.models import Job
from judge.results import GroupResult, TestResult
from judge.verdicts import Verdict


@dataclass(frozen=True)
class ShownTest:
    number: int
    name: str  # empty for a hidden test, since even a name can give the trap away
    is_sample: bool
    verdict: Verdict | None  # None: not run yet
    time_ms: int | None = None
    memory_kb: int | None = None
    note: str = ""


@dataclass(frozen=True)
class ShownGroup:
    name: str  # empty for the tests that are in no subtask
    tests: list[ShownTest]
    verdict: Verdict | None = None
    score: Fraction | None = None
    max_score: Fraction | None = None


@dataclass(frozen=True)
class Feedback:
    verdict: Verdict | None  # None: pending
    is_moving: bool = False  # a worker has it, or soon will
    is_running: bool = False
    is_with_jury: bool = False
    score: Decimal | None = None
    max_score: Decimal | None = None
    log: str = ""  # the compiler's or, for the jury, that of our own failure
    tests: list[ShownTest] = field(default_factory=list)
    groups: list[ShownGroup] = field(default_factory=list)


def feedback_on(judging: Judging, *, for_jury: bool) -> Feedback:
    if judging.verdict == Verdict.JE:
        return Feedback(Verdict.JE, log=judging.message) if for_jury else Feedback(None, is_with_jury=True)
    if judging.verdict == Verdict.CE:
        return Feedback(Verdict.CE, score=judging.score, max_score=judging.max_score, log=judging.message)

    job, spec = None if judging.is_final else judging.job, judging.revision.spec
    found = map(TestResult.model_validate, job.progress.get("tests", []) if job else judging.tests)
    results = {result.name: result for result in found if result.verdict is not Verdict.JE}
    tests = {}
    for number, test in enumerate(spec.tests, 1):
        is_open = for_jury or (test.sample and not spec.checking.interactive)
        tests[test.name] = _shown(number, test.name, test.sample, results.get(test.name), is_open)

    outcomes = {group.name: group for group in map(GroupResult.model_validate, judging.groups)}
    grouped = {name for group in spec.scoring.groups for name in group.tests}
    groups = (
        [ShownGroup("", loose)] if (loose := [tests[name] for name in tests if name not in grouped]) else []
    )
    for group in (group for group in spec.scoring.groups if group.tests):
        members = sorted((tests[name] for name in set(group.tests)), key=lambda test: test.number)
        outcome = outcomes.get(group.name)
        details = (outcome.verdict, outcome.score, outcome.max_score) if outcome else ()
        groups.append(ShownGroup(group.name, members, *details))

    if not judging.is_final:
        is_running = bool(results) or (job is not None and job.status == Job.Status.RUNNING)
        return Feedback(None, True, is_running, tests=list(tests.values()), groups=groups)
    return Feedback(
        Verdict(judging.verdict),
        score=judging.score,
        max_score=judging.max_score,
        tests=list(tests.values()),
        groups=groups,
    )


def _shown(number: int, name: str, is_sample: bool, result: TestResult | None, is_open: bool) -> ShownTest:
    name = name if is_open else ""
    if result is None or result.verdict is Verdict.SKIPPED:
        return ShownTest(number, name, is_sample, result.verdict if result else None)
    note = (result.message or result.hint) if is_open else result.hint
    return ShownTest(number, name, is_sample, result.verdict, result.time_ms, result.memory_kb, note)
