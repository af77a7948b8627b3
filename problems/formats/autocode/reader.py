"""Reads a package in the AutoCode layout: 1.x, 2.0 or flat."""

from typing import TypeVar

from judge.task import Limits
from problems.formats.autocode.manifest import Manifest, read_manifest
from problems.formats.autocode.scenarios import read_scenarios
from problems.formats.autocode.solutions import read_solutions
from problems.formats.autocode.subtasks import score_tests
from problems.formats.autocode.testset import read_testset
from problems.formats.autocode.tools import read_tools
from problems.formats.intake import Intake
from problems.formats.markdown import read_markdown
from problems.formats.package import base_name
from problems.formats.sources import RUNNABLE
from problems.generation.keys import adopt
from problems.spec import (
    AuditGates,
    Checking,
    JuryProgram,
    PlannedCase,
    ProblemSpec,
    ProgramKind,
    QualityGates,
    Statement,
    StressProfile,
    StressSettings,
    TestSpec,
)

Gates = TypeVar("Gates", QualityGates, AuditGates)

_DERIVED_FILES = ("problem.xml",)  # the original tool's packer writes it from the rest


def read_autocode(intake: Intake, name: str) -> ProblemSpec:
    path, manifest = read_manifest(intake, name)
    tests, test_list = read_testset(intake, manifest)
    scoring, tests = score_tests(intake, path, manifest, tests)
    generators = {test.recipe.generator for test in tests if test.recipe}
    generators |= {each.generator for each in manifest.stress_profiles if each.generator}
    generators |= {case.generator for case in manifest.case_plan if case.generator}
    tools = read_tools(intake, manifest, generators)
    _check_generators(intake, generators, tools, tests)
    checking = _checking(intake, path, manifest, tools)
    _check_tool(intake, path, tools, "checker", is_used=checking.use_checker, finished=bool(tests))
    _check_tool(intake, path, tools, "interactor", is_used=checking.interactive, finished=bool(tests))
    solutions = read_solutions(intake, path, manifest, finished=bool(tests))
    statements = _read_statements(intake, manifest)
    intake.mark_used(*_DERIVED_FILES)
    spec = intake.build(
        ProblemSpec,
        path,
        title=manifest.problem_name,
        limits=Limits(
            time_ms=manifest.time_limit_ms,
            memory_mib=manifest.memory_limit_mb,
            stack_mib=manifest.stack_limit_mb,
            output_kib=manifest.output_limit_kb,
        ),
        checking=checking,
        statements=statements,
        programs=solutions + tools,
        case_plan=_case_plan(intake, path, manifest),
        tests=tests,
        scoring=scoring,
        constraints=manifest.constraints,
        scenarios=read_scenarios(intake, test_list.invalid_tests or []),
        generation=test_list.generation,
        stress=_stress(intake, path, manifest),
        profile=manifest.profile,
        quality_gates=_gates(QualityGates, manifest.quality_gates),
        audit_gates=_gates(AuditGates, manifest.audit_gates),
        waivers=manifest.waivers,
        resources=intake.store_the_rest(),
        metadata={} if manifest.difficulty is None else {"difficulty": manifest.difficulty},
    )
    return adopt(spec)


def _checking(intake: Intake, path: str, manifest: Manifest, tools: list[JuryProgram]) -> Checking:
    for tool in tools:
        if tool.kind in ("checker", "interactor") and path not in intake.package:
            raise intake.package.error(path, f"is missing, so nothing says how {tool.path} is used")
    use_checker = manifest.in_checker_mode
    dialect = next((tool.protocol for tool in tools if tool.kind == "interactor"), "testlib")
    if use_checker and manifest.interactive and dialect != "testlib":
        intake.note(f"The checker is not used: an interactor of the {dialect} dialect leaves it no output.")
        use_checker = False
    has_checker = any(tool.kind == "checker" for tool in tools)
    wants_checker = has_checker or manifest.special_judge or manifest.stress_comparison == "checker"
    if wants_checker and not manifest.in_checker_mode and (has_checker or not manifest.interactive):
        intake.note(
            f'No checker is used: for that, {path} must say both "special_judge": true and '
            '"stress_comparison": "checker".'
        )
    return Checking(
        comparator=manifest.comparator,
        use_checker=use_checker,
        interactive=manifest.interactive,
        score_unit=manifest.score_unit,
        input_file=manifest.input_file,
        output_file=manifest.output_file,
    )


def _check_tool(
    intake: Intake, path: str, tools: list[JuryProgram], kind: ProgramKind, *, is_used: bool, finished: bool
) -> None:
    tool = next((tool for tool in tools if tool.kind == kind), None)
    if not is_used:
        if tool and kind == "interactor":
            intake.note(f'{tool.path} is not used: {path} does not say "interactive": true.')
    elif tool is None and finished:
        raise intake.package.error(f"files/{kind}.cpp", f"is missing, though {path} asks for it")
    elif tool is None:
        intake.note(f"files/{kind}.cpp does not exist yet.")
    elif tool.program.language not in RUNNABLE:
        cause = f"is in {tool.program.language}, which cannot be run, and judging needs it"
        raise intake.package.error(tool.path, cause)


def _check_generators(
    intake: Intake, named: set[str], tools: list[JuryProgram], tests: list[TestSpec]
) -> None:
    for name in sorted(named - {tool.name for tool in tools if tool.kind == "generator"}):
        for test in tests:
            if test.recipe and test.recipe.generator == name:
                cause = f"is missing, though the command of test {test.name!r} runs it"
                raise intake.package.error(f"files/{name}.cpp", cause)
        intake.note(f"The case plan names the generator {name!r}, which does not exist yet.")


def _read_statements(intake: Intake, manifest: Manifest) -> list[Statement]:
    statement_path = _find_text(intake, manifest.statement_path)
    tutorial_path = _find_text(intake, manifest.tutorial_path)
    if statement_path is None:
        intake.note(f"There is no statement: {manifest.statement_path} does not exist.")
    text, images = read_markdown(intake, statement_path) if statement_path else ("", ())
    # The tutorial's images stay among the private resources: they may give the solution away.
    tutorial = intake.prose(tutorial_path) if tutorial_path else ""
    return [Statement(text=text, tutorial=tutorial, files=images)] if text or tutorial else []


def _find_text(intake: Intake, stated: str) -> str | None:
    """The flat layout keeps it in the root. Elsewhere a README.md in the root is the author's own."""
    is_flat = "statements" not in intake.package.folders and "solutions" not in intake.package.folders
    places = (stated, base_name(stated)) if is_flat else (stated,)
    return next((place for place in places if place in intake.package), None)


def _case_plan(intake: Intake, path: str, manifest: Manifest) -> list[PlannedCase]:
    return [
        intake.build(
            PlannedCase, path, **case.model_dump(include=set(PlannedCase.model_fields), exclude_none=True)
        )
        for case in manifest.case_plan
    ]


def _gates(model: type[Gates], stated: Gates | None) -> Gates:
    """Without the keys of other tools."""
    return model(**stated.model_dump(include=set(model.model_fields))) if stated else model()


def _stress(intake: Intake, path: str, manifest: Manifest) -> StressSettings:
    profiles = [
        intake.build(
            StressProfile,
            path,
            name=entry.name,
            rounds=entry.trials,
            types=entry.types or [entry.generator_args.type],
            generator=entry.generator,
            args=entry.generator_args.extra_args,
            **entry.generator_args.model_dump(exclude={"type", "extra_args"}),
        )
        for entry in manifest.stress_profiles
    ]
    both_ways = manifest.in_checker_mode and manifest.stress_checker_bidirectional
    return StressSettings(profiles=tuple(profiles), both_ways=both_ways)
