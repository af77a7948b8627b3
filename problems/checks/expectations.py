"""Whether a solution did what its author says that it does."""

from judge.results import Result
from judge.scoring import Scorer
from judge.task import Task
from judge.values import plain_number, round_half_up
from judge.verdicts import Verdict
from problems.spec import Expectation


def disappointment(expectation: Expectation, result: Result, task: Task) -> str | None:
    """How the result falls short of the expectation, or None if it meets it."""
    if result.verdict in (Verdict.CE, Verdict.JE):
        return f"{result.verdict}: {result.message}"
    tests, score, most, where = list(result.tests), result.score, result.max_score, ""
    if expectation.group is not None:
        where = f" on subtask {expectation.group}"
        group = next((group for group in result.groups if group.name == expectation.group), None)
        if group is None:
            return f"something is expected{where}, which does not exist"
        if group.verdict is Verdict.SKIPPED:
            # Losing a subtask through its dependency is failing it, in whatever way was expected.
            return None if expectation.required else f"expected {expectation.label}{where}, which was skipped"
        names = {test.name for test in Scorer(task).tests_in(group.name)}
        tests, score, most = [test for test in tests if test.name in names], group.score, group.max_score

    wanted = f"expected {expectation.label}{where}"
    ran = [test for test in tests if test.verdict is not Verdict.SKIPPED]
    for test in ran:
        if expectation.permitted and test.verdict not in expectation.permitted:
            return f"{wanted}, but got {test.verdict} on test {test.name}. {test.message}".strip()
    if expectation.required and not any(test.verdict in expectation.required for test in ran):
        return f"{wanted}, but no test gave that"
    if expectation.score is not None and score != round_half_up(
        expectation.score, task.scoring.digits_of(task.scoring.root)
    ):
        return f"expected {plain_number(expectation.score)} points{where}, but got {plain_number(score)}"
    if expectation.partial and not 0 < score < most:
        return f"expected some of the points{where}, but got {plain_number(score)} of {plain_number(most)}"
    return None


def may_need_more_tests(expectation: Expectation, result: Result) -> bool:
    """The verdict that is expected may lie among the tests that judging did not need."""
    verdicts = {test.verdict for test in result.tests}
    is_unfinished = Verdict.SKIPPED in verdicts and result.verdict not in (Verdict.CE, Verdict.JE)
    return is_unfinished and bool(expectation.required)
