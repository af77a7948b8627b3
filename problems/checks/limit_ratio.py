"""The `limit_ratio` check: enough of the tests are really large, whatever their labels say."""

from judge.steps import Context
from problems.checks.base import Check, at_once
from problems.checks.findings import Finding
from problems.checks.reach import lacks_sizes, reach_table, reaches, size_limit
from problems.spec import ProblemSpec


def _find(spec: ProblemSpec, context: Context) -> Finding:
    measured, limit = reaches(spec, context), size_limit(spec)
    assert limit is not None
    samples = {test.name for test in spec.tests if test.sample}
    counted = [reach for name, reach in measured.items() if name not in samples] or list(measured.values())
    large, total = sum(reach.is_large for reach in counted), len(counted)
    needed = next(
        count for count in range(total + 1) if count / total >= spec.quality_gates.min_limit_case_ratio
    )
    message = f"{large} of {total} tests come near {limit.name} = {limit.largest}; at least {needed} must."
    return Finding(
        status="passed" if large >= needed else "failed",
        message=message,
        evidence=(reach_table(measured),),
        data={
            "limit_case_count": large,
            "limit_case_minimum_required": needed,
            "limit_case_ratio": large / total,
        },
    )


CHECK = Check(
    name="limit_ratio",
    title="Enough tests are large",
    version=1,
    reads=lambda spec: [
        [(test.name, test.input, test.sample) for test in spec.tests],
        size_limit(spec),
        spec.quality_gates.min_limit_case_ratio,
    ],
    step=at_once(_find),
    lacks=lacks_sizes,
)
