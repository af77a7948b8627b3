"""The `duplicate_inputs` check: few tests share an input, white space aside."""

from collections import defaultdict

from judge.steps import Context
from problems.checks.base import Check, at_once
from problems.checks.findings import Finding, Status, Table
from problems.checks.shapes import inputs_of, lacks_inputs, shapes_of
from problems.formats.package import some_of
from problems.spec import ProblemSpec

_LISTED = 20


def _find(spec: ProblemSpec, context: Context) -> Finding:
    shapes, digests = shapes_of(spec, context), dict(inputs_of(spec))
    by_words = defaultdict(list)
    for name, shape in shapes.items():
        by_words[shape.words_digest].append(name)
    groups = [names for names in by_words.values() if len(names) > 1]
    exact = [names for names in groups if len({digests[name] for name in names}) == 1]
    near = [names for names in groups if names not in exact]
    repeated, most = sum(map(len, groups)), spec.audit_gates.max_duplicate_input_ratio
    ratio = repeated / len(shapes)
    status: Status = "failed" if ratio > most else "warning" if groups else "passed"
    rows = [
        (some_of(names, 10), "identical" if names in exact else "in all but white space") for names in groups
    ]
    return Finding(
        status=status,
        message=f"{repeated} of {len(shapes)} tests repeat, such as {some_of(groups[0])}; {most:.0%} may."
        if groups
        else f"All {len(shapes)} inputs differ.",
        evidence=(Table.of("Tests with one input", ("Tests", "Alike"), rows),) if groups else (),
        data={
            "duplicate_ratio": ratio,
            "exact_duplicates": [[*names[:_LISTED]] for names in exact[:_LISTED]],
            "near_duplicates": [[*names[:_LISTED]] for names in near[:_LISTED]],
        },
    )


CHECK = Check(
    name="duplicate_inputs",
    title="The inputs differ",
    version=1,
    reads=lambda spec: [inputs_of(spec), spec.audit_gates.max_duplicate_input_ratio],
    step=at_once(_find),
    lacks=lacks_inputs,
)
