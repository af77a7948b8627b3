"""Where things lie in a Verdict workspace."""

import posixpath
from pathlib import Path

from problems.formats.package import Package, base_name, natural_key

HOME = ".verdict"
PROBLEMS = f"{HOME}/problems"
SETTINGS = "problem.json"


def problem_folders(package: Package, workspace: str = "") -> dict[str, str]:
    """By id."""
    folders = package.children(posixpath.join(workspace, PROBLEMS))
    found = {base_name(folder): folder for folder in folders if f"{folder}/{SETTINGS}" in package}
    return {name: found[name] for name in sorted(found, key=natural_key)}


def workspace_around(folder: Path) -> Path | None:
    """The workspace that a problem's folder lies in, and that may hold its tests."""
    real = folder.resolve()
    is_inside = real.parent.parts[-2:] == tuple(PROBLEMS.split("/")) and (real / SETTINGS).is_file()
    return real.parents[2] if is_inside else None


def beside_problems(root: str, path: str) -> str | None:
    """A path under `.verdict/`, for a problem whose folder is `root`; None if it is in no workspace."""
    parent = posixpath.dirname(root)
    is_inside = f"/{parent}".endswith(f"/{PROBLEMS}")
    return posixpath.join(posixpath.dirname(parent), path) if is_inside else None
