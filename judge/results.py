"""What judging finds. `message` is for the jury and may quote hidden data; `hint` is safe for anyone."""

from fractions import Fraction

from judge.values import Frozen, Points
from judge.verdicts import Verdict


class Decision(Frozen):
    """What a comparator, a checker or an interactor makes of one output."""

    verdict: Verdict
    share: Points = Fraction(0)  # of the test's points, from 0 to 1
    message: str = ""
    hint: str = ""

    @classmethod
    def accepted(cls, message: str = "") -> "Decision":
        return cls(verdict=Verdict.AC, share=Fraction(1), message=message)

    @classmethod
    def judge_error(cls, message: str) -> "Decision":
        return cls(verdict=Verdict.JE, message=message)


class TestResult(Decision):
    __test__ = False  # not for pytest to collect

    name: str
    time_ms: int = 0
    memory_kb: int = 0


class GroupResult(Frozen):
    name: str
    verdict: Verdict
    score: Points
    max_score: Points


class Result(Frozen):
    verdict: Verdict
    score: Points
    max_score: Points
    message: str = ""  # the compiler's log, or the message of the test that decided the verdict
    decided_by: str | None = None  # that test's name
    groups: tuple[GroupResult, ...] = ()
    tests: tuple[TestResult, ...] = ()  # every test of the task, in order

    @property
    def time_ms(self) -> int:
        return max((test.time_ms for test in self.tests), default=0)

    @property
    def memory_kb(self) -> int:
        return max((test.memory_kb for test in self.tests), default=0)
