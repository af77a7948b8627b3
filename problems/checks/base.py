"""The shape of a check."""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic_core import to_jsonable_python

from judge.judging import Paused
from judge.steps import Context, Done, State
from judge.store import key_of
from problems.checks.findings import Finding
from problems.spec import ProblemSpec

CheckStep = Callable[[ProblemSpec, State, Context], State | Done[Finding]]


@dataclass(frozen=True)
class Check:
    """All but `step` work from the spec alone, with no engine and no file, so that a page can call them.

    `step` runs only if the check applies and lacks nothing. It may let `CompileError` and `JudgeError`
    out, and they become a failed finding. Its `context.results` is a `problems.checks.memo.Memo`.
    """

    name: str
    title: str
    version: int  # raise it when the check would find something else in the same problem
    # All that the finding depends on and no more, as JSON or frozen values: digests, arguments, limits.
    reads: Callable[[ProblemSpec], object]
    step: CheckStep
    # False if such a problem has no use for it, as one without a checker has none for the checker's test.
    applies: Callable[[ProblemSpec], bool] = lambda spec: True
    # What must be added before there is anything to check, as a sentence: "Add a validator."
    lacks: Callable[[ProblemSpec], str | None] = lambda spec: None
    needs: tuple[str, ...] = ()  # earlier checks; one that is required and not met blocks this one

    def key(self, spec: ProblemSpec) -> str:
        return key_of("gate", self.name, self.version, to_jsonable_python(self.reads(spec)))


def at_once(find: Callable[[ProblemSpec, Context], Finding]) -> CheckStep:
    """The step of a check that keeps no state, as all that it has done is in `context.results`.

    `find` raises `Paused` to stop at the deadline, and is then called again from its start.
    """

    def step(spec: ProblemSpec, state: State, context: Context) -> State | Done[Finding]:
        try:
            return Done(find(spec, context))
        except Paused:
            return state

    return step
