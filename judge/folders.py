"""Folders that are made once, then shared between processes and never changed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.errors import JudgeError

_FULL_DISK_BYTES = 16 << 20


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """A lock against other threads and processes, which leaves no file behind."""
    while True:
        with path.open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if os.fstat(file.fileno()).st_nlink:  # else its last holder removed it while we waited
                try:
                    yield
                finally:
                    path.unlink(missing_ok=True)
                return


def made_once(folder: Path, make: Callable[[Path], object]) -> Path:
    """`folder`, filled by `make` unless it exists. It appears whole or not at all."""
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with _locked(folder.with_name(f"{folder.name}.lock")):
        if not folder.exists():
            draft = Path(tempfile.mkdtemp(dir=folder.parent, prefix="draft-"))
            try:
                make(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder


def remove_tree(folder: Path) -> None:
    """Also removes folders that a program has made unreadable."""
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except PermissionError:
        for parent, children, _ in os.walk(folder):
            for child in (Path(parent, name) for name in children):
                if not child.is_symlink():
                    child.chmod(0o700)
        shutil.rmtree(folder)


def require_free_space(folder: Path) -> None:
    """A program whose writes fail looks wrong. Call this before blaming one."""
    if shutil.disk_usage(folder).free < _FULL_DISK_BYTES:
        raise JudgeError(f"the disk that holds {folder} is full")
