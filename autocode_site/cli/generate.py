from pathlib import Path
from typing import Annotated

import typer

from autocode_site.cli import options
from autocode_site.cli.faults import fault_as_json, show_fault
from autocode_site.cli.output import Exit, changing_progress, print_json, remark, safe, stdout, table
from judge.steps import Context, run_to_end
from judge.store import BlobStore, FolderResults
from problems.faults import command_line
from problems.formats import read_problem
from problems.generation.folder import Folder
from problems.generation.making import MAX_COUNT, generate
from problems.generation.result import apply
from problems.spec import ProblemSpec


def generate_tests(
    path: Annotated[Path, typer.Argument(metavar="DIR", help="A folder in the AutoCode layout.")],
    count: Annotated[
        int | None, typer.Option(min=1, max=MAX_COUNT, help="Fill up to this many tests.")
    ] = None,
    timeout: Annotated[
        int | None, typer.Option(min=1, metavar="SECONDS", help="Stop after this long.")
    ] = None,
    afresh: Annotated[bool, typer.Option("--afresh", help="Reuse nothing from earlier runs.")] = False,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    file_io: options.FileIo = None,
    as_json: options.AsJson = False,
) -> None:
    """Make a problem's tests from its case plan, and write them into its folder."""
    config, folder = options.load_config(), Folder(path)
    blobs = options.scratch_blobs(config)
    reading = read_problem(path, blobs, unfinished=True)
    spec = options.Overrides(time_limit, memory_limit, file_io).apply(reading.spec)
    folder.require_unedited(spec, blobs)
    with options.open_engine(config, blobs) as engine, changing_progress() as report:
        context = Context(
            engine, FolderResults(config.cache / "results"), options.job_count(jobs), report=report
        )
        generated = run_to_end(generate(spec, count=count, timeout=timeout, afresh=afresh), context)
    fault, after = generated.fault, apply(spec, generated)
    changed = [] if fault else folder.write(spec, after, blobs)
    for note in (*reading.notes, *generated.notes):
        remark(note)
    message = fault.message if fault else f"Tests: {len(after.tests)}. Files changed: {len(changed)}."
    if as_json:
        tests = [
            {
                "name": test.name,
                "type": test.type,
                "command": test.recipe and [test.recipe.generator, *test.recipe.args],
            }
            for test in after.tests
        ]
        print_json(
            {
                "passed": not fault,
                "message": message,
                "tests": tests,
                "changed": changed,
                "fault": fault_as_json(fault),
            }
        )
    elif fault:
        show_fault(fault)
        stdout.print("\nNothing was written.")
    else:
        _show(after, blobs)
        stdout.print(f"\n{message}")
    if fault:
        raise typer.Exit(Exit.FELL_SHORT)


def _show(spec: ProblemSpec, blobs: BlobStore) -> None:
    rows = table("Test", "Case", "Type", "Bytes>", "Command")
    for test in spec.tests:
        size = blobs.path(test.input or "").stat().st_size
        command = safe(command_line(test.recipe)) if test.recipe else ""
        rows.add_row(test.name, test.case or "", test.type or "", f"{size:,}", command)
    stdout.print(rows)
