import pytest

from judge import judging
from judge.store import FolderResults
from tests.sound_package import Package, gates_of, run_gates


@pytest.fixture
def package(tmp_path):
    return Package(tmp_path / "sum")


@pytest.fixture
def results(tmp_path):
    return FolderResults(tmp_path / "results")


@pytest.fixture
def find(engine, package, results):
    """Runs one check on the package as it is now."""

    def find(name, spec=None):
        spec = spec or package.read(engine)
        run_gates(engine, results, spec, [name])
        return gates_of(spec, results)[name].finding

    return find


@pytest.fixture
def judged(monkeypatch):
    """The build, the test and the time limit of every run of a solution."""
    runs, run_batch = [], judging.run_batch

    def record(slot, jury, solution, test):
        runs.append((solution.folder, test.input, jury.task.limits.time_ms))
        return run_batch(slot, jury, solution, test)

    monkeypatch.setattr(judging, "run_batch", record)
    return runs
