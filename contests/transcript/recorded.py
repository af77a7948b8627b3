"""The transcript of a recorded contest, which has no problems' details and no tests."""

from contests.rules.log import Log
from contests.rules.standings import Attempt, concealed
from contests.transcript.values import Entry, SubtaskLine, Transcript


def of_log(log: Log, name: str, *, frozen: bool) -> Transcript:
    board = log.board(frozen=frozen)

    def entry(attempt: Attempt, code: str) -> Entry:
        if attempt.verdict is None or not board.counts_points:
            return Entry(attempt.team, attempt.problem, attempt.verdict and code, attempt.time_ms)
        parts = attempt.breakdown.scores if attempt.breakdown else ()
        return Entry(
            *(attempt.team, attempt.problem, attempt.verdict, attempt.time_ms),
            score=attempt.score,
            max_score=log.settings.max_score,
            subtasks=[SubtaskLine(str(number), "", score) for number, score in enumerate(parts, 1)],
        )

    entries = map(entry, concealed(log.attempts, log.freeze_ms(frozen)), log.verdicts)
    return Transcript(log.settings.name or name, name, board, sorted(entries, key=lambda e: e.time_ms or 0))
