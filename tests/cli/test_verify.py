import pytest
from typer.testing import CliRunner

from autocode_site.cli.main import app
from judge import judging
from problems.checks.registry import NAMES
from tests.sound_package import Package, ask_command, run_command, summing


@pytest.fixture
def package(tmp_path):
    return Package(tmp_path / "sum")


@pytest.fixture
def verify(home, package):
    return lambda *args: ask_command(home, "verify", package.folder, "--json", *args)


def test_every_check_is_reported_and_the_profile_decides_what_fails(package, verify):
    package.test("04", "4", [10**9 - 1] * 1000)
    before = sorted(package.folder.rglob("*"))
    code, report = verify()
    assert (code, report["passed"], report["time_limit_ms"]) == (0, True, 200)
    assert tuple(report["checks"]) == NAMES
    assert (report["checks"]["bounds"]["status"], report["checks"]["stress"]["status"]) == (
        "warning",
        "skipped",
    )
    assert [(each["verdict"], each["as_expected"]) for each in report["solutions"]] == [
        ("AC", True),
        ("WA", True),
    ]
    assert sorted(package.folder.rglob("*")) == before
    code, report = verify("--only", "bounds")
    assert (code, list(report["checks"]), report["checks"]["bounds"]["status"]) == (1, ["bounds"], "failed")


def test_a_gate_is_waived_by_the_key_that_verify_prints(package, verify):
    package.edit("statements/README.md", r"1\,000", "999")
    code, report = verify()
    assert code == 1
    package.set(
        waivers=[{"gate": "statement", "key": report["checks"]["statement"]["key"], "reason": "Meant."}]
    )
    code, report = verify()
    assert (code, report["checks"]["statement"]["message"]) == (0, "Waived: Meant.")


def test_people_see_the_evidence(home, package):
    package.write("tests/01.ans", "[red]5\n")
    done = run_command(home, "verify", package.folder, "--only", "answer_consistency")
    assert done.returncode == 1
    assert "solutions/sol.c gets WA on test 01" in done.stdout
    assert "    [red]5" in done.stdout


def test_a_missing_answer_is_a_failed_check(package, verify):
    (package.folder / "tests/02.ans").unlink()
    code, report = verify()
    assert (code, report["checks"]["file_count"]["status"]) == (1, "failed")
    assert "02.ans" in report["checks"]["file_count"]["message"]


def test_an_unknown_check_is_bad_input(home, package):
    done = run_command(home, "verify", package.folder, "--only", "solutions,nonsense")
    assert done.returncode == 2
    assert "'nonsense'" in done.stderr


@pytest.mark.parametrize("flags", [[], ["--afresh"]])
def test_deriving_the_time_limit_does_not_run_a_solution_twice(tmp_path, monkeypatch, flags):
    files = {"problem.yaml": "name: Sum\n", "submissions/accepted/sol.c": summing()}
    files |= {"data/secret/1.in": "2\n3 4\n", "data/secret/1.ans": "7\n"}
    for path, text in files.items():
        (tmp_path / "icpc" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "icpc" / path).write_text(text)
    runs, run_batch = [], judging.run_batch
    monkeypatch.setattr(judging, "run_batch", lambda *args: runs.append(args) or run_batch(*args))
    monkeypatch.setenv("AUTOCODE_HOME", str(tmp_path / "home"))
    done = CliRunner().invoke(
        app, ["verify", str(tmp_path / "icpc"), "--only", "solutions", "--json", *flags]
    )
    assert (done.exit_code, len(runs)) == (0, 1)
    assert '"time_limit_ms": 1000' in done.stdout
