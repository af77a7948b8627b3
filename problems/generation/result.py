"""What a generation made, and how it enters a problem that may have been edited in the meantime."""

from itertools import count

from judge.groups import Scoring
from judge.values import Frozen, Name
from problems.faults import Fault
from problems.generation.keys import is_owned
from problems.spec import GenerationRecord, ProblemSpec, TestSpec

_FILES = ("input", "input_key", "answer", "answer_key", "answer_from_main")


class Made(Frozen):
    test: TestSpec  # `apply` gives it its name
    subtasks: tuple[Name, ...] = ()  # empty: it stays in those that its earlier self was in


class Generated(Frozen):
    """With a fault it holds nothing else, and applying it changes nothing."""

    fault: Fault | None = None
    record: GenerationRecord | None = None
    made: tuple[Made, ...] = ()  # the tests of the plan, then the fillers
    renewed: tuple[TestSpec, ...] = ()  # other tests, whose input or answer was made
    joins: dict[str, tuple[Name, ...]] = {}  # by input: the subtasks of planned cases that repeat a test
    notes: tuple[str, ...] = ()


def identity(test: TestSpec) -> object:
    """What makes an owned test the same one from one generation to the next."""
    return test.case or test.recipe


def apply(spec: ProblemSpec, generated: Generated) -> ProblemSpec:
    """Whatever was edited meanwhile stays edited, and `why_due` then asks for another generation."""
    if generated.fault:
        return spec
    renewed = {test.name: test for test in generated.renewed}
    kept = [_renew(test, renewed.get(test.name)) for test in spec.tests if not is_owned(test)]
    earlier = {identity(test): test for test in spec.tests if is_owned(test)}
    planned = {case.name for case in spec.case_plan}
    taken = {int(test.name) for test in kept if _is_number(test.name)}
    names = (f"{number:02}" for number in count(1) if number not in taken)

    subtasks = {test.name: subtasks_of(spec, test) for test in kept}
    tests = list(kept)
    for made in generated.made:
        if made.test.case is None or made.test.case in planned:
            old = earlier.get(identity(made.test))
            tests.append(_succeed(old, made.test).replace(name=next(names)))
            subtasks[tests[-1].name] = {*made.subtasks} or subtasks_of(spec, old)
    for test in tests:
        subtasks[test.name].update(generated.joins.get(test.input or "", ()))
    if all(_is_number(test.name) for test in kept) and kept == sorted(kept, key=_number):
        tests.sort(key=_number)
    return spec.replace(tests=tests, scoring=_regroup(spec, tests, subtasks), generation=generated.record)


def subtasks_of(spec: ProblemSpec, test: TestSpec | None) -> set[str]:
    return {group.name for group in spec.scoring.groups if test and test.name in group.tests}


def _renew(test: TestSpec, new: TestSpec | None) -> TestSpec:
    if new is None or new.recipe != test.recipe or (test.recipe is None and new.input != test.input):
        return test
    has_typed_answer = test.answer is not None and not test.answer_from_main
    if has_typed_answer and new.input == test.input:
        return test.replace(input_key=new.input_key)
    return test.replace(**{field: getattr(new, field) for field in _FILES})


def _succeed(old: TestSpec | None, new: TestSpec) -> TestSpec:
    """What the setter has said about a test, such as its points, outlives its files."""
    if old is None:
        return new
    fields = {field: getattr(new, field) for field in (*_FILES, "recipe", "type")}
    return old.replace(**fields, description=new.description or old.description)


def _regroup(spec: ProblemSpec, tests: list[TestSpec], subtasks: dict[str, set[str]]) -> Scoring:
    groups = []
    for group in spec.scoring.groups:
        members = [test.name for test in tests if group.name in subtasks[test.name]]
        groups.append(group if set(members) == set(group.tests) else group.replace(tests=members))
    return spec.scoring.replace(groups=groups)


def _is_number(name: str) -> bool:
    return name.isascii() and name.isdigit()


def _number(test: TestSpec) -> int:
    return int(test.name)
