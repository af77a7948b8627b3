"""The one shape of long work: a step takes a JSON state, and returns the next state or the result.

The command line loops over a step. A worker runs one for a few seconds, saves the state and moves
on, so a live submission waits one step at most. A step may be repeated from a saved state.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from judge.engine import Engine
from judge.store import BlobStore, ResultStore

Value = TypeVar("Value")
State = dict[str, Any]  # JSON; the first is empty unless the work says otherwise


class Cancelled(Exception):
    """Somebody has asked for the work to stop."""


@dataclass(frozen=True)
class Done(Generic[Value]):
    value: Value


@dataclass(frozen=True)
class Context:
    engine: Engine
    results: ResultStore
    threads: int = 1
    deadline: float | None = None  # on the monotonic clock
    report: Callable[[int, int, str], object] = lambda done, total, label: None
    is_cancelled: Callable[[], bool] = lambda: False

    @property
    def blobs(self) -> BlobStore:
        return self.engine.blobs

    def should_pause(self) -> bool:
        """Ask between pieces of work, after at least one. Raises `Cancelled`."""
        if self.is_cancelled():
            raise Cancelled
        return self.deadline is not None and time.monotonic() > self.deadline


Step = Callable[[State, Context], State | Done[Value]]


def run_to_end(step: Step[Value], context: Context, state: State | None = None) -> Value:
    outcome: State | Done[Value] = state or {}
    while not isinstance(outcome, Done):
        outcome = step(outcome, context)
    return outcome.value
