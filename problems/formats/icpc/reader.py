"""Reads a legacy ICPC package."""

import math

from pydantic import JsonValue

from judge.task import Limits
from judge.values import exact
from problems.formats.icpc.data import problem_comparator, read_data, read_test
from problems.formats.icpc.programs import read_input_validators, read_output_validators
from problems.formats.icpc.scoring import read_scoring
from problems.formats.icpc.settings import (
    CREDITS,
    DOMJUDGE_INI,
    PROBLEM_YAML,
    ProblemSettings,
    read_domjudge_ini,
    read_problem_settings,
)
from problems.formats.icpc.statements import read_statements
from problems.formats.icpc.submissions import read_submissions
from problems.formats.intake import Intake
from problems.spec import Checking, ProblemSpec, TimeRule

_TIME_LIMIT_FILE = ".timelimit"


def read_icpc(intake: Intake, name: str) -> ProblemSpec:
    problem = read_problem_settings(intake)
    domjudge = read_domjudge_ini(intake)
    _require_supported(intake, problem, domjudge)
    limits, time_rule = _read_limits(intake, problem, domjudge)
    checking = _checking(intake, problem)
    programs = [
        *read_output_validators(intake, problem),
        *read_input_validators(intake),
        *read_submissions(intake, scoring=problem.type == "scoring"),
    ]
    data = read_data(intake)
    scoring, points = read_scoring(intake, problem, data)
    tests = [read_test(intake, problem, folder, test) for test, folder in data.all_tests()]
    statements = read_statements(intake, interactive=checking.interactive)
    titles = [_stated_title(problem), *(each.title for each in statements), domjudge.get("name"), name]
    attachments = [
        intake.store_as(path, path.removeprefix("attachments/"))
        for path in intake.package.under("attachments")
    ]
    return intake.build(
        ProblemSpec,
        "",
        title=" ".join(next(title for title in titles if title and title.strip()).split()),
        limits=limits,
        time_rule=time_rule,
        checking=checking,
        statements=[each.statement for each in statements],
        programs=programs,
        tests=[test.replace(points=points.get(test.name)) for test in tests],
        scoring=scoring,
        profile="imported",
        attachments=attachments,
        resources=intake.store_the_rest(),
        metadata=_credits(problem),
    )


def _require_supported(intake: Intake, problem: ProblemSettings, domjudge: dict[str, str]) -> None:
    if intake.package.under("include"):
        raise intake.package.error(
            "include", "files that are compiled with each submission are not supported"
        )
    if problem.validates("score") and problem.type != "scoring":
        raise intake.package.error(PROBLEM_YAML, f"validation: {problem.validation} needs type: scoring")
    for key in ("special_run", "special_compare", "special_compare_args"):
        if domjudge.get(key) and not (problem.validates("custom") or problem.validator_flags):
            cause = f"{key} depends on a DOMjudge server; say how to judge in {PROBLEM_YAML} instead"
            raise intake.package.error(DOMJUDGE_INI, cause)


def _checking(intake: Intake, problem: ProblemSettings) -> Checking:
    return Checking(
        comparator=problem_comparator(intake, problem),
        use_checker=problem.validates("custom") and not problem.validates("interactive"),
        interactive=problem.validates("interactive"),
        checker_args=tuple(problem.validator_flags.split()) if problem.validates("custom") else (),
        score_unit="points",
    )


def _read_limits(
    intake: Intake, problem: ProblemSettings, domjudge: dict[str, str]
) -> tuple[Limits, TimeRule]:
    stated = problem.limits
    seconds = {
        _TIME_LIMIT_FILE: intake.prose(_TIME_LIMIT_FILE) if _TIME_LIMIT_FILE in intake.package else None,
        DOMJUDGE_INI: domjudge.get("timelimit"),
        PROBLEM_YAML: stated.time_limit,
    }
    times = {path: _milliseconds(intake, path, value) for path, value in seconds.items() if value is not None}
    limits = intake.build(Limits, PROBLEM_YAML, memory_mib=stated.memory, output_kib=stated.output * 1024)
    if times:
        path, time_ms = next(iter(times.items()))
        limits = limits.replace(time_ms=time_ms)
        if len(set(times.values())) > 1:
            intake.note(f"{' and '.join(times)} state different time limits; took that of {path}.")
    rule = TimeRule(
        multiplier=stated.time_multiplier, safety_margin=stated.time_safety_margin, pending=not times
    )
    return limits, rule


def _milliseconds(intake: Intake, path: str, seconds: object) -> int:
    try:
        return Limits(time_ms=math.ceil(exact(seconds) * 1000)).time_ms
    except ValueError:
        cause = f"the time limit {str(seconds).strip()[:40]!r} must be a number of seconds, at most 600"
        raise intake.package.error(path, cause) from None


def _stated_title(problem: ProblemSettings) -> str:
    if isinstance(problem.name, str):
        return problem.name
    return problem.name.get("en") or next(iter(problem.name.values()), "")


def _credits(problem: ProblemSettings) -> dict[str, JsonValue]:
    return {key: value for key in CREDITS if (value := getattr(problem, key)) is not None}
