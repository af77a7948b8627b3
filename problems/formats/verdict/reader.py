"""Reads a Verdict problem. Its tests and its testlib.h may lie outside its folder, in the workspace."""

import posixpath
from dataclasses import dataclass

from pydantic import JsonValue

from judge.store import BlobStore
from judge.task import Comparator, Limits
from problems.formats.documents import load_json, validate
from problems.formats.intake import Intake
from problems.formats.package import Package, base_name, inner_path
from problems.formats.sources import RUNNABLE, file_program, source_language
from problems.formats.verdict.layout import SETTINGS, beside_problems
from problems.formats.verdict.settings import LimitSettings, ProblemSettings
from problems.formats.verdict.subtasks import read_scoring
from problems.formats.verdict.testset import data_folder, scan_tests, store_tests
from problems.spec import Checking, JuryProgram, ProblemSpec

_MEMORY_FOR_ZERO_MIB = 2048


@dataclass(frozen=True)
class VerdictProblem:
    spec: ProblemSpec
    notes: tuple[str, ...]
    source_folder: str | None  # sourceDir


def read_verdict(whole: Package, root: str, name: str, blobs: BlobStore) -> VerdictProblem:
    """`root` is the problem's folder in `whole`."""
    intake = Intake(_with_shared_testlib(whole, root), blobs)
    settings = validate(intake, SETTINGS, ProblemSettings, load_json(intake, SETTINGS))
    folder = data_folder(whole, root, settings.dataDir)
    data = Intake(whole.rooted_at(folder), blobs)
    listed = settings.tests or scan_tests(data)
    if not listed:
        intake.note(f"Found no tests, such as 1.in with 1.out, in {data.package.label}.")
    scoring, tests = read_scoring(intake, settings.subtasks, listed), store_tests(data, listed)
    left_over = set(data.unused(data.package.files))
    stored = {entry for path, entry in data.package.files.items() if path not in left_over}
    intake.mark_used(*(path for path, entry in intake.package.files.items() if entry in stored))
    checking, programs = _checking(intake, settings)
    spec = intake.build(
        ProblemSpec,
        SETTINGS,
        title=settings.name.strip() or settings.id or name,
        limits=_limits(intake, settings.limits),
        checking=checking,
        programs=programs,
        tests=tests,
        scoring=scoring,
        profile="tests_only",
        metadata=_kept_settings(settings),
        resources=intake.store_the_rest(),
    )
    return VerdictProblem(spec, intake.notes + data.notes, settings.sourceDir)


def _with_shared_testlib(whole: Package, root: str) -> Package:
    own, shared = whole.rooted_at(root), beside_problems(root, "testlib/testlib.h")
    if shared is None or shared not in whole:
        return own
    return Package(own.label, {"extra/testlib.h": whole.files[shared], **own.files})


def _limits(intake: Intake, limits: LimitSettings) -> Limits:
    for key, value in limits:
        if value == 0:
            intake.note(f"{SETTINGS}: limits.{key} is 0, so a generous limit applies.")
    return intake.build(
        Limits,
        SETTINGS,
        time_ms=limits.timeMs,
        memory_mib=limits.memoryMb or _MEMORY_FOR_ZERO_MIB,
        stack_mib=limits.stackMb or None,
        output_kib=limits.outputKb or Limits().output_kib,
    )


def _checking(intake: Intake, settings: ProblemSettings) -> tuple[Checking, list[JuryProgram]]:
    stated = settings.comparator
    if settings.type == "interactive" and stated.mode != "interactive":
        intake.note(f"{SETTINGS}: the type is interactive, but comparator.mode, {stated.mode}, decides.")
    if stated.mode == "spj":
        return Checking(use_checker=True), [_program(intake, "spj", stated.spj)]
    if stated.mode == "interactive":
        return Checking(interactive=True), [_program(intake, "interactor", stated.interactor)]
    if stated.mode == "real":
        return Checking(
            comparator=Comparator(kind="float", absolute=stated.absEps, relative=stated.relEps)
        ), []
    return Checking(), []


def _program(intake: Intake, key: str, written: str) -> JuryProgram:
    path = inner_path(written)
    if not path or path not in intake.package:
        cause = f"is {written!r}, which is not a file of the problem" if written else "must name a source"
        raise intake.package.error(SETTINGS, f"comparator.{key} {cause}")
    language = source_language(intake, path)
    if language not in RUNNABLE:
        raise intake.package.error(path, "is not a source in a language that we run")
    program = file_program(intake, path, "cpp17" if language == "cpp20" else language, ["extra"])
    # testlib opens its second argument for writing, and Verdict passes the answer there.
    source = intake.package.read(path)
    is_testlib = key == "spj" or (b"registerInteraction" in source and b"argv[2]" not in source)
    return intake.build(
        JuryProgram,
        path,
        kind="checker" if key == "spj" else "interactor",
        name=posixpath.splitext(base_name(path))[0],
        path=path,
        program=program,
        protocol="testlib" if is_testlib else "verdict",
    )


def _kept_settings(settings: ProblemSettings) -> dict[str, JsonValue]:
    kept = settings.model_dump(include={"sourceDir", "answerDir"}, exclude_none=True)
    kept |= settings.model_extra or {}
    if names := {subtask.id: subtask.name for subtask in settings.subtasks if subtask.name}:
        kept["subtaskNames"] = names
    return {"verdict": kept} if kept else {}
