"""The printable problem set, the zip of samples, and the tutorials."""

import tempfile

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.urls import reverse

from contests.models import ContestProblem
from contests.samples import write_samples
from contests.services.submitting import languages_of
from contests.views.contest import page
from contests.views.lookup import get_contest, get_problem, may_read_tutorial, visible_problems
from contests.views.problem import chosen_statement, shown_problem
from judge.jobs.stores import site_blobs
from problems.presentation import image_type, render_with_images
from problems.views.files import download_among


def problem_set(request: HttpRequest, slug: str) -> HttpResponse:
    contest = get_contest(request, slug)
    problems = [(each, shown_problem(request, each)) for each in visible_problems(request, contest)]
    if not problems:
        raise Http404
    return page(
        request, contest, "contests/problem_set.html", problems=problems, languages=languages_of(contest)
    )


def samples(request: HttpRequest, slug: str) -> FileResponse:
    problems = visible_problems(request, get_contest(request, slug))
    if not problems:
        raise Http404
    archive = tempfile.TemporaryFile()  # noqa: SIM115  # the response closes it
    write_samples({each.label: each.revision.spec for each in problems}, site_blobs(), archive)
    archive.seek(0)
    return FileResponse(archive, as_attachment=True, filename=f"{slug}-samples.zip")


def tutorial(request: HttpRequest, slug: str, label: str) -> HttpResponse:
    entry = _with_tutorial(request, slug, label)
    statement = chosen_statement(request, entry.revision.spec)
    if not statement.tutorial:
        statement = next(each for each in entry.revision.spec.statements if each.tutorial)
    html = render_with_images(
        statement.tutorial,
        statement,
        lambda path: reverse("contests:tutorial_file", args=[slug, label, path]),
    )
    return page(request, entry.contest, "contests/tutorial.html", problem=entry, html=html)


def tutorial_file(request: HttpRequest, slug: str, label: str, path: str) -> FileResponse:
    statements = _with_tutorial(request, slug, label).revision.spec.statements
    return download_among([file for each in statements for file in each.files if image_type(file.path)], path)


def _with_tutorial(request: HttpRequest, slug: str, label: str) -> ContestProblem:
    entry = get_problem(request, get_contest(request, slug), label)
    if not may_read_tutorial(request, entry):
        raise Http404
    return entry
