"""Which gates a problem's profile requires. The other checks still run, and warn."""

from problems.checks.findings import Finding
from problems.spec import ProblemSpec


def required_gates(spec: ProblemSpec, *, full_audit: bool = False) -> set[str]:
    required = {"file_count"}
    # This gate also builds the checker and the interactor.
    if spec.profile == "full" or spec.solution("main") or is_judged_by_programs(spec):
        required.add("answer_consistency")
    if spec.profile == "imported":
        required |= {"validator", "solutions"}
    if spec.profile == "full":
        required |= _of_the_manifest(spec, full_audit or spec.audit_gates.require_full_audit)
    return required


def may_be_waived(name: str, finding: Finding | None) -> bool:
    """Nothing excuses a main solution that fails its tests; only one in a language that we cannot run."""
    return name != "answer_consistency" or (finding is not None and finding.status == "skipped")


def is_judged_by_programs(spec: ProblemSpec) -> bool:
    rules = (spec.scoring.root, *(group.rule for group in spec.scoring.groups))
    return spec.checking.use_checker or spec.checking.interactive or any(rule.grader for rule in rules)


def _of_the_manifest(spec: ProblemSpec, is_audited: bool) -> set[str]:
    quality, audit = spec.quality_gates, spec.audit_gates
    verified = quality.require_tests_verified
    switches = {
        "validator_self_test": audit.require_validator_self_test,
        "interactor_self_test": audit.require_interactor_self_test,
        "generator_determinism": verified and bool(spec.case_plan and spec.programs_of("generator")),
        "checker_self_test": audit.require_checker_self_test,
        "stress": quality.require_stress_passed,
        "statement": audit.require_statement_consistency,
        "samples": quality.require_validation_passed,
        "no_empty": verified,
        "validator": quality.require_validator_check,
        "limit_ratio": quality.min_limit_case_ratio > 0,
        "limit_semantics": quality.require_limit_semantics,
        "wrong_solution_kill": quality.require_wrong_solution_kill,
        "duplicate_inputs": is_audited,
        "scale_distribution": is_audited,
        "purpose_coverage": is_audited,
        "solutions": verified,
        "time_limit": verified,
    }
    return {name for name, is_on in switches.items() if is_on}
