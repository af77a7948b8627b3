from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def in_parallel(work: Callable[[Item, int], Outcome], items: Sequence[Item], jobs: int) -> list[Outcome]:
    """`work(item, threads)` for each item, in order. Jobs left over by too few items become its threads."""
    threads = max(1, jobs // max(1, len(items)))
    with ThreadPoolExecutor(jobs) as executor:
        return list(executor.map(lambda item: work(item, threads), items))
