"""Reads a recorded contest: a folder with contest.json and submissions.csv."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal, Self
from unicodedata import normalize

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from contests.rules.board import Board, Column, make_board
from contests.rules.standings import MINUTE_MS, ZERO, Attempt, Breakdown, Team, total
from judge.errors import InputError
from judge.values import Name, Points, exact, explain, require_unique, round_half_up
from judge.verdicts import Verdict
from problems.formats.text import decode_prose

_PENDING = {"PENDING", "JE", "UKE"}
_REJECTIONS = {"RTE": Verdict.RE, "ILE": Verdict.TLE, **dict.fromkeys(("REJECTED", "NO", "SV"), Verdict.WA)}
_VERDICTS = {each.value: each for each in Verdict if each not in (Verdict.JE, Verdict.SKIPPED)} | _REJECTIONS
_SCORE_MODES = {
    "best single submission": "ioi",
    "sum over subtasks of the best score on that subtask": "ioi_subtasks",
    "last submission": "oi",
}
_Count = Annotated[int, Field(ge=0, le=10**15)]


class Settings(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    name: str = ""
    style: Literal["icpc", "ioi", "oi"]
    score_mode: str | None = None
    score_precision: int = Field(default=6, ge=0, le=6)
    max_score: Points = Fraction(100)
    duration_ms: _Count = Field(gt=0)
    freeze_duration_ms: _Count = 0
    penalty_minutes: _Count = 20
    problems: list[Name]
    no_penalty_verdicts: list[str] = ["CE"]

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        require_unique(self.problems, "problems")
        if self.style == "ioi" and self.score_mode not in (None, *_SCORE_MODES):
            raise ValueError(f"score_mode must be one of: {'; '.join(map(repr, _SCORE_MODES))}")
        if self.freeze_duration_ms > self.duration_ms:
            raise ValueError("freeze_duration_ms is longer than duration_ms")
        return self

    @property
    def rules(self) -> str:
        return _SCORE_MODES[self.score_mode] if self.style == "ioi" and self.score_mode else self.style


@dataclass(frozen=True)
class Log:
    settings: Settings
    teams: list[Team]
    attempts: list[Attempt]  # those made in time, in the file's order
    verdicts: list[str]  # of each attempt, as the file has it
    late: int  # submissions from outside the contest's time, which count for nothing

    def freeze_ms(self, frozen: bool) -> int | None:
        left = self.settings.freeze_duration_ms
        return self.settings.duration_ms - left if frozen and left else None

    def board(self, *, frozen: bool = False) -> Board:
        settings, freeze_ms = self.settings, self.freeze_ms(frozen)
        is_complete = all(attempt.verdict for attempt in self.attempts)
        return make_board(
            settings.rules,
            self.teams,
            [Column(label, max_score=settings.max_score) for label in settings.problems],
            self.attempts,
            penalty_minutes=settings.penalty_minutes,
            state="frozen" if freeze_ms is not None else "final" if is_complete else "provisional",
            freeze_ms=freeze_ms,
            freeze_minutes=settings.freeze_duration_ms // MINUTE_MS,
        )


def read_log(folder: Path) -> Log:
    if not folder.is_dir():
        raise InputError(f"{folder}: a log is a folder that holds contest.json and submissions.csv")
    settings, path = _read_settings(folder / "contest.json"), folder / "submissions.csv"
    needed = ["team", "problem", "contest_time_ms", "verdict"]
    needed += ["score"] * (settings.rules != "icpc") + ["subtask_scores"] * (settings.rules == "ioi_subtasks")
    teams: dict[str, int] = {}
    subtask_counts: dict[str, int] = {}
    attempts, verdicts, late = [], [], 0
    for line, fields in _records(path, needed):
        try:
            if not fields["team"]:
                raise ValueError("the team is missing")
            attempt = _attempt(settings, teams.setdefault(fields["team"], len(teams)), fields)
            count = len(attempt.breakdown.scores) if attempt.breakdown else 0
            if count and count != (usual := subtask_counts.setdefault(attempt.problem, count)):
                raise ValueError(
                    f"it has {count} subtask scores, but earlier lines of its problem have {usual}"
                )
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        if 0 <= attempt.time_ms < settings.duration_ms:
            attempts.append(attempt)
            verdicts.append(fields["verdict"].upper())
        else:
            late += 1
    return Log(settings, [Team(number, name) for name, number in teams.items()], attempts, verdicts, late)


def _text(path: Path) -> str:
    try:
        if not path.is_file():
            raise InputError(f"{path}: there is no such file")
        return normalize("NFC", decode_prose(path.read_bytes()))  # or one name could be two teams
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _read_settings(path: Path) -> Settings:
    try:
        document = json.loads(_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: it is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise InputError(f"{path}: it must hold one JSON object")
    try:
        return Settings.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}") from None


def _records(path: Path, needed: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Spreadsheets' habits are allowed: other separators, a title above the header, and empty rows."""
    lines = io.StringIO(_text(path).rstrip("\x1a")).readlines()
    start, separator, header = _find_header(path, lines, needed)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            line, values = start + reader.line_num, [value.strip() for value in row]
            if not any(values):
                continue
            if any(values[len(header) :]):
                raise InputError(f"{path}, line {line}: it has more fields than the header's {len(header)}")
            yield line, dict(zip(header, values + [""] * len(header), strict=False))
    except csv.Error as error:
        raise InputError(f"{path}, line {start + reader.line_num}: {error}") from None


def _find_header(path: Path, lines: list[str], needed: list[str]) -> tuple[int, str, list[str]]:
    missing = needed
    for number, line in enumerate(lines[:20], 1):
        for separator in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
            if twice := [name for name in needed if names.count(name) > 1]:
                raise InputError(f"{path}, line {number}: two columns are named {twice[0]}")
            missing = min(missing, [name for name in needed if name not in names], key=len)
            if not missing:
                return number, separator, names
    raise InputError(f"{path}: its header has no column named {', '.join(missing)}")


def _attempt(settings: Settings, team: int, fields: dict[str, str]) -> Attempt:
    label, time, code = fields["problem"], fields["contest_time_ms"], fields["verdict"].upper()
    if label not in settings.problems:
        raise ValueError(f"problem {label[:40]!r} is not among the problems of contest.json")
    if not re.fullmatch(r"-?\d{1,15}(\.0{1,2})?", time, re.A):  # "1.000" could be a thousand
        raise ValueError(f"contest_time_ms is {time[:40]!r}, but must be a whole number, in plain digits")
    attempt = Attempt(team, label, int(time.partition(".")[0]), None)
    if code in _PENDING:
        return attempt
    free = [each.upper() for each in settings.no_penalty_verdicts]
    known = [*_VERDICTS, *(free if settings.rules == "icpc" else ["SCORED"])]
    if code not in known:
        raise ValueError(f"verdict {code[:40]!r} is none of {', '.join(dict.fromkeys([*known, 'PENDING']))}")
    if settings.rules != "icpc":
        return _scored(settings, attempt, code, fields)
    # The rules know one verdict that costs nothing, and treat all other rejections alike.
    return attempt._replace(
        verdict=Verdict.AC if code == "AC" else Verdict.CE if code in free else Verdict.WA
    )


def _scored(settings: Settings, attempt: Attempt, code: str, fields: dict[str, str]) -> Attempt:
    digits, most = settings.score_precision, settings.max_score
    score = (
        ZERO
        if code == "CE" and not fields["score"]
        else round_half_up(_points("score", fields["score"]), digits)
    )
    if score > most:
        raise ValueError(f"the score is above {most}: set max_score in contest.json")
    verdict = _VERDICTS.get(code) or (Verdict.AC if score == most else Verdict.PC if score else Verdict.WA)
    breakdown = None
    if settings.rules == "ioi_subtasks" and (score or fields["subtask_scores"]) and code != "CE":
        parts = tuple(_points("subtask_scores", part) for part in fields["subtask_scores"].split(";"))
        if abs(total(parts) - score) > Fraction(len(parts), 100) + Fraction(len(parts), 10**digits):
            raise ValueError(f"the subtask scores add up to {float(total(parts)):g}, not to the score")
        breakdown = Breakdown(attempt.problem, parts, most, digits)
    return attempt._replace(verdict=verdict, score=score, breakdown=breakdown)


def _points(column: str, text: str) -> Fraction:
    try:
        points = exact(text)
    except ValueError as error:
        raise ValueError(f"{column}: {error}; write it as in 12.5") from None
    if points < 0:
        raise ValueError(f"{column}: {text} is negative")
    return points
