"""Pieces of work, such as one program on one test, kept under their own inputs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from judge.store import ResultStore, key_of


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
