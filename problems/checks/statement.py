"""The `statement` check: its sections, its protocol, and its ranges against the validator's."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from judge.languages.sources import source_text
from judge.steps import Context
from judge.values import plain_number
from problems.checks.base import Check, at_once
from problems.checks.findings import Finding, Status, Table
from problems.checks.overview import Side, bounds_reached
from problems.checks.ranges import Stated, bare_name, stated_bounds
from problems.checks.samples import on_samples, store_samples
from problems.checks.validation import Question, ask
from problems.checks.wording import faults_of, misquoted_limits
from problems.spec import ProblemSpec, Statement

Extremes = dict[tuple[str, Side], Fraction]


def _probes(spec: ProblemSpec) -> list[Question]:
    """Inputs that make the validator tell its bounds. A transcript is not one, so a test stands in."""
    tests = spec.tests[:1] if spec.checking.interactive else on_samples(spec).tests
    return [Question(test.name, test.input, test.validator_args) for test in tests if test.input]


def _widest(bounds: Iterable[Stated], reals: set[str]) -> Extremes:
    """Narrower ranges are those of subtasks."""
    values = defaultdict(list)
    for each in bounds:
        inward = each.is_strict and each.variable.lower() not in reals and each.value.denominator == 1
        values[each.variable, each.side].append(each.value + inward * (1 if each.side == "minimum" else -1))
    return {key: (min if key[1] == "minimum" else max)(found) for key, found in values.items()}


def _enforced(spec: ProblemSpec, context: Context) -> tuple[Extremes, set[str], bool]:
    """The validators' bounds, the variables that are not integers, and whether all validators worked."""
    store_samples(spec, context)
    opinions = ask(spec, context, _probes(spec))
    told = [(bound, bound.value) for bound in bounds_reached(opinions, context.blobs) if bound.value]
    reals = {bare_name(bound.variable).lower() for bound, value in told if "." in value}
    bounds = [Stated(bare_name(bound.variable), bound.side, Fraction(value), False) for bound, value in told]
    for validator in spec.programs_of("validator"):
        if validator.program.language.startswith("py"):  # it has no log, but its assertions are ranges
            source = source_text(context.blobs.path(validator.program.entry.digest).read_bytes())
            asserted = (
                line.partition("#")[0] for line in source.splitlines() if line.lstrip().startswith("assert")
            )
            bounds += stated_bounds(
                "\n".join(line for line in asserted if " or " not in line and "not" not in line)
            )
    return _widest(bounds, reals), reals, all(each.validation.status != "broken" for each in opinions)


def _compare(
    statement: Statement, enforced: Extremes, reals: set[str]
) -> list[tuple[str, Side, Fraction, Fraction]]:
    stated = _widest(stated_bounds(statement.text), reals)
    written, known = {name for name, _ in stated}, {name for name, _ in enforced}
    rows = []
    for (name, side), value in stated.items():
        # N in the statement is n in the validator, unless either has both.
        twin = name if name in known or name.swapcase() in written else name.swapcase()
        if (twin, side) in enforced:
            rows.append((name, side, value, enforced[twin, side]))
    return rows


def _find(spec: ProblemSpec, context: Context) -> Finding:
    enforced, reals, has_worked = _enforced(spec, context)
    faults, warnings, compared = [], [], []
    for statement in (each for each in spec.statements if each.text.strip()):
        tag = f"({statement.language}) " if len(spec.statements) > 1 else ""
        rows = [
            (name, side, plain_number(said), plain_number(real))
            for name, side, said, real in _compare(statement, enforced, reals)
        ]
        wrong = [
            f"It gives {said} as the {side} of {name}, but the validator's is {real}."
            for name, side, said, real in rows
            if said != real
        ]
        faults += [tag + fault for fault in faults_of(spec, statement) + wrong]
        warnings += [tag + warning for warning in misquoted_limits(spec, statement)]
        compared += rows
    if not has_worked:
        warnings.append("Its ranges were not compared: the validator does not work.")
    status: Status = "failed" if faults else "warning" if warnings else "passed"
    ranges = f"Bounds that could be compared with the validator's, and agree: {len(compared)}."
    columns = ("Variable", "Bound", "Statement", "Validator")
    return Finding(
        status=status,
        message="\n".join(faults + warnings) or f"Its sections are in order. {ranges}",
        evidence=(Table.of("Ranges", columns, compared),) if compared else (),
        data={"issues": [*faults[:20]], "bounds_compared": len(compared)},
        reusable=has_worked,
    )


def _reads(spec: ProblemSpec) -> object:
    texts = [(each.language, each.text, misquoted_limits(spec, each)) for each in spec.statements]
    has_samples = any(test.sample for test in spec.tests)
    return [texts, spec.checking.interactive, has_samples, spec.programs_of("validator"), _probes(spec)]


CHECK = Check(
    name="statement",
    title="The statement is in order",
    version=1,
    reads=_reads,
    step=at_once(_find),
    lacks=lambda spec: None if spec.statement.text.strip() else "Write the statement.",
)
