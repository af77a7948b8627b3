"""The `scale_distribution` check: no input is blank, and they are not all of one scale."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable

from judge.steps import Context
from problems.checks.base import Check, at_once
from problems.checks.findings import Finding, Status, Table
from problems.checks.shapes import inputs_of, lacks_inputs, shapes_of
from problems.formats.package import some_of
from problems.spec import ProblemSpec

_SCALES = ("tiny", "small", "medium", "large")
_FIRST_INTEGERS = (1, 10, 1000)  # the most of each scale but the last
_BYTES = (100, 1024, 32_768)


def _buckets(values: Iterable[int], edges: tuple[int, ...]) -> dict[str, int]:
    counts = Counter(bisect_left(edges, value) for value in values)
    return {scale: counts[index] for index, scale in enumerate(_SCALES)}


def _find(spec: ProblemSpec, context: Context) -> Finding:
    shapes = shapes_of(spec, context)
    by_first = _buckets(
        ((shape.first_line or _FIRST_INTEGERS[-1:])[0] for shape in shapes.values()), _FIRST_INTEGERS
    )
    by_size = _buckets((shape.size for shape in shapes.values()), _BYTES)
    sizes = [shape.size for shape in shapes.values()]
    status: Status = "passed"
    message = f"The inputs have from {min(sizes):,} to {max(sizes):,} bytes."
    if blank := [name for name, shape in shapes.items() if not shape.tokens]:
        status, message = "failed", f"Blank inputs: {some_of(blank)}."
    elif max(by_first.values()) == max(by_size.values()) == len(shapes):
        status, message = "warning", f"All tests are of one scale. {message}"
    rows = [(scale, by_first[scale], by_size[scale]) for scale in _SCALES]
    return Finding(
        status=status,
        message=message,
        evidence=(Table.of("Tests of each scale", ("Scale", "By first integer", "By bytes"), rows),),
        data={"first_integer_buckets": {**by_first}, "byte_size_buckets": {**by_size}},
    )


CHECK = Check(
    name="scale_distribution",
    title="The tests come in several sizes",
    version=1,
    reads=inputs_of,
    step=at_once(_find),
    lacks=lacks_inputs,
)
