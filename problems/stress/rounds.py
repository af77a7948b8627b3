"""One round: generate, validate, run both solutions, compare.

A round is a few programs of a millisecond each, so our own work would soon outweigh theirs. A `Table`
therefore keeps its slot, folders and commands for many rounds, and stores no file unless one fails.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from judge.checkers.compare import compare
from judge.folders import require_free_space
from judge.languages.cache import Executable
from judge.results import Decision
from judge.runners.batch import run_on_input
from judge.runners.commands import command_for, failure_of
from judge.sandbox.box import collect, link
from judge.sandbox.pool import Slot
from judge.sandbox.protocol import Command, Outcome
from judge.task import Limits
from judge.verdicts import Verdict
from problems.faults import Fault, FaultFound, command_line, is_lasting
from problems.formats.text import clean_text
from problems.generation.commands import generator_named
from problems.referee import Referee, built
from problems.running import PRINTED_NOTHING, Bench, preview, read_validation, store, validators_of
from problems.spec import JuryProgram, ProblemSpec, Recipe

_TOOL_MS = 10_000
_INPUT_KIB = 32_768  # it is read whole


@dataclass(frozen=True)
class Pairing:
    """Who is compared with whom."""

    spec: ProblemSpec
    bench: Bench
    referee: Referee
    suspect: JuryProgram
    trusted: JuryProgram | None  # None only in an interactive problem, where the interactor decides

    @property
    def tool_limits(self) -> Limits:
        usual = self.bench.tool_limits
        return usual.replace(time_ms=min(usual.time_ms, _TOOL_MS), output_kib=_INPUT_KIB)

    @contextmanager
    def table(self) -> Iterator["Table"]:
        with self.bench.slot() as slot, slot.main.box.scratch() as files, slot.main.box.scratch() as folder:
            yield Table(self, slot, files, folder)


@dataclass(frozen=True)
class Round:
    fault: Fault | None = None
    is_inconclusive: bool = False
    fingerprint: str = ""  # of the input
    suspect_ms: int = 0
    trusted_ms: int = 0


@dataclass(frozen=True)
class _Attempt:
    failure: Decision | None
    cpu_ms: int
    output: Path | None = None


class Table:
    """No program may open `files`: each sees only its own streams, and its empty working folder."""

    def __init__(self, pairing: Pairing, slot: Slot, files: Path, folder: Path) -> None:
        self._pairing, self._spec, self._bench = pairing, pairing.spec, pairing.bench
        self._slot, self._files, self._folder = slot, files, folder
        self._given = files / "input"
        self._tool_limits = pairing.tool_limits
        self._validators = validators_of(self._spec)
        self._commands: dict[int, tuple[Executable, Command]] = {}

    def play(self, recipe: Recipe) -> Round:
        try:
            fingerprint = self._generate(recipe)
        except FaultFound as found:
            require_free_space(self._files)
            return Round(found.fault)
        outputs: dict[str, Path | None] = {}
        try:
            self._validate(recipe)
            return replace(self._compete(recipe, outputs), fingerprint=fingerprint)
        except FaultFound as found:
            require_free_space(self._files)
            files = {name: file for name, file in {"input": self._given, **outputs}.items() if file}
            digests = {name: store(self._bench.blobs, file) for name, file in files.items()}
            previews = {name: preview(file) for name, file in files.items()}
            return Round(found.fault.replace(recipe=recipe, previews=previews, **digests))

    def _generate(self, recipe: Recipe) -> str:
        generator = generator_named(self._spec, recipe.generator)
        executable, outcome = self._run(generator, self._tool_limits, None, self._given, recipe.args)
        if failure := failure_of(outcome, executable, self._tool_limits):
            raise FaultFound(Fault.of_generator(recipe, failure.verdict, failure.message))
        content = self._given.read_bytes()
        if not content.strip():
            raise FaultFound(Fault.of_generator(recipe, Verdict.WA, PRINTED_NOTHING))
        if (b"\r" in content or not content.endswith(b"\n")) and content.isascii():
            self._given.write_bytes(clean_text(content))
        collect(self._given)
        return hashlib.sha256(content).hexdigest()[:12]

    def _validate(self, recipe: Recipe) -> None:
        for validator in self._validators:
            said = self._files / "validation"
            executable, outcome = self._run(validator, self._tool_limits, self._given, said)
            found = read_validation(validator, executable, self._tool_limits, outcome, said)
            if found.status != "valid":
                raise FaultFound(Fault.of_validator(found, f"the input of `{command_line(recipe)}`"))

    def _compete(self, recipe: Recipe, outputs: dict[str, Path | None]) -> Round:
        suspect, trusted = self._pairing.suspect, self._pairing.trusted
        ours = self._attempt(suspect, "actual")
        theirs = self._attempt(trusted, "expected") if trusted else _Attempt(None, 0)
        outputs.update(actual=ours.output, expected=None if theirs.failure else theirs.output)
        if trusted and theirs.failure and not _is_excused(trusted, theirs.failure, self._spec):
            raise _fault("solution", trusted, theirs.failure, recipe)
        if ours.failure:
            raise _fault("difference", suspect, ours.failure, recipe)
        if theirs.failure and theirs.failure.verdict is Verdict.TLE:
            return Round(is_inconclusive=True, suspect_ms=ours.cpu_ms)
        if trusted and ours.output and theirs.output:
            if objection := self._judge(ours.output, theirs.output):
                raise _fault("difference", suspect, objection, recipe)
            if self._spec.stress.both_ways and (objection := self._judge(theirs.output, ours.output)):
                raise _fault("solution", trusted, objection, recipe)
        return Round(suspect_ms=ours.cpu_ms, trusted_ms=theirs.cpu_ms)

    def _attempt(self, solution: JuryProgram, name: str) -> _Attempt:
        checking, limits, output = self._spec.checking, self._spec.limits, self._files / name
        if checking.interactive:
            output.touch()  # the interactor's answer file
            executable = built(self._bench, solution)
            decision, outcome = self._pairing.referee.converse(self._slot, executable, self._given, output)
            return _Attempt(None if decision.verdict is Verdict.AC else decision, outcome.cpu_ms)
        if not (checking.input_file or checking.output_file):
            executable, outcome = self._run(solution, limits, self._given, output)
            return _Attempt(failure_of(outcome, executable, limits), outcome.cpu_ms, collect(output))
        executable = built(self._bench, solution)
        output.unlink(missing_ok=True)
        names = checking.input_file, checking.output_file
        with run_on_input(self._slot.main, executable, limits, self._given, (), *names) as run:
            failure = failure_of(run.outcome, executable, limits) or run.missing_output()
            return _Attempt(failure, run.outcome.cpu_ms, run.output and link(run.output, output))

    def _judge(self, output: Path, answer: Path) -> Decision | None:
        if self._spec.checking.use_checker and self._spec.stress.comparison != "exact":
            decision = self._pairing.referee.check(self._slot, self._given, output, answer)
            return None if decision.verdict is Verdict.AC else decision
        difference = compare(self._spec.checking.comparator, output, answer)
        return Decision(verdict=Verdict.WA, message=difference) if difference else None

    def _run(
        self, program: JuryProgram, limits: Limits, stdin: Path | None, stdout: Path, args: Sequence[str] = ()
    ) -> tuple[Executable, Outcome]:
        if id(program) not in self._commands:  # by identity: a program is slow to hash
            executable = built(self._bench, program)
            self._commands[id(program)] = (
                executable,
                command_for(executable, self._slot.main, self._folder, limits),
            )
        executable, command = self._commands[id(program)]
        if args:
            command = replace(command, argv=[*command.argv, *args])
        stdout.unlink(missing_ok=True)  # some file systems flush a file that is truncated and written again
        return executable, self._slot.main.run(command, stdin, stdout)


def _is_excused(trusted: JuryProgram, failure: Decision, spec: ProblemSpec) -> bool:
    """A brute force may be slow. If it is expected to, it may also ask an interactor too many questions."""
    if trusted.role != "brute" or failure.verdict is Verdict.TLE:
        return trusted.role == "brute"
    is_foreseen = any(failure.verdict in each.required for each in trusted.expected)
    return spec.checking.interactive and failure.verdict is Verdict.WA and is_foreseen


def _fault(
    kind: Literal["solution", "difference"], culprit: JuryProgram, decision: Decision, recipe: Recipe
) -> FaultFound:
    where = f"the input of `{command_line(recipe)}`"
    if decision.verdict is Verdict.JE:
        message = f"{culprit.path} cannot be judged on {where}. {decision.message}"
        return FaultFound(Fault(kind="checker", message=message, reusable=False))
    message = f"{culprit.path} gets {decision.verdict} on {where}: {decision.message}"
    return FaultFound(Fault(kind=kind, message=message, reusable=is_lasting(decision.verdict)))
