from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@contextmanager
def thread_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """On Ctrl-C it does not wait for its threads: closing the engine is what ends their work."""
    executor, should_wait = ThreadPoolExecutor(threads), True
    try:
        yield executor
    except BaseException as error:
        should_wait = isinstance(error, Exception)
        raise
    finally:
        executor.shutdown(wait=should_wait, cancel_futures=True)


def in_parallel(work: Callable[[Item, int], Outcome], items: Sequence[Item], jobs: int) -> list[Outcome]:
    """`work(item, threads)` for each item, in order. Jobs left over by too few items become its threads."""
    threads = max(1, jobs // max(1, len(items)))
    with thread_pool(jobs) as executor:
        return list(executor.map(lambda item: work(item, threads), items))
