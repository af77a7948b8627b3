"""A solution and an interactor, joined by two pipes.

When one side fails the other soon does too, and the verdict depends on which was first. So we keep
our own copies of the pipes' ends. The interactor sees no end of input until we know how the solution
ended; and neither side ever meets a broken pipe, since we read what the other has left.
"""

import fcntl
import math
import os
import select
import struct
import termios
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from io import FileIO
from pathlib import Path

from judge.runners.commands import wall_limit_ms
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Slot
from judge.sandbox.protocol import Outcome, Progress, Stop
from judge.task import Limits

_GRACE_SECONDS = 0.05  # for an idle interactor to end by itself after the solution has failed
_MAX_GRACE_SECONDS = 2.0  # for a busy one
_BACKLOG_BYTES = 4096


@dataclass(frozen=True)
class Pipe:
    reader: FileIO
    writer: FileIO

    @classmethod
    def open(cls, files: ExitStack, path: Path | None = None) -> "Pipe":
        if path is None:
            reader, writer = os.pipe()
        else:
            os.mkfifo(path)
            path.chmod(0o666)
            reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            writer = os.open(path, os.O_WRONLY)
            os.set_blocking(reader, True)
        return cls(files.enter_context(FileIO(reader)), files.enter_context(FileIO(writer, "w")))

    @property
    def unread_bytes(self) -> int:
        return int(struct.unpack("i", fcntl.ioctl(self.reader, termios.FIONREAD, bytes(4)))[0])


def allowance_ms(limits: Limits) -> int:
    """How much of the interactor's own time may stretch the solution's wall limit."""
    return max(5000, 2 * limits.time_ms)


class Dialogue:
    def __init__(
        self, slot: Slot, questions: Pipe, replies: Pipe, limits: Limits, relay_ms: Callable[[], int] = int
    ) -> None:
        """`relay_ms` gives the time that recording the dialogue has taken so far."""
        self._relay_ms = relay_ms
        self.solution: Outcome | None = None
        self.interactor: Outcome | None = None
        self._main, self._jury = slot.main, slot.jury
        self._questions, self._replies = questions, replies
        self._wall_ms, self._allowance_ms = wall_limit_ms(limits), allowance_ms(limits)
        self._output_bytes = limits.output_kib * 1024
        self._started = time.monotonic()
        self._excused_ms = 0  # wall time that was not the solution's doing
        self._next_look = math.inf

    def await_first_end(self) -> None:
        while self.solution is None and self.interactor is None:
            ready = _readable([self._jury, self._main], self._seconds_left())
            if self._jury in ready:
                self.interactor = self._jury.wait()
            elif ready:
                self.solution = self._main.wait()
            else:
                self._excuse_or_stop()

    def give_grace(self) -> None:
        """The solution may have failed because it was told that it was wrong, or saw the pipe close."""
        deadline, cpu_ms = time.monotonic() + _MAX_GRACE_SECONDS, -1
        while time.monotonic() < deadline:
            report = self._jury.wait() if _readable([self._jury], _GRACE_SECONDS) else self._jury.probe()
            if isinstance(report, Outcome):
                self.interactor = report
                return
            # The kernel counts a wait for a core only once it is over, so unread input is the surer sign.
            if report.cpu_ms + report.queued_ms == cpu_ms and not self._questions.unread_bytes:
                return
            cpu_ms = report.cpu_ms + report.queued_ms

    def finish_solution(self, *, kill: bool) -> Outcome:
        if self.solution is None and kill:
            self.solution = self._main.kill()
        if self.interactor is not None:  # else it may not have opened its named pipe yet
            self._replies.writer.close()
        discarded = 0
        while self.solution is None:
            ready = _readable([self._main, self._questions.reader], self._seconds_left())
            if self._main in ready:
                self.solution = self._main.wait()
            elif self._seconds_left() == 0:
                self._excuse_or_stop()
            elif (
                ready
                and (discarded := discarded + len(self._questions.reader.read(1 << 16))) > self._output_bytes
            ):
                self.solution = replace(self._main.kill(), stop=Stop.OUTPUT)
        return self.solution

    def finish_interactor(self) -> Outcome:
        self._questions.writer.close()
        watched: list[Sandbox | FileIO] = [self._jury, self._replies.reader]
        while self.interactor is None:
            if len(watched) == 1 or self._jury in _readable(watched, None):
                self.interactor = self._jury.wait()
            elif not self._replies.reader.read(1 << 16):
                watched.pop()
        return self.interactor

    def interactor_has_hung(self, solution: Outcome) -> bool:
        """After the solution has failed, ends the interactor, and says whether the fault was really its own.

        That is so if it used all its allowance, had no backlog to explain that, and still does not end.
        """
        if self.interactor is not None:
            return False
        report = self._jury.probe()
        if isinstance(report, Outcome):
            return False
        is_suspect = solution.stop is Stop.WALL and report.cpu_ms >= self._allowance_ms
        if is_suspect and self._questions.unread_bytes < _BACKLOG_BYTES:
            return self.finish_interactor().stop in (Stop.CPU, Stop.WALL)
        self._jury.kill()
        return False

    def _seconds_left(self) -> float:
        deadline = self._started + (self._wall_ms + self._excused_ms) / 1000
        return max(0, min(deadline, self._next_look) - time.monotonic())

    def _excuse_or_stop(self) -> None:
        """The wall limit has passed. The interactor's work, and waiting for a core, do not count."""
        theirs = self.interactor or self._jury.probe()
        ours = self._main.probe()
        if isinstance(ours, Outcome):
            self.solution = ours
        if isinstance(theirs, Outcome) and self.interactor is None:
            self.interactor = theirs
        elif isinstance(ours, Progress):
            # The two share a core, and what each waited for the other is counted already.
            queued_ms = max(0, ours.queued_ms - theirs.cpu_ms)
            if isinstance(theirs, Progress):
                queued_ms += max(0, theirs.queued_ms - ours.cpu_ms)
            queued_ms = max(queued_ms, self._relay_ms())
            self._excused_ms = max(self._excused_ms, min(theirs.cpu_ms, self._allowance_ms) + queued_ms)
            # On a busy host both may wait at once, which excuses that time twice. So look again before
            # the interactor can have run into its own limit, which would be read as its fault.
            spare_ms = self._wall_ms + self._allowance_ms - theirs.cpu_ms
            self._next_look = time.monotonic() + spare_ms / 1000 if self.interactor is None else math.inf
            if self._seconds_left() == 0:
                self.solution = replace(self._main.kill(), stop=Stop.WALL)


def _readable(sources: list[Sandbox | FileIO], seconds: float | None) -> list[Sandbox | FileIO]:
    poller = select.poll()
    for source in sources:
        poller.register(source, select.POLLIN)
    ready = {descriptor for descriptor, _ in poller.poll(None if seconds is None else seconds * 1000)}
    return [source for source in sources if source.fileno() in ready]
