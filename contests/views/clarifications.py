from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, F, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from autocode_site.accounts.access import SignedInRequest, signed_in_user
from contests.forms.clarifications import AnswerForm, MessageForm
from contests.models import Contest
from contests.services import clarifying
from contests.services.teams import participant_for
from contests.views.contest import page
from contests.views.lookup import (
    get_contest,
    is_jury,
    jury_only,
    must_register,
    visible_clarifications,
    visible_problems,
)
from contests.views.news import mark_read, news_for
from judge.errors import InputError
from judge.store import key_of


def clarifications(request: HttpRequest, slug: str) -> HttpResponse:
    contest, user = get_contest(request, slug), signed_in_user(request)
    found, is_poll = visible_clarifications(request, contest), "HX-Request" in request.headers
    state = found.aggregate(count=Count("pk"), latest=Max("answered_at"))
    version = key_of(str(state))[:16]
    if is_poll and request.GET.get("version") == version:
        return HttpResponse(status=204)

    initial = {"problem": request.GET.get("problem")}
    form = MessageForm(visible_problems(request, contest), request.POST or None, initial=initial)
    may_write = not must_register(request, contest)
    if form.is_valid():
        if user is None:
            return redirect_to_login(request.path)
        if not may_write:
            raise PermissionDenied
        problem, text = form.cleaned_data["problem"], form.cleaned_data["text"]
        try:
            if is_jury(request, contest):
                clarifying.announce(contest, problem, text, user)
            else:
                clarifying.ask(participant_for(contest, user), problem, text)
            return redirect("contests:clarifications", slug)
        except InputError as error:
            form.add_error(None, str(error))

    in_order = found.order_by(F("answered_at").desc(nulls_first=True), "pk")
    shown = Paginator(in_order, 100).get_page(request.GET.get("page"))
    news = news_for(request, contest)
    response = page(
        request,
        contest,
        "contests/clarifications.html" + ("#list" if is_poll else ""),
        page=shown,
        version=version,
        form=form,
        may_write=may_write,
        news=news if is_jury(request, contest) else replace(news, count=0, unread=[]),
    )
    mark_read(request, response, contest, state["latest"])
    return response


@jury_only
def answer(request: SignedInRequest, contest: Contest, pk: int) -> HttpResponse:
    asked = get_object_or_404(visible_clarifications(request, contest), pk=pk)
    data = request.POST.dict()
    if "stock" in data:
        data["answer"] = data["stock"]
    form = AnswerForm(data or None, initial={"answer": asked.answer, "is_public": asked.is_public})
    if form.is_valid():
        text, is_public = form.cleaned_data["answer"], form.cleaned_data["is_public"]
        clarifying.answer(asked, text, request.user, is_public=is_public)
        messages.success(request, _("The answer is sent."))
        return redirect("contests:clarifications", contest.slug)
    stock = [_("Yes."), _("No."), _("No comment."), _("Read the problem statement.")]
    return page(request, contest, "contests/answer.html", asked=asked, form=form, stock_answers=stock)
