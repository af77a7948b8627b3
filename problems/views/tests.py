from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse

from judge.jobs.stores import site_blobs
from problems.faults import command_line
from problems.forms.subtasks import EvenSplitEditor, SubtasksEditor
from problems.forms.tests import TestEditor, TestListEditor, TypedTestEditor, UploadEditor
from problems.judging import points_of_tests
from problems.previews import preview
from problems.spec import TestSpec
from problems.views.files import download
from problems.views.workshop import Workshop, workshop_page

_PAGE_SIZE = 25


@workshop_page
def tests(shop: Workshop) -> HttpResponse:
    request, spec = shop.request, shop.spec
    page = Paginator(spec.tests, _PAGE_SIZE).get_page(request.GET.get("page"))
    listing = TestListEditor(request, spec, slice((page.number - 1) * _PAGE_SIZE, page.number * _PAGE_SIZE))
    by_name, shares = {test.name: test for test in spec.tests}, points_of_tests(spec)
    rows = [
        {
            "form": form,
            "test": test,
            "share": shares[test.name],
            "subtasks": [group.name for group in spec.scoring.groups if test.name in group.tests],
            **_files_of(test, 40),
        }
        for form in listing.form
        if (test := by_name.get(form["name"].value()))
    ]
    return shop.page(
        "tests.html",
        listing,
        UploadEditor(request, spec),
        TypedTestEditor(request, spec),
        rows=rows,
        page=page,
    )


@workshop_page
def test(shop: Workshop, name: str) -> HttpResponse:
    found = _named(shop, name)
    command = found.recipe and command_line(found.recipe)
    return shop.page(
        "test.html",
        TestEditor(shop.request, shop.spec, found),
        test=found,
        command=command,
        **_files_of(found, 4000),
    )


@workshop_page
def test_file(shop: Workshop, part: str, name: str) -> FileResponse:
    digest = getattr(_named(shop, name), part)
    if digest is None:
        raise Http404
    return download(digest, f"{name}.{'in' if part == 'input' else 'ans'}")


@workshop_page
def subtasks(shop: Workshop) -> HttpResponse:
    request, spec = shop.request, shop.spec
    grouped = {name for group in spec.scoring.groups for name in group.tests}
    loose = [test.name for test in spec.tests if grouped and test.name not in grouped and not test.sample]
    return shop.page(
        "subtasks.html", SubtasksEditor(request, spec), EvenSplitEditor(request, spec), loose=loose
    )


def _named(shop: Workshop, name: str) -> TestSpec:
    for each in shop.spec.tests:
        if each.name == name:
            return each
    raise Http404


def _files_of(test: TestSpec, characters: int) -> dict[str, Any]:
    blobs = site_blobs()
    return {
        part: digest
        and {"start": preview(blobs.path(digest), characters), "size": blobs.path(digest).stat().st_size}
        for part, digest in (("input", test.input), ("answer", test.answer))
    }
