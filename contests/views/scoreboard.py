from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.translation import get_language

from autocode_site.accounts.access import organisers_only
from contests.services.board import board_of
from contests.spreadsheet import board_csv
from contests.transcript import transcript_html
from contests.views.contest import page
from contests.views.lookup import get_contest


def scoreboard(request: HttpRequest, slug: str) -> HttpResponse:
    contest, is_poll = get_contest(request, slug), "HX-Request" in request.headers
    version = f"{contest.board_version}-{contest.phase}"
    if is_poll and request.GET.get("version") == version:
        return HttpResponse(status=204)
    # Everybody gets the same table, so it is drawn once for each version.
    table = cache.get_or_set(
        f"board {contest.pk} {version} {get_language()}".replace(" ", ":"),
        lambda: render_to_string("contests/board.html", {"contest": contest, "board": board_of(contest)}),
    )
    if is_poll:
        return render(
            request, "contests/scoreboard.html#live", {"contest": contest, "table": table, "version": version}
        )
    return page(request, contest, "contests/scoreboard.html", table=table, version=version)


def scoreboard_csv(request: HttpRequest, slug: str) -> HttpResponse:
    return _attachment(board_csv(board_of(get_contest(request, slug))), "text/csv", f"{slug}-scoreboard.csv")


@organisers_only
def transcript(request: HttpRequest, slug: str) -> HttpResponse:
    return _attachment(transcript_html(get_contest(request, slug)), "text/html", f"{slug}-transcript.html")


def _attachment(text: str, kind: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type=f"{kind}; charset=utf-8", headers=headers)
