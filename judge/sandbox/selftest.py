"""Proof, by running a hostile program, that a sandbox works on this host."""

from pathlib import Path

from judge.errors import JudgeError
from judge.sandbox.box import place
from judge.sandbox.client import Sandbox
from judge.sandbox.host_paths import libraries
from judge.sandbox.protocol import Budget, Command, Outcome, Stop


def prove_isolation(sandbox: Sandbox, probe: Path) -> None:
    # Both lie in the box and are open to any uid, so only Landlock and seccomp protect them.
    with sandbox.box.scratch() as elsewhere:
        secret = place(b"42\n", elsewhere, "answer")
        outcome = _run(sandbox, probe, [str(secret), str(elsewhere / "new")], cpu_ms=2000)
    lines = outcome.stderr.decode(errors="replace").splitlines()
    if not outcome.succeeded or lines[-1:] != ["done"]:
        raise JudgeError(f"a test program did not run to its end (exit {outcome.exit_code}): {lines}")
    if escapes := lines[:-1]:
        raise JudgeError(f"a test program was able to {', '.join(escapes)}")


def prove_limits(sandbox: Sandbox, probe: Path) -> None:
    if _run(sandbox, probe, ["spin"], cpu_ms=20).stop is not Stop.CPU:
        raise JudgeError("the time limit did not stop a test program")
    if _run(sandbox, probe, ["grow"], cpu_ms=5000).stop is not Stop.MEMORY:
        raise JudgeError("the memory limit did not stop a test program")


def _run(sandbox: Sandbox, probe: Path, arguments: list[str], cpu_ms: int) -> Outcome:
    staged = sandbox.box.stage(probe.parent)
    budget = Budget(cpu_ms=cpu_ms, wall_ms=10_000, memory_kib=16 * 1024, file_bytes=4096)
    with sandbox.box.scratch() as folder:
        argv = [str(staged / probe.name), *arguments]
        return sandbox.run(Command(argv, folder, budget, runtime=libraries(), programs=[staged]))
