"""The `purpose_coverage` check: there are tests of all four types, and their sizes bear the types out."""

from collections import Counter
from typing import get_args

from judge.steps import Context
from problems.checks.base import Check, at_once
from problems.checks.findings import Finding, Table
from problems.checks.reach import reaches, size_limit
from problems.checks.shapes import lacks_inputs
from problems.spec import CaseType, ProblemSpec

_TINY_BYTES = 100  # so short an input is tiny, whatever numbers it holds


def _headings(spec: ProblemSpec) -> dict[str, int]:
    heading_of = {case.name: case.group for case in spec.case_plan}
    return Counter(heading_of.get(test.case or "", "default") for test in spec.tests)


def _find(spec: ProblemSpec, context: Context) -> Finding:
    measured = reaches(spec, context) if size_limit(spec) else {}

    def is_borne_out(name: str, kind: CaseType) -> bool:
        reach = measured.get(name)
        if reach is None or kind == "random":
            return True
        return not reach.is_large or reach.shape.size <= _TINY_BYTES if kind == "tiny" else reach.is_large

    typed = [(test.name, test.type) for test in spec.tests if test.type and test.input]
    labelled = Counter(kind for _, kind in typed)
    real = Counter(kind for name, kind in typed if is_borne_out(name, kind))
    kinds: tuple[CaseType, ...] = get_args(CaseType)
    missing = [kind for kind in kinds if not real[kind]]
    faults = [
        f"No test called {kind} has the size of one." if labelled[kind] else f"There is no {kind} test."
        for kind in missing
    ]
    counts = ", ".join(f"{labelled[kind]} {kind}" for kind in kinds)
    unmeasured = "" if measured else " Their sizes are unchecked: state the constraint n_max."
    rows = [(kind, labelled[kind], real[kind]) for kind in kinds]
    return Finding(
        status="failed" if missing else "passed" if measured else "warning",
        message=" ".join(faults) or f"There are tests of all types: {counts}.{unmeasured}",
        evidence=(Table.of("Tests of each type", ("Type", "Called so", "Of such a size"), rows),),
        data={
            "type_counts": {str(number): labelled[kind] for number, kind in enumerate(kinds, 1)},
            "group_counts": {**_headings(spec)},
            "missing_types": [str(kinds.index(kind) + 1) for kind in missing],
        },
    )


def _lacks(spec: ProblemSpec) -> str | None:
    is_typed = any(test.type for test in spec.tests)
    return lacks_inputs(spec) or (
        None if is_typed else "Give the tests their types, or generate them from a case plan."
    )


CHECK = Check(
    name="purpose_coverage",
    title="There are tests of every type",
    version=1,
    reads=lambda spec: [
        [(test.name, test.input, test.type) for test in spec.tests],
        size_limit(spec),
        _headings(spec),
    ],
    step=at_once(_find),
    lacks=_lacks,
)
