"""What somebody is shown of a judging or a trial. This is the only way from their tests to a page."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import NoReturn

from contests.compiler_log import with_lines
from contests.models import Contest, Judging, Trial
from contests.samples import is_readable
from judge.inspection import Inspection
from judge.jobs.models import Job
from judge.jobs.stores import site_blobs
from judge.results import GroupResult, TestResult
from judge.scoring import Scorer
from judge.task import Case
from judge.verdicts import Verdict
from problems.judging import task_of
from problems.previews import preview
from problems.spec import ProblemSpec

_INPUT_CHARACTERS = 2000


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
    depends_on: tuple[str, ...] = ()
    inner: list["ShownGroup"] = field(default_factory=list)

    def walk(self) -> Iterator["ShownGroup"]:
        yield self
        for group in self.inner:
            yield from group.walk()


@dataclass(frozen=True)
class Feedback:
    verdict: Verdict | None  # None: pending, or hidden
    is_moving: bool = False  # a worker has it, or soon will
    is_running: bool = False
    is_with_jury: bool = False
    is_hidden: bool = False  # it compiles, and the rest is secret until the end
    score: Decimal | None = None
    max_score: Decimal | None = None
    log: str = ""  # the compiler's or, for the jury, that of our own failure
    tests: list[ShownTest] = field(default_factory=list)
    tree: list[ShownGroup] = field(default_factory=list)

    @property
    def groups(self) -> list[ShownGroup]:
        return [group for top in self.tree for group in top.walk()]

    @property
    def log_pieces(self) -> list[tuple[str, int | None]]:
        return with_lines(self.log) if self.verdict is Verdict.CE else [(self.log, None)]


@dataclass(frozen=True)
class ShownRun:
    inspection: Inspection
    input: str | None  # None: it is secret


class _SecretFromHere(Exception):
    pass


def feedback_on(judging: Judging, *, for_jury: bool, contest: Contest | None = None) -> Feedback:
    """`contest` saves looking it up."""
    if for_jury:
        return _everything(judging, for_jury=True)
    contest = contest or judging.submission.problem.contest
    if contest.hides_results and judging.verdict != Verdict.CE:
        return _while_hidden(judging)
    feedback = _everything(judging, for_jury=False)
    if contest.feedback == Contest.Feedback.SUBTASKS:
        return replace(feedback, tests=[], tree=[_without_tests(top) for top in feedback.tree if top.name])
    if contest.feedback == Contest.Feedback.VERDICT:
        feedback = replace(feedback, tests=[], tree=[])
        # Under the other rules the scoreboard shows the score anyway.
        return (
            replace(feedback, score=None, max_score=None) if contest.rules == Contest.Rules.ICPC else feedback
        )
    return feedback


def runs_of(trial: Trial) -> list[ShownRun]:
    """Its job has stored only what its user may see."""
    runs = map(Inspection.model_validate, (trial.job.result or trial.job.progress).get("runs", []))
    return [
        ShownRun(run, run.input and preview(site_blobs().path(run.input), _INPUT_CHARACTERS)) for run in runs
    ]


def _everything(judging: Judging, *, for_jury: bool) -> Feedback:
    if judging.verdict == Verdict.JE:
        return Feedback(Verdict.JE, log=judging.message) if for_jury else Feedback(None, is_with_jury=True)
    if judging.verdict == Verdict.CE:
        return Feedback(Verdict.CE, score=judging.score, max_score=judging.max_score, log=judging.message)
    spec, results = judging.revision.spec, _results_of(judging)
    tests = _shown_tests(spec, results, for_jury)
    outcomes = {group.name: group for group in map(GroupResult.model_validate, judging.groups)}
    feedback = Feedback(None, tests=list(tests.values()), tree=_tree(spec, tests, outcomes))
    if judging.is_final:
        return replace(
            feedback, verdict=Verdict(judging.verdict), score=judging.score, max_score=judging.max_score
        )
    job = judging.job
    is_running = bool(results) or (job is not None and job.status == Job.Status.RUNNING)
    # The job is read after the judging, and may have ended in between: then the next look has the verdict.
    is_moving = job is None or job.status != Job.Status.CANCELLED
    return replace(feedback, is_moving=is_moving, is_running=is_running)


def _while_hidden(judging: Judging) -> Feedback:
    """Nothing here may depend on a hidden test: not whether a sample was skipped, nor when judging ends."""
    if judging.verdict == Verdict.JE:
        return Feedback(None, is_hidden=True)
    spec, results = judging.revision.spec, _results_of(judging)
    samples, opening = {test.name for test in spec.tests if test.sample}, {}
    is_moving = not results

    def stop(*_: object) -> NoReturn:
        raise _SecretFromHere

    def result_of(test: Case, upcoming: object) -> TestResult:
        nonlocal is_moving
        if test.name not in samples or test.name not in results:
            is_moving |= test.name in samples
            stop()
        opening[test.name] = results[test.name]
        return results[test.name]

    with suppress(_SecretFromHere):  # the scorer asks for tests in the order in which they were judged
        Scorer(task_of(spec)).evaluate(result_of, stop)
    tests = [test for name, test in _shown_tests(spec, opening, False).items() if name in opening]
    tree = [ShownGroup("", tests)] if tests else []
    return Feedback(None, is_moving=is_moving, is_hidden=bool(results), tests=tests, tree=tree)


def _results_of(judging: Judging) -> dict[str, TestResult]:
    job = None if judging.is_final else judging.job
    found = map(TestResult.model_validate, job.progress.get("tests", []) if job else judging.tests)
    return {result.name: result for result in found if result.verdict is not Verdict.JE}


def _shown_tests(
    spec: ProblemSpec, results: Mapping[str, TestResult], for_jury: bool
) -> dict[str, ShownTest]:
    return {
        test.name: _shown(
            number,
            test.name,
            test.sample,
            results.get(test.name),
            is_open=for_jury or is_readable(spec, test),
        )
        for number, test in enumerate(spec.tests, 1)
    }


def _shown(number: int, name: str, is_sample: bool, result: TestResult | None, is_open: bool) -> ShownTest:
    name = name if is_open else ""
    if result is None or result.verdict is Verdict.SKIPPED:
        return ShownTest(number, name, is_sample, result.verdict if result else None)
    note = (result.message or result.hint) if is_open else result.hint
    return ShownTest(number, name, is_sample, result.verdict, result.time_ms, result.memory_kb, note)


def _tree(
    spec: ProblemSpec, tests: Mapping[str, ShownTest], outcomes: Mapping[str, GroupResult]
) -> list[ShownGroup]:
    def under(parent: str | None) -> list[ShownGroup]:
        shown = []
        for group in (group for group in spec.scoring.groups if group.parent == parent):
            members = sorted((tests[name] for name in set(group.tests)), key=lambda test: test.number)
            node = ShownGroup(group.name, members, depends_on=group.depends_on, inner=under(group.name))
            if outcome := outcomes.get(group.name):
                node = replace(
                    node, verdict=outcome.verdict, score=outcome.score, max_score=outcome.max_score
                )
            shown.append(node)
        return shown

    grouped = {name for group in spec.scoring.groups for name in group.tests}
    loose = [test for name, test in tests.items() if name not in grouped]
    return [ShownGroup("", loose)] * bool(loose) + under(None)


def _without_tests(group: ShownGroup) -> ShownGroup:
    return replace(group, tests=[], inner=[_without_tests(each) for each in group.inner])
