"""The standings of a live contest."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from functools import cache, lru_cache

from django.db.models import F, QuerySet, TextField, Value
from django.db.models.functions import Cast

from contests.models import Contest, ContestProblem, Judging, Participant, Submission
from contests.rules.board import Board, Column, State, make_board, without_first_solves
from contests.rules.standings import ZERO, Attempt, Breakdown, Cell, Row, Team
from contests.rules.subtasks import Subtasks, subtasks_of
from judge.verdicts import Verdict
from problems.judging import obstacles, task_of
from problems.models import Revision

_MILLISECOND = timedelta(milliseconds=1)
_Outcome = tuple[Verdict | None, Fraction, Breakdown | None]


def touch_board(contest_id: int) -> None:
    Contest.objects.filter(pk=contest_id).update(board_version=F("board_version") + 1)


def problems_of(contest: Contest) -> list[ContestProblem]:
    return list(contest.problems.select_related("revision").defer("revision__content"))


def teams_on_board(contest: Contest) -> QuerySet[Participant]:
    return contest.participants.entrants().exclude(status=Participant.Status.DISQUALIFIED)


def counted_submissions(contest: Contest) -> QuerySet[Submission]:
    """Oldest first. Those of the jury and of the disqualified are among them, but have no row to count in."""
    return Submission.objects.filter(
        problem__contest=contest,
        is_practice=False,
        received_at__gte=contest.starts_at,
        received_at__lt=contest.ends_at,
    ).order_by("received_at", "pk")


def board_state(contest: Contest, *, for_jury: bool) -> State:
    if contest.hides_results and not for_jury:
        return "hidden"
    if contest.is_frozen and not for_jury:
        return "frozen"
    return "final" if contest.finalised_at else "provisional"


def freeze_ms(contest: Contest, *, for_jury: bool) -> int | None:
    """It does not ask the clock, so the freeze cannot begin between this and a query."""
    if for_jury or contest.is_unfrozen or contest.freezes_at is None:
        return None
    return (contest.freezes_at - contest.starts_at) // _MILLISECOND


def board_of(contest: Contest, *, for_jury: bool = False, with_titles: bool = True) -> Board:
    """The public's has no problems before the start, and no frozen or hidden result."""
    problems = problems_of(contest) if for_jury or contest.phase != "upcoming" else []
    board = _board(contest, problems, {}, for_jury)
    if counted_submissions(contest).filter(is_collected=True).exists():
        board = without_first_solves(board)
    if with_titles:
        return board
    return replace(board, problems=[replace(problem, title="") for problem in board.problems])


def standings_with(contest: Contest, replacements: Mapping[int, Judging]) -> list[Row]:
    """The jury's standings, were each of these submissions (by id) to have that judging.

    A row's `team` is its participant's id. Its `rank` is None if the team is unofficial.
    """
    return list(_board(contest, problems_of(contest), replacements, True).rows)


def own_cells(
    contest: Contest, team: Participant, problems: Sequence[ContestProblem], *, for_jury: bool
) -> dict[str, Cell]:
    """By label, as the team itself knows them: the freeze hides none, but OI rules hide all."""
    attempts = _attempts(contest, {each.pk: each.label for each in problems}, {}, team)
    [row] = make_board(
        contest.rules,
        [Team(team.pk, team.name)],
        [Column(each.label) for each in problems],
        attempts,
        state=board_state(contest, for_jury=for_jury),
    ).rows
    return {problem.label: cell for problem, cell in zip(problems, row.cells, strict=True)}


def _board(
    contest: Contest, problems: Sequence[ContestProblem], replacements: Mapping[int, Judging], for_jury: bool
) -> Board:
    details = teams_on_board(contest).values_list("pk", "name", "institution", "category", "status")
    return make_board(
        contest.rules,
        [
            Team(pk, name, institution, category, status == Participant.Status.OFFICIAL)
            for pk, name, institution, category, status in details
        ],
        [Column(each.label, each.revision.title, _subtasks(each.revision).max_score) for each in problems],
        _attempts(contest, {each.pk: each.label for each in problems}, replacements),
        penalty_minutes=contest.penalty_minutes,
        state=board_state(contest, for_jury=for_jury),
        freeze_ms=freeze_ms(contest, for_jury=for_jury),
        freeze_minutes=(contest.ends_at - (contest.freezes_at or contest.ends_at)) // timedelta(minutes=1),
    )


def _attempts(
    contest: Contest,
    labels: Mapping[int, str],
    replacements: Mapping[int, Judging],
    only: Participant | None = None,
) -> list[Attempt]:
    # As text, a score and its groups need parsing only once for all the judgings that have the same.
    is_by_subtask = contest.rules == Contest.Rules.IOI_SUBTASKS
    revisions = Revision.objects.filter(problem__uses__contest=contest).in_bulk() if is_by_subtask else {}
    outcome_of = _outcome_reader(revisions)
    submissions = counted_submissions(contest).filter(problem__in=list(labels))
    if only:
        submissions = submissions.filter(participant=only)
    rows = submissions.values_list(
        "pk",
        "participant_id",
        "problem_id",
        "received_at",
        "judging__verdict",
        Cast("judging__score", TextField()),
        "judging__revision_id",
        Cast("judging__groups", TextField()) if is_by_subtask else Value(""),
    ).iterator()
    attempts, start = [], contest.starts_at
    for pk, team, problem, received_at, verdict, score, revision, text in rows:
        if other := replacements.get(pk):
            outcome = outcome_of(other.verdict, str(other.score), other.revision_id, json.dumps(other.groups))
        else:
            outcome = outcome_of(verdict, score, revision, text)
        attempts.append(Attempt(team, labels[problem], (received_at - start) // _MILLISECOND, *outcome))
    return attempts


def _outcome_reader(revisions: Mapping[int, Revision]) -> Callable[[str, str, int, str], _Outcome]:
    """Scores on these revisions are split into subtasks."""
    fraction = cache(Fraction)

    @cache
    def outcome(verdict: str, score: str, revision: int, groups: str) -> _Outcome:
        if not verdict or verdict == Verdict.JE:
            return None, ZERO, None
        breakdown = None
        if revision in revisions:
            of_groups = {group["name"]: fraction(group["score"]) for group in json.loads(groups)}
            breakdown = _subtasks(revisions[revision]).split(fraction(score), of_groups)
        return Verdict(verdict), fraction(score), breakdown

    return outcome


def _subtasks(revision: Revision) -> Subtasks:
    return _subtasks_by_digest(revision, revision.digest)


@lru_cache(maxsize=256)
def _subtasks_by_digest(revision: Revision, digest: str) -> Subtasks:
    return Subtasks({}, "", ZERO, 0) if obstacles(revision.spec) else subtasks_of(task_of(revision.spec))
