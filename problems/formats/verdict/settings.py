"""What problem.json may say. The fields keep Verdict's spelling."""

from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from judge.values import Name, Points
from problems.formats.documents import Settings, Whole

# Verdict writes ids as strings, but people who edit the file leave the quotes out.
Id = Annotated[Name, BeforeValidator(lambda value: str(value) if type(value) is int else value)]


class LimitSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    timeMs: Whole = Field(default=1000, gt=0)
    memoryMb: Whole = Field(default=256, ge=0)
    stackMb: Whole = Field(default=256, ge=0)
    outputKb: Whole = Field(default=4096, ge=0)


class ComparatorSettings(Settings):
    mode: Literal["default", "line", "real", "spj", "interactive"] = "default"
    absEps: Decimal = Field(default=Decimal("1e-6"), ge=0)
    relEps: Decimal = Field(default=Decimal("1e-6"), ge=0)
    spj: str = ""
    interactor: str = ""


class ListedTest(Settings):
    id: Id
    input: str | None = None
    answer: str | None = None
    inputText: str | None = None
    answerText: str | None = None
    points: Points = Fraction(1)
    subtask: Id | None = None
    validator: str | None = None  # Verdict never runs it

    @model_validator(mode="after")
    def _has_each_side_once(self) -> Self:
        for side in ("input", "answer"):
            if (getattr(self, side) is None) == (getattr(self, f"{side}Text") is None):
                raise ValueError(f"test {self.id} needs either {side} or {side}Text")
        return self


class ListedSubtask(Settings):
    id: Id
    points: Points
    name: str = ""
    tests: list[Id] = []
    dependsOn: list[Id] = []
    scoring: Literal["min", "sum"] = "min"


class ProblemSettings(Settings):
    harmless = ("version", "id", "name", "type", "sourceDir", "answerDir")

    version: Literal[1] = 1
    id: Id | None = None
    name: str = ""
    type: Literal["traditional", "interactive"] = "traditional"
    limits: LimitSettings = LimitSettings()
    comparator: ComparatorSettings = ComparatorSettings()
    tests: list[ListedTest] = []
    subtasks: list[ListedSubtask] = []
    dataDir: str | None = None
    sourceDir: str | None = None
    answerDir: str | None = None
