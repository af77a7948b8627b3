"""Fills a test set up to a number from the default configurations, and balances its types."""

import math
from collections import Counter, deque
from collections.abc import Collection, Iterable
from fractions import Fraction
from itertools import islice

from problems.faults import Fault, FaultFound
from problems.generation.commands import LIMIT_TYPES, TYPE_NUMBERS, default_commands
from problems.generation.workbench import Draft, Workbench
from problems.spec import CaseType, ProblemSpec, Recipe, TestSpec

_ATTEMPTS_FOR_A_TEST = 15
_LEAST_ATTEMPTS = 60


def fill(
    spec: ProblemSpec, workbench: Workbench, present: Iterable[TestSpec], count: int
) -> tuple[list[Draft], list[str]]:
    """The fillers that bring `present` up to `count` tests, and notes. Raises `FaultFound`."""
    present = list(present)
    if len(present) >= count:
        return [], []
    commands: dict[CaseType, deque[Recipe]] = {kind: deque() for kind in TYPE_NUMBERS}
    for kind, recipe in islice(default_commands(spec), max(_LEAST_ATTEMPTS, _ATTEMPTS_FOR_A_TEST * count)):
        commands[kind].append(recipe)
    types, inputs = Counter(test.type for test in present), {test.input for test in present}
    quota = math.ceil(count * Fraction(str(max(0.5, spec.quality_gates.min_limit_case_ratio))))
    # By custom the last subtask is the one with the problem's own constraints.
    parents = {group.parent for group in spec.scoring.groups}
    subtasks = frozenset([group.name for group in spec.scoring.groups if group.name not in parents][-1:])

    fillers: list[Draft] = []
    refusals: list[Fault] = []
    while (places := count - len(present) - len(fillers)) and any(commands.values()):
        wanted: list[Draft] = []
        hoped = types.copy()
        while len(wanted) < places and (left := [kind for kind in commands if commands[kind]]):
            kind = _most_needed(left, hoped, quota)
            hoped[kind] += 1
            test = TestSpec(name="filler", recipe=commands[kind].popleft(), type=kind, filler=True)
            wanted.append(Draft(test, subtasks))
        made = workbench.make_inputs(wanted)
        for draft, refusal in zip(made, workbench.validate(made, strict=False), strict=True):
            if refusal:
                refusals.append(refusal)
            elif draft.test.input not in inputs:
                inputs.add(draft.test.input)
                types[draft.test.type] += 1
                fillers.append(draft)
    if places:
        raise FaultFound(_shortfall(count - places, count, refusals))
    order = [*TYPE_NUMBERS, None]
    notes = [f"Left out {len(refusals)} invalid inputs. {each.message}" for each in refusals[:1]]
    return sorted(fillers, key=lambda draft: order.index(draft.test.type)), notes


def _most_needed(kinds: Collection[CaseType], types: Counter[CaseType | None], quota: int) -> CaseType:
    """A type that is absent; then the limit types up to their quota; and within those, the rarest."""
    wants_limit = sum(types[kind] for kind in LIMIT_TYPES) < quota
    return min(kinds, key=lambda kind: (types[kind] > 0, (kind in LIMIT_TYPES) != wants_limit, types[kind]))


def _shortfall(reached: int, count: int, refusals: list[Fault]) -> Fault:
    message = f"Only {reached} of {count} tests could be made: the generator's other inputs were"
    if not refusals:
        return Fault(kind="count", message=f"{message} repeats. Does it use its seed?")
    return refusals[0].replace(kind="count", message=f"{message} invalid or repeats.\n{refusals[0].message}")
