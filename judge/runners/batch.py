"""A program that reads one input and writes one output, on standard streams or in named files."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from judge.folders import require_free_space
from judge.languages.cache import Executable
from judge.results import Decision
from judge.runners.commands import command_for, failure_of
from judge.runners.jury import Jury
from judge.sandbox.box import collect, link
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Slot
from judge.sandbox.protocol import Outcome, Stop
from judge.task import Case, Limits
from judge.text import printable
from judge.verdicts import Verdict


@dataclass(frozen=True)
class Streams:
    """What a run has left in its box."""

    outcome: Outcome
    output: Path | None  # None: the named file was not made
    stdout: Path
    folder: Path
    input_file: str | None
    output_file: str | None

    def missing_output(self) -> Decision | None:
        if self.output:
            return None
        hint = message = f"No output file was made: the answer must go into {self.output_file}."
        if others := sorted(file.name for file in self.folder.iterdir() if file.name != self.input_file):
            # A program chooses these names, and could spell out a hidden test with them.
            hint += " The program wrote a file with another name."
            message += f" The program wrote {printable(', '.join(others).encode(errors='replace'), 100)}."
        elif self.stdout.stat().st_size:
            hint = message = f"{hint} The program wrote to standard output."
        return Decision(verdict=Verdict.WA, message=message, hint=hint)


@contextmanager
def run_on_input(
    sandbox: Sandbox,
    executable: Executable,
    limits: Limits,
    given: Path | None,
    args: Sequence[str] = (),
    input_file: str | None = None,
    output_file: str | None = None,
) -> Iterator[Streams]:
    """The files last until the block ends."""
    with sandbox.box.scratch() as streams, sandbox.box.scratch() as folder:
        stdin, stdout, extra_bytes = None, streams / "stdout", 0
        if given and input_file:
            # A copy, since `fstream` opens for writing even when it only reads.
            copy = shutil.copyfile(given, folder / input_file)
            copy.chmod(0o666)
            extra_bytes = copy.stat().st_size
        elif given:
            stdin = link(given, streams / "stdin")  # a program can ask for this path, so not the store's
        writable = bool(input_file or output_file)
        command = command_for(
            executable, sandbox, folder, limits, args=args, writable=writable, extra_bytes=extra_bytes
        )
        outcome = sandbox.run(command, stdin, stdout)

        output = collect(folder / output_file if output_file else stdout)
        if output and not outcome.stop and output.stat().st_size > command.budget.file_bytes:
            outcome = replace(outcome, stop=Stop.OUTPUT)
        yield Streams(outcome, output, stdout, folder, input_file, output_file)


def run_batch(
    slot: Slot, jury: Jury, solution: Executable, test: Case, look: Callable[[Streams], None] | None = None
) -> tuple[Decision, Outcome]:
    """`look` is shown the files before they go."""
    task, given = jury.task, jury.blobs.path(test.input)
    with run_on_input(slot.main, solution, task.limits, given, (), task.input_file, task.output_file) as run:
        decision = failure_of(run.outcome, solution, task.limits) or run.missing_output()
        if decision is None:
            assert run.output is not None
            decision = jury.check(slot.jury, test, run.output)
        if decision.verdict is not Verdict.AC:
            require_free_space(run.folder)
        if look:
            look(run)
    return decision, run.outcome
