from typing import Annotated, Any

import typer
from rich.text import Text

from autocode_site.cli import options
from autocode_site.cli.faults import fault_as_json, show_fault
from autocode_site.cli.judge import read_source
from autocode_site.cli.output import Exit, changing_progress, coloured, print_json, safe, stdout, table
from judge.errors import InputError
from judge.steps import Context, run_to_end
from judge.store import BlobStore, FolderResults
from problems.formats.package import printable
from problems.spec import JuryProgram
from problems.stress.profiles import profiles_of
from problems.stress.running import Stressed, lack_for_stress, stress

_MOST_BYTES = 32 << 20  # of each file in the JSON


def stress_test(
    problem: options.ProblemPath,
    rounds: Annotated[
        int | None, typer.Option(min=1, max=10_000_000, help="Default: 1000, or the profiles'.")
    ] = None,
    n_max: Annotated[
        int | None, typer.Option(min=1, help="The largest n. Default: 100, or the profiles'.")
    ] = None,
    solution: Annotated[
        str | None, typer.Option(metavar="FILE", help="Stress it against the main solution.")
    ] = None,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    file_io: options.FileIo = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare the main solution with the brute force on many small inputs."""
    config = options.load_config()
    blobs, suspect = options.scratch_blobs(config), None
    if solution is not None:
        name, program = printable(solution)[-200:], read_source(solution, None, blobs)
        suspect = JuryProgram(kind="solution", name=name, path=name, program=program)
    spec = options.load_problem(problem, blobs, options.Overrides(time_limit, memory_limit, file_io))
    if lack := lack_for_stress(spec, has_suspect=suspect is not None):
        raise InputError(f"{problem}: cannot be stressed yet. {lack}")
    try:
        profiles_of(spec, rounds, n_max)
    except InputError as error:
        raise InputError(f"{problem}: {error}") from None
    with options.open_engine(config, blobs) as engine, changing_progress() as report:
        context = Context(
            engine, FolderResults(config.cache / "results"), options.job_count(jobs), report=report
        )
        result = run_to_end(stress(spec, rounds=rounds, n_max=n_max, suspect=suspect), context)
    if as_json:
        print_json(_as_json(result, blobs))
    else:
        _show(result)
    if not result.passed:
        raise typer.Exit(Exit.FELL_SHORT)


def _as_json(result: Stressed, blobs: BlobStore) -> dict[str, Any]:
    def text(digest: str | None) -> str:
        if digest is None:
            return ""
        with blobs.path(digest).open("rb") as file:
            return file.read(_MOST_BYTES).decode(errors="backslashreplace")

    found = result.counterexample
    return {
        "passed": result.passed,
        "rounds": result.rounds,
        "inconclusive": result.inconclusive,
        "seconds": round(result.seconds, 3),
        "counterexample": found
        and {part: text(getattr(found, part)) for part in ("input", "expected", "actual")},
        "message": result.message,
        "fault": fault_as_json(result.fault),
    }


def _show(result: Stressed) -> None:
    if result.profiles:
        rows = table("Profile", "n up to>", "Rounds>", "Inconclusive>")
        for each in result.profiles:
            rows.add_row(each.name, f"{each.n_max:,}", f"{each.rounds}/{each.wanted}", str(each.inconclusive))
        stdout.print(rows, "")
    if result.fault:
        show_fault(result.fault)
    else:
        summary = f": {safe(result.message)} It took {result.seconds:.1f} s."
        stdout.print(
            Text.assemble(coloured("warning" if result.warning else "passed"), summary), soft_wrap=True
        )
