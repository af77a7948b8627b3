"""Records a dialogue, by a relay in each pipe. Judging never does: a relay slows the talk, and blurs which
side failed first."""

import os
import select
import threading
import time
from collections import deque
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from io import FileIO
from typing import Literal

from judge.runners.dialogue import Pipe
from judge.text import printable
from judge.values import Frozen

Speaker = Literal["solution", "interactor"]
MAX_REPLY_BYTES = 256 << 20
_FIRST_TURNS, _LAST_TURNS = 200, 100
_TURN_CHARACTERS = 500
_READ_BYTES = 1 << 16


class Turn(Frozen):
    number: int  # from 1
    speaker: Speaker
    text: str
    skipped: int = 0  # turns before it: the middle of a long dialogue is left out


@dataclass
class _Said:
    number: int
    speaker: Speaker
    head: bytes = b""


class Recording:
    def __init__(self, replies: FileIO | None = None) -> None:
        """`replies` gets all that the interactor says, up to `MAX_REPLY_BYTES`."""
        self._replies = replies
        self._first: list[_Said] = []
        self._last: deque[_Said] = deque(maxlen=_LAST_TURNS)
        self._current: _Said | None = None
        self._lock = threading.Lock()
        self._seconds: dict[Speaker, float] = {"solution": 0, "interactor": 0}

    @property
    def turns(self) -> tuple[Turn, ...]:
        kept = [*self._first, *self._last]
        return tuple(
            Turn(
                number=said.number,
                speaker=said.speaker,
                text=printable(said.head, _TURN_CHARACTERS),
                skipped=said.number - before - 1,
            )
            for before, said in zip([0, *(each.number for each in kept)], kept, strict=False)
        )

    def relay_ms(self) -> int:
        """The processor time that recording has taken from the core of the two sides."""
        return round(1000 * sum(self._seconds.values()))

    def tap(self, pipe: Pipe, speaker: Speaker, files: ExitStack, core: int) -> Pipe:
        """A pipe that behaves as the given one does. Its relay ends when `files` closes."""
        onward, stop = Pipe.open(files), Pipe.open(files)
        os.set_blocking(onward.writer.fileno(), False)
        relay = threading.Thread(
            target=self._relay, args=(speaker, pipe.reader, onward.writer, stop.reader, core), daemon=True
        )
        relay.start()
        files.callback(relay.join)
        files.callback(stop.writer.write, b"x")
        return Pipe(onward.reader, pipe.writer)

    def _relay(self, speaker: Speaker, source: FileIO, sink: FileIO, stop: FileIO, core: int) -> None:
        with suppress(OSError):
            os.sched_setaffinity(0, {core})  # of this thread alone
        readable, writable = select.poll(), select.poll()
        readable.register(source, select.POLLIN)
        writable.register(sink, select.POLLOUT)
        for poller in (readable, writable):
            poller.register(stop, select.POLLIN)
        with sink:
            while source.fileno() in dict(readable.poll()) and (data := source.read(_READ_BYTES)):
                self._note(speaker, data)  # before it is passed on, so that no reply can come before it
                while data := data[sink.write(data) or 0 :]:
                    if stop.fileno() in dict(writable.poll()):
                        return
                self._seconds[speaker] = time.thread_time()

    def _note(self, speaker: Speaker, data: bytes) -> None:
        if speaker == "interactor" and self._replies and self._replies.tell() < MAX_REPLY_BYTES:
            self._replies.write(data)
        with self._lock:
            if self._current is None or self._current.speaker != speaker:
                self._current = _Said(self._current.number + 1 if self._current else 1, speaker)
                (self._first if len(self._first) < _FIRST_TURNS else self._last).append(self._current)
            self._current.head += data[: max(0, 4 * _TURN_CHARACTERS + 4 - len(self._current.head))]
