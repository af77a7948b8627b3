"""The `validator` check: every validator accepts every input, under the arguments of its subtasks."""

from judge.steps import Context
from problems.checks.base import Check, at_once
from problems.checks.findings import Finding
from problems.checks.shapes import lacks_inputs
from problems.checks.validation import ask, objection, questions_of, with_unrunnable
from problems.spec import ProblemSpec


def _find(spec: ProblemSpec, context: Context) -> Finding:
    questions = questions_of(spec)
    opinions = ask(spec, context, questions)
    if not opinions:
        return with_unrunnable(Finding(status="passed", message=""), spec, context).replace(status="skipped")
    message = f"All {len({each.name for each in questions})} inputs are valid."
    finding = objection(context, opinions, "test") or Finding(status="passed", message=message)
    return with_unrunnable(finding, spec, context)


CHECK = Check(
    name="validator",
    title="Every input is valid",
    version=1,
    reads=lambda spec: [spec.programs_of("validator"), questions_of(spec)],
    step=at_once(_find),
    applies=lambda spec: not spec.checking.interactive or bool(spec.programs_of("validator")),
    lacks=lambda spec: lacks_inputs(spec) if spec.programs_of("validator") else "Add a validator.",
)
