"""`judge`, `doctor`, `import` and `manage`, run as a user runs them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import autocode_site.demo
from tests.served import AUTOCODE, environment

SNAIL = Path(autocode_site.demo.__file__).parent / "packages" / "stubborn-snail"
TESTS = {
    "t/1.in": "1\n",
    "t/1.out": "2\n",
    "t/2.in": "2\n",
    "t/2.out": "4\n",
    "t/10.in": "5\n",
    "t/10.out": "10\n",
}
SOURCES = {"random.py": "import random\nprint(2 * int(input()))", "plus.py": "print(int(input()) + 2)"}


@pytest.fixture
def autocode(tmp_path, shared_folder):
    home, work = tmp_path / "home", tmp_path / "work"
    for folder in (home, work, shared_folder / "cache"):
        folder.mkdir(exist_ok=True)
    (home / "cache").symlink_to(shared_folder / "cache")

    def run(*args, files=(), command=AUTOCODE, **env):
        for name, text in {**TESTS, **SOURCES, **dict(files)}.items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_text(text)
        command = [command[0], "-P", *command[1:], *map(str, args)]
        result = subprocess.run(
            command, cwd=work, env=environment(home, **env), capture_output=True, text=True
        )
        assert "Traceback" not in result.stderr
        result.json = json.loads(result.stdout) if "--json" in args and result.stdout else None
        return result

    run.home, run.work = home, work
    return run


def test_judge_gives_the_promised_json_in_the_order_given(autocode):
    result = autocode("judge", "t", "plus.py", "random.py", "--json")
    wrong, right = result.json["results"]
    assert result.returncode == 1
    assert set(wrong) == {
        "source",
        "verdict",
        "score",
        "max_score",
        "time_ms",
        "memory_kb",
        "message",
        "subtasks",
        "tests",
    }
    assert set(wrong["tests"][0]) == {"name", "verdict", "time_ms", "memory_kb", "message"}
    assert [(each["source"], each["verdict"], each["score"]) for each in (wrong, right)] == [
        ("plus.py", "WA", 33.33), ("random.py", "AC", 100),
    ]  # fmt: skip
    assert [test["name"] for test in right["tests"]] == ["1", "2", "10"]


def test_judge_needs_no_database_and_writes_nothing_into_the_problem(autocode):
    result = autocode(
        "judge", "t", "random.py", command=[sys.executable, "-X", "importtime", "-m", "autocode_site"]
    )
    assert (result.returncode, "100/100" in result.stdout, "django" in result.stderr) == (0, True, False)
    assert [each.name for each in autocode.home.iterdir()] == ["cache"]
    assert len(list((autocode.work / "t").iterdir())) == len(TESTS)


def test_judge_reports_subtasks_and_skips_a_dependant(autocode):
    source = SNAIL / "solutions" / "always_waits.cpp"
    [early], [whole] = (
        autocode("judge", SNAIL, source, "--json", *more).json["results"] for more in ([], ["--all-tests"])
    )
    assert early["subtasks"] == whole["subtasks"]
    assert early["subtasks"][:2] == [
        {"name": "small", "status": "WA", "score": 0, "max_score": 20},
        {"name": "medium", "status": "SKIPPED", "score": 0, "max_score": 20},
    ]
    assert (early["tests"][-1]["verdict"], whole["tests"][-1]["verdict"] != "SKIPPED") == ("SKIPPED", True)


@pytest.mark.parametrize(
    ("source", "flags", "verdict"),
    [
        ("import time\nwhile time.process_time() < 0.3: pass", ["--time-limit", "0.1"], "TLE"),
        ("x = b'x' * (99 << 20)", ["--memory-limit", "32"], "MLE"),
        (
            "with open('a.out', 'w') as f: print(2 * int(open('a.in').read()), file=f)",
            ["--file-io", "a"],
            "AC",
        ),
    ],
)
def test_flags_override_the_problem(autocode, source, flags, verdict):
    assert (
        autocode("judge", "t", "a.py", "--json", *flags, files={"a.py": source}).json["results"][0]["verdict"]
        == verdict
    )


CYCLE = {"problem_name": "x", "subtasks": [{"name": "a", "points": 1, "tests": ["1"], "depends_on": ["a"]}]}


@pytest.mark.parametrize(
    ("args", "files", "cause"),
    [
        (["t", "a.py"], {"a.py": ""}, "a.py: the source is empty"),
        (["t", "a.py"], {"a.py": "x" * 300_000}, "a.py: the source is larger"),
        (["t", "a.cpp"], {"a.cpp": "\x7fELF\0"}, "a.cpp: this is a binary file"),
        (["t", "a.xyz"], {"a.xyz": "1"}, "a.xyz: its name does not tell its language"),
        (["t", "a.hs"], {"a.hs": "1"}, "'haskell' is not a language that we judge"),
        (["t", "missing.py"], {}, "missing.py: No such file"),
        (["nowhere", "plus.py"], {}, "nowhere"),
        (["t", "plus.py"], {"t/3.in": "3"}, "3.in"),
        (["p", "plus.py"], {"p/autocode.json": "{"}, "autocode.json"),
        (
            ["p", "plus.py"],
            {"p/autocode.json": json.dumps(CYCLE), "p/tests/1.in": "1", "p/tests/1.ans": "1"},
            "cycle",
        ),
        (["t", "plus.py", "--file-io", "../a"], {}, "--file-io"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_bad_input_is_one_message_and_exit_2(autocode, args, files, cause):
    result = autocode("judge", *args, "--json", files=files)
    assert (result.returncode, result.stdout, result.stderr.count("error:")) == (2, "", 1)
    assert cause in result.stderr


def test_a_judge_error_is_exit_3(autocode):
    manifest = {"problem_name": "x", "special_judge": True, "stress_comparison": "checker"}
    files = {"p/autocode.json": json.dumps(manifest), "p/files/checker.cpp": "int main() { return 3; }"}
    result = autocode(
        "judge", "p", "plus.py", "--json", files=files | {"p/tests/1.in": "1", "p/tests/1.ans": "1"}
    )
    assert (result.returncode, result.json["results"][0]["verdict"]) == (3, "JE")


def test_doctor_reports_the_self_test_and_each_language(autocode):
    result = autocode("doctor", "--json", AUTOCODE_SANDBOX="landlock")
    checks = result.json["checks"]
    assert (result.returncode, result.json["sandbox"]) == (0, "landlock")
    assert (checks["sandbox"]["status"], checks["cpp20"]["status"], checks["python3"]["status"]) == (
        "ok",
    ) * 3


def test_doctor_says_how_to_mend_a_host_without_a_compiler(autocode, tmp_path):
    result = autocode("doctor", PATH="/nowhere", XDG_CACHE_HOME=str(tmp_path / "aids"), COLUMNS="300")
    assert (result.returncode, "apt-get install g++" in result.stdout) == (3, True)


def test_import_publishes_what_passes_its_gates_and_is_all_or_nothing(autocode):
    legacy = {
        "old/problem.yaml": "name: Old\n",
        "old/data/secret/1.in": "1\n",
        "old/data/secret/1.ans": "2\n",
        "old/input_validators/check.py": "exit(42)",
        "old/submissions/accepted/a.py": "print(2)",
    }
    count = [
        "manage",
        "shell",
        "-v0",
        "-c",
        "from problems.models import Problem; print(Problem.objects.count())",
    ]
    assert autocode("import", "t", "broken", files={"broken/autocode.json": "{"}).returncode == 2
    assert autocode(*count).stdout == "0\n"

    first = autocode("import", "t", "old", "--json", files=legacy)
    assert [(each["slug"], each["revision"]) for each in first.json["problems"]] == [("t", 1), ("old", 1)]
    assert "time limit of 1 s is derived" in first.stderr
    changes = {"t/1.out": "3\n", "old/input_validators/check.py": "exit(43)"}
    again, refused = autocode("import", "t", "old", "--json", files=legacy | changes).json["problems"]
    assert (again["slug"], again["revision"], refused["revision"]) == ("t", 2, None)
    assert "The gate validator has failed" in refused["message"]
