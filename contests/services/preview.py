"""What a rejudge changes, or has changed."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from contests.models import Judging, Rejudge
from contests.rules.standings import Row
from contests.services.board import standings_with
from judge.verdicts import Verdict


@dataclass(frozen=True)
class Progress:
    total: int
    done: int
    failed: int

    @property
    def is_running(self) -> bool:
        return self.done + self.failed < self.total

    @property
    def is_ready(self) -> bool:
        return self.done == self.total


@dataclass(frozen=True)
class RowChange:
    before: Row
    after: Row


def progress_of(rejudge: Rejudge) -> Progress:
    counts = rejudge.judgings.aggregate(
        total=Count("pk"),
        done=Count("pk", filter=~Q(verdict__in=["", Verdict.JE])),
        failed=Count("pk", filter=Q(verdict=Verdict.JE)),
    )
    if rejudge.is_open and rejudge.job:
        counts["total"] = len(rejudge.job.arguments["submissions"])
    return Progress(**counts)


def changed_judgings(rejudge: Rejudge) -> QuerySet[Judging]:
    """Those whose verdict or score differs from the earlier one: `old_verdict` and `old_score`."""
    earlier = "submission__judging" if rejudge.is_open else "replaced"
    judgings = rejudge.judgings.exclude(verdict="").annotate(
        old_verdict=F(f"{earlier}__verdict"), old_score=F(f"{earlier}__score")
    )
    changed = judgings.exclude(verdict=F("old_verdict"), score=F("old_score")).order_by("submission")
    return changed.select_related("submission__participant", "submission__problem__contest").defer("tests")


def changed_rows(rejudge: Rejudge) -> list[RowChange]:
    """The teams whose rank or total would differ, on the jury's board as it is now."""
    judgings = rejudge.judgings.only("submission", "revision", "rejudge", "verdict", "score", "groups")
    before = {row.team: row for row in standings_with(rejudge.contest, {})}
    after = standings_with(rejudge.contest, {judging.submission_id: judging for judging in judgings})
    return [
        RowChange(before[row.team], row)
        for row in after
        if row.team in before and _totals(before[row.team]) != _totals(row)
    ]


def _totals(row: Row) -> tuple[object, ...]:
    return row.rank, row.score, row.solved, row.penalty
