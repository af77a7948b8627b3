from django.contrib.auth.views import redirect_to_login
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.text import capfirst

from autocode_site.accounts.access import signed_in_user
from contests.forms import SubmitForm
from contests.services.submitting import submit
from contests.services.teams import participant_for
from contests.views.contest import page
from contests.views.lookup import get_contest, get_problem, own_submissions, visible_problems
from judge.errors import InputError
from judge.jobs.stores import site_blobs
from problems.presentation import present, public_files
from problems.views.files import download_among

_DEFAULT_LANGUAGE = "cpp20"


def problem(request: HttpRequest, slug: str, label: str) -> HttpResponse:
    received_at = timezone.now()  # the body has been read by now, so a slow upload gains nothing
    contest, user = get_contest(request, slug), signed_in_user(request)
    entry, own = get_problem(request, contest, label), own_submissions(request, contest)
    if request.method != "POST":
        form = SubmitForm(
            initial={"language": own.values_list("language", flat=True).first() or _DEFAULT_LANGUAGE}
        )
    elif user is None:
        return redirect_to_login(request.path)
    elif (form := SubmitForm(request.POST, request.FILES)).is_valid():
        language, source = form.cleaned_data["language"], form.cleaned_data["content"]
        try:
            return redirect(submit(participant_for(contest, user), entry, language, source, received_at))
        except InputError as error:
            form.add_error(None, f"{capfirst(str(error))}.")

    spec = entry.revision.spec
    statement = next((each for each in spec.statements if each.language == request.GET.get("language")), None)
    shown = present(
        spec, site_blobs(), lambda path: reverse("contests:file", args=[slug, label, path]), statement
    )
    return page(
        request,
        contest,
        "contests/problem.html",
        problem=entry,
        shown=shown,
        form=form,
        problems=visible_problems(request, contest),
        recent=own.filter(problem=entry)[:5],
    )


def public_file(request: HttpRequest, slug: str, label: str, path: str) -> FileResponse:
    return download_among(
        public_files(get_problem(request, get_contest(request, slug), label).revision.spec), path
    )
