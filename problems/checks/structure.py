"""The parts that an audit expects of a finished problem. It reads only the spec."""

from problems.spec import ProblemSpec

_SHORT_TUTORIAL = 80  # characters


def parts(spec: ProblemSpec) -> dict[str, tuple[bool, str]]:
    """For each part that applies: whether it is there, and what to do if it is not."""
    found = {
        "statement_path": (bool(spec.statement.text.strip()), "Write the statement."),
        "tutorial_path": (bool(spec.statement.tutorial.strip()), "Write the tutorial."),
        "main_solution_source": (spec.solution("main") is not None, "Add a main solution."),
        "tests_present": (bool(spec.tests), "Add or generate tests."),
    }
    if spec.audit_gates.require_statement_consistency and spec.statement.tutorial.strip():
        is_long = len(spec.statement.tutorial.strip()) > _SHORT_TUTORIAL
        found["statement_consistency"] = (
            is_long,
            "Give the tutorial an approach, a proof and the complexity.",
        )
    if spec.checking.interactive:
        found["interactor_source"] = (bool(spec.programs_of("interactor")), "Add an interactor.")
    if spec.checking.use_checker:
        found["checker_source"] = (bool(spec.programs_of("checker")), "Add a checker.")
    return found


def missing_parts(spec: ProblemSpec) -> dict[str, str]:
    return {name: remedy for name, (is_there, remedy) in parts(spec).items() if not is_there}
