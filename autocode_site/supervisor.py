"""Keeps the site's processes running, and stops them all together."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from judge.errors import JudgeError

_PR_SET_PDEATHSIG = 1
_STOP_SECONDS = 15  # enough for a worker to end its step
_RESTART_SECONDS = 1.0
_START_SECONDS = 180


@dataclass
class Service:
    name: str
    argv: Sequence[str]
    pass_fds: Sequence[int] = ()
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0.0
    is_stopping: bool = False

    def start(self) -> None:
        prctl = ctypes.CDLL(None).prctl
        self.started_at, self.is_stopping = time.monotonic(), False
        self.process = subprocess.Popen(
            self.argv,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            pass_fds=self.pass_fds,
            start_new_session=True,  # Ctrl-C reaches us alone, and we stop them in order
            preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),  # even if we are killed
        )

    def has_ended(self, seconds: float = 0) -> bool:
        """Without reaping it, so that its id, which is also its group's, cannot pass to a stranger."""
        deadline = time.monotonic() + seconds
        while self.process and not os.waitid(
            os.P_PID, self.process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT
        ):
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.02)
        return True

    def ask_to_stop(self) -> None:
        if self.process and not self.is_stopping:  # a second signal would make a worker drop its step
            os.kill(self.process.pid, signal.SIGTERM)
            self.is_stopping = True

    def stop(self) -> None:
        if self.process is None:
            return
        self.ask_to_stop()
        self.has_ended(_STOP_SECONDS)
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)  # its children, if it did not take them along
        self.process.wait()
        self.process = None


class Supervisor:
    """Use it from the main thread only: a child's death signal is tied to the thread that started it."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        self.stopping = threading.Event()
        self._services: list[Service] = []
        self._announce = announce

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda *_: self.stopping.set())
        return self

    def __exit__(self, *exception: object) -> None:
        for service in self._services[1:]:  # the first may be the broker, which the others still use
            service.ask_to_stop()
        for service in reversed(self._services):
            service.stop()

    def start(self, service: Service) -> None:
        self._services.append(service)
        service.start()

    def wait_until(self, is_ready: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready() and not self.stopping.wait(0.05):
            for service in self._services:
                if service.has_ended():
                    raise JudgeError(
                        f"the {service.name} ended while the site was starting: see its message above"
                    )
            if time.monotonic() > deadline:
                raise JudgeError(f"the {what} did not start in {_START_SECONDS} s")

    def run(self) -> None:
        """Until a signal asks us to stop."""
        while not self.stopping.wait(0.2):
            for service in self._services:
                if service.has_ended() and time.monotonic() - service.started_at > _RESTART_SECONDS:
                    self._announce(f"The {service.name} has ended. Starting it again.")
                    service.stop()
                    service.start()
