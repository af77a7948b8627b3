"""The jury's pages for rejudging, and for moving a problem to another revision."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from autocode_site.accounts.access import SignedInRequest, organisers_only
from contests.forms.selection import SelectionForm
from contests.models import Contest, Rejudge, Submission
from contests.services import preview, rejudging
from contests.services.judgings import retry_failed
from contests.services.submitting import retry_judge_errors
from contests.views.contest import page
from contests.views.lookup import get_contest, get_problem, jury_only, visible_submissions
from contests.views.refusals import telling_refusals
from judge.errors import InputError
from judge.jobs.stores import site_blobs
from problems.revision_diff import differences

_SHOWN_RANKS = 200


@jury_only
def rejudges(request: SignedInRequest, contest: Contest) -> HttpResponse:
    form = SelectionForm(contest, request.POST if request.method == "POST" else None)
    if form.is_valid():
        scope = Rejudge.Scope.SOME if form.chosen else Rejudge.Scope.CONTEST
        chosen = form.select(Submission.objects.all())
        try:
            return redirect(rejudging.start_rejudge(contest, chosen, form.description(), request.user, scope))
        except InputError as error:
            form.add_error(None, str(error))
    found = contest.rejudges.select_related("author").annotate(size=Count("judgings")).order_by("-pk")
    shown = Paginator(found, 50).get_page(request.GET.get("page"))
    return page(request, contest, "contests/rejudges.html", form=form, page=shown)


@require_POST
@jury_only
def rejudge_one(request: SignedInRequest, contest: Contest, pk: int) -> HttpResponse:
    submission = get_object_or_404(visible_submissions(request, contest), pk=pk)
    chosen, title = Submission.objects.filter(pk=pk), _("Submission #%d") % pk
    with telling_refusals(request):
        return redirect(rejudging.start_rejudge(contest, chosen, title, request.user, Rejudge.Scope.SINGLE))
    return redirect(submission)


@require_POST
@organisers_only
def move(request: SignedInRequest, slug: str, label: str) -> HttpResponse:
    entry = get_problem(request, get_contest(request, slug), label)
    revisions = {str(revision.number): revision for revision in entry.problem.revisions.all()}
    with telling_refusals(request):
        revision = revisions.get(request.POST.get("revision", ""), entry.revision)
        return redirect(rejudging.start_move(entry, revision, request.user))
    return redirect("contests:manage", slug)


@jury_only
def rejudge(request: SignedInRequest, contest: Contest, pk: int) -> HttpResponse:
    found = get_object_or_404(contest.rejudges, pk=pk)
    # A move changes the contest's problem, and its diff quotes the library's programs.
    is_in_charge = found.problem_id is None or request.user.is_organiser
    if request.method == "POST":
        if not is_in_charge:
            raise PermissionDenied
        with telling_refusals(request):
            _act(request, found)
        return redirect(found)
    progress = preview.progress_of(found)
    rows = preview.changed_rows(found) if found.is_open and progress.is_ready else []
    context = {
        "rejudge": found,
        "is_in_charge": is_in_charge,
        "progress": progress,
        "page": Paginator(preview.changed_judgings(found), 100).get_page(request.GET.get("page")),
        "rows": rows[:_SHOWN_RANKS],
        "more_rows": len(rows[_SHOWN_RANKS:]),
        "latecomers": rejudging.latecomers(found).count() if found.is_open else 0,
    }
    if "HX-Request" in request.headers:
        return page(request, contest, "contests/rejudge.html#preview", **context)
    if is_in_charge and found.from_revision and found.to_revision:
        context["differences"] = differences(found.from_revision.spec, found.to_revision.spec, site_blobs())
    return page(request, contest, "contests/rejudge.html", **context)


@require_POST
@jury_only
def retry(request: HttpRequest, contest: Contest) -> HttpResponse:
    retry_judge_errors(contest)
    return redirect("contests:submissions", contest.slug)


def _act(request: HttpRequest, found: Rejudge) -> None:
    if "apply" in request.POST:
        rejudging.apply_rejudge(found)
        messages.success(request, _("The rejudge is applied. The earlier judgings are kept."))
    elif "cancel" in request.POST:
        rejudging.cancel_rejudge(found)
    elif "retry" in request.POST and found.is_open:
        retry_failed(found.judgings.all())
