"""The `file_count` check: there are tests, each has both its files, and none is lost or out of date."""

import re
from collections import Counter

from judge.steps import Context
from problems.checks.base import Check, at_once
from problems.checks.findings import Finding
from problems.formats.package import some_of
from problems.generation.keys import plan_key, why_due, why_files_are_due
from problems.spec import ProblemSpec

_LISTED = 50


def _faults(spec: ProblemSpec) -> dict[str, list[str]]:
    faults = {
        "missing_in": [test.name for test in spec.tests if test.input is None],
        "missing_ans": [test.name for test in spec.tests if test.answer is None],
    }
    # Only our own layout promises consecutive numbers.
    numbers = Counter(int(test.name) for test in spec.tests if re.fullmatch(r"[0-9]{1,5}", test.name))
    if spec.profile == "full" and numbers.total() == len(spec.tests) > 0:
        faults["missing_indices"] = [str(each) for each in range(1, max(numbers)) if each not in numbers]
        faults["duplicate_indices"] = [str(each) for each, count in numbers.items() if count > 1]
    return {kind: names for kind, names in faults.items() if names}


def _why_outdated(spec: ProblemSpec) -> str | None:
    """Answers from an earlier main solution are left to `answer_consistency`, unless a checker judges them:
    it may accept an output that is better than the answer.
    """
    if not (spec.checking.use_checker and spec.solution("main")):
        tests = tuple(test.model_copy(update={"answer_key": None}) for test in spec.tests)
        spec = spec.model_copy(update={"tests": tests})
    # A case plan that has never been generated is only a plan.
    return why_due(spec) if spec.generation else why_files_are_due(spec)


def _reads(spec: ProblemSpec) -> object:
    found = [len(spec.tests), _faults(spec), cause := _why_outdated(spec)]
    if cause is None:
        return found
    # So that a waiver excuses one edit, and not all that follow it.
    main = spec.solution("main") if spec.checking.use_checker else None
    return [*found, spec.programs_of("generator"), plan_key(spec, None), main and main.program]


def _find(spec: ProblemSpec, context: Context) -> Finding:
    if not spec.tests:
        return Finding(status="failed", message="There are no tests: add or generate some.")
    wording = {
        "missing_in": "Tests with no input yet",
        "missing_ans": "Tests with no answer yet",
        "missing_indices": "Numbers that no test has",
        "duplicate_indices": "Numbers that two tests have",
    }
    faults = _faults(spec)
    message = " ".join(f"{wording[kind]}: {some_of(names)}." for kind, names in faults.items())
    if not message and (cause := _why_outdated(spec)):
        message = f"{cause} Generate the tests again."
    return Finding(
        status="failed" if message else "passed",
        message=message or f"All {len(spec.tests)} tests have an input and an answer.",
        data={"total": len(spec.tests), **{kind: [*names[:_LISTED]] for kind, names in faults.items()}},
    )


CHECK = Check(
    name="file_count",
    title="The tests are complete",
    version=1,
    reads=_reads,
    step=at_once(_find),
)
