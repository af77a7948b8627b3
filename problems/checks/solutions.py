"""The `solutions` check: the package's solutions, judged against what is expected of each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from judge.engine import Engine
from judge.judging import judge
from judge.parallel import in_parallel
from judge.results import Result
from judge.task import Task
from judge.verdicts import Verdict
from problems.checks.expectations import disappointment, may_need_more_tests
from problems.checks.findings import Finding
from problems.judging import task_of
from problems.spec import JuryProgram, ProblemSpec


@dataclass(frozen=True)
class Trial:
    solution: JuryProgram
    result: Result | None  # None: it was not run
    as_expected: bool | None
    message: str

    @property
    def expected(self) -> str | None:
        labels = [
            each.label if each.group is None else f"{each.group}: {each.label}"
            for each in self.solution.expected
        ]
        overall = [each.label for each in self.solution.expected if each.group is None]
        return overall[0] if overall else ", ".join(labels) or None


def try_solutions(
    engine: Engine,
    spec: ProblemSpec,
    *,
    jobs: int = 1,
    measured: Mapping[str, Result] | None = None,
    on_trial: Callable[[Trial], object] = lambda trial: None,
) -> list[Trial]:
    """`measured` holds, by name, results that have just been obtained and hold under the spec's limits."""
    task = task_of(spec)

    def attempt(solution: JuryProgram, threads: int) -> Trial:
        trial = _try(engine, task, solution, threads, (measured or {}).get(solution.name))
        on_trial(trial)
        return trial

    return in_parallel(attempt, spec.programs_of("solution"), jobs)


def summarise(trials: list[Trial]) -> Finding:
    ran = [trial for trial in trials if trial.as_expected is not None]
    failed = [trial for trial in ran if not trial.as_expected]
    if failed:
        causes = "\n".join(f"{trial.solution.path}: {trial.message}" for trial in failed)
        return Finding(
            status="failed",
            message=f"{len(failed)} of {len(ran)} solutions did not do as expected.\n{causes}",
        )
    if not ran:
        return Finding(
            status="skipped",
            message="There is no solution that we can run and of which something is expected.",
        )
    message = (
        f"All {len(ran)} solutions did as expected." if len(ran) > 1 else "The solution did as expected."
    )
    if unrunnable := sum(trial.result is None and bool(trial.solution.expected) for trial in trials):
        return Finding(
            status="warning", message=f"{message} Not run, for want of their language: {unrunnable}."
        )
    return Finding(status="passed", message=message)


def _try(engine: Engine, task: Task, solution: JuryProgram, threads: int, result: Result | None) -> Trial:
    if not solution.expected:
        return Trial(solution, None, None, "nothing is expected of it")
    if obstacle := engine.obstacle(solution.program.language):
        return Trial(solution, None, None, obstacle)

    result = result or judge(engine, task, solution.program, threads=threads)
    unmet = [each for each in solution.expected if disappointment(each, result, task)]
    if unmet and all(may_need_more_tests(each, result) for each in unmet):
        known = [test for test in result.tests if test.verdict is not Verdict.SKIPPED]
        result = judge(engine, task, solution.program, threads=threads, all_tests=True, known=known)
    faults = [fault for each in solution.expected if (fault := disappointment(each, result, task))]
    return Trial(solution, result, not faults, faults[0] if faults else "")
