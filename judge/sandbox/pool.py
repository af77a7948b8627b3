"""Chooses how this host can isolate programs, and lends out sandboxes, each with a host-wide slot."""

import fcntl
import os
import secrets
import stat
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from judge.errors import Interrupted, JudgeError
from judge.folders import remove_tree
from judge.sandbox.bootstrap import launcher_binary, probe_binary
from judge.sandbox.client import Sandbox
from judge.sandbox.host_paths import closed_folder
from judge.sandbox.selftest import prove_isolation, prove_limits
from judge.sandbox.slots import take_slot

Mode = Literal["jail", "landlock"]
ModeChoice = Literal["auto", "jail", "landlock"]

# Under root, slot N runs its programs as these two uids + 2N. Distributions and systemd leave the
# range unused, and it lies within the 65,536 ids that a rootless container has.
_FIRST_UID = 60_600
_AREA_PREFIX = "autocode-boxes-"
_CLOSING_SECONDS = 10  # for interrupted threads to hand back their slots


@dataclass
class Slot:
    """The right to use one core."""

    main: Sandbox  # solutions and compilers
    jury: Sandbox  # checkers and interactors
    core: int = 0


class SandboxPool:
    """Raises `JudgeError` unless a self-test passes. `work` should be on the same disk as the tests."""

    def __init__(self, work: Path, aids: Path, choice: ModeChoice = "auto") -> None:
        self._launcher = launcher_binary(aids)
        self._probe = probe_binary(aids)
        self._idle: list[Slot] = []
        self._all: list[Slot] = []
        self._lock = threading.Condition()
        self._is_closed = False
        self.changes_uid = os.geteuid() == 0 and _is_mapped(_FIRST_UID)
        self.refusals: dict[Mode, str] = {}  # why the stronger mode was passed over
        work.mkdir(parents=True, exist_ok=True, mode=0o700)
        modes: list[Mode] = ["jail", "landlock"] if choice == "auto" else [choice]
        for self.mode in modes:
            self._open_area(work.resolve())
            try:
                with self._lent(number=0) as slot:  # the probe is not timed, so it waits for no core
                    prove_isolation(slot.main, self._probe)
                return
            except BaseException as error:
                self._close_area()
                if not isinstance(error, JudgeError | OSError):
                    raise
                self.refusals[self.mode] = str(error)
        reasons = "; ".join(f"{mode} mode: {reason}" for mode, reason in self.refusals.items())
        raise JudgeError(f"no sandbox works on this host, so nothing is judged ({reasons})")

    @contextmanager
    def slot(self) -> Iterator[Slot]:
        with take_slot(lambda: not self._is_closed) as number, self._lent(number) as slot:
            yield slot

    def prove_limits(self) -> None:
        with self.slot() as slot:
            prove_limits(slot.main, self._probe)

    def close(self) -> None:
        """Threads that still use the pool lose their programs, and raise `Interrupted`."""
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
            for slot in self._all:
                slot.main.interrupt()
                slot.jury.interrupt()
            self._lock.wait_for(lambda: len(self._idle) == len(self._all), _CLOSING_SECONDS)
        self._close_area()

    @contextmanager
    def _lent(self, number: int) -> Iterator[Slot]:
        slot = self._borrow(number)
        try:
            yield slot
        except BaseException:
            slot.main.stop()  # no program may run on without its slot
            slot.jury.stop()
            raise
        finally:
            with self._lock:
                self._idle.append(slot)
                self._lock.notify_all()

    def _close_area(self) -> None:
        for slot in self._all:
            slot.main.close()
            slot.jury.close()
        self._all.clear()
        self._idle.clear()
        remove_tree(self._area)
        os.close(self._area_lock)

    def _borrow(self, number: int) -> Slot:
        with self._lock:
            if self._is_closed:
                raise Interrupted
            if not self._idle:
                self._all.append(Slot(self._new_sandbox(), self._new_sandbox()))
                self._idle.append(self._all[-1])
            slot = self._idle.pop()
        slot.core = number
        if self.changes_uid:
            slot.main.uid = _FIRST_UID + 2 * number
            slot.jury.uid = slot.main.uid + 1
        return slot

    def _new_sandbox(self) -> Sandbox:
        return Sandbox(self._launcher, self._area / secrets.token_hex(6), jailed=self.mode == "jail")

    def _open_area(self, work: Path) -> None:
        # Outside a jail, another uid must be able to walk down to its box.
        if self.changes_uid and self.mode == "landlock":
            work = Path(tempfile.gettempdir()).resolve()
            if closed_folder(work):
                work = Path("/tmp").resolve()
        _remove_abandoned_areas(work)
        self._area = Path(tempfile.mkdtemp(prefix=_AREA_PREFIX, dir=work))
        self._area.chmod(0o711)
        self._area_lock = os.open(self._area, os.O_RDONLY)
        fcntl.flock(self._area_lock, fcntl.LOCK_EX)


def _remove_abandoned_areas(work: Path) -> None:
    """A judge that was killed leaves its area behind, unlocked."""
    for area in work.glob(f"{_AREA_PREFIX}*"):
        with suppress(OSError):
            status = area.lstat()
            too_new = time.time() - status.st_mtime < 60  # its owner may not have locked it yet
            if too_new or status.st_uid != os.geteuid() or not stat.S_ISDIR(status.st_mode):
                continue
            descriptor = os.open(area, os.O_RDONLY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                remove_tree(area)
            finally:
                os.close(descriptor)


def _is_mapped(uid: int) -> bool:
    """Root of a user namespace may have no other uid to change to."""
    try:
        ranges = [line.split() for line in Path("/proc/self/uid_map").read_text().splitlines()]
    except FileNotFoundError:  # a kernel without user namespaces
        return True
    return any(int(first) <= uid < int(first) + int(count) for first, _, count in ranges)
