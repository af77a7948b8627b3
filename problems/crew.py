"""Runs pieces of work on several threads, while the calling thread watches the clock and the stores."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from judge.judging import Paused
from judge.programs import Program
from judge.steps import Cancelled, Context
from problems.running import Bench

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_GLANCE_SECONDS = 0.2


class OutOfTime(Exception):
    """The hard timeout has passed."""


@dataclass(frozen=True)
class Crew:
    """Cancelling, the hard timeout and Ctrl-C all end the running programs, without waiting for them."""

    context: Context
    bench: Bench
    hard_deadline: float | None = None  # on the monotonic clock

    def build(self, programs: Sequence[Program]) -> None:
        """Side by side, where each thread would otherwise wait for the same build."""
        self.context.report(0, len(programs), "Building")
        self.map(self.bench.build, programs)

    def map(self, work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        """All of them, whatever the step's deadline."""
        with self._threads() as executor:
            futures = [executor.submit(work, item) for item in items]
            running = set(futures)
            while running:
                running -= self._some_ended(running)
            return [future.result() for future in futures]

    def work_through(
        self,
        label: str,
        items: Mapping[str, Item],
        work: Callable[[Item], Any],
        stop_at: Callable[[Any], object] = lambda result: False,
    ) -> dict[str, Any]:
        """The JSON result for each key, from the result store if it is there. Raises `Paused`.

        Nothing is started after a result that `stop_at` picks, so the keys after it may be absent.
        """
        context = self.context
        found = context.results.get_many(items)
        missing = [key for key in reversed(list(items)) if key not in found]
        if stop := next((key for key in items if key in found and stop_at(found[key])), None):
            before = set(list(items)[: list(items).index(stop)])
            missing = [key for key in missing if key in before]
        running: dict[Future[Any], str] = {}
        is_pausing = False
        with self._threads() as executor:
            while running or (missing and not is_pausing):
                while missing and not is_pausing and len(running) < context.threads:
                    key = missing.pop()
                    running[executor.submit(work, items[key])] = key
                context.report(len(found), len(items), label)
                for future in self._some_ended(set(running)):
                    key = running.pop(future)
                    found[key] = future.result()
                    context.results.put(key, found[key])
                    if stop_at(found[key]):
                        missing = []
                is_pausing = context.should_pause()
        if missing:
            raise Paused
        return {key: found[key] for key in items if key in found}

    @contextmanager
    def _threads(self) -> Iterator[ThreadPoolExecutor]:
        executor = ThreadPoolExecutor(self.context.threads)
        try:
            yield executor
        except BaseException:
            self.bench.interrupt()
            raise
        finally:
            executor.shutdown(cancel_futures=True)

    def _some_ended(self, futures: set[Future[Any]]) -> set[Future[Any]]:
        while True:
            if self.context.is_cancelled():
                raise Cancelled
            if self.hard_deadline is not None and time.monotonic() > self.hard_deadline:
                raise OutOfTime
            if ended := wait(futures, _GLANCE_SECONDS, FIRST_COMPLETED).done:
                return ended
