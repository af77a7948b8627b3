"""Solutions, and what the manifest expects of each."""

import posixpath

from judge.values import plain_number
from problems.formats.autocode.manifest import Manifest, Solution
from problems.formats.autocode.tools import HEADER_FOLDERS, stem_of
from problems.formats.intake import Intake
from problems.formats.package import base_name
from problems.formats.sources import RUNNABLE, file_program, source_language
from problems.spec import Expectation, JuryProgram, Role

_USUAL_ROLES: dict[str, Role] = {"sol": "main", "brute": "brute"}
_PASS_OR_TIME_OUT = Expectation.of("AC or TLE")


def read_solutions(intake: Intake, path: str, manifest: Manifest, *, finished: bool) -> list[JuryProgram]:
    if sum(solution.role == "main" for solution in manifest.solutions) > 1:
        raise intake.package.error(path, "more than one solution has the role main")
    solutions = []
    for listed in manifest.solutions or _usual_solutions(intake):
        source = _find_source(intake, listed)
        if source:
            language = _language(intake, path, listed, source)
            expected = _expectations(listed)
            solutions.append(_solution(intake, listed.name, source, language, listed.role, expected))
        elif finished:
            raise intake.package.error(listed.path, f"is missing, though {path} lists it as a solution")
        else:  # a new problem lists its solutions before they are written
            intake.note(f"Left out the solution {listed.name!r}: {listed.path} does not exist yet.")

    names = {solution.name for solution in solutions}
    for source in intake.unused(intake.package.children("solutions")):
        if source in intake.package and (found := source_language(intake, source)):
            name = source if stem_of(source) in names else stem_of(source)
            names.add(name)
            solutions.append(_solution(intake, name, source, found, None, []))
    return solutions


def _usual_solutions(intake: Intake) -> list[Solution]:
    """The original tool finds these two by name, whether or not the manifest lists them."""
    usual = [
        Solution(name=name, role=role, path=f"solutions/{name}.cpp") for name, role in _USUAL_ROLES.items()
    ]
    return [solution for solution in usual if _find_source(intake, solution)]


def _find_source(intake: Intake, listed: Solution) -> str | None:
    """The flat layout keeps the same files in the root, whatever the manifest says."""
    name = base_name(listed.path)
    places = (listed.path, name, posixpath.join("solutions", name))
    return next((place for place in places if place in intake.package), None)


def _language(intake: Intake, path: str, listed: Solution, source: str) -> str:
    stated = listed.language
    found = source_language(intake, source)
    if stated in RUNNABLE:
        return stated
    if stated not in (None, "cpp", "python", found):
        cause = f"solution {listed.name!r}: the language {stated!r} is not cpp, python or one of"
        raise intake.package.error(path, f"{cause} {', '.join(RUNNABLE)}")
    # The original tool writes "cpp" by default, so the suffix knows better.
    return found or ("python3" if stated == "python" else "cpp20")


def _expectations(listed: Solution) -> list[Expectation]:
    by_subtask = [Expectation.of(label, subtask) for subtask, label in listed.expected_subtasks.items()]
    score = listed.expected_score
    if listed.role == "brute" and listed.expected in (None, "pass"):
        whole = _PASS_OR_TIME_OUT
    else:
        whole = Expectation.of(listed.expected or ("fail" if listed.role == "wrong" else "pass"))

    # What a role implies gives way to what is spelt out: a reference may be meant for one subtask.
    if listed.expected is None and listed.role in ("reference", "brute"):
        if score is not None:
            whole = Expectation(label=f"{plain_number(score)} points")
        elif by_subtask:
            return by_subtask
    return [whole.replace(score=score), *by_subtask]


def _solution(
    intake: Intake, name: str, source: str, language: str, role: Role | None, expected: list[Expectation]
) -> JuryProgram:
    program = file_program(intake, source, language, HEADER_FOLDERS)
    fields = {"name": name, "path": source, "program": program, "role": role, "expected": expected}
    return intake.build(JuryProgram, source, kind="solution", **fields)
