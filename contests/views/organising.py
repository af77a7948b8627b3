"""An organiser's pages: the contest's problems, its settings, and its course from start to final results."""

from datetime import timedelta

from django.contrib import messages
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from autocode_site.accounts.access import SignedInRequest, organisers_only
from contests.forms.settings import AddProblemForm, ContestForm, ExtensionForm, RemovalForm, SettingsForm
from contests.models import Submission
from contests.services import finality, organising, removing, teams
from contests.views.contest import page
from contests.views.lookup import get_contest, get_problem
from contests.views.refusals import telling_refusals
from judge.errors import InputError
from problems.models import Revision


@organisers_only
def new_contest(request: HttpRequest) -> HttpResponse:
    next_hour = timezone.localtime().replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    form = ContestForm(
        request.POST or None, initial={"starts_at": next_hour, "ends_at": next_hour + timedelta(hours=3)}
    )
    if form.is_valid():
        organising.save_contest(form.instance)
        return redirect("contests:manage", form.instance.slug)
    return render(request, "contests/new.html", {"form": form})


@organisers_only
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    contest = get_contest(request, slug)
    adding = AddProblemForm(contest, request.POST or None)
    if adding.is_valid():
        try:
            organising.add_problem(contest, adding.cleaned_data["problem"], adding.cleaned_data["label"])
            return redirect("contests:manage", slug)
        except InputError as error:
            adding.add_error(None, str(error))
    latest = Revision.objects.filter(problem=OuterRef("problem")).values("number")[:1]
    problems = contest.problems.select_related("problem", "revision").defer("revision__content")
    return page(
        request,
        contest,
        "contests/manage.html",
        adding=adding,
        problems=problems.annotate(latest=Subquery(latest)),
        extension=ExtensionForm(),
        obstacles=finality.obstacles_to_finalising(contest),
    )


@organisers_only
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    contest = get_contest(request, slug)
    form = SettingsForm(request.POST or None, instance=get_contest(request, slug))
    if form.is_valid():
        try:
            with transaction.atomic():
                organising.save_contest(form.instance)
                teams.set_jury(contest, form.cleaned_data["jury_names"])
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("Saved."))
            has_submissions = Submission.objects.filter(problem__contest=contest).exists()
            if has_submissions and form.instance.time_multipliers != contest.time_multipliers:
                messages.info(request, _("Earlier submissions keep their time limit until you rejudge them."))
            return redirect("contests:settings", form.instance.slug)
    return page(request, contest, "contests/settings.html", form=form)


@require_POST
@organisers_only
def advance(request: SignedInRequest, slug: str) -> HttpResponse:
    contest, step = get_contest(request, slug), request.POST.get("step")
    with telling_refusals(request):
        if step == "extend":
            if not (form := ExtensionForm(request.POST)).is_valid():
                raise InputError(f"{form['minutes'].label}: {form.errors['minutes'][0]}")
            organising.extend(contest, form.cleaned_data["minutes"], request.user)
            messages.success(request, _("The contest is extended, and the teams have been told."))
        elif step in ("unfreeze", "freeze"):
            finality.set_unfrozen(contest, step == "unfreeze")
        elif step == "finalise":
            finality.finalise(contest)
        elif step == "reopen":
            finality.reopen(contest)
    return redirect("contests:manage", slug)


@organisers_only
def remove_problem(request: HttpRequest, slug: str, label: str) -> HttpResponse:
    contest = get_contest(request, slug)
    entry, form = get_problem(request, contest, label), RemovalForm(request.POST or None)
    if form.is_valid():
        with telling_refusals(request):
            depth, told = removing.Depth(form.cleaned_data["depth"]), form.cleaned_data["submissions"]
            removing.remove_problem(entry, depth, told)
            messages.success(request, _("Problem %s is removed.") % label)
            return redirect("contests:manage", slug)
    return page(request, contest, "contests/remove.html", entry=entry, stakes=removing.stakes_of(entry))
