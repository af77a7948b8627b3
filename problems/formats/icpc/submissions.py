"""The submissions/ folder: solutions, sorted by what they should get."""

import re

from judge.languages.registry import LANGUAGES
from judge.verdicts import Verdict
from problems.formats.icpc.programs import program_paths, read_program
from problems.formats.intake import Intake
from problems.formats.package import base_name, some_of
from problems.formats.sources import RUNNABLE, is_cpp
from problems.spec import Expectation, JuryProgram

# This format has fewer verdicts than we do.
_WRONG = (Verdict.WA, Verdict.PE, Verdict.OLE)
_CRASHED = (Verdict.RE, Verdict.MLE)
_SLOW = (Verdict.TLE,)

# A folder's name is looked up by its letters alone, without a closing "exceeded" or a plural.
_SPELLINGS = {
    "accepted": ("accepted", "accept", "ac", "correct"),
    "partial": ("partiallyaccepted", "partiallycorrect", "partial", "pac", "pc"),
    "wrong": ("wronganswer", "wa"),
    "slow": ("timelimit", "timeout", "tle", "tl"),
    "crashed": ("runtimeerror", "runerror", "rte", "re", "memorylimit", "mle"),
    "rejected": ("rejected",),
    "brute": ("bruteforce",),
}


def expectation_of(folder_name: str, *, scoring: bool) -> Expectation | None:
    letters = re.sub(r"(exceeded|exceed|s)$", "", re.sub(r"[\W_]", "", folder_name.lower()))
    passed = (Verdict.AC, Verdict.PC) if scoring else (Verdict.AC,)
    meanings = {
        "accepted": Expectation(label="AC", permitted=passed),
        "partial": Expectation(label="PC", partial=True) if scoring else None,
        "wrong": Expectation(label="WA", permitted=passed + _WRONG, required=_WRONG),
        "slow": Expectation(label="TLE", permitted=passed + _WRONG + _SLOW, required=_SLOW),
        "crashed": Expectation(label="RE", required=_CRASHED),
        "rejected": Expectation(label="fail", required=_WRONG + _SLOW + _CRASHED),
        "brute": Expectation(label="fail", permitted=passed + _SLOW + _CRASHED, required=_SLOW + _CRASHED),
    }
    return next((meanings[meaning] for meaning, names in _SPELLINGS.items() if letters in names), None)


def read_submissions(intake: Intake, *, scoring: bool) -> list[JuryProgram]:
    solutions = []
    unknown = []
    for folder in program_paths(intake, "submissions"):
        is_lone_file = folder in intake.package
        expected = None if is_lone_file else expectation_of(base_name(folder), scoring=scoring)
        if expected is None:
            intake.note(f"{folder} names no verdict of this problem, so nothing is expected of it.")
        for path in [folder] if is_lone_file else program_paths(intake, folder):
            program = read_program(intake, path)
            if program is None:
                unknown.append(path)
                continue
            if program.language == "python3" and LANGUAGES["pypy3"].installed:
                program = program.replace(language="pypy3")
            solution = intake.build(
                JuryProgram,
                path,
                kind="solution",
                name=path.removeprefix("submissions/"),
                path=path,
                program=program,
                role=expected and ("reference" if expected.label == "AC" else "wrong"),
                expected=[expected] if expected else [],
            )
            solutions.append(solution)
    if any(solution.program.language == "pypy3" for solution in solutions):
        intake.note(
            "Python submissions run with PyPy, as at ICPC contests: their authors count on its speed."
        )
    if unknown:
        intake.note(
            f"Submissions with build scripts or in no known language are not run: {some_of(unknown)}."
        )

    main = min((s for s in solutions if s.role == "reference"), key=_unfitness_as_main, default=None)
    return [solution.replace(role="main") if solution is main else solution for solution in solutions]


def _unfitness_as_main(solution: JuryProgram) -> tuple[bool, bool, bool]:
    language = solution.program.language
    return not is_cpp(language), language != "c", language not in RUNNABLE
