"""Compiles the launcher, and the probe of its self-test, on first use."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from judge.errors import JudgeError
from judge.folders import made_once
from judge.store import key_of

_HERE = Path(__file__).parent


def launcher_binary(aids: Path) -> Path:
    if sys.platform != "linux":
        raise JudgeError("judging needs Linux 5.13 or later; on other systems use WSL2 or a virtual machine")
    return _compiled(aids, "launcher", sorted((_HERE / "launcher").glob("*.[ch]")))


def probe_binary(aids: Path) -> Path:
    return _compiled(aids, "probe", [_HERE / "probe.c"])


def _compiled(aids: Path, name: str, sources: list[Path]) -> Path:
    def compile_into(folder: Path) -> None:
        compiler = shutil.which("gcc") or shutil.which("cc")
        if compiler is None:
            raise JudgeError("the sandbox is built with gcc, which is not installed: apt-get install g++")
        units = [source for source in sources if source.suffix == ".c"]
        result = subprocess.run(
            [compiler, "-O2", "-o", folder / name, *units], capture_output=True, text=True
        )
        if result.returncode:
            raise JudgeError(f"the sandbox's {name} does not compile here:\n{result.stderr[:2000]}")
        (folder / name).chmod(0o555)

    key = key_of(platform.machine(), [source.read_text() for source in sources])
    return made_once(aids / f"{name}-{key[:16]}", compile_into) / name
