"""Reads the result of an ICPC output validator: its exit code and its feedback folder."""

from fractions import Fraction
from pathlib import Path

from judge.checkers.partial import partial_score
from judge.checkers.testlib import MESSAGE_CHARACTERS
from judge.results import Decision
from judge.sandbox.box import collect
from judge.task import ScoreUnit
from judge.text import printable
from judge.verdicts import Verdict

_ACCEPTED, _WRONG = 42, 43


def read_icpc(exit_code: int, stderr: bytes, feedback: Path, unit: ScoreUnit, points: Fraction) -> Decision:
    message = _read(feedback / "judgemessage.txt") or printable(stderr.strip(), MESSAGE_CHARACTERS)
    score, multiplier = _read(feedback / "score.txt"), _read(feedback / "score_multiplier.txt")
    if exit_code == _WRONG:
        decision = Decision(verdict=Verdict.WA, message=message)
    elif exit_code != _ACCEPTED:
        return Decision.judge_error(f"exit code {exit_code} is neither 42 nor 43. {message}".strip())
    elif (feedback / "nextpass.in").exists():
        return Decision.judge_error("it asks for another pass, and multi-pass problems are not supported")
    elif score is not None and multiplier is not None:
        return Decision.judge_error("it wrote both score.txt and score_multiplier.txt")
    elif multiplier is not None:
        decision = partial_score(multiplier, "fraction", points, message)
    elif score is not None and (points or unit != "points"):  # on a sample, 42 is all that matters
        decision = partial_score(score, unit, points, message)
    else:
        decision = Decision.accepted(message)
    return decision.replace(hint=_read(feedback / "teammessage.txt") or "")


def _read(path: Path) -> str | None:
    if collect(path) is None:
        return None
    with path.open("rb") as file:
        return printable(file.read(8 * MESSAGE_CHARACTERS).strip(), MESSAGE_CHARACTERS)
