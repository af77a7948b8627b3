"""Reads the result of a checker or an interactor that follows testlib's exit codes."""

import re
from fractions import Fraction

from judge.checkers.partial import partial_score
from judge.results import Decision
from judge.task import ScoreUnit
from judge.text import printable
from judge.verdicts import Verdict

MESSAGE_CHARACTERS = 500
_POINTS_EXIT = 7
_MEANING = {
    0: (Verdict.AC, "ok"),
    1: (Verdict.WA, "wrong answer"),
    2: (Verdict.PE, "wrong output format"),
    3: (Verdict.JE, "FAIL"),
    4: (Verdict.PE, "wrong output format"),
    _POINTS_EXIT: (Verdict.PC, "points"),
    8: (Verdict.PE, "unexpected eof"),
}


def read_testlib(exit_code: int, stderr: bytes, stdout: bytes, unit: ScoreUnit, points: Fraction) -> Decision:
    verdict, prefix = _MEANING.get(exit_code, (None, ""))
    # `_pc(n)` exits with n (or 50 + n), which may also be a verdict's code, so the text decides. Debug
    # output may come before the result, and a contestant's words inside it: take the first line that
    # agrees with the exit code.
    old_style = rf"partially correct \((?P<value>{exit_code}|{exit_code - 50})\)"
    pattern = rf"^(?:{old_style}|{prefix}\b) ?" if prefix else rf"^{old_style} ?"
    line = re.search(pattern.encode(), stderr, re.M)
    text = stderr[line.end() :] if line else stderr.strip() or stdout
    message = printable(text.strip(), MESSAGE_CHARACTERS)

    if line and line["value"]:
        return partial_score(
            line["value"].decode(), "points" if unit == "points" else "percent", points, message
        )
    if verdict is Verdict.PC:
        if not line and re.search(rb"\d", stdout):  # Verdict's checkers print the bare number
            message = printable(stdout.strip(), MESSAGE_CHARACTERS)
        number, *rest = message.split(maxsplit=1) or [""]
        return partial_score(number, unit, points, "".join(rest))
    if verdict is Verdict.AC:
        return Decision.accepted(message)
    if verdict is None:
        return Decision.judge_error(f"exit code {exit_code} is not one of testlib's. {message}".strip())
    return Decision(verdict=verdict, message=f"FAIL {message}" if verdict is Verdict.JE else message)
