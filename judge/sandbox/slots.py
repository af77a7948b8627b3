"""Host-wide slots, so that timed programs never outnumber the cores, whoever starts them.

A slot is a lock on a folder: any user can lock one that another made, and the kernel frees it when
its holder dies. The place is fixed, not taken from TMPDIR, because all processes must agree on it.
"""

import fcntl
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from judge.errors import Interrupted

_PLACE = Path("/tmp")
_RETRY_SECONDS = 0.002
_PATIENCE_SECONDS = 0.1  # between two looks at whether the slot is still wanted


def cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


@contextmanager
def take_slot(is_wanted: Callable[[], bool] = lambda: True) -> Iterator[int]:
    """Wait for a free slot, and give its number: that of a core."""
    with ExitStack() as held:
        # Waiters line up at the queue's lock. Without it, a process that frees a slot and at once
        # wants another would win every time.
        with _opened("queue") as queue:
            turn = _line_up(queue)
            while not turn.wait(_PATIENCE_SECONDS) or (number := _take_free(held)) is None:
                if not is_wanted():
                    raise Interrupted
                time.sleep(_RETRY_SECONDS * turn.is_set())
        yield number


def _line_up(queue: int) -> threading.Event:
    """Nothing can wake a thread that waits for a lock, so one that may be left behind does the waiting."""
    turn = threading.Event()

    def wait(copy: int) -> None:
        try:
            fcntl.flock(copy, fcntl.LOCK_EX)
        finally:
            os.close(copy)  # the lock stays for as long as the original is open
            turn.set()

    try:
        fcntl.flock(queue, fcntl.LOCK_EX | fcntl.LOCK_NB)
        turn.set()
    except BlockingIOError:
        threading.Thread(target=wait, args=[os.dup(queue)], daemon=True).start()
    return turn


def _take_free(held: ExitStack) -> int | None:
    for number in cores():
        with ExitStack() as attempt, suppress(BlockingIOError):
            fcntl.flock(attempt.enter_context(_opened(str(number))), fcntl.LOCK_EX | fcntl.LOCK_NB)
            held.push(attempt.pop_all())
            return number
    return None


@contextmanager
def _opened(name: str) -> Iterator[int]:
    folder = _PLACE / f"autocode-slot-{name}"
    flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
    try:
        descriptor = os.open(folder, flags)
    except FileNotFoundError:
        with suppress(FileExistsError):
            folder.mkdir()
            folder.chmod(0o755)
        descriptor = os.open(folder, flags)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
