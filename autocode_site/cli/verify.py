from typing import Annotated, Any

import typer
from rich.text import Text

from autocode_site.cli import options
from autocode_site.cli.output import Exit, coloured, points, print_json, progress, safe, stdout, table
from judge.errors import InputError
from problems.checks.solutions import Trial, summarise, try_solutions

CHECKS = ("solutions",)


def verify(
    problem: options.ProblemPath,
    only: Annotated[
        str | None, typer.Option(metavar="NAME,...", help=f"Checks to run: {', '.join(CHECKS)}.")
    ] = None,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    file_io: options.FileIo = None,
    as_json: options.AsJson = False,
) -> None:
    """Check a problem: judge its solutions against what is expected of them."""
    for name in only.split(",") if only is not None else ():
        if name.strip() not in CHECKS:
            raise InputError(
                f"--only: there is no check named {name.strip()!r}; choose from {', '.join(CHECKS)}"
            )
    config, jobs = options.load_config(), options.job_count(jobs)
    blobs = options.scratch_blobs(config)
    spec = options.load_problem(problem, blobs, options.Overrides(time_limit, memory_limit, file_io))
    with options.open_engine(config, blobs) as engine:
        derivation = options.settle_time_limit(config, engine, spec, jobs, afresh=True)
        spec = derivation.spec
        with progress("Judging solutions", len(spec.programs_of("solution"))) as advance:
            trials = try_solutions(engine, spec, jobs=jobs, measured=derivation.results, on_trial=advance)
    finding = summarise(trials)
    passed = finding.status != "failed"
    if as_json:
        checks, solutions = {"solutions": finding.model_dump()}, [_as_json(trial) for trial in trials]
        print_json(
            {"passed": passed, "time_limit_ms": spec.limits.time_ms, "checks": checks, "solutions": solutions}
        )
    else:
        stdout.print(
            f"{spec.title}: {spec.limits.time_ms / 1000:g} s, {spec.limits.memory_mib} MiB\n", style="bold"
        )
        _show(trials)
        stdout.print(
            Text.assemble("\nsolutions: ", coloured(finding.status), ". ", safe(finding.message)),
            soft_wrap=True,
        )
    if not passed:
        raise typer.Exit(Exit.FELL_SHORT)


def _as_json(trial: Trial) -> dict[str, Any]:
    result = trial.result
    return {
        "path": trial.solution.path,
        "expected": trial.expected,
        "verdict": result and result.verdict,
        "score": result and result.score,
        "time_ms": result and result.time_ms,
        "as_expected": trial.as_expected,
        "message": trial.message,
    }


def _show(trials: list[Trial]) -> None:
    rows = table("Solution", "Expected", "Got", "Score>", "ms>", "")
    for trial in trials:
        path, result = trial.solution.path, trial.result
        if result is None:
            rows.add_row(path, trial.expected or "", "", "", "", f"not run: {trial.message}", style="dim")
        else:
            outcome = coloured("ok" if trial.as_expected else "unexpected")
            score = points(result.score, result.max_score)
            rows.add_row(path, trial.expected, coloured(result.verdict), score, str(result.time_ms), outcome)
    if trials:
        stdout.print(rows)
