"""The board and its exports. Each is the public's, even for the jury, unless `?view=jury` asks."""

from django.core.exceptions import BadRequest, PermissionDenied
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.safestring import mark_safe

from autocode_site.accounts.access import signed_in
from contests.drawing import open_cells, with_own_row
from contests.models import Contest
from contests.rules.board import Board
from contests.services.board import board_of, counted_submissions, teams_on_board
from contests.services.drawn_board import drawn_board
from contests.services.exports import sources_zip, transcript_of
from contests.services.feedback import feedback_on
from contests.spreadsheet import board_csv, board_json
from contests.themes import Theme
from contests.transcript import transcript_html
from contests.views.contest import page
from contests.views.lookup import (
    get_contest,
    get_problem,
    is_jury,
    jury_only,
    may_read_problems,
    own_participant,
    visible_submissions,
)

_TRIES_IN_A_CELL = 20


def scoreboard(request: HttpRequest, slug: str) -> HttpResponse:
    contest, is_poll = get_contest(request, slug), "HX-Request" in request.headers
    for_jury = _wants_jury_view(request, contest)
    version, html = drawn_board(
        contest,
        for_jury=for_jury,
        with_titles=may_read_problems(request, contest),
        unless=request.GET.get("version") if is_poll else None,
    )
    if html is None:
        return HttpResponse(status=204)
    own = own_participant(request, contest)
    html = with_own_row(html, own.pk) if own else html
    context = {
        "table": mark_safe(open_cells(html) if is_jury(request, contest) else html),
        "version": version,
        "for_jury": for_jury,
        "own": own if 'aria-current="true"' in html else None,
    }
    if is_poll:
        return render(request, "contests/scoreboard.html#live", {"contest": contest, **context})
    return page(request, contest, "contests/scoreboard.html", **context)


@signed_in
def cell(request: HttpRequest, slug: str, team: int, label: str) -> HttpResponse:
    """A team's tries at a problem, for those who may open the submissions themselves."""
    contest = get_contest(request, slug)
    problem, for_jury = get_problem(request, contest, label), is_jury(request, contest)
    participant = get_object_or_404(teams_on_board(contest), pk=team)
    counted = counted_submissions(contest).filter(participant=participant, problem=problem)
    tries = visible_submissions(request, contest).filter(pk__in=counted.values("pk")).defer(None)
    if not (count := tries.count()):
        raise Http404
    latest = tries.select_related("judging__revision", "judging__job").defer(
        "problem__revision__content", "judging__revision__content"
    )[:_TRIES_IN_A_CELL]
    context = {
        "participant": participant,
        "problem": problem,
        "tries": [
            (each, feedback_on(each.judging, for_jury=for_jury, contest=contest))
            for each in latest
            if each.judging
        ],
        "earlier": max(0, count - _TRIES_IN_A_CELL),
    }
    return page(
        request, contest, "contests/cell.html" + "#tries" * ("HX-Request" in request.headers), **context
    )


def scoreboard_csv(request: HttpRequest, slug: str) -> HttpResponse:
    board = _board(request, get_contest(request, slug))
    return _attachment(board_csv(board), "text/csv", f"{slug}-scoreboard.csv")


def scoreboard_json(request: HttpRequest, slug: str) -> HttpResponse:
    contest = get_contest(request, slug)
    text = board_json(_board(request, contest), slug, contest.title)
    return _attachment(text, "application/json", f"{slug}-scoreboard.json")


@jury_only
def transcript(request: HttpRequest, contest: Contest) -> HttpResponse:
    theme, embed_data = request.GET.get("theme", Theme.IOI), request.GET.get("data") != "no"
    if theme not in list(Theme):
        raise BadRequest(f"the theme must be one of {', '.join(Theme)}")
    made = transcript_of(contest, for_jury=_wants_jury_view(request, contest), with_entries=embed_data)
    html = transcript_html(made, theme, embed_data=embed_data)
    return _attachment(html, "text/html", f"{contest.slug}-transcript.html")


@jury_only
def sources(request: HttpRequest, contest: Contest) -> FileResponse:
    return FileResponse(sources_zip(contest), as_attachment=True, filename=f"{contest.slug}-sources.zip")


def _wants_jury_view(request: HttpRequest, contest: Contest) -> bool:
    is_wanted = request.GET.get("view") == "jury"
    if is_wanted and not is_jury(request, contest):
        raise PermissionDenied
    return is_wanted


def _board(request: HttpRequest, contest: Contest) -> Board:
    for_jury = _wants_jury_view(request, contest)
    return board_of(contest, for_jury=for_jury, with_titles=may_read_problems(request, contest))


def _attachment(text: str, kind: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type=f"{kind}; charset=utf-8", headers=headers)
