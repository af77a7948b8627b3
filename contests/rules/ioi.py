"""Points: the best submission to each problem counts, or the best score on each of its subtasks."""

from collections.abc import Hashable, Sequence
from fractions import Fraction

from contests.rules.standings import Attempt, Cell, Rules, total
from judge.values import round_half_up
from judge.verdicts import Verdict


def by_total(cells: Sequence[Cell]) -> tuple[Fraction]:
    return (-total(cell.score for cell in cells),)


def _best_submission(attempts: Sequence[Attempt]) -> Cell:
    judged = [attempt for attempt in attempts if attempt.verdict is not None]
    if not judged:
        return Cell(pending=len(attempts))
    # The earliest of equals; but an accepted one first, in case the problem is worth nothing.
    best = max(judged, key=lambda attempt: (attempt.score, attempt.verdict is Verdict.AC))
    solved_ms = best.time_ms if best.verdict is Verdict.AC else None
    return Cell(len(judged), len(attempts) - len(judged), best.score, best.verdict, solved_ms)


def _best_subtasks(attempts: Sequence[Attempt]) -> Cell:
    cell = _best_submission(attempts)
    bests: dict[Hashable, tuple[Fraction, ...]] = {}
    for attempt in attempts:
        if attempt.verdict is None or not (parts := attempt.breakdown):
            continue
        before = bests.setdefault(parts.layout, parts.scores)
        if before is parts.scores:
            continue
        after = tuple(a if a is b or a >= b else b for a, b in zip(before, parts.scores, strict=True))
        bests[parts.layout] = after
        score = total(after)
        score = min(score if score.denominator == 1 else round_half_up(score, parts.digits), parts.max_score)
        is_full = score == parts.max_score > 0
        if score > cell.score:
            cell = cell._replace(score=score, verdict=Verdict.AC if is_full else Verdict.PC, solved_ms=None)
        if is_full and score == cell.score and (cell.solved_ms is None or attempt.time_ms < cell.solved_ms):
            cell = cell._replace(solved_ms=attempt.time_ms)
    return cell


IOI = Rules(counts_points=True, cell=_best_submission, merit=by_total)
IOI_SUBTASKS = Rules(counts_points=True, cell=_best_subtasks, merit=by_total)
