from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from judge.groups import Scoring
from judge.results import Decision
from judge.scoring import Scorer
from judge.task import Case, Task

DIGEST = "0" * 64


def score(outcomes, groups=(), points=1, **scoring):
    """`outcomes` maps each test to a verdict, or to the share that a partial score gives it."""
    worth = points if isinstance(points, dict) else dict.fromkeys(outcomes, points)
    tests = [Case(name=name, input=DIGEST, answer=DIGEST, points=worth[name]) for name in outcomes]
    scorer, asked = Scorer(Task(tests=tests, scoring=Scoring(groups=groups, **scoring))), {}

    def result_of(test, upcoming):
        outcome = asked[test.name] = outcomes[test.name]
        if isinstance(outcome, str):
            return Decision(verdict=outcome, share=int(outcome == "AC"))
        return Decision(verdict="PC", share=outcome)

    tally = scorer.evaluate(result_of, grade=None)
    by_group = {group.name: (group.verdict, group.score) for group in scorer.group_results()}
    return (tally.verdict, tally.score, tally.max_score), by_group, "".join(asked)


def subtask(name, tests, points, fold="min", **more):
    return {"name": name, "tests": list(tests), "rule": {"fold": fold, "points": points}, **more}


def test_min_takes_the_least_share_and_sum_weighs_by_points():
    total, groups, _ = score(
        {"a": "AC", "b": 0.5, "c": "AC", "d": "WA"},
        [subtask("low", "ab", 40), subtask("high", "cd", 60, "sum")],
        points={"a": 1, "b": 1, "c": 3, "d": 1},
    )
    assert groups == {"low": ("PC", 20), "high": ("WA", 45)}
    assert total == ("PC", 65, 100)


def test_a_dependant_of_a_subtask_that_is_not_full_is_skipped_and_so_is_its_own():
    total, groups, asked = score(
        {"a": 0.99, "b": "AC", "c": "AC", "d": "AC"},
        [
            subtask("1", "a", 10),
            subtask("2", "b", 20, depends_on=["1"]),
            subtask("3", "c", 30, depends_on=["2"]),
            subtask("4", "d", 40),
        ],
    )
    assert groups == {"1": ("PC", Fraction("9.9")), "2": ("SKIPPED", 0), "3": ("SKIPPED", 0), "4": ("AC", 40)}
    assert (total, asked) == (("PC", Fraction("49.9"), 100), "ad")


def test_a_share_that_rounds_to_full_marks_is_still_not_full():
    _, groups, _ = score(
        {"a": 0.99999, "b": "AC"}, [subtask("1", "a", 10), subtask("2", "b", 5, depends_on=["1"])]
    )
    assert groups == {"1": ("PC", 10), "2": ("SKIPPED", 0)}


def test_a_dependency_on_a_later_subtask():
    total, _, asked = score(
        {"a": "AC", "b": "TLE"}, [subtask("1", "a", 50, depends_on=["2"]), subtask("2", "b", 50)]
    )
    assert (total, asked) == (("TLE", 0, 100), "b")


@pytest.mark.parametrize("fold", ["min", "sum"])
def test_pitfall_08_a_group_worth_nothing_can_fail(fold):
    total, groups, _ = score(
        {"a": "WA", "b": "AC"},
        [subtask("samples", "a", 0, fold), subtask("main", "b", 100, depends_on=["samples"])],
        points=0,
    )
    assert groups == {"samples": ("WA", 0), "main": ("SKIPPED", 0)}
    assert total == ("WA", 0, 100)


def test_pitfall_11_thirds_add_up_and_are_rounded_once():
    third = Fraction(100, 3)
    assert score(dict.fromkeys("abc", "AC"), points=third)[0] == ("AC", 100, 100)
    assert score({"a": "AC", "b": "AC", "c": "WA"}, points=third)[0] == ("WA", Fraction("66.67"), 100)
    assert score({"a": 0.58}, points=100)[0] == ("PC", 58, 100)


def test_each_subtask_is_rounded_half_up_before_the_total():
    total, _, _ = score({"a": 0.5, "b": 0.5}, [subtask("1", "a", 5), subtask("2", "b", 5)], precision=0)
    assert total == ("PC", 6, 10)


def test_the_verdict_is_that_of_the_first_test_in_the_problems_order():
    outcomes = {"a": "AC", "b": "TLE", "c": "WA"}
    assert score(outcomes, [subtask("1", "ac", 50), subtask("2", "b", 50)])[0] == ("TLE", 0, 100)


def test_a_test_in_two_subtasks_counts_in_both():
    _, groups, asked = score({"a": "WA", "b": "AC"}, [subtask("1", "a", 30), subtask("2", "ab", 70)])
    assert (groups, asked) == ({"1": ("WA", 0), "2": ("WA", 0)}, "a")


def test_only_tests_that_can_change_the_result_are_asked_for():
    outcomes = {"a": "WA", "b": "AC", "c": "WA", "d": "AC", "e": "AC"}
    groups = [subtask("1", "ab", 50), subtask("2", "cd", 50, "sum")]
    assert score(outcomes, groups, points={"a": 1, "b": 1, "c": 1, "d": 1, "e": 0})[2] == "acd"


def test_all_or_nothing_gives_nothing_for_a_partial_score():
    assert score({"a": 0.9, "b": "AC"}, root={"all_or_nothing": True})[0] == ("PC", 0, 2)


def test_an_icpc_tree():
    strict = {"fold": "min", "stop_at_rejection": True, "zero_if_rejected": True, "verdict": "worst"}
    groups = [
        {"name": "sample", "tests": ["s"], "counts": False},
        {"name": "secret", "rule": {"accept_if_any": True, "zero_if_rejected": True}},
        {"name": "g1", "parent": "secret", "tests": ["a", "b"], "rule": strict},
        {"name": "g2", "parent": "secret", "tests": ["c", "d"], "rule": strict},
    ]
    points = {"s": 0, "a": 30, "b": 30, "c": 70, "d": 70}
    total, by_group, asked = score({"s": "WA", "a": "AC", "b": "AC", "c": "TLE", "d": "RE"}, groups, points)
    assert (total, by_group["g2"], asked) == (("PC", 30, 100), ("TLE", 0), "sabc")
    assert score({"s": "WA", **dict.fromkeys("abcd", "AC")}, groups, points)[0] == ("AC", 100, 100)


def test_the_worst_verdict_needs_every_test():
    total, _, asked = score({"a": "WA", "b": "RE", "c": "TLE"}, root={"fold": "min", "verdict": "worst"})
    assert (total[0], asked) == ("RE", "abc")


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ([subtask("a", "", 1, depends_on=["b"]), subtask("b", "", 1, depends_on=["a"])], "cycle: a → b → a"),
        ([subtask("a", "", 1, depends_on=["a"])], "cycle: a → a"),
        ([subtask("a", "", 1, depends_on=["z"])], "'z', which does not exist"),
        ([subtask("a", "", 1), subtask("a", "", 1)], "2 subtasks are named 'a'"),
    ],
)
def test_a_broken_tree_names_its_fault(groups, cause):
    with pytest.raises(ValidationError, match=cause):
        Scoring(groups=groups)


@given(st.data())
def test_stopping_early_agrees_with_a_plain_count_over_all_tests(data):
    outcome = st.sampled_from(["AC", "AC", "AC", "WA", "TLE", Fraction(1, 2)])
    outcomes = {name: data.draw(outcome) for name in "abcdef"}
    points = {name: data.draw(st.integers(0, 3)) for name in outcomes}
    shares = {
        name: Fraction(value == "AC") if isinstance(value, str) else value for name, value in outcomes.items()
    }
    groups, expected, full, counted = [], Fraction(0), {}, set()
    for name in "123":
        tests = sorted(data.draw(st.sets(st.sampled_from("abcdef"), min_size=1)))
        fold, worth = data.draw(st.sampled_from(["min", "sum"])), data.draw(st.sampled_from([0, 5040]))
        needs = data.draw(st.sets(st.sampled_from(sorted(full)))) if full else set()
        groups.append(subtask(name, tests, worth, fold, depends_on=sorted(needs)))
        is_open = all(full[other] for other in needs)
        full[name] = is_open and all(outcomes[test] == "AC" for test in tests)
        weights = {test: points[test] if any(points[each] for each in tests) else 1 for test in tests}
        mean = sum(shares[test] * weights[test] for test in tests) / sum(weights.values())
        if is_open:
            expected += worth * (min(shares[test] for test in tests) if fold == "min" else mean)
            counted.update(tests)
    loose = set(outcomes) - {test for group in groups for test in group["tests"]}
    expected += sum(shares[test] * points[test] for test in loose)
    first = next((outcomes[test] for test in sorted(counted | loose) if outcomes[test] != "AC"), "AC")

    (verdict, total, _), _, _ = score(outcomes, groups, points, precision=6)
    assert abs(total - expected) <= Fraction(3, 10**6)
    assert verdict == (first if isinstance(first, str) else "PC")


@pytest.mark.parametrize("points", [None, 30])
@pytest.mark.parametrize("order", ["ab", "ba"])
def test_all_or_nothing_is_lost_on_a_test_worth_nothing_wherever_it_stands(points, order):
    outcomes = {name: {"a": "AC", "b": "WA"}[name] for name in order}
    total, _, _ = score(outcomes, points={"a": 30, "b": 0}, root={"all_or_nothing": True, "points": points})
    assert total == ("WA", 0, 30)


@settings(max_examples=300)
@given(st.data())
def test_stopping_early_never_changes_the_score_of_a_tree(data):
    """Under the verdict "worst", every test is asked for."""
    outcomes = {name: data.draw(st.sampled_from(["AC", "WA", Fraction(1, 2)])) for name in "abcd"}
    points = {name: data.draw(st.integers(0, 1)) for name in outcomes}
    rule = st.fixed_dictionaries(
        {
            "fold": st.sampled_from(["min", "sum", "max", "avg"]),
            "points": st.sampled_from([None, 0, 12]),
            "all_or_nothing": st.booleans(),
        }
    )
    root, outer, inner = (data.draw(rule) for _ in range(3))

    def total(verdict):
        groups = [
            {"name": "outer", "tests": ["c"], "rule": {**outer, "verdict": verdict}},
            {"name": "inner", "parent": "outer", "tests": ["a", "b"], "rule": {**inner, "verdict": verdict}},
        ]
        return score(outcomes, groups, points, root={**root, "verdict": verdict})[0][1]

    assert total("first") == total("worst")
