"""Adding, changing and removing the jury's programs."""

from judge.errors import InputError
from problems.spec import JuryProgram, ProblemSpec


def find_program(spec: ProblemSpec, kind: str, name: str) -> JuryProgram | None:
    return next((each for each in spec.programs if (each.kind, each.name) == (kind, name)), None)


def add_program(spec: ProblemSpec, program: JuryProgram) -> ProblemSpec:
    """A checker or an interactor is switched on by being added."""
    if find_program(spec, program.kind, program.name) or any(
        each.path == program.path for each in spec.programs
    ):
        raise InputError(f"there is a program named {program.name} already")
    if program.kind == "interactor" and spec.programs_of("interactor"):
        raise InputError("a problem has only one interactor")
    switches = {"checker": {"use_checker": True}, "interactor": {"interactive": True}}
    checking = spec.checking.replace(**switches.get(program.kind, {}))
    return change_program(spec.replace(programs=[*spec.programs, program], checking=checking), program)


def change_program(spec: ProblemSpec, program: JuryProgram) -> ProblemSpec:
    """There is one main solution: a new one makes the old a reference."""
    programs = [
        program
        if (each.kind, each.name) == (program.kind, program.name)
        else each.replace(role="reference")
        if each.role == program.role == "main"
        else each
        for each in spec.programs
    ]
    return spec.replace(programs=programs)


def remove_program(spec: ProblemSpec, kind: str, name: str) -> ProblemSpec:
    """Removing a checker does not switch it off: its problem must not quietly fall back to a comparator."""
    return spec.replace(programs=[each for each in spec.programs if (each.kind, each.name) != (kind, name)])
