"""Derives the time limit of a package that states none, from its accepted solutions."""

import math
from dataclasses import dataclass, field

from judge.engine import Engine
from judge.errors import InputError
from judge.judging import judge
from judge.languages.registry import LANGUAGES
from judge.parallel import in_parallel
from judge.results import Result
from judge.store import ResultStore, key_of
from judge.verdicts import Verdict
from problems.judging import task_of
from problems.spec import JuryProgram, ProblemSpec

MEASURING_LIMIT_MS = 30_000
_MAX_LIMIT_MS = 600_000


@dataclass(frozen=True)
class Derivation:
    spec: ProblemSpec
    note: str = ""
    results: dict[str, Result] = field(default_factory=dict)  # of the solutions that it rests on, by name


def with_time_limit(spec: ProblemSpec, time_ms: int) -> ProblemSpec:
    rule = spec.time_rule and spec.time_rule.replace(pending=False)
    return spec.replace(limits=spec.limits.replace(time_ms=time_ms), time_rule=rule)


def derive_time_limit(
    engine: Engine, spec: ProblemSpec, store: ResultStore, *, jobs: int = 1, afresh: bool = False
) -> Derivation:
    """The spec as it is, unless its limit is still to be derived."""
    rule = spec.time_rule
    if rule is None or not rule.pending:
        return Derivation(spec)
    task = task_of(with_time_limit(spec, MEASURING_LIMIT_MS))
    accepted = [each for each in spec.programs_of("solution") if _must_pass(each)]
    runnable = [each for each in accepted if engine.obstacle(each.program.language) is None]
    key = key_of(
        "time limit",
        [value.model_dump(mode="json") for value in (task, rule, *(each.program for each in runnable))],
        [LANGUAGES[each.program.language].toolchain.version for each in runnable],
    )
    if not afresh and (kept := store.get(key)):
        return Derivation(with_time_limit(spec, kept["time_ms"]), kept["note"])

    results = in_parallel(
        lambda each, threads: judge(engine, task, each.program, threads=threads), runnable, jobs
    )
    passed = {
        each.name: result
        for each, result in zip(runnable, results, strict=True)
        if result.verdict is Verdict.AC
    }
    if not passed:
        cause = f"{runnable[0].path} gets {results[0].verdict}: {results[0].message}" if runnable else ""
        raise InputError(
            f"{spec.title} states no time limit, and has no accepted solution that passes here to derive one "
            f"from: give one with --time-limit. {cause}".strip()
        )
    slowest = max(passed, key=lambda name: passed[name].time_ms)
    steps = max(1, math.ceil(passed[slowest].time_ms * rule.multiplier / rule.resolution_ms))
    time_ms = min(steps * rule.resolution_ms, _MAX_LIMIT_MS)
    note = (
        f"The time limit of {time_ms / 1000:g} s is derived: {slowest} takes "
        f"{passed[slowest].time_ms / 1000:g} s, times {rule.multiplier}, rounded up."
    )
    if len(passed) == len(runnable):  # a failure may be passing, so what rests on one is not kept
        store.put(key, {"time_ms": time_ms, "note": note})
    holding = {name: result for name, result in passed.items() if result.time_ms <= time_ms}
    return Derivation(with_time_limit(spec, time_ms), note, holding)


def _must_pass(solution: JuryProgram) -> bool:
    return any(each.group is None and each.label == "AC" for each in solution.expected)
