"""Every check, in the order in which a problem is made. Each is the `CHECK` of the module of its name."""

from importlib import import_module
from importlib.util import find_spec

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
_MODULES = {
    name: import_module(f"{__package__}.{name}") for name in NAMES if find_spec(f"{__package__}.{name}")
}
CHECKS: dict[str, Check] = {name: each.CHECK for name, each in _MODULES.items() if hasattr(each, "CHECK")}
