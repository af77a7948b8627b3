from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from autocode_site.accounts.access import signed_in
from contests.views.contest import page
from contests.views.lookup import get_contest, visible_submissions


@signed_in
def submission_list(request: HttpRequest, slug: str) -> HttpResponse:
    contest = get_contest(request, slug)
    submissions = Paginator(visible_submissions(request, contest), 50).get_page(request.GET.get("page"))
    is_moving = any(each.judging and not each.judging.verdict for each in submissions)
    template = "contests/submissions.html" + ("#rows" if "HX-Request" in request.headers else "")
    return page(request, contest, template, page=submissions, is_moving=is_moving)
