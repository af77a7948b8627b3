"""What every page of a contest keeps asking: are there new answers, and has the clock changed?

The browser remembers what has been read, in a cookie, so that no poll writes to the database.
"""

from dataclasses import dataclass
from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from contests.models import Clarification, Contest
from contests.services.submitting import judge_errors
from contests.views.lookup import get_contest, is_jury, visible_clarifications
from judge.store import key_of

_SHOWN = 3
_COOKIE_SECONDS = 90 * 24 * 3600


@dataclass(frozen=True)
class News:
    version: str
    count: int  # for the jury, of open questions; for others, of unread answers
    unread: list[Clarification]  # the latest few
    judge_errors: int


def news_for(request: HttpRequest, contest: Contest) -> News:
    clarifications, unread, errors = visible_clarifications(request, contest), [], 0
    if is_jury(request, contest):
        count, errors = clarifications.filter(answered_at=None).count(), judge_errors(contest).count()
    else:
        answered = clarifications.exclude(answered_at=None).order_by("-answered_at")
        if read_until := _read_until(request):
            answered = answered.filter(answered_at__gt=read_until)
        unread = list(answered[:_SHOWN])
        count = answered.count() if len(unread) == _SHOWN else len(unread)
    clock = (contest.starts_at, contest.ends_at, contest.phase, contest.is_frozen, contest.finalised_at)
    version = key_of(str(clock), count, errors, [str(each.answered_at) for each in unread])[:16]
    return News(version, count, unread, errors)


def poll(request: HttpRequest, slug: str) -> HttpResponse:
    contest = get_contest(request, slug)
    news = news_for(request, contest)
    if request.GET.get("version") == news.version:
        return HttpResponse(status=204)
    context = {"contest": contest, "news": news, "is_jury": is_jury(request, contest), "is_poll": True}
    return render(request, "contests/news.html", context)


def mark_read(request: HttpRequest, response: HttpResponse, contest: Contest, until: datetime | None) -> None:
    if until:
        response.set_cookie(
            _cookie(request),
            until.isoformat(),
            _COOKIE_SECONDS,
            path=contest.get_absolute_url(),
            samesite="Lax",
        )


def _read_until(request: HttpRequest) -> datetime | None:
    try:
        moment = datetime.fromisoformat(request.COOKIES.get(_cookie(request), ""))
    except ValueError:
        return None
    return moment if timezone.is_aware(moment) and 1 < moment.year < 9999 else None


def _cookie(request: HttpRequest) -> str:
    return f"autocode_read_{request.user.pk or 0}"  # a classroom's browsers are shared
