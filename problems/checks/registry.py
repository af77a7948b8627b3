"""Every check, in the order in which a problem is made."""

from problems.checks import (
    answer_consistency,
    bounds,
    checker_self_test,
    complexity,
    duplicate_inputs,
    file_count,
    generator_determinism,
    interactor_self_test,
    limit_ratio,
    limit_semantics,
    no_empty,
    purpose_coverage,
    samples,
    scale_distribution,
    solutions,
    statement,
    stress,
    time_limit,
    validator,
    validator_self_test,
    wrong_solution_kill,
)
from problems.checks.base import Check

_IN_ORDER = (
    complexity.CHECK,
    validator_self_test.CHECK,
    interactor_self_test.CHECK,
    generator_determinism.CHECK,
    checker_self_test.CHECK,
    stress.CHECK,
    statement.CHECK,
    samples.CHECK,
    file_count.CHECK,
    no_empty.CHECK,
    validator.CHECK,
    answer_consistency.CHECK,
    limit_ratio.CHECK,
    limit_semantics.CHECK,
    wrong_solution_kill.CHECK,
    duplicate_inputs.CHECK,
    scale_distribution.CHECK,
    purpose_coverage.CHECK,
    solutions.CHECK,
    bounds.CHECK,
    time_limit.CHECK,
)
CHECKS: dict[str, Check] = {check.name: check for check in _IN_ORDER}
NAMES = tuple(CHECKS)
