"""Validators and graders. In this format a program is one file, or a folder of them."""

from judge.programs import Program
from problems.formats.icpc.settings import PROBLEM_YAML, ProblemSettings
from problems.formats.intake import Intake
from problems.formats.package import base_name, some_of
from problems.formats.sources import (
    RUNNABLE,
    file_program,
    folder_program,
    has_build_script,
    is_source,
    source_language,
)
from problems.spec import JuryProgram, ProgramKind

_INPUT_VALIDATOR_FOLDERS = ("input_validators", "input_format_validators")
_COMPANIONS = (".h", ".hh", ".hpp", ".md", ".txt", "readme", "makefile", "~")


def read_program(intake: Intake, path: str) -> Program | None:
    """None if it has no one language, or needs scripts of its own to be built."""
    if path in intake.package:
        language = source_language(intake, path)
        return file_program(intake, path, language) if language else None
    return None if has_build_script(intake, path) else folder_program(intake, path)


def program_paths(intake: Intake, folder: str) -> list[str]:
    """What may be a program in the folder: all but headers, notes and the remains of a build."""
    return [
        path
        for path in intake.package.children(folder)
        if path not in intake.package
        or is_source(path)
        or not (path.lower().endswith(_COMPANIONS) or intake.is_compiled(path))
    ]


def read_input_validators(intake: Intake) -> list[JuryProgram]:
    validators: dict[str, JuryProgram] = {}
    unknown = []
    for folder in _INPUT_VALIDATOR_FOLDERS:
        for path in program_paths(intake, folder):
            if program := read_program(intake, path):
                # One folder is often a link to the other.
                validators.setdefault(base_name(path), _jury_program(intake, "validator", path, program))
            else:
                unknown.append(path)
    if unknown:
        intake.note(
            f"Input validators with build scripts or in no known language are not run: {some_of(unknown)}."
        )
    return list(validators.values())


def read_output_validators(intake: Intake, problem: ProblemSettings) -> list[JuryProgram]:
    paths = program_paths(intake, "output_validators")
    if not problem.validates("custom"):
        if paths:
            intake.note(f"{PROBLEM_YAML} does not say validation: custom, so {some_of(paths)} is not used.")
        programs = {path: program for path in paths if (program := read_program(intake, path))}
        return [_jury_program(intake, "checker", path, program) for path, program in programs.items()]
    if not paths:
        cause = f"says validation: {problem.validation}, but output_validators/ holds no program's source"
        raise intake.package.error(PROBLEM_YAML, cause)
    kind: ProgramKind = "interactor" if problem.validates("interactive") else "checker"
    if kind == "interactor" and len(paths) > 1:
        cause = f"an interactive problem needs exactly one program here, not {some_of(paths)}"
        raise intake.package.error("output_validators", cause)
    return [_jury_program(intake, kind, path, _runnable_program(intake, path)) for path in paths]


def read_grader(intake: Intake, asked_for_by: str) -> Program:
    paths = program_paths(intake, "graders")
    if len(paths) != 1:
        cause = f"grading: custom needs exactly one program in graders/, which holds {len(paths)}"
        raise intake.package.error(asked_for_by, cause)
    return _runnable_program(intake, paths[0])


def _runnable_program(intake: Intake, path: str) -> Program:
    if has_build_script(intake, path):
        raise intake.package.error(path, "build and run scripts are not supported; supply only the sources")
    program = read_program(intake, path)
    if program is None:
        raise intake.package.error(path, "is not a program in one known language")
    if program.language not in RUNNABLE:
        raise intake.package.error(
            path, f"is in {program.language}, which cannot be run, and judging needs it"
        )
    return program


def _jury_program(intake: Intake, kind: ProgramKind, path: str, program: Program) -> JuryProgram:
    name = base_name(path)
    return intake.build(JuryProgram, path, kind=kind, name=name, path=path, program=program, protocol="icpc")
