"""What this host can do, found by trying it."""

import platform
import shutil
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal

from judge.engine import Engine
from judge.errors import JudgeError
from judge.judging import judge
from judge.languages.base import Language
from judge.languages.registry import LANGUAGES
from judge.parallel import in_parallel
from judge.sandbox.slots import cores
from judge.task import Case, Task
from judge.verdicts import Verdict

_LOW_DISK_BYTES = 1 << 30


@dataclass(frozen=True)
class Observation:
    name: str
    status: Literal["ok", "absent", "warning", "failed"]
    message: str


def observe_host(home: Path) -> list[Observation]:
    free = shutil.disk_usage(home).free
    return [
        Observation("host", "ok", f"Linux {platform.release()}, {platform.machine()}, {len(cores())} slots"),
        Observation(
            "home", "ok" if free > _LOW_DISK_BYTES else "warning", f"{home}, {free / 2**30:.1f} GiB free"
        ),
    ]


def observe_sandbox(engine: Engine) -> Observation:
    pool = engine.pool
    try:
        pool.prove_limits()
    except JudgeError as error:
        return Observation("sandbox", "failed", str(error))
    layers = (
        ["namespaces"] * (pool.mode == "jail")
        + ["Landlock", "seccomp"]
        + ["a uid per slot"] * pool.changes_uid
    )
    message = f"{pool.mode} mode ({', '.join(layers)}); the self-test passed"
    if "jail" in pool.refusals:
        message += f". Namespaces are not available ({pool.refusals['jail']})"
    return Observation("sandbox", "ok", message)


def observe_languages(engine: Engine) -> list[Observation]:
    return in_parallel(
        lambda language, _: _try_language(engine, language), list(LANGUAGES.values()), len(cores())
    )


def _try_language(engine: Engine, language: Language) -> Observation:
    if obstacle := engine.obstacle(language.id):
        return Observation(language.id, "warning" if language.installed else "absent", obstacle)
    put = engine.blobs.put
    test = Case(name="doubling", input=put(b"21\n"), answer=put(b"42\n"), points=Fraction(1))
    result = judge(engine, Task(tests=(test,)), engine.doubler(language))
    if result.verdict is Verdict.AC:
        return Observation(language.id, "ok", language.toolchain.version)
    return Observation(language.id, "failed", f"a test program got {result.verdict}: {result.message[:300]}")
