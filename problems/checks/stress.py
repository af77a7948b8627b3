"""The main solution agrees with the brute force, or satisfies the interactor, on many small inputs."""

from judge.steps import Context, Done, State
from problems.checks.base import Check
from problems.checks.findings import Finding, Table
from problems.generation.commands import stated_sizes
from problems.referee import judging_inputs
from problems.running import validators_of
from problems.spec import ProblemSpec
from problems.stress.running import Stressed, lack_for_stress, stress


def finding_of(result: Stressed) -> Finding:
    columns = ("Profile", "n up to", "Rounds", "Inconclusive", "Slowest main, ms", "Slowest brute force, ms")
    rows = [
        (
            each.name,
            each.n_max,
            f"{each.rounds} of {each.wanted}",
            each.inconclusive,
            each.suspect_ms,
            each.trusted_ms,
        )
        for each in result.profiles
    ]
    finding = (
        result.fault.finding()
        if result.fault
        else Finding(status="warning" if result.warning else "passed", message=result.message)
    )
    return finding.replace(
        evidence=(*finding.evidence, Table.of("Profiles", columns, rows)) if rows else finding.evidence,
        data={
            "completed_rounds": result.rounds,
            "total_rounds": sum(each.wanted for each in result.profiles),
            "inconclusive": result.inconclusive,
            "counterexample": result.counterexample is not None,
        },
    )


def _step(spec: ProblemSpec, state: State, context: Context) -> State | Done[Finding]:
    outcome = stress(spec)(state, context)
    return Done(finding_of(outcome.value)) if isinstance(outcome, Done) else outcome


def _reads(spec: ProblemSpec) -> object:
    generators = spec.programs_of("generator")
    names = {each.generator or "gen" for each in spec.stress.profiles} or {"gen"}
    used = [each for each in generators if each.name in names] or generators
    programs = [spec.solution("main"), spec.solution("brute"), *used, *validators_of(spec)]
    brute = spec.solution("brute")
    return (
        [each and (each.name, each.path, each.program, each.protocol) for each in programs],
        brute.expected if brute and spec.checking.interactive else None,
        judging_inputs(spec),
        spec.limits,
        spec.stress,
        stated_sizes(spec),
    )


CHECK = Check(
    name="stress",
    title="Stress test",
    version=1,
    reads=_reads,
    step=_step,
    lacks=lack_for_stress,
    needs=("validator_self_test", "interactor_self_test", "generator_determinism", "checker_self_test"),
)
