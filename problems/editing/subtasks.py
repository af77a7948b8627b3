"""Subtasks, and the short way in which a setter lists their tests."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from judge.errors import InputError
from judge.groups import Group, Rule
from problems.spec import ProblemSpec

_ITEM = re.compile(r'\s*"((?:[^"]|""){1,200})"\s*(?=[,，]|\Z)|([^,，]+)')


def set_groups(spec: ProblemSpec, groups: Sequence[Group], renamed: Mapping[str, str]) -> ProblemSpec:
    """`renamed` maps each old name that lives on to its new one. What named any other is dropped."""
    gone = {group.name for group in spec.scoring.groups} - set(renamed) - {group.name for group in groups}

    def now(names: Sequence[str]) -> list[str]:
        return [renamed.get(name, name) for name in names if name not in gone]

    programs = [
        program.replace(
            expected=[
                each.replace(group=each.group and now([each.group])[0])
                for each in program.expected
                if each.group not in gone
            ]
        )
        for program in spec.programs
    ]
    groups = [
        group.replace(
            parent=next(iter(now([group.parent])), None) if group.parent else None,
            depends_on=[
                name if any(name == each.name for each in groups) else new
                for name in group.depends_on
                for new in now([name])
            ],
        )
        for group in groups
    ]
    plan = [case.replace(subtasks=now(case.subtasks)) for case in spec.case_plan]
    return spec.replace(scoring=spec.scoring.replace(groups=groups), programs=programs, case_plan=plan)


def split_evenly(spec: ProblemSpec, count: int) -> ProblemSpec:
    """Consecutive subtasks worth 100 in all, without the samples. The first ones get what is left over."""
    names = [test.name for test in spec.tests if not test.sample]
    if count > len(names):
        raise InputError(
            f"{count} subtasks need {count} tests that are not samples, and there are {len(names)}"
        )
    groups = []
    for index in range(count):
        size = len(names) // (count - index) + bool(len(names) % (count - index))
        points = 100 // count + (index < 100 % count)
        groups.append(
            Group(
                name=str(index + 1),
                tests=tuple(names[:size]),
                rule=Rule.model_validate({"fold": "min", "points": points}),
            )
        )
        names = names[size:]
    return set_groups(set_groups(spec, [], {}), groups, {})


def write_list(names: Sequence[str]) -> str:
    return ", ".join(
        name if read_list(name) == [name] and '"' not in name else '"' + name.replace('"', '""') + '"'
        for name in names
    )


def read_list(text: str) -> list[str]:
    """Names between commas, Chinese ones too. In double quotes, a name keeps its commas and blanks."""
    names = (quoted.replace('""', '"') or bare.strip() for quoted, bare in _ITEM.findall(text))
    return [name for name in names if name]


def write_tests(members: Sequence[str], all_tests: Sequence[str]) -> str:
    """Such as "01..04, 07"."""
    chosen, parts = set(members), []
    for is_member, neighbours in groupby(all_tests, chosen.__contains__):
        run = list(neighbours) if is_member else []
        parts += [f"{run[0]}..{run[-1]}"] if len(run) > 2 else run
    return write_list(parts)


def read_tests(text: str, all_tests: Sequence[str]) -> list[str]:
    """A range runs in the problem's order. "3" finds the test "03", and "1-4" is "1..4"."""
    place = {name.lstrip("0"): index for index, name in enumerate(all_tests) if name.isdigit()}
    place |= {name: index for index, name in enumerate(all_tests)}
    chosen: set[int] = set()
    for part in read_list(text):
        cuts = (
            (part[: cut.start()].strip(), part[cut.end() :].strip())
            for cut in re.finditer(r"\.\.|[-–]", part)
        )
        for ends in ((part, part), *cuts):
            first, last = (place.get(end, place.get(end.lstrip("0") or "?")) for end in ends)
            if first is not None and last is not None and first <= last:
                chosen.update(range(first, last + 1))
                break
        else:
            raise InputError(f"{part!r} is neither a test nor a range of tests, such as 01..05")
    return [all_tests[index] for index in sorted(chosen)]
