"""`autocode import`. Django must be set up before this is imported."""

from pathlib import Path
from typing import Any

from autocode_site.accounts.models import User
from autocode_site.cli import options
from autocode_site.cli.output import coloured, print_json, progress, safe, stdout, table
from autocode_site.config import Config
from judge.errors import InputError
from judge.jobs.stores import TableResults, site_blobs, site_engine
from judge.steps import Context, run_to_end
from problems.checks.gates import run_due, survey
from problems.formats import find_problems, read_problem
from problems.services.revisions import import_spec, publish
from problems.spec import ProblemSpec


def import_all(
    config: Config,
    paths: list[Path],
    username: str | None,
    overrides: options.Overrides,
    jobs: int,
    as_json: bool,
) -> None:
    owner = _setter_named(username) if username else None
    # All are read before any is saved, so that one broken package leaves the site as it was.
    readings = [
        (package, read_problem(package, site_blobs())) for path in paths for package in find_problems(path)
    ]
    names = [reading.name for _, reading in readings]
    for package, reading in readings:
        if names.count(reading.name) > 1:
            raise InputError(f"{package}: another of these packages is also named {reading.name}; rename one")
    with site_engine() as engine:
        specs = [
            options.settle_time_limit(config, engine, overrides.apply(reading.spec), jobs, afresh=False).spec
            for _, reading in readings
        ]
        context = Context(engine, TableResults(), threads=jobs)
        reports = [
            {"path": str(package), "format": reading.format, "notes": reading.notes}
            | _save(spec, reading.name, owner, context)
            for (package, reading), spec in zip(readings, specs, strict=True)
        ]
    if as_json:
        print_json({"problems": reports})
    else:
        _show(reports)


def _save(spec: ProblemSpec, name: str, owner: User | None, context: Context) -> dict[str, Any]:
    problem = import_spec(spec, name, owner)
    with progress(f"Checking {safe(name)}", None):
        required = [gate.name for gate in survey(spec, context.results) if gate.required and gate.due]
        run_to_end(run_due(spec, required), context)
    try:
        revision, message = publish(problem, owner, "Imported").number, ""
    except InputError as refusal:
        revision, message = None, str(refusal)
    return {
        "slug": problem.slug,
        "title": spec.title,
        "tests": len(spec.tests),
        "revision": revision,
        "message": message,
    }


def _setter_named(username: str) -> User:
    user = User.objects.filter(username__iexact=username).first()
    if user is None or not user.is_setter:
        raise InputError(f"--owner: there is no setter or organiser named {username!r}")
    return user


def _show(reports: list[dict[str, Any]]) -> None:
    rows = table("Problem", "Title", "Format", "Tests>", "Revision")
    for report in reports:
        revision = str(report["revision"]) if report["revision"] else coloured("not published")
        rows.add_row(
            f"/problems/{report['slug']}/", report["title"], report["format"], str(report["tests"]), revision
        )
    stdout.print(rows)
    for report in reports:
        for line in filter(None, (*report["notes"], report["message"])):
            stdout.print(safe(f"{report['slug']}: {line}"), soft_wrap=True)
