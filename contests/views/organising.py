from datetime import timedelta

from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from autocode_site.accounts.access import organisers_only
from contests.forms import AddProblemForm, ContestForm
from contests.services import organising
from contests.services.submitting import retry_judge_errors
from contests.views.contest import page
from contests.views.lookup import get_contest, get_problem
from judge.errors import InputError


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
    contest, is_adding = get_contest(request, slug), "problem" in request.POST
    form = ContestForm(None if is_adding else request.POST or None, instance=get_contest(request, slug))
    adding = AddProblemForm(contest, request.POST if is_adding else None)
    if form.is_valid():
        organising.save_contest(form.instance)
        messages.success(request, _("Saved."))
        return redirect("contests:manage", form.instance.slug)
    if adding.is_valid():
        try:
            organising.add_problem(contest, adding.cleaned_data["problem"], adding.cleaned_data["label"])
            return redirect("contests:manage", slug)
        except InputError as error:
            adding.add_error(None, str(error))
    problems = (
        contest.problems.select_related("problem", "revision").defer("revision__content").order_by("position")
    )
    problems = problems.annotate(
        latest=Max("problem__revisions__number"), tries=Count("submissions", distinct=True)
    )
    return page(request, contest, "contests/manage.html", form=form, adding=adding, problems=problems)


@require_POST
@organisers_only
def change_problem(request: HttpRequest, slug: str, label: str) -> HttpResponse:
    entry = get_problem(request, get_contest(request, slug), label)
    try:
        (organising.remove_problem if "remove" in request.POST else organising.pin_latest_revision)(entry)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("contests:manage", slug)


@require_POST
@organisers_only
def retry(request: HttpRequest, slug: str) -> HttpResponse:
    retry_judge_errors(get_contest(request, slug))
    return redirect("contests:submissions", slug)
