"""How near each test comes to the size that the constraints allow."""

from dataclasses import dataclass

from judge.steps import Context
from problems.checks.findings import Table
from problems.checks.shapes import Shape, lacks_inputs, shapes_of
from problems.generation.commands import stated_bound
from problems.spec import ProblemSpec

_LARGE = 0.8  # of the largest size
_BULKY = 0.5  # of the largest total, for cases that are each small
_SLIGHT = 20  # an input this many times shorter than the longest is not large, whatever numbers it holds
_SHORT_BYTES = 1024


@dataclass(frozen=True)
class SizeLimit:
    name: str
    largest: int
    total: int  # of all the cases in one file
    has_cases: bool


@dataclass(frozen=True)
class Reach:
    shape: Shape
    share: float  # of the limit
    is_large: bool


def maxima(spec: ProblemSpec) -> dict[str, int]:
    """The constraints that are greatest values, under names such as n_max."""
    names = (key.removesuffix("_max") for key in spec.constraints)
    stated = {f"{name}_max": stated_bound(spec.constraints, name, "max") for name in names}
    return {name: value for name, value in stated.items() if value is not None}


def size_limit(spec: ProblemSpec) -> SizeLimit | None:
    """`n_max`, or else the least other maximum but that of cases: sizes are mostly smaller than values."""
    stated = maxima(spec)
    name = (
        "n_max" if "n_max" in stated else min(stated.keys() - {"t_max"}, key=stated.__getitem__, default=None)
    )
    if name is None or stated[name] < 1:
        return None
    return SizeLimit(name, stated[name], stated.get("sum_n_max") or stated[name], stated.get("t_max", 1) > 1)


def lacks_sizes(spec: ProblemSpec) -> str | None:
    return lacks_inputs(spec) or (
        None if size_limit(spec) else "State the constraint n_max, to measure tests by."
    )


def reaches(spec: ProblemSpec, context: Context) -> dict[str, Reach]:
    limit, shapes = size_limit(spec), shapes_of(spec, context)
    assert limit is not None
    longest = max(shape.size for shape in shapes.values())
    found = {}
    for name, shape in shapes.items():
        share = _share(shape, limit)
        is_slight = longest > _SHORT_BYTES and shape.size * _SLIGHT < longest
        found[name] = Reach(shape, share, share >= _LARGE and not is_slight)
    return found


def reach_table(measured: dict[str, Reach]) -> Table:
    rows = [
        (name, reach.shape.size, reach.shape.tokens, f"{reach.share:.0%}", "yes" if reach.is_large else "no")
        for name, reach in measured.items()
    ]
    return Table.of("Measured sizes", ("Test", "Bytes", "Tokens", "Of the limit", "Large"), rows)


def _share(shape: Shape, limit: SizeLimit) -> float:
    header = shape.first_line
    counts_cases = len(header) == 1 and shape.lines > 1 and limit.has_cases
    sizes = shape.later_lines if counts_cases else header
    share = max((size / limit.largest for size in sizes if 0 < size <= limit.largest), default=0.0)
    if counts_cases and header[0] > 1:
        share = max(share, shape.tokens / limit.total * _LARGE / _BULKY)
    if not any(0 < size <= limit.largest for size in header) or counts_cases:  # the size may be a length
        share = max(share, shape.longest_token / limit.largest)
    if not header:
        share = max(share, shape.tokens / limit.largest)
    return min(1.0, share)
