"""problem.yaml, testdata.yaml and DOMjudge's additions. The defaults are the format's own."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field, JsonValue, PlainValidator, field_validator

from judge.values import Points, exact
from problems.formats.documents import Settings, load_yaml, validate
from problems.formats.intake import Intake

PROBLEM_YAML = "problem.yaml"
DOMJUDGE_INI = "domjudge-problem.ini"
CREDITS = ("author", "source", "source_url", "license", "rights_owner", "keywords", "uuid")

_NEWER_FORMAT = "the ICPC 2025-09 format, which cannot be read yet"
_NEWER_FILES = ("output_validator", "submissions/submissions.yaml")
Number = Annotated[Fraction, PlainValidator(exact)]


class IcpcLimits(Settings):
    harmless = ("code", "compilation_time", "compilation_memory", "validation_output")

    time_limit: Decimal | None = Field(default=None, gt=0, le=600)  # seconds; DOMjudge and BAPCtools allow it
    time_multiplier: Decimal = Field(default=Decimal(5), gt=0, le=1000)
    time_safety_margin: Decimal = Field(default=Decimal(2), gt=0, le=1000)
    memory: int = 2048  # MiB
    output: int = 8  # MiB
    # The judge has its own limits for these.
    code: JsonValue = None
    compilation_time: JsonValue = None
    compilation_memory: JsonValue = None
    validation_time: JsonValue = None
    validation_memory: JsonValue = None
    validation_output: JsonValue = None


class Grading(Settings):
    harmless = ("show_test_data_groups",)

    objective: Literal["max", "min"] = "max"
    show_test_data_groups: JsonValue = None


class ProblemSettings(Settings):
    harmless = ("name", "problem_format_version", *CREDITS)

    problem_format_version: str = "legacy"
    name: str | dict[str, str] = ""
    type: Literal["pass-fail", "scoring"] = "pass-fail"
    limits: IcpcLimits = IcpcLimits()
    validation: str = "default"
    validator_flags: str = ""
    grading: Grading = Grading()
    scoring: Grading = Grading()  # a later name for the same
    author: JsonValue = None
    source: JsonValue = None
    source_url: JsonValue = None
    license: JsonValue = None
    rights_owner: JsonValue = None
    keywords: JsonValue = None
    uuid: JsonValue = None

    @field_validator("validation")
    @classmethod
    def _is_known(cls, validation: str) -> str:
        words = set(validation.split())
        if "multi-pass" in words:
            raise ValueError("multi-pass problems cannot be judged yet")
        if words != {"default"} and words - {"interactive", "score"} != {"custom"}:
            raise ValueError(f"{validation!r} must be default, or custom with interactive or score or both")
        return validation

    def validates(self, how: Literal["custom", "interactive", "score"]) -> bool:
        return how in self.validation.split()


class GroupSettings(Settings):
    on_reject: Literal["break", "continue"] = "break"
    grading: Literal["default", "custom"] = "default"
    grader_flags: str = ""
    accept_score: Points = Fraction(1)
    reject_score: Number = Fraction(0)
    range: str = "-inf +inf"
    input_validator_flags: str | dict[str, str] = ""
    output_validator_flags: str = ""

    @field_validator("range")
    @classmethod
    def _is_two_numbers(cls, text: str) -> str:
        bounds = text.split()
        if len(bounds) != 2:
            raise ValueError(f"{text!r} must be two numbers, such as 0 100")
        for bound in bounds:
            _finite(bound)
        return text

    @property
    def highest_score(self) -> Fraction | None:
        return _finite(self.range.split()[1])

    def inheriting(self, parent: "GroupSettings") -> "GroupSettings":
        own = self.model_fields_set & type(self).model_fields.keys()
        return parent.model_copy(update={key: getattr(self, key) for key in own})


def _finite(bound: str) -> Fraction | None:
    return None if bound.lower().lstrip("+-") in ("inf", "infinity") else exact(bound)


def read_problem_settings(intake: Intake) -> ProblemSettings:
    package = intake.package
    data = {}
    if PROBLEM_YAML in package:
        data = load_yaml(intake, PROBLEM_YAML)
    elif "output_validators" in package.folders:
        raise package.error(PROBLEM_YAML, "is missing, so nothing says how output_validators/ is used")
    else:
        intake.note(f"There is no {PROBLEM_YAML}, so the format's defaults apply.")
    version = data.get("problem_format_version", "legacy") if isinstance(data, dict) else "legacy"
    if version not in ("legacy", "legacy-icpc"):
        raise package.error(PROBLEM_YAML, f"problem_format_version {version} is {_NEWER_FORMAT}")
    newer = [path for path in _NEWER_FILES if path in package or path in package.folders]
    newer += [path for path in package.under("data") if path.endswith("/test_group.yaml")]
    if newer:
        raise package.error(newer[0], f"belongs to {_NEWER_FORMAT}")
    settings = validate(intake, PROBLEM_YAML, ProblemSettings, data)
    if "min" in (settings.grading.objective, settings.scoring.objective):
        raise package.error(PROBLEM_YAML, "objective: min, where a lower score is better, is not supported")
    return settings


def read_group_settings(intake: Intake, path: str) -> GroupSettings:
    data = load_yaml(intake, path) if path in intake.package else {}
    settings = validate(intake, path, GroupSettings, data)
    for key in ("scoring", "max_score", "score_aggregation", "require_pass", "args"):
        if key in data:
            raise intake.package.error(path, f"{key} belongs to {_NEWER_FORMAT}")
    return settings


def require_no_test_settings(intake: Intake, path: str) -> None:
    """A test's own YAML file may describe it, but only the newer format lets it change the judging."""
    data = load_yaml(intake, path) if path in intake.package else {}
    for key in ("args", "output_validator_args", "output_validator_flags"):
        if isinstance(data, dict) and key in data:
            raise intake.package.error(path, f"{key} for one test belongs to {_NEWER_FORMAT}")


def read_domjudge_ini(intake: Intake) -> dict[str, str]:
    values = {}
    text = intake.prose(DOMJUDGE_INI) if DOMJUDGE_INI in intake.package else ""
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip() or line.lstrip().startswith((";", "#", "[")):
            continue
        key, equals, value = line.partition("=")
        if not equals:
            raise intake.package.error(DOMJUDGE_INI, f"line {number}: expected key = value")
        quoted = re.match(r"""\s*(["'])(.*)\1""", value)
        values[key.strip().lower()] = quoted[2] if quoted else re.split(r";|\s#", value.strip())[0].strip()
    return values
