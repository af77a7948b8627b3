"""Points: the best submission to each problem counts, or the best score on each of its subtasks."""

from collections.abc import Hashable, Sequence
from fractions import Fraction

from contests.rules.standings import Attempt, Breakdown, Cell, Rules, total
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
    bests: dict[Hashable, tuple[int, ...]] = {}
    last_gain: dict[Hashable, tuple[Breakdown, int]] = {}
    for attempt in attempts:
        if attempt.verdict is not None and (parts := attempt.breakdown):
            before = bests.setdefault(parts.layout, parts.units)
            if (after := tuple(map(max, before, parts.units))) != before:
                bests[parts.layout], last_gain[parts.layout] = after, (parts, attempt.time_ms)
    for layout, (parts, time_ms) in last_gain.items():
        score = parts.score_of(sum(bests[layout]))
        if score == parts.max_score and score >= cell.score:
            solved_ms = time_ms if cell.solved_ms is None else min(time_ms, cell.solved_ms)
            cell = Cell(cell.tries, cell.pending, score, Verdict.AC, solved_ms)
        elif score > cell.score:
            cell = Cell(cell.tries, cell.pending, score, Verdict.PC)
    return cell


IOI = Rules(counts_points=True, cell=_best_submission, merit=by_total)
IOI_SUBTASKS = Rules(counts_points=True, cell=_best_subtasks, merit=by_total)
