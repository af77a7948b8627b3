from typing import get_args

import pytest

from judge.steps import run_to_end
from problems.checks.gates import refusal, survey
from problems.generation.making import generate
from problems.generation.result import apply
from problems.spec import ProgramKind, Role, StressProfile
from problems.starters import starter, template
from tests.sound_package import run_gates


@pytest.mark.parametrize("kind", ["checker", "interactive"])  # the tutorial takes the plain one through
def test_a_starter_passes_every_gate_once_it_is_generated(engine, work, kind):
    spec = starter(kind, "A *new* one", engine.blobs)
    assert spec.statement.text.startswith("# A \\*new\\* one\n")
    few = StressProfile(name="few", rounds=40, types=["tiny", "random", "extreme", "tle"])
    spec = spec.replace(stress=spec.stress.replace(profiles=[few]))
    spec = apply(spec, run_to_end(generate(spec), work))
    run_gates(engine, work.results, spec, threads=2)
    assert refusal(spec, work.results) is None
    gates = survey(spec, work.results, full_audit=True)
    unmet = {gate.name: gate.message for gate in gates if gate.finding and gate.state != "passed"}
    assert unmet.keys() <= {"complexity"}  # advice, from timings


def test_there_is_a_template_of_every_program(engine):
    assert [template(kind, engine.blobs).kind for kind in get_args(ProgramKind)] == list(
        get_args(ProgramKind)
    )
    roles = list(get_args(Role))
    assert [template("solution", engine.blobs, role=role).role for role in roles] == roles
