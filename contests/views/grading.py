"""Folder grading: the upload, its preview, and its progress."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from autocode_site.accounts.access import SignedInRequest, organisers_only
from contests.folders.plan import Plan
from contests.models import Contest, Grading
from contests.services import grading as service
from contests.services.submitting import languages_of
from contests.views.contest import page
from contests.views.lookup import get_contest
from contests.views.refusals import telling_refusals
from judge.errors import InputError
from problems.formats.sources import is_cpp

_USUAL_CPP = "cpp17"


class UploadForm(forms.Form):
    archive = forms.FileField(label=_("Zip of the folders"), widget=forms.FileInput({"accept": ".zip"}))
    cpp = forms.ChoiceField(label=_("Compile C++ as"), initial=_USUAL_CPP, required=False)

    def __init__(self, contest: Contest, *args: Any) -> None:
        super().__init__(*args)
        standards = [(each.id, each.title) for each, _multiplier in languages_of(contest) if is_cpp(each.id)]
        self.fields["cpp"].choices = standards  # type: ignore[attr-defined]
        if not standards:
            del self.fields["cpp"]


@organisers_only
def upload(request: SignedInRequest, slug: str) -> HttpResponse:
    contest = get_contest(request, slug)
    form = UploadForm(contest, *((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        archive, cpp = form.cleaned_data["archive"], form.cleaned_data.get("cpp") or _USUAL_CPP
        try:
            return redirect(service.preview_grading(contest, request.user, archive.name, archive.file, cpp))
        except InputError as error:
            form.add_error(None, str(error))
    gradings = contest.gradings.select_related("author").defer("plan")[:20]
    return page(request, contest, "contests/folders/upload.html", form=form, gradings=gradings)


@organisers_only
def grading(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    contest = get_contest(request, slug)
    found = get_object_or_404(contest.gradings.select_related("job").defer("plan"), pk=pk)
    context: dict[str, object] = {"grading": found, "progress": service.progress_of(found)}
    if "HX-Request" in request.headers:
        return render(request, "contests/folders/progress.html#progress", {"contest": contest, **context})
    plan = Plan.model_validate(found.plan)
    files = [(folder, file) for folder in plan.folders for file in folder.files if file.doubt]
    choices = {file.number: file.problem or "" for _folder, file in files if "strict" not in request.GET}
    if request.method == "POST":
        choices = {file.number: request.POST.get(f"file-{file.number}", "") for _folder, file in files}
        try:
            service.start_grading(found, choices)
            return redirect(found)
        except InputError as error:
            context["error"] = str(error)
    context |= {"plan": plan, "doubts": [(folder, file, choices.get(file.number)) for folder, file in files]}
    if found.status != Grading.Status.PREVIEW:
        return page(request, contest, "contests/folders/progress.html", **context)
    return page(request, contest, "contests/folders/preview.html", rows=_rows(contest, plan), **context)


@require_POST
@organisers_only
def cancel(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found = get_object_or_404(get_contest(request, slug).gradings.defer("plan"), pk=pk)
    with telling_refusals(request):
        service.cancel_grading(found)
    return redirect(found)


def _rows(contest: Contest, plan: Plan) -> list[dict[str, object]]:
    known = service.known_contestants(contest, plan.folders)
    return [
        {
            "name": folder.name,
            "known": known.get(folder.id),
            "cells": [
                next((file for file in folder.files if file.guess == label), None) for label in plan.labels
            ],
        }
        for folder in plan.folders
    ]
