"""One launcher process and its box. It runs one program at a time."""

import os
import socket
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from judge.errors import Interrupted, JudgeError
from judge.folders import remove_tree
from judge.sandbox.box import Box
from judge.sandbox.protocol import MAX_REPORT_BYTES, Command, Outcome, Progress, pack_request, unpack_report

_SILENCE_SECONDS = 60  # on top of the longest that a run can take
_MAX_WALL_FACTOR = 5  # as in launcher.c
# Programs reopen their streams by these names. A jail has no /proc, so there they are links into the box.
_STREAM_PATHS = {"stdin": ("dev/stdin", "proc/self/fd/0"), "stdout": ("dev/stdout", "proc/self/fd/1")}


class Sandbox:
    def __init__(self, launcher: Path, folder: Path, *, jailed: bool) -> None:
        """`folder` is a new one, which the sandbox owns until it is closed."""
        self.uid = 0  # whom programs run as; 0 keeps ours
        self._launcher = launcher
        self._folder = folder
        self._jailed = jailed
        self._mounts: set[Path] = {Path(os.devnull)}
        self._process: subprocess.Popen[bytes] | None = None
        self._socket: socket.socket | None = None
        self._running: Command | None = None
        self._is_interrupted = False
        folder.mkdir()
        folder.chmod(0o711)
        self.box = Box(folder / "box")

    def run(self, command: Command, stdin: Path | None = None, stdout: Path | None = None) -> Outcome:
        """Without `stdout`, standard output joins standard error."""
        with ExitStack() as files:
            source = files.enter_context(Path(stdin or os.devnull).open("rb", buffering=0))
            sink = files.enter_context(stdout.open("wb", buffering=0)) if stdout else None
            grants = []
            if stdin and stdin.is_relative_to(self.box.root):
                files.enter_context(self.named("stdin", stdin))
                grants.append(f"r{stdin}")
            if stdout and stdout.is_relative_to(self.box.root):
                files.enter_context(self.named("stdout", stdout))
                stdout.chmod(0o666)
                grants.append(f"w{stdout}")
            self.start(command, source.fileno(), sink.fileno() if sink else None, grants)
            return self.wait()

    def start(self, command: Command, stdin: int, stdout: int | None, grants: Sequence[str] = ()) -> None:
        request = pack_request(command, self.uid, grants)
        if self._jailed and not self._mounts.issuperset(command.runtime):
            self._mounts.update(command.runtime)
            self.stop()  # a jail's mounts are fixed
        elif self._running or (self._process and self._process.poll() is not None):
            self.stop()
        if self._socket is None:
            self._launch()
        if self._is_interrupted:  # asked after the launch, so that `interrupt` cannot miss a new socket
            raise Interrupted
        self._running = command
        channel = self._channel
        channel.settimeout(_MAX_WALL_FACTOR * command.budget.wall_ms / 1000 + _SILENCE_SECONDS)
        try:
            socket.send_fds(channel, [request], [stdin] if stdout is None else [stdin, stdout])
        except OSError as error:
            raise self._lost(error) from error

    def wait(self) -> Outcome:
        while isinstance(report := self._receive(), Progress):
            pass
        return report

    def probe(self) -> Outcome | Progress:
        """How far the program has got or, if it has just ended, its outcome."""
        self._send(b"p")
        return self._receive()

    def kill(self) -> Outcome:
        self._send(b"k")
        return self.wait()

    def fileno(self) -> int:
        """Readable once the program has ended."""
        return self._channel.fileno()

    def stop(self) -> str:
        """End the launcher and whatever it runs, and return its last words. The next run starts another."""
        process, channel = self._process, self._socket
        self._process = self._socket = self._running = None
        if process is None or channel is None:
            return ""
        channel.close()
        try:
            _, words = process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            process.kill()
            _, words = process.communicate()
        return words.decode(errors="replace").strip()

    def interrupt(self) -> None:
        """For another thread: kill the program, and make the sandbox's user raise `Interrupted`."""
        self._is_interrupted = True
        if channel := self._socket:
            with suppress(OSError):  # its user has just closed it
                channel.shutdown(socket.SHUT_RDWR)

    def recover(self) -> None:
        """Fit for use again after `interrupt`."""
        self.stop()
        self._is_interrupted = False

    def close(self) -> None:
        self.stop()
        remove_tree(self._folder)

    @property
    def _channel(self) -> socket.socket:
        if self._socket is None:
            raise JudgeError("the sandbox's launcher is not running")
        return self._socket

    @contextmanager
    def named(self, stream: str, file: Path) -> Iterator[None]:
        """Lets programs reopen "stdin" or "stdout" by its usual names, if they are granted the file."""
        name = self.box.root / stream
        name.symlink_to(file)
        try:
            yield
        finally:
            name.unlink()

    def _launch(self) -> None:
        arguments = self._prepare_jail() if self._jailed else []
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [self._launcher, *arguments],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env={},
                cwd="/",
                start_new_session=True,  # out of reach of the terminal, and the terminal out of its reach
            )
        self._socket = ours
        if not ours.recv(16):
            raise self._failure(self.stop() or "the sandbox's launcher ended at once")

    def _prepare_jail(self) -> list[Path]:
        root = self._folder / "root"
        remove_tree(root)
        mounts = _outermost(self._mounts)
        for path in (*mounts, self.box.root):
            point = root / path.relative_to("/")
            point.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                point.mkdir()
            else:
                point.touch()
        for stream, paths in _STREAM_PATHS.items():
            for name in paths:
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).symlink_to(self.box.root / stream)
        for folder, _, _ in os.walk(root):
            Path(folder).chmod(0o755)
        return [root, self.box.root, *mounts]

    def _send(self, message: bytes) -> None:
        try:
            self._channel.send(message)
        except OSError as error:
            raise self._lost(error) from error

    def _receive(self) -> Outcome | Progress:
        try:
            message = self._channel.recv(MAX_REPORT_BYTES)
        except OSError as error:
            raise self._lost(error) from error
        command = self._running
        if not message or command is None:
            raise self._lost("it was killed")
        report = unpack_report(message, command)
        if isinstance(report, Outcome):
            self._running = None
        return report

    def _lost(self, cause: object) -> BaseException:
        return self._failure(f"the sandbox's launcher has gone: {self.stop() or cause}")

    def _failure(self, message: str) -> BaseException:
        return Interrupted() if self._is_interrupted else JudgeError(message)


def _outermost(paths: Iterable[Path]) -> list[Path]:
    kept: list[Path] = []
    for path in sorted(paths):
        if not any(path.is_relative_to(other) for other in kept):
            kept.append(path)
    return kept
