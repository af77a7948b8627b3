"""The `wrong_solution_kill` check: the tests catch each wrong solution, in the way that is expected."""

from dataclasses import replace

from judge.steps import Context
from problems.checks.base import Check, at_once
from problems.checks.findings import Finding
from problems.checks.solutions import Trial, summarise, try_solution
from problems.checks.trials import Trials, judging_inputs, may_be_chance, why_not_judged
from problems.judging import task_of
from problems.spec import Expectation, JuryProgram, ProblemSpec


def _wrong_solutions(spec: ProblemSpec) -> list[JuryProgram]:
    wrong = [each for each in spec.programs_of("solution") if each.role == "wrong"]
    return [each if each.expected else each.replace(expected=[Expectation.of("fail")]) for each in wrong]


def _find(spec: ProblemSpec, context: Context) -> Finding:
    task, trials = task_of(spec), Trials(context)

    def attempt(solution: JuryProgram, threads: int) -> Trial:
        trial = try_solution(context, trials, task, solution, threads)
        result = trial.result
        if result is None or may_be_chance([result.verdict, *(test.verdict for test in trial.tests)]):
            return trial
        # The rest of its row shows which tests catch it. That is not worth more than one time-out.
        more, _ = trials.run_until(task, solution, threads, lambda done: may_be_chance([done[-1].verdict]))
        by_name = {test.name: test for test in more}
        return replace(
            trial, result=result.replace(tests=[by_name.get(test.name, test) for test in result.tests])
        )

    return summarise(context, spec, trials.of_each(_wrong_solutions(spec), attempt), "wrong solution")


CHECK = Check(
    name="wrong_solution_kill",
    title="Wrong solutions are caught",
    version=1,
    reads=lambda spec: [judging_inputs(spec), _wrong_solutions(spec)],
    step=at_once(_find),
    lacks=lambda spec: why_not_judged(spec) if _wrong_solutions(spec) else "Add a wrong solution.",
)
