"""Where compilers run: in the sandbox, in a throwaway folder, under limits."""

import os
import re
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.folders import made_once, require_free_space
from judge.languages.sources import Source
from judge.sandbox.box import collect, link, place
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import SandboxPool
from judge.sandbox.protocol import Budget, Command, Outcome, Stop
from judge.text import printable

Argv = list[str | Path]
MIB = 1 << 20
COMPILE_BUDGET = Budget(
    cpu_ms=30_000, wall_ms=60_000, memory_kib=2048 * 1024, file_bytes=256 * MIB, folder_bytes=512 * MIB
)
_LOG_CHARACTERS = 16_000
_KILLED_PASS = re.compile(rb"^[\w.+-]+: fatal error: Killed signal terminated program", re.M)  # GCC's words


class CompileError(Exception):
    """The source is at fault. The message is the beginning of the compiler's log."""


@dataclass(frozen=True)
class Bench:
    sandbox: Sandbox
    folder: Path
    budget: Budget

    def show(self, aid: Path) -> Path:
        return self.sandbox.box.stage(aid)

    def run(
        self,
        argv: Argv,
        runtime: Sequence[Path],
        shown: Sequence[Path] = (),
        env: Mapping[str, str] | None = None,
    ) -> None:
        path = f"{Path(argv[0]).parent}:/usr/bin:/bin"
        env = {"PATH": path, "TMPDIR": str(self.folder), "LC_ALL": "C.UTF-8", **(env or {})}
        command = Command([str(part) for part in argv], self.folder, self.budget, env, runtime, shown, True)
        outcome = self.sandbox.run(command)
        if not outcome.succeeded:
            require_free_space(self.folder)
            was_killed = outcome.exit_code == -signal.SIGKILL or _KILLED_PASS.search(outcome.stderr)
            if was_killed and outcome.stop is Stop.NONE:
                raise JudgeError("the compiler was killed from outside; the host may be out of memory")
            boxed = re.escape(bytes(self.sandbox.box.root)) + rb"/\w+/"
            log = printable(re.sub(boxed, b"", outcome.stderr), _LOG_CHARACTERS)
            raise CompileError(f"{self._cause(outcome)}\n{log}".strip())

    def keep(self, path: str, target: Path) -> None:
        """Take a file that the compiler made, or all files of a folder, into `target`."""
        made = self.folder / path
        files = [Path(parent, name) for parent, _, names in os.walk(made) for name in names] or [made]
        for file in files:
            if collect(file) is None:
                raise CompileError("The compiler made no program.")
            file.chmod(0o555)
            copy = target / file.relative_to(self.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if file.stat().st_uid != os.geteuid():  # else the next program with that uid would own it
                os.chown(file, os.geteuid(), os.getegid())
            link(file, copy)

    def _cause(self, outcome: Outcome) -> str:
        budget = self.budget
        if outcome.stop in (Stop.CPU, Stop.WALL):
            return f"Compilation exceeded its time limit of {budget.cpu_ms / 1000:g} s."
        if outcome.stop is Stop.MEMORY:
            return f"Compilation exceeded its memory limit of {budget.memory_kib // 1024} MiB."
        if outcome.stop is Stop.THREADS:
            return f"Compilation exceeded its limit of {budget.threads} threads."
        # The driver outlives the assembler, and removes the file before we can see its size.
        if outcome.stop is Stop.OUTPUT or b"File size limit exceeded" in outcome.stderr:
            return f"Compilation exceeded its file size limit of {budget.file_bytes // MIB} MiB."
        return ""


@dataclass(frozen=True)
class Workshop:
    pool: SandboxPool
    aids: Path
    budget: Budget = COMPILE_BUDGET

    @contextmanager
    def bench(self, sources: Sequence[Source]) -> Iterator[Bench]:
        with self.pool.slot() as slot, slot.main.box.scratch() as folder:
            for source in sources:
                place(source.content, folder, source.path)
            yield Bench(slot.main, folder, self.budget)

    def aid(self, name: str, make: Callable[["Workshop", Path], None]) -> Path:
        """Something that speeds up builds and holds nothing of any problem.

        Call this outside a bench: whoever is making the aid may need that slot.
        """
        try:
            return made_once(self.aids / name, lambda target: make(Workshop(self.pool, self.aids), target))
        except CompileError as error:
            raise JudgeError(f"the compiler aid {name} does not build: {error}") from error
