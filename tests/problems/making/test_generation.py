import json
import threading
from collections import Counter
from dataclasses import replace

import pytest

from judge.groups import Group, Scoring
from judge.steps import Cancelled, Done, run_to_end
from problems import running
from problems.generation.keys import why_due
from problems.generation.making import generate
from problems.generation.result import Generated, apply
from problems.spec import Checking
from tests.judging import c_main
from tests.tiny_problem import SPIN, generating, planned, sandboxed_programs, solving, validating


@pytest.fixture
def make(problem, work):
    """Generates, applies the result to the problem, and returns it."""

    def make(**options):
        result = run_to_end(generate(problem.spec, **options), work)
        problem.spec = apply(problem.spec, Generated.model_validate_json(result.model_dump_json()))
        return result

    return make


def commands(spec):
    return {test.name: test.recipe and " ".join(test.recipe.args) for test in spec.tests}


def test_the_plan_makes_the_tests_and_the_main_solution_their_answers(problem, make):
    problem.type_in("01", "5 0\n", "as typed\n", sample=True)
    problem.type_in("03", "6 0\n")
    assert "not been generated" in why_due(problem.spec)
    assert make().fault is None
    assert commands(problem.spec) == {
        "01": None,
        "02": "1 1 1 10 1 1",
        "03": None,
        "04": "2 2 40 40 1 1",
        "05": "3 3 1000 1000 1 1",
    }
    answers = [problem.text(test.answer) for test in problem.spec.tests]
    assert answers == ["as typed\n", "16\n", "12\n", "80\n", "2000\n"]
    assert why_due(problem.spec) is None


def test_an_edit_makes_generation_due_and_undoing_it_does_not(problem, make, generator_runs):
    make()
    sound = problem.spec
    assert "generator has changed" in why_due(problem.put("generator", "gen", generating("seed++;")))
    problem.spec = sound
    assert "plan or the constraints" in why_due(sound.replace(constraints={"n_max": 999}))
    assert "small has no test" in why_due(sound.replace(tests=sound.tests[1:]))
    assert why_due(problem.put("solution", "brute", solving("n++;"), role="brute")) is None
    assert "main solution" in why_due(problem.put("solution", "sol", solving("n++;"), role="main"))
    make()
    assert problem.text(problem.spec.tests[1].answer) == "82\n"
    assert len(generator_runs) == 3


def test_tests_join_their_subtasks_and_must_suit_them(problem, make):
    groups = [Group(name="low", validator_args=["50"]), Group(name="all")]
    plan = [
        planned("a", "tiny", 1, subtasks=["low"]),
        planned("b", "extreme", 2, subtasks=["all"]),
        planned("twin", "tiny", 1, subtasks=["all"]),
    ]
    problem.set(scoring=Scoring(groups=groups), case_plan=plan)
    assert "twin repeats the planned case a" in make().notes[0]
    assert [group.tests for group in problem.spec.scoring.groups] == [("01",), ("01", "02")]
    assert why_due(problem.spec) is None

    problem.set(case_plan=[plan[0], plan[1].replace(subtasks=["low"])])
    fault = make().fault
    assert fault.message == "val refuses the planned case b in subtask low: n is too large"
    assert problem.text(fault.input) == "1000 2\n"


def test_what_was_edited_meanwhile_stays_and_settings_follow_a_renumbered_test(problem, make, work):
    make()
    first, second, third = problem.spec.tests
    problem.set(tests=[first, second, third.replace(points=7)])
    problem.type_in("late", "9 0\n")
    result = run_to_end(generate(problem.spec), work)

    problem.set(case_plan=problem.spec.case_plan[1:], tests=problem.spec.tests[:3])
    problem.type_in("late", "8 0\n")
    after = apply(problem.spec, result)
    assert [(test.name, test.case, test.points) for test in after.tests] == [
        ("late", None, None),
        ("01", "some", None),
        ("02", "big", 7),
    ]
    assert (problem.text(after.tests[0].input), after.tests[0].answer) == ("8 0\n", None)
    assert why_due(after) is not None


def test_an_empty_plan_is_filled_with_balanced_valid_and_different_tests(problem, make):
    problem.set(case_plan=[])
    problem.put("generator", "gen", generating("if (argc > 7) return 1;"))
    problem.put("validator", "val", validating("if (x % 5 == 0) return 3;"))
    assert "invalid inputs" in make().notes[0]
    tests = problem.spec.tests
    assert Counter(test.type for test in tests) == {"tiny": 5, "random": 5, "extreme": 5, "tle": 5}
    assert len({test.input for test in tests}) == 20
    assert all(int(test.recipe.args[0]) % 5 and len(test.recipe.args) == 6 for test in tests)
    assert why_due(problem.spec) is None


def test_a_count_fills_up_the_plan_and_is_remembered(problem, make):
    make(count=6)
    first = problem.spec
    assert Counter(test.type for test in first.tests) == {"tiny": 2, "random": 1, "extreme": 2, "tle": 1}
    make()
    assert problem.spec == first
    problem.put("generator", "gen", c_main('puts("1 1");'))
    assert "Only 1 of 6 tests" in make().fault.message


@pytest.mark.parametrize(
    ("name", "source", "evidence"),
    [
        ("gen", generating('if (seed == 2) fputs("out of ideas", stderr), abort();'), "out of ideas"),
        ("gen", generating(f"if (seed == 2) {SPIN}"), "more than 0.1 s"),
        ("gen", generating('while (seed == 2) puts("flood");'), "more than 256 KiB"),
        ("gen", generating('if (seed == 2) return puts(" "), 0;'), "printed nothing"),
        ("sol", solving("if (n == 40) return 9;"), "gets RE on the planned case some"),
    ],
    ids=["crash", "hang", "flood", "blank", "main solution"],
)
def test_a_failure_has_its_evidence_and_the_earlier_tests_stay(
    problem, make, monkeypatch, name, source, evidence
):
    monkeypatch.setattr(running, "TOOL_LIMITS", running.TOOL_LIMITS.replace(output_kib=256))
    problem.limit(checker_time_ms=100)
    make()
    earlier = problem.spec.tests
    problem.put(*(("solution", name, source) if name == "sol" else ("generator", name, source)), role="main")
    fault = make().fault
    assert evidence in fault.message
    assert (fault.test, fault.recipe.args[0]) == ("some", "2")
    assert fault.previews.get("input") == ("40 2\n" if name == "sol" else None)
    assert len(earlier) == 3
    assert problem.spec.tests == earlier


def test_a_generator_that_does_not_compile_or_bad_constraints_are_faults(problem, make):
    problem.set(constraints={"n_max": 1000, "sum_n_max": 10})
    assert "n_max is above sum_n_max" in make().fault.message
    problem.set(constraints={})
    problem.put("generator", "gen", "int main() { return nothing; }")
    assert "nothing" in make().fault.message


def test_named_files_are_used_for_answers(problem, make):
    problem.set(checking=Checking(input_file="a.in", output_file="a.out"))
    source = c_main('int n; fscanf(fopen("a.in", "r"), "%d", &n); fprintf(fopen("a.out", "w"), "%d\\n", -n);')
    problem.put("solution", "sol", source, role="main")
    make()
    assert problem.text(problem.spec.tests[1].answer) == "-40\n"


def test_it_resumes_from_any_state_and_runs_nothing_twice(problem, work, generator_runs):
    step, hurried, state, steps = generate(problem.spec), replace(work, deadline=0, threads=1), {}, 0
    while not isinstance(state, Done):
        state, steps = step(json.loads(json.dumps(state)), hurried), steps + 1
    assert steps > 3
    assert run_to_end(step, work) == state.value  # as after a crash, with the state lost
    assert (len(state.value.made), len(generator_runs)) == (3, 3)


def test_a_timeout_and_a_cancellation_end_the_running_programs(problem, make, work, engine):
    spec = problem.put("generator", "gen", generating("if (seed > 1) pause();"))
    for each in spec.programs:
        engine.build(each.program)
    assert make(timeout=0.3).fault.kind == "timeout"
    assert sandboxed_programs() == []

    was_running = threading.Event()

    def is_cancelled():
        if sandboxed_programs():
            was_running.set()
        return was_running.is_set()

    with pytest.raises(Cancelled):
        run_to_end(generate(spec), replace(work, is_cancelled=is_cancelled))
    assert sandboxed_programs() == []
    problem.put("generator", "gen", generating())
    assert make().fault is None
