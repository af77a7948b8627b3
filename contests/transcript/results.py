"""The transcript of a grading: one result for each contestant and problem, and no clock."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from contests.rules.board import Column, make_board, without_first_solves
from contests.rules.standings import Attempt, Team
from contests.transcript.values import Entry, SubtaskLine, TestLine, Transcript
from judge.results import Result
from judge.scoring import Scorer
from judge.verdicts import Verdict
from problems.judging import obstacles, points_of_tests, task_of
from problems.spec import ProblemSpec


def of_results(
    title: str,
    contest_id: str,
    teams: Sequence[Team],
    specs: Mapping[str, ProblemSpec],
    results: Mapping[tuple[int, str], Result],
) -> Transcript:
    """It shows all that the jury knows. A judge error is pending, and leaves the board provisional."""
    columns = [
        Column(label, spec.title, Fraction(0) if obstacles(spec) else Scorer(task_of(spec)).max_score())
        for label, spec in specs.items()
    ]
    attempts = [
        Attempt(team, label, 0, None if result.verdict is Verdict.JE else result.verdict, result.score)
        for (team, label), result in results.items()
    ]
    is_complete = all(attempt.verdict for attempt in attempts)
    board = make_board("ioi", teams, columns, attempts, state="final" if is_complete else "provisional")
    points = {label: points_of_tests(spec) for label, spec in specs.items()}
    entries = [_entry(team, label, result, points[label]) for (team, label), result in results.items()]
    return Transcript(title, contest_id, without_first_solves(board), entries, specs)


def _entry(team: int, label: str, result: Result, points: Mapping[str, Fraction]) -> Entry:
    return Entry(
        team,
        label,
        result.verdict,
        score=result.score,
        max_score=result.max_score,
        message=result.message,
        subtasks=[SubtaskLine(each.name, each.verdict, each.score, each.max_score) for each in result.groups],
        tests=[
            TestLine(each.name, each.verdict, Fraction(0), points[each.name])
            if each.verdict is Verdict.SKIPPED
            else TestLine(
                each.name,
                each.verdict,
                each.share * points[each.name],
                points[each.name],
                each.time_ms,
                each.memory_kb,
                each.message or each.hint,
            )
            for each in result.tests
        ],
    )
