from django.contrib.auth.views import redirect_to_login
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from autocode_site.accounts.access import SignedInRequest, signed_in, signed_in_user
from contests.forms.teams import RegistrationForm
from contests.models import Contest
from contests.services import teams
from contests.services.board import own_cells
from contests.services.submitting import languages_of
from contests.views.lookup import (
    get_contest,
    is_jury,
    must_register,
    own_participant,
    own_submissions,
    visible_contests,
    visible_problems,
)
from contests.views.news import news_for
from judge.errors import InputError
from judge.verdicts import Verdict
from problems.statements.render import render as render_markdown


def page(request: HttpRequest, contest: Contest, template: str, **context: object) -> HttpResponse:
    """A page under the contest's header, which brings the news, and alerts the jury to judge errors."""
    news = None if "HX-Request" in request.headers else news_for(request, contest)
    return render(
        request, template, {"contest": contest, "is_jury": is_jury(request, contest), "news": news, **context}
    )


def contest_list(request: HttpRequest) -> HttpResponse:
    entrants = Q(participants__is_jury=False, participants__is_practice_only=False)
    contests = visible_contests(request).annotate(teams=Count("participants", filter=entrants))
    order = {"running": 0, "upcoming": 1, "ended": 2}
    in_order = sorted(contests.order_by("-starts_at"), key=lambda contest: order[contest.phase])
    return render(request, "contests/list.html", {"contests": in_order})


def overview(request: HttpRequest, slug: str) -> HttpResponse:
    user = signed_in_user(request)
    if user is None and Contest.objects.filter(slug=slug, access=Contest.Access.INVITED).exists():
        return redirect_to_login(request.path)  # this is the address on the teams' slips
    contest = get_contest(request, slug)
    if "HX-Request" in request.headers:  # the page of an upcoming contest asks whether it has begun
        return HttpResponse(status=204) if contest.phase == "upcoming" else HttpResponseClientRefresh()
    return _overview(request, contest, RegistrationForm(initial={"name": user and user.name}))


@require_POST
@signed_in
def register(request: SignedInRequest, slug: str) -> HttpResponse:
    contest, form = get_contest(request, slug), RegistrationForm(request.POST)
    if not must_register(request, contest):
        return redirect(contest)
    if form.is_valid():
        try:
            teams.register(contest, request.user, **form.cleaned_data)
            return redirect(contest)
        except InputError as error:
            form.add_error(None, str(error))
    return _overview(request, contest, form)


def _overview(request: HttpRequest, contest: Contest, form: RegistrationForm) -> HttpResponse:
    team, problems = own_participant(request, contest), visible_problems(request, contest)
    cells = own_cells(contest, team, problems, for_jury=is_jury(request, contest)) if team else {}
    practice = own_submissions(request, contest).filter(is_practice=True, judging__verdict=Verdict.AC)
    practised = set() if contest.hides_results else set(practice.values_list("problem", flat=True))
    return page(
        request,
        contest,
        "contests/overview.html",
        problems=[(each, cells.get(each.label), each.pk in practised) for each in problems],
        description=render_markdown(contest.description),
        team=team,
        form=form if must_register(request, contest) else None,
        languages=languages_of(contest),
    )
