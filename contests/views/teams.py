"""An organiser's pages about the teams and their accounts."""

import csv
import io
from collections.abc import Sequence
from urllib.parse import quote

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from autocode_site.accounts.access import organisers_only
from contests.forms.teams import InvitationForm, RosterForm, TeamForm
from contests.models import Contest, Participant
from contests.roster import read_roster
from contests.services import enrolling, teams
from contests.spreadsheet import as_text
from contests.views.contest import page
from contests.views.lookup import get_contest
from contests.views.refusals import telling_refusals
from judge.errors import InputError


@organisers_only
def team_list(request: HttpRequest, slug: str) -> HttpResponse:
    contest, form = get_contest(request, slug), InvitationForm(request.POST or None)
    if form.is_valid():
        user = form.cleaned_data["username"]
        try:
            teams.save_team(Participant(contest=contest, user=user, name=user.name))
            return redirect("contests:teams", slug)
        except InputError as error:
            form.add_error("username", str(error))
    query = request.GET.get("q", "").replace("\0", "").strip()
    columns = ("name", "user__username", "institution", "category")
    found = contest.participants.filter(
        Q(*((f"{each}__icontains", query) for each in columns), _connector=Q.OR)
    )
    found = found.select_related("user").annotate(tries=Count("submissions")).order_by(Lower("name"), "pk")
    return page(
        request,
        contest,
        "contests/teams.html",
        form=form,
        query=query,
        page=Paginator(found, 100).get_page(request.GET.get("page")),
        unused_accounts=enrolling.never_signed_in(contest).count(),
    )


@organisers_only
def team(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    contest = get_contest(request, slug)
    found, is_removal = get_object_or_404(contest.participants, pk=pk), "remove" in request.POST
    form = TeamForm(None if is_removal else request.POST or None, instance=found)
    if is_removal or form.is_valid():
        with telling_refusals(request):
            (teams.remove_team if is_removal else teams.save_team)(found)
            return redirect("contests:teams", slug)
    return page(request, contest, "contests/team.html", team=found, form=form)


@never_cache
@organisers_only
def import_teams(request: HttpRequest, slug: str) -> HttpResponse:
    contest, roster, plan = get_contest(request, slug), None, []
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if form.is_valid():
        try:
            roster = read_roster(form.cleaned_data["text"])
            plan = enrolling.plan_enrolment(contest, roster.entries)
            if "confirm" in request.POST:
                slips = enrolling.enrol(contest, roster.entries)
                messages.success(request, _("Teams imported: %d.") % len(plan))
                return _slips(request, contest, slips)
        except InputError as error:
            form.add_error(None, str(error))
    faulty = [each for each in plan if each.errors]
    context = {"form": form, "roster": roster, "plan": faulty or plan, "is_faulty": bool(faulty)}
    return page(request, contest, "contests/import_teams.html", **context)


@never_cache
@require_POST
@organisers_only
def new_passwords(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    contest = get_contest(request, slug)
    chosen = enrolling.never_signed_in(contest) if pk is None else contest.participants.filter(pk=pk)
    if pk is not None and not chosen.exists():
        raise Http404
    return _slips(request, contest, enrolling.reissue(chosen))


def _slips(request: HttpRequest, contest: Contest, slips: Sequence[enrolling.Slip]) -> HttpResponse:
    if not slips:
        return redirect("contests:teams", contest.slug)
    # The passwords are stored nowhere, so the page itself carries the file.
    text = io.StringIO()
    rows = [(slip.username, slip.password, slip.team.name, slip.team.institution) for slip in slips]
    csv.writer(text).writerows(
        map(as_text, row) for row in [("username", "password", "name", "institution"), *rows]
    )
    return page(
        request,
        contest,
        "contests/slips.html",
        slips=slips,
        address=request.build_absolute_uri(contest.get_absolute_url()),
        download="data:text/csv;charset=utf-8," + quote("\ufeff" + text.getvalue()),
    )
