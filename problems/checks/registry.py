"""Every check, in the order in which a problem is made. Each is the `CHECK` of the module of its name."""

from importlib import import_module

from problems.checks.base import Check

NAMES = (
    "complexity",
    "validator_self_test",
    "interactor_self_test",
    "generator_determinism",
    "checker_self_test",
    "stress",
    "statement",
    "samples",
    "file_count",
    "no_empty",
    "validator",
    "answer_consistency",
    "limit_ratio",
    "limit_semantics",
    "wrong_solution_kill",
    "duplicate_inputs",
    "scale_distribution",
    "purpose_coverage",
    "solutions",
    "bounds",
    "time_limit",
)
CHECKS: dict[str, Check] = {name: import_module(f"problems.checks.{name}").CHECK for name in NAMES}
