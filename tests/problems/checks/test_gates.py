import json
import time

import pytest

from judge.steps import Cancelled, Context, Done
from problems.checks.audit import audit
from problems.checks.gates import refusal, run_due, survey
from problems.checks.registry import CHECKS, NAMES
from problems.formats import read_problem
from problems.generation.keys import adopt
from problems.spec import Recipe, TestSpec, Waiver
from tests.sound_package import SPIN, busy_for, gates_of, run_gates, summing

MAIN = "answer_consistency"
JUDGING = {"answer_consistency", "solutions", "wrong_solution_kill", "time_limit"}
SIZES = {"limit_ratio", "limit_semantics", "purpose_coverage"}
VALIDATING = {"validator", "bounds"}
OF_GENERATORS = {"complexity", "stress", "generator_determinism", "validator_self_test"}
EDITS = [
    ("statements/tutorial.md", "Add", "Sum", set()),
    ("statements/README.md", "Add the", "Sum the", {"statement"}),
    ("statements/README.md", "\n7\n", "\n07\n", {"statement", "samples"}),
    ("solutions/narrow.c", "int n", "int  n", JUDGING - {"answer_consistency"}),
    ("solutions/sol.c", "int n", "int  n", JUDGING - {"wrong_solution_kill"} | {"samples"}),
    ("files/val.cpp", "int n", "int  n", VALIDATING | {"statement", "samples"}),
    ("tests/01.ans", "0", "1", JUDGING | {"no_empty"}),
    (
        "tests/01.in",
        "0",
        "1",
        JUDGING | SIZES | VALIDATING | {"no_empty", "duplicate_inputs", "scale_distribution"},
    ),
    ("autocode.json", '"n_max": 1000', '"n_max": 999', SIZES),
    ("autocode.json", '"time_limit_ms": 200', '"time_limit_ms": 300', JUDGING | {"samples", "statement"}),
    ("autocode.json", '"Sum"', '"Total"', set()),
]


def stale(spec, results):
    return {gate.name for gate in survey(spec, results) if gate.state == "stale"}


def waiving(spec, results, name):
    return spec.replace(
        waivers=[Waiver(gate=name, key=gates_of(spec, results)[name].key, reason="It is meant.")]
    )


def test_all_checks_are_registered_in_order():
    assert [check.name for check in CHECKS.values()] == list(NAMES)
    assert len(NAMES) == 21
    assert all(
        NAMES.index(need) < NAMES.index(name) for name, check in CHECKS.items() for need in check.needs
    )


def test_an_edit_makes_stale_just_the_gates_that_read_it_and_undoing_it_restores_them(
    engine, package, results
):
    run_gates(engine, results, package.read(engine))
    before = survey(package.read(engine), results)
    for path, old, new, expected in EDITS:
        original = (package.folder / path).read_text()
        package.edit(path, old, new)
        assert stale(package.read(engine), results) - OF_GENERATORS == expected, (path, new)
        package.write(path, original)
        assert survey(package.read(engine), results) == before
    assert refusal(package.read(engine), results) is None
    assert run_gates(engine, results, package.read(engine)) == []


def test_a_refusal_names_the_first_missing_step(engine, package, results):
    assert "statement is due" in refusal(package.read(engine), results)
    package.set(quality_gates={})
    run_gates(engine, results, package.read(engine))
    assert "The gate stress is blocked: Add a" in refusal(package.read(engine), results)


def test_a_gate_waits_for_one_that_it_needs(engine, package, results):
    package.test("02", "2", [-1])
    assert "bounds" not in run_gates(engine, results, package.read(engine))
    bounds = gates_of(package.read(engine), results)["bounds"]
    assert (bounds.state, bounds.missing) == ("blocked", "validator")


def test_no_solution_is_judged_twice_on_a_test_and_only_missing_work_is_done(
    engine, package, results, judged
):
    package.solution("slow", "wrong", summing(f"if (n > 100) {SPIN}"), expected="TLE")
    names = [*JUDGING, "samples"]
    run_gates(engine, results, package.read(engine), names)
    assert len(judged) == len(set(judged)) == 3 * 4 + 2  # the sample, and the slow one with more time
    judged.clear()
    package.test("05", "2", [1, 2, 3])
    run_gates(engine, results, package.read(engine), names)
    assert len(judged) == 3 + 3  # the new test, and the time-outs again
    judged.clear()
    run_gates(engine, results, package.read(engine), ["answer_consistency"], afresh=True)
    assert len(judged) == 5


def test_a_timing_failure_stays_visible_but_is_run_again(engine, package, results):
    package.solution("sol", "main", summing(f"if (n == 1) {SPIN}"))
    spec = package.read(engine)
    for _ in range(2):
        assert run_gates(engine, results, spec, ["answer_consistency"]) == ["answer_consistency"]
        gate = gates_of(spec, results)["answer_consistency"]
        assert (gate.state, gate.due) == ("failed", True)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_run_pauses_at_every_deadline_and_loses_nothing(engine, package, results, judged, threads):
    package.solution("slow", "wrong", summing(f"if (n > 100) {SPIN}"), expected="TLE")
    spec, state, steps, labels = package.read(engine), {}, 0, set()
    context = Context(
        engine, results, threads, time.monotonic(), lambda done, total, label: labels.add(label)
    )
    while not isinstance(state, Done):
        state, steps = run_due(spec, afresh=True)(json.loads(json.dumps(state)), context), steps + 1
        assert steps < 200
    assert steps > len(state.value)
    assert threads > 1 or len(judged) == len(set(judged))
    assert "answer_consistency: solutions/sol.c" in labels
    assert refusal(spec, results) is None


def test_a_cancelled_run_stores_no_finding(engine, package, results, judged):
    spec = package.read(engine)
    with pytest.raises(Cancelled):
        run_gates(engine, results, spec, ["solutions"], is_cancelled=lambda: bool(judged))
    assert (len(judged), gates_of(spec, results)["solutions"].state) == (1, "stale")


def test_a_waiver_goes_stale_as_its_gate_would(engine, package, results):
    package.edit("statements/README.md", r"1\,000", "999")
    run_gates(engine, results, package.read(engine))
    assert "statement has failed" in refusal(package.read(engine), results)
    waived = waiving(package.read(engine), results, "statement")
    assert refusal(waived, results) is None
    assert audit(waived, results, engine.blobs)["risk_report"]["waivers"][0]["reason"] == "It is meant."
    package.edit("statements/README.md", "999", "998")
    assert "statement is due" in refusal(package.read(engine).replace(waivers=waived.waivers), results)


@pytest.mark.parametrize("profile", ["full", "imported", "tests_only"])
def test_nothing_excuses_a_main_solution_that_fails(engine, package, results, profile):
    package.write("tests/04.ans", "5\n")
    package.set(
        profile=profile, quality_gates={"require_stress_passed": False, "require_tests_verified": False}
    )
    spec = waiving(package.read(engine), results, "answer_consistency")
    run_gates(engine, results, spec)
    assert "answer_consistency has failed" in refusal(spec, results)


def test_checks_that_the_profile_does_not_require_warn(engine, package, results):
    package.edit("statements/README.md", r"1\,000", "999")
    package.set(profile="imported")
    run_gates(engine, results, package.read(engine))
    assert gates_of(package.read(engine), results)["statement"].state == "warning"
    assert refusal(package.read(engine), results) is None
    (package.folder / "files/val.cpp").unlink()
    assert refusal(package.read(engine), results) == "The gate validator is blocked: Add a validator."


def test_a_teacher_with_only_test_files_can_publish(engine, results, tmp_path):
    (tmp_path / "bare").mkdir()
    for number in (*range(1, 10), 12):
        (tmp_path / f"bare/{number}.in").write_text(f"{number}\n")
        (tmp_path / f"bare/{number}.out").write_text(f"{2 * number}\n")
    spec = read_problem(tmp_path / "bare", engine.blobs).spec
    run_gates(engine, results, spec)
    assert refusal(spec, results) is None
    assert audit(spec, results, engine.blobs)["decision"] == "go"
    assert "no tests" in refusal(waiving(spec.replace(tests=()), results, "file_count"), results)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("checker", {"special_judge": True, "stress_comparison": "checker"}),
        ("interactor", {"interactive": True}),
    ],
)
def test_a_judging_program_that_does_not_compile_stops_even_bare_tests(
    engine, package, results, kind, settings
):
    package.write(f"files/{kind}.c", "int main( {")
    package.set(profile="tests_only", **settings)
    spec = package.read(engine)
    spec = waiving(spec.replace(programs=spec.programs_of(kind)), results, "answer_consistency")
    run_gates(engine, results, spec)
    assert f"The {kind} does not compile" in refusal(spec, results)
    assert "error" in gates_of(spec, results)["answer_consistency"].finding.evidence[0].text


@pytest.mark.parametrize(
    ("damage", "blocker"),
    [
        (lambda package: package.test("05", "4", [10**9] * 1000), "duplicate_inputs"),
        (lambda package: (package.folder / "statements/tutorial.md").unlink(), "tutorial_path"),
    ],
)
def test_what_blocks_only_an_audit_blocks_publishing_if_one_is_required(
    engine, package, results, damage, blocker
):
    damage(package)
    run_gates(engine, results, package.read(engine))
    assert refusal(package.read(engine), results) is None
    report = audit(package.read(engine), results, engine.blobs)
    assert [issue["gate"] for issue in report["blocking_issues"]] == [blocker]
    package.set(audit_gates={"require_full_audit": True})
    assert blocker in refusal(package.read(engine), results)


def test_a_survey_reads_no_file_and_asks_the_store_once(engine, package):
    class Store:
        calls = 0

        def get_many(self, keys):
            self.calls += 1
            return {}

    tests = [TestSpec(name=str(each), input=f"{each:064}", answer=f"{each:064}") for each in range(1, 501)]
    store = Store()
    assert len(survey(package.read(engine).replace(tests=tests), store)) == 21
    assert store.calls == 1


def test_findings_stay_small_when_tests_are_many_and_long(engine, package, results):
    spec = package.read(engine)
    given, answer = engine.blobs.put(b"1\n" + b"7 " * 500_000), engine.blobs.put(b"8\n" * 500_000)
    spec = spec.replace(
        tests=[TestSpec(name=str(each), input=given, answer=answer) for each in range(1, 501)]
    )
    run_gates(engine, results, spec, ["validator", "answer_consistency", "duplicate_inputs", "limit_ratio"])
    sizes = [len(gate.finding.model_dump_json()) for gate in survey(spec, results) if gate.finding]
    assert len(sizes) == 4
    assert max(sizes) < 10_000


def generated(engine, package, **changes):
    """As if a generator had made the first test."""
    package.write("files/gen.py", "print(1)\nprint(0)")
    spec = package.read(engine)
    first = spec.tests[0].replace(recipe=Recipe(generator="gen"), **changes)
    return adopt(spec.replace(tests=[first, *spec.tests[1:]], generation=None))


def with_generator(engine, package, spec, source):
    package.write("files/gen.py", source)
    return spec.replace(programs=package.read(engine).programs)


@pytest.mark.parametrize("profile", ["full", "imported", "tests_only"])
@pytest.mark.parametrize("has_record", [True, False])
def test_tests_of_an_earlier_generator_are_never_complete(engine, package, find, profile, has_record):
    spec = generated(engine, package, filler=True).replace(profile=profile)
    spec = spec if has_record else spec.replace(generation=None)
    assert find("file_count", spec).status == "passed"
    finding = find("file_count", with_generator(engine, package, spec, "print(2)"))
    assert (finding.status, "generator has changed" in finding.message) == ("failed", True)


def test_a_waiver_of_outdated_tests_does_not_cover_the_next_edit(engine, package, results):
    spec = with_generator(engine, package, generated(engine, package, filler=True), "print(1, 0, sep='\\n')")
    spec = waiving(spec, results, "file_count")
    assert gates_of(spec, results)["file_count"].state == "waived"
    assert gates_of(with_generator(engine, package, spec, "print(2)"), results)["file_count"].state == "stale"


def test_a_waiver_of_a_main_solution_ends_when_its_language_arrives(engine, package, results, monkeypatch):
    package.write("tests/04.ans", "5\n")
    spec = package.read(engine)
    spec = waiving(spec.replace(programs=[spec.solution("main")], profile="tests_only"), results, MAIN)
    with monkeypatch.context() as patch:
        patch.setattr(type(engine), "obstacle", lambda self, language: "it is not installed")
        run_gates(engine, results, spec)
    assert refusal(spec, results) is None
    run_gates(engine, results, spec)
    assert "answer_consistency has failed" in refusal(spec, results)


def test_a_time_that_breaks_the_margin_is_measured_again(engine, package, results, judged):
    package.solution("sol", "main", summing(busy_for(110)))
    run_gates(engine, results, package.read(engine), ["time_limit"])
    judged.clear()
    run_gates(engine, results, package.read(engine), ["time_limit"])
    assert {given for _, given, _ in judged} == {test.input for test in package.read(engine).tests[2:]}


@pytest.mark.parametrize("name", ["solutions", "wrong_solution_kill", "time_limit"])
def test_no_finding_rests_for_good_on_a_failed_build(package, find, name):
    """A compiler that ran out of time looks the same."""
    package.solution("narrow", "wrong", "int main( {")
    assert not find(name).reusable


def test_stress_is_due_again_once_a_bad_constraint_is_removed(engine, package, results):
    package.write("files/gen.py", "print(1)\nprint(0)")
    package.solution("brute", "brute", summing())
    spec = package.read(engine)
    run_gates(engine, results, spec.replace(constraints={"n_max": 1000, "t_max": "ten"}), ["stress"])
    assert gates_of(spec, results)["stress"].due


@pytest.mark.parametrize(("use_checker", "status"), [(False, "passed"), (True, "failed")])
def test_a_checker_cannot_vouch_for_the_answers_of_an_earlier_main_solution(
    engine, package, find, use_checker, status
):
    spec = generated(engine, package, filler=True, answer_from_main=True)
    package.edit("solutions/sol.c", "int n", "int  n")
    checking = spec.checking.replace(use_checker=use_checker)
    spec = spec.replace(programs=package.read(engine).programs, checking=checking)
    assert find("file_count", spec).status == status
