from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from contests.models import Contest
from contests.services.submitting import judge_errors
from contests.views.lookup import get_contest, is_jury, own_submissions, visible_contests, visible_problems
from problems.statements.render import render as render_markdown


def page(request: HttpRequest, contest: Contest, template: str, **context: object) -> HttpResponse:
    """A page under the contest's header, which alerts the jury to judge errors."""
    jury = is_jury(request, contest)
    errors = judge_errors(contest).count() if jury else 0
    return render(request, template, {"contest": contest, "is_jury": jury, "judge_errors": errors, **context})


def contest_list(request: HttpRequest) -> HttpResponse:
    entrants = Q(participants__is_jury=False, participants__is_practice_only=False)
    contests = visible_contests(request).annotate(teams=Count("participants", filter=entrants))
    order = {"running": 0, "upcoming": 1, "ended": 2}
    in_order = sorted(contests.order_by("-starts_at"), key=lambda contest: order[contest.phase])
    return render(request, "contests/list.html", {"contests": in_order})


def overview(request: HttpRequest, slug: str) -> HttpResponse:
    contest = get_contest(request, slug)
    if "HX-Request" in request.headers:  # the page of an upcoming contest asks whether it has begun
        return HttpResponse(status=204) if contest.phase == "upcoming" else HttpResponseClientRefresh()
    results = own_submissions(request, contest).order_by().values("problem")
    best = results.annotate(
        tries=Count("pk"),
        accepted=Count("pk", filter=Q(judging__verdict="AC")),
        score=Max("judging__score"),
    )
    own = {result["problem"]: result for result in best}
    problems = [(problem, own.get(problem.pk)) for problem in visible_problems(request, contest)]
    description = render_markdown(contest.description)
    return page(request, contest, "contests/overview.html", problems=problems, description=description)
