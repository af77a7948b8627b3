"""How a problem is judged, as the transcript's tables show it."""

from collections import defaultdict

from django.utils.translation import gettext as _

from contests.rules.standings import total
from contests.samples import is_readable
from judge.groups import Rule
from judge.scoring import Scorer
from problems.judging import obstacles, points_of_tests, task_of
from problems.spec import ProblemSpec


def described(spec: ProblemSpec, names_tests: bool) -> dict[str, object]:
    points = points_of_tests(spec)
    is_open = {test.name: names_tests or is_readable(spec, test) for test in spec.tests}
    names = {
        test.name: test.name if is_open[test.name] else f"#{number}"
        for number, test in enumerate(spec.tests, 1)
    }
    groups_of = defaultdict(list)
    for group in spec.scoring.groups:
        for name in dict.fromkeys(group.tests):
            groups_of[name].append(group.name)
    scorer = None if obstacles(spec) else Scorer(task_of(spec))
    return {
        "limits": spec.limits,
        "checking": _checking(spec),
        "names_tests": names_tests,
        "subtasks": [
            {
                "group": group,
                "points": scorer.max_score(group) if scorer else group.rule.points,
                "test_points": total(points[name] for name in set(group.tests)),
                "tests": [names[name] for name in dict.fromkeys(group.tests)],
                "scoring": _scoring(group.rule),
            }
            for group in spec.scoring.groups
        ],
        "tests": [
            {
                "name": names[test.name],
                "is_sample": test.sample,
                "points": points[test.name],
                "subtasks": groups_of[test.name],
            }
            for test in spec.tests
        ],
    }


def _checking(spec: ProblemSpec) -> str:
    checking, comparator = spec.checking, spec.checking.comparator
    if checking.interactive:
        return _("interactor")
    if checking.use_checker:
        return _("checker")
    tolerances = [
        text % {"value": f"{value:g}"}
        for text, value in [
            (_("absolute %(value)s"), comparator.absolute),
            (_("relative %(value)s"), comparator.relative),
        ]
        if value is not None
    ]
    return ", ".join([comparator.kind, *tolerances])


def _scoring(rule: Rule) -> str:
    return _("grader") if rule.grader else _("all or nothing") if rule.all_or_nothing else rule.fold
