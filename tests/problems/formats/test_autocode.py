import copy
from fractions import Fraction

import pytest

from judge.errors import InputError
from judge.groups import Rule
from judge.task import Comparator, Limits
from judge.verdicts import Verdict
from problems.spec import Expectation, PlannedCase, ProblemSpec, Recipe

MAIN = "int main() {}\n"
LIST = "tests/.autocode_tests_manifest.json"
SOL = {"name": "sol", "role": "main", "path": "solutions/sol.cpp"}
CHECKER_MODE = {"special_judge": True, "stress_comparison": "checker"}
SUBTASKS = [
    {"name": "small", "points": 30, "tests": ["02"], "validator_args": ["--n", 10]},
    {"name": "large", "points": 70, "scoring": "sum", "tests": ["02", "03"], "depends_on": ["small"]},
]


def package(files=None, **keys):
    return {
        "autocode.json": {"problem_name": "Sum", "solutions": [SOL], **keys},
        "solutions/sol.cpp": MAIN,
        "statements/README.md": "# Sum\n",
        **{f"tests/0{number}.{suffix}": f"{number}\n" for number in (1, 2, 3) for suffix in ("in", "ans")},
        **(files or {}),
    }


def test_defaults(either):
    reading = either.read(package())
    spec = reading.spec
    assert (reading.format, reading.name, spec.title, reading.notes) == ("autocode", "demo", "Sum", ())
    assert (spec.limits, spec.checking.comparator, spec.resources) == (Limits(), Comparator(), ())
    assert [(test.name, test.points) for test in spec.tests] == [("01", None), ("02", None), ("03", None)]
    assert spec.programs[0].expected == (Expectation.of("AC"),)


def test_limits_and_checking(packages):
    spec = packages.read(
        package(
            time_limit_ms=1500,
            memory_limit_mb=64,
            stack_limit_mb=8,
            output_limit_kb=10,
            comparator={"kind": "float", "absolute": 1e-6},
            input_file="a.in",
            output_file="a.out",
            score_unit="fraction",
            score_precision=0,
            difficulty={"rating": 800},
        )
    ).spec
    assert spec.limits == Limits(time_ms=1500, memory_mib=64, stack_mib=8, output_kib=10)
    assert spec.checking.comparator == Comparator(kind="float", absolute="0.000001")
    assert (spec.checking.input_file, spec.checking.output_file) == ("a.in", "a.out")
    assert (spec.checking.score_unit, spec.scoring.precision) == ("fraction", 0)
    assert spec.metadata == {"difficulty": {"rating": 800}}


def test_the_flat_and_2_0_layouts_read_alike(packages):
    listing = {"answer_ext": "out", "tests": [{"in_file": "01.in", "type_param": "3"}]}
    common = {"tests/01.in": "1\n", "tests/01.out": "2\n"}
    manifest = {"problem_name": "Sum", "solutions": [SOL], "time_limit_ms": 500}
    flat = {"autocode.json": manifest, LIST: listing, "sol.cpp": MAIN, "gen.cpp": MAIN, "README.md": "Add."}
    newer = {
        ".autocode/manifest.json": manifest,
        ".autocode/runtime.json": {"workflow": {}, "test_manifest": listing},
        "solutions/sol.cpp": MAIN,
        "solutions/sol": b"\x7fELF",
        "files/gen.cpp": MAIN,
        "statements/README.md": "Add.",
        "problem.xml": "<problem/>",
    }
    for files in (flat, newer):
        spec = packages.read(common | files).spec
        assert packages.contents(spec.tests) == [("01", b"1\n", b"2\n")]
        assert (spec.tests[0].type, spec.limits.time_ms, spec.statement.text) == ("extreme", 500, "Add.")
        assert [(program.kind, program.name) for program in spec.programs] == [
            ("solution", "sol"),
            ("generator", "gen"),
        ]
        assert spec.resources == ()


def test_problem_yaml_fills_in_limits_that_the_manifest_lacks(packages):
    files = package({"problem.yaml": "time_limit: 0.5\nmemory_limit: 32"}, memory_limit_mb=64)
    assert packages.read(files).spec.limits == Limits(time_ms=500, memory_mib=64)


def test_a_new_problem_opens_before_anything_is_written(packages):
    plan = [
        {"name": "tle-1", "type": "4", "seed": 4, "purpose": None, "args": [5, "x"], "subtasks": ["small"]}
    ]
    manifest = package(case_plan=plan, subtasks=SUBTASKS, interactive=True)["autocode.json"]
    reading = packages.read({"autocode.json": manifest})
    assert (reading.spec.tests, reading.spec.programs) == ((), ())
    assert reading.spec.case_plan == (
        PlannedCase(name="tle-1", type="tle", seed=4, args=("5", "x"), subtasks=("small",)),
    )
    assert any("solutions/sol.cpp does not exist" in note for note in reading.notes)


def test_subtasks_and_samples(packages):
    spec = packages.read(package(subtasks=SUBTASKS, samples=["01"])).spec
    small, large = spec.scoring.groups
    assert (small.rule, small.validator_args) == (Rule(fold="min", points=30), ("--n", "10"))
    assert (large.rule, large.tests, large.depends_on) == (Rule(points=70), ("02", "03"), ("small",))
    assert [(test.sample, test.points) for test in spec.tests] == [(True, 0), (False, None), (False, None)]


def test_points_are_exact_and_the_other_tests_keep_an_equal_share(packages):
    spec = packages.read(package(test_points={"01": 0.58})).spec
    assert [test.points for test in spec.tests] == [Fraction(58, 100), None, None]


def test_commands_become_recipes_whether_or_not_the_test_is_made(packages):
    listing = [{"in_file": name, "command": ["trees", "1", "2"]} for name in ("01.in", "04.in")]
    spec = packages.read(package({LIST: {"tests": listing}, "files/trees.py": "print(1)"})).spec
    made, unmade = spec.tests[0], spec.tests[3]
    assert made.recipe == unmade.recipe == Recipe(generator="trees", args=("1", "2"))
    assert packages.content(made.input) == b"1\n"
    assert (unmade.input, unmade.answer, unmade.answer_from_main) == (None, None, True)
    assert [program.name for program in spec.programs_of("generator")] == ["trees"]


def test_binary_tests_opt_out_of_cleaning(packages):
    spec = packages.read(package({"tests/01.in": "a\r\nb"}, binary_tests=True)).spec
    assert packages.content(spec.tests[0].input) == b"a\r\nb"


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"role": "reference"}, [Expectation.of("AC")]),
        ({"role": "wrong"}, [Expectation.of("fail")]),
        ({"role": "wrong", "expected": "pass"}, [Expectation.of("AC")]),
        ({"role": "brute"}, [Expectation(label="AC or TLE", permitted=(Verdict.AC, Verdict.TLE))]),
        ({"role": "reference", "expected_subtasks": {"large": "TLE"}}, [Expectation.of("TLE", "large")]),
        (
            {"role": "wrong", "expected": "TLE", "expected_score": 30, "expected_subtasks": {"small": "AC"}},
            [Expectation.of("TLE").replace(score=30), Expectation.of("AC", "small")],
        ),
    ],
)
def test_expectations(packages, keys, expected):
    spec = packages.read(package(solutions=[SOL | keys], subtasks=SUBTASKS)).spec
    assert list(spec.programs[0].expected) == expected


def test_languages_and_unlisted_solutions(packages):
    listed = [
        SOL | {"language": "cpp17"},
        {"name": "p", "role": "wrong", "path": "solutions\\p.py", "language": "cpp"},
    ]
    spec = packages.read(package({"solutions/p.py": "", "solutions/idea.cpp": MAIN}, solutions=listed)).spec
    assert [(p.name, p.program.language, bool(p.expected)) for p in spec.programs] == [
        ("sol", "cpp17", True),
        ("p", "python3", True),
        ("idea", "cpp20", False),
    ]


@pytest.mark.parametrize(
    ("keys", "is_used"), [(CHECKER_MODE, True), ({"special_judge": True}, False), ({}, False)]
)
def test_the_checker_is_used_only_in_checker_mode(packages, keys, is_used):
    reading = packages.read(package({"files/checker.cpp": MAIN}, **keys))
    assert reading.spec.checking.use_checker is is_used
    assert any("No checker is used" in note for note in reading.notes) is not is_used


@pytest.mark.parametrize(
    ("source", "stated", "dialect"),
    [
        ('tout << 1 << endl; // never cout\nquitf(_ok, "printf(");', None, "autocode"),
        ("cout.tie(0); fprintf(stderr, s); tout << 1; cout.flush();", None, "autocode"),
        ("cout << 1 << endl; tout << queries;", None, "testlib"),
        ('if (c == \'"\') printf("1"); tout << queries;', None, "testlib"),
        ("/* tout << 1; */ write(1, s, 2);", None, "testlib"),
        ("tout << 1;", "icpc", "icpc"),
    ],
)
def test_an_interactors_dialect(packages, source, stated, dialect):
    files = package({"files/interactor.cpp": source}, interactive=True, interactor_dialect=stated)
    assert packages.read(files).spec.programs_of("interactor")[0].protocol == dialect


def test_a_program_gets_the_packages_headers_that_it_includes(packages):
    files = {
        "files/testlib.h": "own",
        "files/unused.h": "",
        "files/lib/a.h": '#include "b.h"',
        "files/lib/b.h": '#include "a.h"',
        "files/val.cpp": '\ufeff#include <testlib.h>\n#include <vector>\n # include "lib/a.h"',
        "files/gen.cpp": '#include "../solutions/sol.cpp"',
        "solutions/sol.cpp": '#include "testlib.h"',
    }
    spec = packages.read(package(files)).spec
    assert {program.name: [file.path for file in program.program.files] for program in spec.programs} == {
        "sol": ["sol.cpp", "testlib.h"],
        "gen": ["files/gen.cpp", "solutions/sol.cpp", "solutions/testlib.h"],
        "val": ["val.cpp", "testlib.h", "lib/a.h", "lib/b.h"],
    }
    assert packages.content(spec.programs[0].program.files[1].digest) == b"own"
    assert [file.path for file in spec.resources] == ["files/unused.h"]


def test_only_the_images_that_the_statement_shows_are_public(packages):
    files = {
        "statements/README.md": "![插图](./img/a.png) ![b](../b.png) ![c](../tests/01.ans)".encode("gbk"),
        "statements/tutorial.md": "![](proof.png)",
        **dict.fromkeys(("statements/img/a.png", "b.png", "statements/proof.png"), "png"),
    }
    statement = packages.read(package(files)).spec.statement
    assert statement.text.startswith("![插图](img/a.png) ![b](b.png)")
    assert [file.path for file in statement.files] == ["img/a.png", "b.png"]


def test_unknown_keys_that_change_no_verdict_earn_a_note(packages):
    assert packages.read(package(editor="vim", sample=["01"])).notes == (
        "autocode.json: ignored the unknown key 'editor'.",
        "autocode.json: ignored the unknown key 'sample'. Did you mean 'samples'?",
    )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (package({"autocode.json": '{\n"problem_name": "a",\n]'}), "autocode.json: line 3, column 1"),
        (package({"autocode.json": '{"problem_name": "a", "problem_name": "b"}'}), "given twice"),
        (package({"autocode.json": "[" * 100_000}), "nested too deeply"),
        (package({"autocode.json": "{}"}), "problem_name: Field required"),
        (package({".autocode/manifest.json": {"problem_name": "Other"}}), "is ambiguous"),
        (package({"autocode.json": None, LIST: {}, "files/checker.cpp": ""}), "autocode.json: is missing"),
        (package(time_limit_ms="fast"), "autocode.json: time_limit_ms"),
        (package(time_limit_ms=True), "autocode.json: time_limit_ms"),
        (package(constraints={"n": float("nan")}), "not a finite number"),
        (package(subtask=SUBTASKS), "did you mean 'subtasks'"),
        (package(timeLimitMs=1), "did you mean 'time_limit_ms'"),
        (package(solutions=[SOL | {"expect": "WA"}]), "'solutions.0.expect': did you mean 'expected'"),
        (package(subtasks=[SUBTASKS[0] | {"depends": []}]), "subtasks.0.depends: unknown key"),
        (package(subtasks=[SUBTASKS[0] | {"depends_on": ["large"]}, SUBTASKS[1]]), "in a cycle"),
        (package(subtasks=[SUBTASKS[0] | {"tests": ["9"]}]), "names the test '9'"),
        (package(subtasks=[SUBTASKS[0] | {"tests": []}]), "has no tests"),
        (package(samples=["1"]), "samples names the test '1'"),
        (package(test_points={"01": 101}), "more than 100"),
        (package(comparator="float"), "needs an absolute or a relative tolerance"),
        (package(solutions=[SOL | {"expected": "slow"}]), "'slow' is not pass, fail"),
        (package(solutions=[SOL | {"expected_subtasks": {"x": "AC"}}]), "names the subtask 'x'"),
        (package(solutions=[SOL | {"language": "cpp19"}]), "the language 'cpp19'"),
        (package(solutions=[SOL | {"path": "../sol.cpp"}]), "stays inside the package"),
        (package(solutions=[SOL, SOL | {"name": "b"}]), "more than one solution has the role main"),
        (package({"solutions/sol.cpp": None}), "solutions/sol.cpp: is missing"),
        (package(**CHECKER_MODE), "files/checker.cpp: is missing"),
        (package(interactive=True), "files/interactor.cpp: is missing"),
        (package({"files/checker.cpp": "", "files/checker.py": ""}), "is ambiguous"),
        (package({"tests/02.ans": None}), "tests/02.in: has no answer file: tests/02.ans is missing"),
        (package({"tests/02.in": None}), "tests/02.ans: is an answer, but has no input"),
        (package({"tests/more/1.in": "", "tests/more/1.ans": ""}), "tests/more/1.in: looks like a test"),
        (package({LIST: {"tests": [{"in_file": "09.in"}]}}), "tests/09.in: is missing"),
        (package({LIST: {"tests": [{"in_file": "01.in", "command": ["gen"]}]}}), "files/gen.cpp: is missing"),
    ],
)
def test_refusals(packages, files, message):
    assert message in packages.refusal(files)


def places_in(value, place=()):
    yield place
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places_in(value[key], (*place, key))


def test_any_odd_value_in_the_manifest_gives_an_input_error_or_a_storable_spec(packages):
    files = package(
        solutions=[SOL | {"expected_score": 100, "expected_subtasks": {"small": "AC"}}],
        subtasks=SUBTASKS[:1],
        comparator={"kind": "float", "absolute": 0.1},
        case_plan=[{"name": "a", "type": "1", "seed": 1, "generator": "gen"}],
        test_points={"01": 1},
        constraints={"n": 1},
    )
    outcomes = set()
    for *parents, key in list(places_in(files["autocode.json"]))[1:]:
        for odd in (None, -1, 10**30, "", "\ud800", "x" * 300, [{}]):
            manifest = holder = copy.deepcopy(files["autocode.json"])
            for parent in parents:
                holder = holder[parent]
            holder[key] = odd
            try:
                spec = packages.read({**files, "autocode.json": manifest}).spec
            except InputError:
                outcomes.add("refused")
            else:
                outcomes.add("read")
                assert ProblemSpec.model_validate_json(spec.model_dump_json()) == spec
    assert outcomes == {"read", "refused"}
