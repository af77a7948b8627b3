"""What we ask of the launcher and what it answers. `launcher/launcher.h` holds the C side."""

import os
import signal
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from judge.errors import JudgeError

_REQUEST = struct.Struct("=14q")
_REPORT = struct.Struct("=7q")
_RUNNING, _FAILED = 1, 2
_MAX_TEXT_BYTES, _MAX_STRINGS = 65536, 4000
MAX_REPORT_BYTES = 70_000


@dataclass(frozen=True)
class Budget:
    cpu_ms: int
    wall_ms: int
    memory_kib: int
    file_bytes: int  # of standard output, and of each file written
    stack_kib: int = 64 * 1024
    folder_bytes: int = 0  # of the working folder; 0 makes it read-only
    threads: int = 128


@dataclass(frozen=True)
class Command:
    argv: Sequence[str]
    folder: Path  # the working folder, inside the sandbox's box
    budget: Budget
    env: Mapping[str, str] = field(default_factory=dict)
    runtime: Sequence[Path] = ()  # parts of the host that it may read and execute
    programs: Sequence[Path] = ()  # parts of the box that it may read and execute
    may_fork: bool = False
    may_pair_sockets: bool = False
    core: int | None = None  # the only one that it runs on


class Stop(IntEnum):
    """Why a program was stopped, or the limit that it had passed when it ended."""

    NONE = 0
    CPU = 1
    WALL = 2
    MEMORY = 3
    OUTPUT = 4
    THREADS = 5
    ASKED = 6


@dataclass(frozen=True)
class Outcome:
    stop: Stop
    exit_code: int  # negative: killed by that signal
    cpu_ms: int
    wall_ms: int
    memory_kib: int
    stderr: bytes  # its first and last 32 KiB

    @property
    def succeeded(self) -> bool:
        return self.stop is Stop.NONE and self.exit_code == 0


@dataclass(frozen=True)
class Progress:
    cpu_ms: int
    queued_ms: int  # ready to run, but waiting for a core


def pack_request(command: Command, uid: int, stream_grants: Sequence[str] = ()) -> bytes:
    budget = command.budget
    env = [f"{name}={value}" for name, value in command.env.items()]
    grants = [
        "w/dev/null",
        f"{'w' if budget.folder_bytes else 'r'}{command.folder}",
        *(f"x{path}" for path in (*command.runtime, *command.programs)),
        *stream_grants,
    ]
    strings = [os.fsencode(string) for string in (str(command.folder), *command.argv, *env, *grants)]
    text = b"\0".join(strings) + b"\0"
    if len(text) > _MAX_TEXT_BYTES or len(strings) > _MAX_STRINGS or text.count(b"\0") != len(strings):
        raise JudgeError("a program's arguments are too long, or hold a NUL byte")
    header = _REQUEST.pack(
        *(command.may_fork, command.may_pair_sockets, uid, -1 if command.core is None else command.core),
        *(budget.cpu_ms * 1000, budget.wall_ms * 1000, budget.memory_kib),
        *(budget.stack_kib * 1024, budget.file_bytes, budget.threads, budget.folder_bytes),
        *(len(command.argv), len(env), len(grants)),
    )
    return header + text


def unpack_report(message: bytes, command: Command) -> Outcome | Progress:
    state, stopped_by, wait_status, cpu_us, wall_us, memory_kib, queued_us = _REPORT.unpack_from(message)
    text = message[_REPORT.size :]
    if state == _FAILED:
        raise JudgeError(f"the sandbox could not run a program: {text.decode(errors='replace')}")
    if state == _RUNNING:
        return Progress(cpu_us // 1000, queued_us // 1000)

    stop, exit_code = Stop(stopped_by), os.waitstatus_to_exitcode(wait_status)
    if stop is Stop.NONE:  # it ended between two looks
        if cpu_us > command.budget.cpu_ms * 1000:
            stop = Stop.CPU
        elif memory_kib > command.budget.memory_kib:
            stop = Stop.MEMORY
        elif exit_code == -signal.SIGXFSZ:
            stop = Stop.OUTPUT
        elif exit_code == -signal.SIGKILL and not command.may_fork:
            raise JudgeError("a program was killed from outside; the host may be out of memory")
    return Outcome(stop, exit_code, -(-cpu_us // 1000), wall_us // 1000, memory_kib, text)
