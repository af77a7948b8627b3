"""Pieces of work, such as one program on one test, kept under their own inputs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from judge.judging import Paused
from judge.parallel import thread_pool
from judge.steps import Context
from judge.store import ResultStore, key_of

Item = TypeVar("Item")


@dataclass(frozen=True)
class Memo:
    """The result store as one run of the gates sees it.

    A run always finds its own work, so checks share it. It finds an earlier run's too, unless it is
    `afresh`, or the result is an object with `"reusable": false`.
    """

    store: ResultStore
    run: str
    afresh: bool = False

    def get(self, key: str) -> Any | None:
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        places = {key_of("work", key): key for key in keys}
        entries = self.store.get_many(places)
        return {places[place]: entry["result"] for place, entry in entries.items() if self._holds(entry)}

    def put(self, key: str, result: Any) -> None:
        self.store.put(key_of("work", key), {"run": self.run, "result": result})

    def _holds(self, entry: dict[str, Any]) -> bool:
        is_reusable = not isinstance(entry["result"], dict) or entry["result"].get("reusable", True)
        return entry["run"] == self.run or (is_reusable and not self.afresh)


def work_through(
    context: Context,
    label: str,
    items: Mapping[str, Item],
    work: Callable[[Item], Any],
    is_final: Callable[[Any], bool] = lambda result: False,
) -> dict[str, Any]:
    """The JSON result of `work` for each item, by its key. Only the missing ones are worked out.

    Items after a final result may be left out. Raises `Paused` at the deadline. Only `work` runs on other
    threads: the stores may be a database.
    """
    found = context.results.get_many(items)
    missing = [key for key in items if key not in found]
    size, is_over = 2 * context.threads - 1, any(map(is_final, found.values()))
    with thread_pool(context.threads) as executor:
        for start in range(0, len(missing), size):
            if is_over:
                break
            if start and context.should_pause():
                raise Paused
            context.report(len(found), len(items), label)
            keys = missing[start : start + size]
            for key, result in zip(keys, executor.map(work, [items[key] for key in keys]), strict=True):
                context.results.put(key, result)
                found[key] = result
                is_over |= is_final(result)
    return found
