"""Lists of submissions: one's own, the jury's of all, and the queue."""

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse

from autocode_site.accounts.access import signed_in
from contests.forms.selection import SelectionForm
from contests.models import Contest, Judging
from contests.views.contest import page
from contests.views.lookup import get_contest, is_jury, jury_only, visible_submissions
from judge.jobs.models import Job, Worker

_SHOWN_OF_QUEUE = 100


@signed_in
def submission_list(request: HttpRequest, slug: str) -> HttpResponse:
    contest = get_contest(request, slug)
    found, jury = visible_submissions(request, contest), is_jury(request, contest)
    # Only the jury may filter: a filter by verdict would tell a hidden one.
    form = SelectionForm(contest, request.GET) if jury else None
    submissions = Paginator(form.select(found) if form else found, 50).get_page(request.GET.get("page"))
    is_hidden = contest.hides_results and not jury  # then even how long judging takes is a hint
    return page(
        request,
        contest,
        "contests/submissions.html" + ("#rows" if "HX-Request" in request.headers else ""),
        page=submissions,
        form=form,
        is_moving=not is_hidden and any(each.judging and not each.judging.verdict for each in submissions),
        shows_usage=jury or (not is_hidden and contest.feedback == Contest.Feedback.FULL),
    )


@jury_only
def queue(request: HttpRequest, contest: Contest) -> HttpResponse:
    jobs = Job.objects.unfinished()
    judgings = Judging.objects.filter(job__in=jobs, submission__problem__contest=contest)
    counts = judgings.aggregate(
        total=Count("pk"), running=Count("pk", filter=Q(job__status=Job.Status.RUNNING))
    )
    in_order = judgings.order_by("-job__status", "job__priority", "job__turn", "job")
    related = in_order.select_related("job", "submission__participant", "submission__problem__contest")
    return page(
        request,
        contest,
        "contests/queue.html" + ("#live" if "HX-Request" in request.headers else ""),
        judgings=related.defer("job__state", "job__progress")[:_SHOWN_OF_QUEUE],
        running=counts["running"],
        waiting=counts["total"] - counts["running"],
        other_jobs=max(jobs.count() - counts["total"], 0),
        workers=Worker.objects.alive().order_by("name"),
    )
