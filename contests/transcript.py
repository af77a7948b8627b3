"""A contest as one HTML file that needs nothing else. It holds no source and no test data."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import mark_safe

from contests.models import Contest, Submission
from contests.services.board import board_of
from contests.services.feedback import feedback_on
from judge.jobs.stores import site_blobs
from problems.presentation import present


def transcript_html(contest: Contest) -> str:
    board = board_of(contest)
    submissions = (
        Submission.objects.filter(problem__contest=contest, participant__is_jury=False)
        .select_related("participant", "problem__contest", "judging__revision", "judging__job")
        .defer("judging__revision__content")
        .order_by("received_at", "pk")
    )
    by_team: dict[int, list[dict[str, object]]] = {row.team: [] for row in board.rows}
    for submission in submissions:
        if submission.judging and submission.participant_id in by_team:
            feedback = feedback_on(submission.judging, for_jury=False)
            by_team[submission.participant_id].append({"submission": submission, "feedback": feedback})
    context = {
        "contest": contest,
        "board": board,
        "style": mark_safe(Path(str(finders.find("site/site.css"))).read_text(encoding="utf-8")),
        "made_at": timezone.now(),
        "problems": [
            (each, present(each.revision.spec, site_blobs(), lambda name: "")) for each in board.problems
        ],
        "teams": [(row, by_team[row.team]) for row in board.rows],
    }
    return render_to_string("contests/transcript.html", context)
