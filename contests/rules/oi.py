"""Points: the last submission to each problem counts, even if it does not compile."""

from collections.abc import Sequence

from contests.rules.ioi import by_total
from contests.rules.standings import Attempt, Cell, Rules
from judge.verdicts import Verdict


def _last_submission(attempts: Sequence[Attempt]) -> Cell:
    judged = [attempt for attempt in attempts if attempt.verdict is not None]
    if not judged:
        return Cell(pending=len(attempts))
    last = judged[-1]
    solved_ms = last.time_ms if last.verdict is Verdict.AC else None
    return Cell(len(judged), len(attempts) - len(judged), last.score, last.verdict, solved_ms)


OI = Rules(counts_points=True, cell=_last_submission, merit=by_total)
