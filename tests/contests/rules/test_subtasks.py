"""The best of each subtask, on scores that the real scorer has folded."""

from fractions import Fraction

import pytest

from contests.rules.ioi import IOI_SUBTASKS
from contests.rules.standings import Attempt
from contests.rules.subtasks import subtasks_of
from judge.results import Decision
from judge.scoring import Scorer
from judge.task import Task
from judge.verdicts import Verdict


def group(name, tests="", parent=None, counts=True, **rule):
    return {"name": name, "tests": list(tests), "parent": parent, "counts": counts, "rule": rule}


def score(groups, *passed, **root):
    """Tests a, b and c are worth 10, 20 and 30. Each submission passes some of them."""
    points = {"a": 10, "b": 20, "c": 30}
    tests = [{"name": name, "input": "0" * 64, "answer": "0" * 64, "points": points[name]} for name in points]
    task = Task(tests=tests, scoring={"groups": groups, "root": root})
    attempts = []
    for time, names in enumerate(passed):
        scorer = Scorer(task)
        tally = scorer.evaluate(
            lambda test, _, names=names: (
                Decision.accepted() if test.name in names else Decision(verdict=Verdict.WA)
            ),
            None,
        )
        parts = subtasks_of(task).split(
            tally.score, {each.name: each.score for each in scorer.group_results()}
        )
        attempts.append(Attempt(0, "A", time, tally.verdict, tally.score, parts))
    return IOI_SUBTASKS.cell(attempts).score


FLAT = [group("1", "a"), group("2", "b"), group("3", "c")]
NESTED = [group("secret"), *({**each, "parent": "secret"} for each in FLAT)]
THIRDS = [group(name, name, points=1) for name in "abc"]


@pytest.mark.parametrize(
    ("groups", "passed", "root", "expected"),
    [
        pytest.param(FLAT, ["a", "c"], {}, 40, id="flat"),
        pytest.param(NESTED, ["a", "c", "ab"], {}, 60, id="a parent is not counted beside its children"),
        pytest.param(FLAT[:1], ["a", "b", "c"], {}, 40, id="tests in no subtask are one subtask"),
        pytest.param([], ["a", "c"], {}, 30, id="with no subtasks the best submission counts"),
        pytest.param(
            [*FLAT[:2], group("3", "c", counts=False)], ["ac", "b"], {}, 30, id="one does not count"
        ),
        pytest.param(FLAT, ["a", "c"], {"points": 120}, 80, id="scaled"),
        pytest.param(
            THIRDS, ["a", "b"], {"points": 100}, Fraction("66.67"), id="rounded as one submission is"
        ),
        pytest.param(THIRDS, ["a", "b", "c"], {"points": 100}, 100, id="thirds make a whole"),
        pytest.param(FLAT, ["a", "c"], {"fold": "max"}, 30, id="the root takes the best group"),
        pytest.param(FLAT, ["ab", "c"], {"all_or_nothing": True}, 0, id="all or nothing"),
        pytest.param(FLAT, ["ab", "a"], {"zero_if_rejected": True}, 0, id="points that were taken away"),
    ],
)
def test_the_best_of_each_subtask(groups, passed, root, expected):
    assert score(groups, *passed, **root) == expected
