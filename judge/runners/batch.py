"""A program that reads one input and writes one output, on standard streams or in named files."""

import shutil
from dataclasses import replace
from pathlib import Path

from judge.folders import require_free_space
from judge.languages.cache import Executable
from judge.results import Decision
from judge.runners.commands import command_for, failure_of
from judge.runners.jury import Jury
from judge.sandbox.box import collect, link
from judge.sandbox.pool import Slot
from judge.sandbox.protocol import Outcome, Stop
from judge.task import Case, Task
from judge.text import printable
from judge.verdicts import Verdict


def run_batch(slot: Slot, jury: Jury, solution: Executable, test: Case) -> tuple[Decision, Outcome]:
    task, sandbox, given = jury.task, slot.main, jury.blobs.path(test.input)
    with sandbox.box.scratch() as streams, sandbox.box.scratch() as folder:
        stdin, stdout, extra_bytes = None, streams / "stdout", 0
        if task.input_file:
            # A copy, since `fstream` opens for writing even when it only reads.
            copy = shutil.copyfile(given, folder / task.input_file)
            copy.chmod(0o666)
            extra_bytes = copy.stat().st_size
        else:
            stdin = link(given, streams / "stdin")  # a program can ask for this path, so not the store's
        writable = bool(task.input_file or task.output_file)
        command = command_for(
            solution, sandbox, folder, task.limits, writable=writable, extra_bytes=extra_bytes
        )
        outcome = sandbox.run(command, stdin, stdout)

        output = collect(folder / task.output_file if task.output_file else stdout)
        if output and not outcome.stop and output.stat().st_size > command.budget.file_bytes:
            outcome = replace(outcome, stop=Stop.OUTPUT)
        decision = failure_of(outcome, solution, task.limits)
        if decision is None:
            decision = (
                jury.check(slot.jury, test, output) if output else _no_output_file(task, folder, stdout)
            )
        if decision.verdict is not Verdict.AC:
            require_free_space(folder)
    return decision, outcome


def _no_output_file(task: Task, folder: Path, stdout: Path) -> Decision:
    hint = message = f"No output file was made: the answer must go into {task.output_file}."
    if others := sorted(file.name for file in folder.iterdir() if file.name != task.input_file):
        # A program chooses these names, and could spell out a hidden test with them.
        hint += " The program wrote a file with another name."
        message += f" The program wrote {printable(', '.join(others).encode(errors='replace'), 100)}."
    elif stdout.stat().st_size:
        hint = message = f"{hint} The program wrote to standard output."
    return Decision(verdict=Verdict.WA, message=message, hint=hint)
