import pytest

from problems.spec import Scenarios, ValidatorScenario
from problems.starters import starter
from tests.tiny_problem import edited, generating


@pytest.fixture(scope="module")
def starters(engine):
    return {kind: starter(kind, "Title", engine.blobs) for kind in ("plain", "checker", "interactive")}


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("plain", "validator_self_test"),
        ("checker", "checker_self_test"),
        ("interactive", "interactor_self_test"),
    ],
)
def test_sound_programs_pass_and_without_scenarios_nothing_does(starters, check, kind, name):
    assert check(name, starters[kind]).status == "passed"
    assert check(name, starters[kind].replace(scenarios=Scenarios())).status == "skipped"


LAX_VALIDATOR = """import sys
words = sys.stdin.read().split("\\n")
n, values = int(words[0]), list(map(int, words[1].split(" ")))
assert words[2:] == [""]
assert len(values) == n
assert 1 <= n <= 200000, "[name=n]"
assert all(abs(value) <= 10**9 for value in values) and words[1] == " ".join(map(str, values))
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("n <= 200000", "n <= 200001", "n = 200001, though n_max is 200000"),
        ('words[2:] == [""]', "True", "extra text"),
        ("len(values) == n", "len(values) <= n or n < 1", "a count that is one too high"),
    ],
)
def test_probes_find_what_the_scenarios_miss(starters, problem, check, old, new, message):
    spec = starters["plain"]
    problem.spec = spec.replace(scenarios=Scenarios(validator=spec.scenarios.validator[:4]))
    source = LAX_VALIDATOR.replace("assert len", 'assert n >= 1, "[name=n]"\nassert len').replace(old, new)
    finding = check("validator_self_test", problem.put("validator", "val", source, "python3"))
    assert (finding.status, finding.data["accuracy"]) == ("failed", 1)
    assert message in finding.message


@pytest.mark.parametrize(("wrong", "status"), [(1, "warning"), (2, "failed")])
def test_a_validator_needs_nine_in_ten(starters, engine, check, wrong, status):
    spec = starters["plain"]
    mislabelled = [ValidatorScenario(input=engine.blobs.put(b"1\n7\n"), valid=False)] * wrong
    scenarios = Scenarios(validator=[*spec.scenarios.validator[:9], *mislabelled])
    assert check("validator_self_test", spec.replace(scenarios=scenarios)).status == status


@pytest.mark.parametrize(
    ("kind", "name", "old", "new", "message"),
    [
        ("checker", "checker", " || first == second", "", "one sock twice: expected WA, got AC"),
        ("checker", "checker", "    bool jury", 'if (ouf.seekEof()) quitf(_ok, ""); bool jury', "no output"),
        ("checker", "checker", "return true;", "return true", "does not compile"),
        ("interactive", "interactor", "MAX_QUERIES = 20", "MAX_QUERIES = 21", "expected WA, got AC"),
        (
            "interactive",
            "interactor",
            '"!") quitf(_pe',
            '"!") quitf(command == "guess" ? _pe : _fail',
            "junk",
        ),
    ],
)
def test_a_damaged_checker_or_interactor_fails(starters, engine, check, kind, name, old, new, message):
    finding = check(f"{name}_self_test", edited(engine, starters[kind], name, old, new))
    assert finding.status == "failed"
    assert message in finding.message


def test_scenarios_must_cover_the_required_categories(starters, check):
    spec = starters["interactive"]
    fewer = [each for each in spec.scenarios.interactor if each.category != "query_limit"]
    finding = check("interactor_self_test", spec.replace(scenarios=Scenarios(interactor=fewer)))
    assert (finding.status, finding.data["missing_required_categories"]) == ("failed", ["query_limit"])


def test_a_generator_that_reads_the_clock_is_not_deterministic(problem, check, generator_runs):
    assert check("generator_determinism", problem.spec).status == "passed"
    assert len(generator_runs) == 6
    timed = "#include <time.h>\n" + generating("if (type == 2) seed = time(0) % 1000;")
    finding = check("generator_determinism", problem.put("generator", "gen", timed))
    assert (finding.status, finding.evidence[0].title) == ("failed", "gen 2 2 40 40 1 1")
