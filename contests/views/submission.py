from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from autocode_site.accounts.access import signed_in
from contests.services.feedback import feedback_on
from contests.views.contest import page
from contests.views.lookup import get_contest, is_jury, visible_submissions
from judge.jobs.stores import site_blobs
from judge.languages.sources import source_text
from problems.statements.highlight import highlight_source
from problems.views.files import download


@signed_in
def submission(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    contest = get_contest(request, slug)
    found = get_object_or_404(visible_submissions(request, contest), pk=pk)
    context = {
        "submission": found,
        "feedback": found.judging and feedback_on(found.judging, for_jury=is_jury(request, contest)),
    }
    if "HX-Request" in request.headers:
        return render(request, "contests/submission.html#result", context)
    source = highlight_source(source_text(site_blobs().path(found.source).read_bytes()), found.language)
    return page(request, contest, "contests/submission.html", source=source, is_first_look=True, **context)


@signed_in
def source(request: HttpRequest, slug: str, pk: int) -> FileResponse:
    found = get_object_or_404(visible_submissions(request, get_contest(request, slug)), pk=pk)
    return download(found.source, f"{found.pk}-{found.file_name}")
