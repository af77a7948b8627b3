import pytest

from judge.steps import Context
from judge.store import FolderResults
from problems.running import Bench
from tests.sound_package import gates_of, run_gates
from tests.tiny_problem import Problem


@pytest.fixture
def work(engine, tmp_path):
    """What a step is given. The name `context` is taken by Playwright."""
    return Context(engine, FolderResults(tmp_path / "results"), threads=2)


@pytest.fixture
def problem(engine):
    return Problem(engine)


@pytest.fixture
def check(work):
    def check(name, spec):
        run_gates(work.engine, work.results, spec, [name], threads=2)
        return gates_of(spec, work.results)[name].finding

    return check


@pytest.fixture
def generator_runs(monkeypatch):
    runs, generate = [], Bench.generate

    def record(bench, generator, args):
        runs.append(args)
        return generate(bench, generator, args)

    monkeypatch.setattr(Bench, "generate", record)
    return runs
