"""`autocode-verify` and `autocode-audit`, with the flags, JSON and exit codes that autocode-mcp gave them."""

import argparse
import sys
from pathlib import Path
from typing import Any, NoReturn

from autocode_site.cli.audit import Mode, audit_package
from autocode_site.cli.gates import Workplace
from autocode_site.cli.options import Overrides
from autocode_site.cli.output import print_json
from judge.errors import InputError, JudgeError
from problems.formats.autocode.manifest import MANIFESTS, Manifest, read_manifest
from problems.formats.folders import open_folder
from problems.formats.intake import Intake
from problems.formats.sources import is_source


def verify() -> NoReturn:
    parser = argparse.ArgumentParser(
        description="Check that a problem's manifest and the files it names are there."
    )
    parser.add_argument("problem_dir", type=Path)
    folder = parser.parse_args().problem_dir.resolve()
    try:
        manifest, files = _read_outline(folder)
    except (InputError, OSError) as error:
        _end({"success": False, "problem_dir": str(folder), "error": str(error)}, 1)
    missing = [path for path in (manifest.statement_path, manifest.tutorial_path) if path not in files]
    warnings = _checker_warnings(manifest, files)
    success = not missing and not (manifest.in_checker_mode and warnings)
    outline = {
        "success": success,
        "problem_dir": str(folder),
        **manifest.model_dump(include={"interactive", "special_judge", "stress_comparison"}),
        "case_plan_count": len(manifest.case_plan),
        "missing_paths": missing,
        "spj_warnings": warnings,
    }
    _end(outline, 0 if success else 1)


def audit() -> NoReturn:
    parser = argparse.ArgumentParser(
        description="Audit a problem. Exits with 0 for go, 2 for no_go, 1 on an error."
    )
    parser.add_argument("problem_dir", type=Path)
    parser.add_argument("--mode", choices=[mode.value for mode in Mode], default="full")
    parser.add_argument("--report", type=Path, metavar="FILE", help="also write the report there")
    parser.add_argument("--no-difficulty", action="store_true", help="leave out the estimate of difficulty")
    given = parser.parse_args()
    try:
        found = audit_package(
            given.problem_dir, Mode(given.mode), given.report, Overrides(None, None, None),
            include_difficulty=not given.no_difficulty,
        )  # fmt: skip
    except (InputError, JudgeError, OSError) as error:
        _end({"success": False, "error": str(error)}, 1)
    _end({"success": True, "data": found}, 0 if found["decision"] == "go" else 2)


def _read_outline(folder: Path) -> tuple[Manifest, set[str]]:
    if not any((folder / name).is_file() for name in MANIFESTS):
        raise InputError(f"{folder / MANIFESTS[0]}: does not exist")
    package = open_folder(folder)
    _, manifest = read_manifest(Intake(package, Workplace.open().blobs), folder.name)
    return manifest, set(package.files)


def _checker_warnings(manifest: Manifest, files: set[str]) -> list[str]:
    """No binary is asked for: we keep none in a package."""
    if manifest.in_checker_mode:
        sources = [
            path for path in files if path.removeprefix("files/").startswith("checker.") and is_source(path)
        ]
        return [] if sources else ["files/checker.cpp is missing, though outputs are judged by a checker"]
    return ['special_judge has no effect unless stress_comparison is "checker"'] * manifest.special_judge


def _end(document: dict[str, Any], code: int) -> NoReturn:
    print_json(document)
    sys.exit(code)
