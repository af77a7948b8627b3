"""The parts of the host that programs are shown. Never all of /usr: a site may live under it."""

import glob
import stat
from functools import cache
from pathlib import Path


def existing(*patterns: str | Path) -> tuple[Path, ...]:
    """The paths that exist, each also under its real name, since a jail needs both ends of a link.

    A string is a glob pattern.
    """
    found: list[Path] = []
    for pattern in patterns:
        matches = map(Path, sorted(glob.glob(pattern))) if isinstance(pattern, str) else [pattern]  # noqa: PTH207
        for path in matches:
            if path.exists():
                found += [path, path.resolve()]
    return tuple(dict.fromkeys(found))


def closed_folder(path: Path) -> Path | None:
    """A folder on the way to `path`, or `path` itself, that other users cannot enter."""
    folders = (each for each in (path, *path.parents) if each.is_dir())
    return next((folder for folder in folders if not folder.stat().st_mode & stat.S_IXOTH), None)


@cache
def libraries() -> tuple[Path, ...]:
    """What any dynamically linked program needs."""
    return existing("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/etc/alternatives")


@cache
def build_tools() -> tuple[Path, ...]:
    return libraries() + existing("/bin", "/usr/bin", "/usr/libexec", "/usr/include")


@cache
def randomness() -> tuple[Path, ...]:
    return existing("/dev/urandom", "/dev/random")
