"""A live contest as files: its transcript, and a zip of its sources."""

import re
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from fractions import Fraction
from functools import lru_cache
from pathlib import PurePosixPath
from typing import IO

from contests.models import Contest, Judging, Submission
from contests.rules.board import Board
from contests.rules.standings import ZERO
from contests.services.board import board_of, counted_submissions, freeze_ms, problems_of
from contests.services.feedback import Feedback, feedback_on
from contests.spreadsheet import csv_of
from contests.transcript import Entry, SubtaskLine, TestLine, Transcript
from judge.jobs.stores import site_blobs
from judge.languages.registry import LANGUAGES
from judge.values import plain_number
from judge.verdicts import Verdict
from problems.judging import points_of_tests
from problems.models import Revision


def transcript_of(contest: Contest, *, for_jury: bool, with_entries: bool = True) -> Transcript:
    """The public's can be handed out: it says no more than the board and each team's own feedback."""
    board = board_of(contest, for_jury=for_jury)
    labels = {problem.label for problem in board.problems}
    return Transcript(
        contest.title,
        contest.slug,
        board,
        list(_entries(contest, board, for_jury)) if with_entries else [],
        {each.label: each.revision.spec for each in problems_of(contest) if each.label in labels},
        names_tests=for_jury,
        starts_at=contest.starts_at,
        ends_at=contest.ends_at,
    )


def _entries(contest: Contest, board: Board, for_jury: bool) -> Iterator[Entry]:
    concealed_from = 0 if board.state == "hidden" else freeze_ms(contest, for_jury=for_jury)
    problems = {problem.pk: problem for problem in problems_of(contest)}
    submissions = (
        counted_submissions(contest)
        .filter(problem__in=list(problems))
        .select_related("judging__revision")
        .defer("judging__revision__content")
    )
    for submission in submissions.iterator(2000):
        submission.problem, judging = problems[submission.problem_id], submission.judging
        time_ms = submission.contest_time // timedelta(milliseconds=1)
        if not judging or not judging.is_final or (concealed_from is not None and time_ms >= concealed_from):
            yield Entry(submission.participant_id, submission.problem.label, None, time_ms)
        else:
            yield _entry(submission, judging, time_ms, for_jury)


def _entry(submission: Submission, judging: Judging, time_ms: int, for_jury: bool) -> Entry:
    feedback = feedback_on(judging, for_jury=for_jury, contest=submission.problem.contest)
    language = LANGUAGES.get(submission.language)
    return Entry(
        submission.participant_id,
        submission.problem.label,
        feedback.verdict,
        time_ms,
        score=None if feedback.score is None else Fraction(feedback.score),
        max_score=None if feedback.max_score is None else Fraction(feedback.max_score),
        language=language.title if language else submission.language,
        message=judging.message if for_jury else "",  # a compiler quotes the source
        rejudges=submission.rejudge_count,
        revision=judging.revision.number,
        subtasks=[
            SubtaskLine(group.name, group.verdict, group.score, group.max_score)
            for group in feedback.groups
            if group.verdict and group.score is not None
        ],
        tests=_test_lines(judging, feedback, for_jury),
    )


def _test_lines(judging: Judging, feedback: Feedback, for_jury: bool) -> list[TestLine]:
    points = _points_of(judging.revision, judging.revision.digest)
    lines = []
    for test in feedback.tests:
        most = points[test.number - 1]
        score: Fraction | None = most if test.verdict is Verdict.AC else ZERO
        if test.verdict is Verdict.PC:  # how much of a test was earned is not in a contestant's feedback
            score = most * Fraction(judging.tests[test.number - 1]["share"]) if for_jury else None
        name = test.name or f"#{test.number}"
        lines.append(TestLine(name, test.verdict or "", score, most, test.time_ms, test.memory_kb, test.note))
    return lines


@lru_cache(maxsize=64)
def _points_of(revision: Revision, digest: str) -> list[Fraction]:
    points = points_of_tests(revision.spec)
    return [points[test.name] for test in revision.spec.tests]


def sources_zip(contest: Contest) -> IO[bytes]:
    """Every submission, byte for byte, as TEAM/PROBLEM/ID.SUFFIX, and submissions.csv to list them."""
    submissions = (
        Submission.objects.filter(problem__contest=contest)
        .select_related("participant", "problem", "judging")
        .defer("judging__tests", "judging__groups", "judging__message")
        .order_by("received_at", "pk")
    )
    index: list[list[object]] = [
        ["id", "team", "problem", "contest_time_ms", "language", "verdict", "score", "practice", "file"]
    ]
    file = tempfile.TemporaryFile()  # noqa: SIM115  # the response closes it
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for each in submissions.iterator(2000):
            team, label, judging = each.participant, each.problem.label, each.judging
            # The number keeps namesakes apart, and keeps a folder from being called CON or "..".
            folder = re.sub(r"[\W_]+", "-", f"{team.name[:50]}-{team.pk}").lstrip("-")
            name = f"{folder}/{label}/{each.pk}{PurePosixPath(each.file_name).suffix}"
            archive.writestr(name, site_blobs().path(each.source).read_bytes())
            time_ms = (each.received_at - contest.starts_at) // timedelta(milliseconds=1)
            result: list[object] = (
                [judging.verdict, plain_number(Fraction(judging.score))]
                if judging and judging.is_final
                else ["PENDING", None]
            )
            index.append(
                [each.pk, team.name, label, time_ms, each.language, *result, int(each.is_practice), name]
            )
        archive.writestr("submissions.csv", csv_of(index))
    file.seek(0)
    return file
