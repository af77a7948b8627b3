"""The standings of a live contest."""

from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction

from django.db.models import F

from contests.models import Contest, ContestProblem, Submission
from contests.rules.icpc import ICPC
from contests.rules.ioi import IOI
from contests.rules.standings import Attempt, Row, Rules, standings
from judge.verdicts import Verdict

_RULES: dict[str, Rules] = {Contest.Rules.IOI: IOI, Contest.Rules.ICPC: ICPC}


@dataclass(frozen=True)
class Board:
    counts_points: bool
    problems: list[ContestProblem]
    rows: list[Row]


def touch_board(contest_id: int) -> None:
    Contest.objects.filter(pk=contest_id).update(board_version=F("board_version") + 1)


def problems_of(contest: Contest) -> list[ContestProblem]:
    return list(contest.problems.select_related("revision").defer("revision__content"))


def board_of(contest: Contest) -> Board:
    """As the public may see it: before the start, that is without the problems."""
    problems = [] if contest.phase == "upcoming" else problems_of(contest)
    teams = dict(contest.participants.filter(is_jury=False).values_list("pk", "name"))
    in_time = Submission.objects.filter(
        problem__contest=contest, received_at__gte=contest.starts_at, received_at__lt=contest.ends_at
    )
    rows = in_time.order_by("received_at", "pk").values_list(
        "participant_id", "problem__label", "received_at", "judging__verdict", "judging__score"
    )
    attempts = [
        Attempt(
            team,
            label,
            (received_at - contest.starts_at) // timedelta(milliseconds=1),
            Verdict(verdict) if verdict and verdict != Verdict.JE else None,
            Fraction(score or 0),
        )
        for team, label, received_at, verdict, score in rows
    ]
    rules = _RULES[contest.rules]
    return Board(
        rules.counts_points, problems, standings(rules, teams, [each.label for each in problems], attempts)
    )
