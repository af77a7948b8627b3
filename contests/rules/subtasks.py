"""Which groups of a scoring tree are its subtasks: those whose scores add up to the problem's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from contests.rules.standings import ZERO, Breakdown, total
from judge.groups import Group
from judge.scoring import Scorer
from judge.task import Task
from judge.values import round_half_up


@dataclass(frozen=True)
class Subtasks:
    weights: Mapping[str, Fraction]  # what a point of each group adds to the score
    layout: str
    max_score: Fraction
    digits: int

    def split(self, score: Fraction, of_groups: Mapping[str, Fraction]) -> Breakdown | None:
        """The tests in no subtask make one more. None: the submission counts only as a whole."""
        scores = [of_groups.get(name, ZERO) * weight for name, weight in self.weights.items()]
        rest = score - round_half_up(total(scores), self.digits)
        if rest < 0 or not scores:  # a group above has taken its subtasks' points away
            return None
        return Breakdown(self.layout, (*scores, rest), self.max_score, self.digits)


def subtasks_of(task: Task) -> Subtasks:
    scorer = Scorer(task)
    weights = _weights(task, scorer.max_score, None, Fraction(1))
    maxima = {group.name: scorer.max_score(group) for group in task.scoring.groups}
    layout = repr([scorer.max_score(), *((name, maxima[name] * weight) for name, weight in weights.items())])
    return Subtasks(weights, layout, scorer.max_score(), task.scoring.digits_of(task.scoring.root))


def _weights(
    task: Task, max_score: Callable[[Group | None], Fraction], group: Group | None, weight: Fraction
) -> dict[str, Fraction]:
    groups, rule = task.scoring.groups, group.rule if group else task.scoring.root
    inner = [each for each in groups if each.parent == (group.name if group else None) and each.counts]
    if not inner or rule.fold != "sum" or rule.grader or rule.all_or_nothing:
        return {group.name: weight} if group else {}
    if rule.points is not None:
        grouped = {name for each in groups for name in each.tests}
        own = set(group.tests) if group else {test.name for test in task.tests} - grouped
        worth = total([*map(max_score, inner), *(test.points for test in task.tests if test.name in own)])
        weight = weight * rule.points / worth if worth else ZERO
    return {name: part for each in inner for name, part in _weights(task, max_score, each, weight).items()}
