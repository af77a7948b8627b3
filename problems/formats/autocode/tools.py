"""The checker, the interactor, validators and generators, which the layout finds by name."""

import posixpath
import re
from collections.abc import Collection

from judge.task import Dialect
from problems.formats.autocode.manifest import Manifest
from problems.formats.intake import Intake
from problems.formats.package import base_name
from problems.formats.sources import file_program, source_language
from problems.spec import JuryProgram, ProgramKind

HEADER_FOLDERS = ("files", "")  # the root is the flat layout's place for everything

_NAMES: dict[ProgramKind, re.Pattern[str]] = {
    "checker": re.compile(r"checker"),
    "interactor": re.compile(r"interactor"),
    "validator": re.compile(r"val|validator"),
    "generator": re.compile(r"(gen|generator)([-_\d].*)?"),
}
_COMMENTS_AND_LITERALS = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'\\?.'""", re.DOTALL)
_FLUSH_OR_SETUP = re.compile(r"\bcout\s*\.\s*(flush|tie|sync_with_stdio)\b|\b(fflush|setv?buf)\s*\(\s*stdout")
_STANDARD_OUTPUT = re.compile(r"\b(cout|stdout)\b|\b(printf|puts|putchar|println)\s*\(")


def stem_of(path: str) -> str:
    return base_name(path).rpartition(".")[0]


def read_tools(intake: Intake, manifest: Manifest, generators: Collection[str]) -> list[JuryProgram]:
    """`generators` are the names that commands and the case plan use."""
    tools: dict[str, JuryProgram] = {}
    for path in (path for folder in HEADER_FOLDERS for path in intake.package.children(folder)):
        name = stem_of(path)
        kind = "generator" if name in generators else _kind_of(name)
        language = source_language(intake, path) if kind and path in intake.package else None
        if kind is None or language is None or language == "shell":  # gen.sh is the author's own script
            continue
        if name not in tools:
            tools[name] = _tool(intake, manifest, path, kind, language)
        elif posixpath.dirname(tools[name].path) == posixpath.dirname(path):
            raise intake.package.error(
                path, f"is ambiguous: {tools[name].path} has the same name; remove one"
            )
    return list(tools.values())


def _kind_of(name: str) -> ProgramKind | None:
    return next((kind for kind, names in _NAMES.items() if names.fullmatch(name)), None)


def _tool(intake: Intake, manifest: Manifest, path: str, kind: ProgramKind, language: str) -> JuryProgram:
    protocol: Dialect = "testlib"
    if kind == "checker":
        protocol = manifest.checker_protocol
    elif kind == "interactor":
        protocol = manifest.interactor_dialect or _detect_dialect(intake, path)
    program = file_program(intake, path, language, HEADER_FOLDERS)
    fields = {"name": stem_of(path), "path": path, "program": program, "protocol": protocol}
    return intake.build(JuryProgram, path, kind=kind, **fields)


def _detect_dialect(intake: Intake, path: str) -> Dialect:
    code = _FLUSH_OR_SETUP.sub(" ", _COMMENTS_AND_LITERALS.sub(" ", intake.prose(path)))
    if not re.search(r"\btout\b", code) or _STANDARD_OUTPUT.search(code):
        return "testlib"
    intake.note(
        f"{path} writes to tout and never to standard output, so tout is sent to the contestant. "
        'If that is wrong, set "interactor_dialect".'
    )
    return "autocode"
