"""The `bounds` check: some test reaches each bound of the validator."""

from judge.steps import Context
from problems.checks import validator
from problems.checks.base import Check, at_once
from problems.checks.findings import MAX_ROWS, Finding, Table
from problems.checks.overview import bounds_reached
from problems.checks.trials import awaits_installation
from problems.checks.validation import ask, questions_of
from problems.formats.package import some_of
from problems.spec import ProblemSpec


def _find(spec: ProblemSpec, context: Context) -> Finding:
    opinions = ask(spec, context, questions_of(spec))
    if any(each.validation.status == "broken" for each in opinions):
        return Finding(status="skipped", message="The validator does not work.", reusable=False)
    reached = bounds_reached(opinions, context.blobs)
    if not reached:
        return Finding(
            status="skipped",
            message="No validator reports its bounds, as testlib does for reads that are given a name.",
            reusable=not awaits_installation(context, spec.programs_of("validator")),
        )
    missed = [
        f"the {bound.side} of {bound.variable}" + (f" ({bound.value})" if bound.value else "")
        for bound, is_reached in reached.items()
        if not is_reached
    ]
    rows = [
        (bound.variable, bound.side, bound.value or "varies", "yes" if is_reached else "no")
        for bound, is_reached in sorted(reached.items(), key=lambda pair: (pair[1], pair[0].variable))
    ]
    return Finding(
        status="failed" if missed else "passed",
        message=f"No test reaches {some_of(missed, 8)}."
        if missed
        else f"The tests reach all {len(reached)} bounds.",
        evidence=(Table.of("The validator's bounds", ("Variable", "Bound", "Value", "Reached"), rows),),
        data={"bounds": len(reached), "unreached": [*missed[:MAX_ROWS]]},
    )


CHECK = Check(
    name="bounds",
    title="The tests reach the validator's bounds",
    version=1,
    reads=validator.CHECK.reads,
    step=at_once(_find),
    applies=validator.CHECK.applies,
    lacks=validator.CHECK.lacks,
    needs=("validator",),
)
