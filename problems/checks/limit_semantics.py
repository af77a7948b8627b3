"""The `limit_semantics` check: extreme and tle tests are really large, and differ in more than name."""

from judge.steps import Context
from problems.checks.base import Check, at_once
from problems.checks.findings import Finding
from problems.checks.reach import Reach, lacks_sizes, reach_table, reaches, size_limit
from problems.spec import ProblemSpec

_MOST_OVERLAP = 0.8


def _find(spec: ProblemSpec, context: Context) -> Finding:
    measured = reaches(spec, context)
    extreme, tle = (
        {test.name: measured[test.name] for test in spec.tests if test.type == kind and test.input}
        for kind in ("extreme", "tle")
    )
    if not extreme and not tle:
        return _of_unlabelled(measured)
    large_extreme, large_tle = (
        [each.shape for each in some.values() if each.is_large] for some in (extreme, tle)
    )
    alike = sum(any(shape.resembles(other) for other in large_extreme) for shape in large_tle)
    overlap = alike / max(1, len(large_tle))
    hint = ""
    for kind, labelled, large in (("tle", tle, large_tle), ("extreme", extreme, large_extreme)):
        if not labelled:
            hint = f"There is no {kind} test."
        elif not large:
            hint = f"None of the {len(labelled)} tests called {kind} comes near the constraints."
    if not hint and overlap >= _MOST_OVERLAP:
        hint = (
            f"{alike} of the {len(large_tle)} large tle tests have the size and shape of an extreme one: "
            "give them a structure that slows a naive solution."
        )
    return Finding(
        status="failed" if hint else "passed",
        message=hint
        or f"{len(large_extreme)} extreme and {len(large_tle)} tle tests are large, and differ in shape.",
        evidence=(reach_table(extreme | tle),),
        data={
            "type3_count": len(large_extreme),
            "type4_count": len(large_tle),
            "overlap_ratio": overlap,
            "hint": hint,
        },
    )


def _of_unlabelled(measured: dict[str, Reach]) -> Finding:
    large = [reach.shape for reach in measured.values() if reach.is_large]
    evidence = (reach_table(measured),)
    if any(not shape.resembles(large[0]) for shape in large[1:]):
        message = f"{len(large)} tests are large, and they differ in shape."
        return Finding(status="passed", message=message, evidence=evidence)
    message = "All large tests have one shape." if large else "No test comes near the constraints."
    return Finding(status="failed", message=message, evidence=evidence)


CHECK = Check(
    name="limit_semantics",
    title="Extreme and tle tests are what they claim",
    version=1,
    reads=lambda spec: [[(test.name, test.input, test.type) for test in spec.tests], size_limit(spec)],
    step=at_once(_find),
    lacks=lacks_sizes,
)
