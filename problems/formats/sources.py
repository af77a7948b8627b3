"""Gathering a package's source files into programs."""

import ast
import codecs
import posixpath
import re
import sys
import warnings
from collections.abc import Sequence

from judge.languages.registry import LANGUAGES
from judge.languages.suffixes import language_of
from judge.programs import Program
from problems.formats.intake import Intake
from problems.formats.package import base_name, inner_path

RUNNABLE = tuple(LANGUAGES)

# Only names with a dot: <vector> is never a file of the package.
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n.]*\.[^">\n]+)[">]', re.MULTILINE)
_IMPORT = re.compile(rb"^[ \t]*(?:from|import)[ \t]+(\w+)", re.MULTILINE)
_MAIN = re.compile(rb"\bmain\s*\(|__main__")
_PYTHON2_SYNTAX = re.compile(rb"""\bprint[ \t]+[^\s(=]|\bprint["']|\bexcept \w+, \w+:|\b\d+L\b| <> """)
_PYTHON2_NAMES = frozenset(("raw_input", "xrange", "unichr", "long", "basestring"))
# In a program that mixes two of these, the first is the language of the whole.
_ABSORBS = (("cpp20", "c"), ("python2", "python3"), ("pypy3", "python3"))
_MAX_PROGRAM_FILES = 500  # ends the search when headers include each other through linked folders
_MAX_PARSED_BYTES = 1 << 18  # a syntax tree takes a hundred times its source


def is_source(path: str) -> bool:
    return language_of(path) is not None


def is_cpp(language: str) -> bool:
    return language.startswith("cpp")


def source_language(intake: Intake, path: str) -> str | None:
    if not is_source(path):
        return None
    language = language_of(path, intake.package.head(path))
    if language == "python3" and not path.endswith("3") and _is_python2_only(intake.package.read(path)):
        return "python2"
    return language


def _is_python2_only(source: bytes) -> bool:
    if re.match(rb"#![^\n]*python3", source) or len(source) > _MAX_PARSED_BYTES:
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _PYTHON2_SYNTAX.search(source) is not None
    if re.search(rb"NameError|version_info|import \*", source):  # written for both versions, or unknowable
        return False
    read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    bound |= {getattr(node, field, "") for node in nodes for field in ("name", "asname", "arg")}
    return bool((read - bound) & _PYTHON2_NAMES)


def file_program(intake: Intake, entry: str, language: str, header_folders: Sequence[str] = ()) -> Program:
    """One source, with the package's own headers or modules that it uses.

    A header from one of `header_folders` is placed where the compiler looks first: beside its user.
    """
    origins = {entry: entry}  # where a file is placed, in the package's terms, and where it comes from
    waiting = [entry]
    while waiting:
        placed = waiting.pop()
        for name in _wanted_files(intake, origins[placed], language):
            place = posixpath.normpath(posixpath.join(posixpath.dirname(placed), name))
            folders = [posixpath.dirname(origins[placed]), *header_folders]
            candidates = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
            origin = next((path for path in candidates if path in intake.package), None)
            if origin and place not in origins and inner_path(place) and len(origins) < _MAX_PROGRAM_FILES:
                origins[place] = origin
                waiting.append(place)
    top = posixpath.commonpath([posixpath.dirname(place) for place in origins])
    files = [intake.store_as(origin, place[len(top) :].lstrip("/")) for place, origin in origins.items()]
    return intake.build(Program, entry, language=language, files=files)


def _wanted_files(intake: Intake, path: str, language: str) -> list[str]:
    source = intake.package.read(path).removeprefix(codecs.BOM_UTF8)
    if language == "c" or is_cpp(language):
        return [name.decode(errors="replace").replace("\\", "/") for name in _INCLUDE.findall(source)]
    if language.startswith("py"):
        modules = [f"{name.decode()}.py" for name in _IMPORT.findall(source)]
        # A solution named queue.py must not stand in for the library of that name in its neighbours.
        return [name for name in modules if name.removesuffix(".py") not in sys.stdlib_module_names]
    return []


def folder_program(intake: Intake, folder: str) -> Program | None:
    """All of a folder's files, its entry point first. None unless its sources are in one language."""
    paths = [path for path in intake.package.under(folder) if not intake.is_compiled(path)]
    languages = {path: language for path in paths if (language := source_language(intake, path))}
    kinds = set(languages.values())
    if len(kinds) > 1:
        kinds.discard("shell")  # a script for the author's own use
    language = next((whole for whole, part in _ABSORBS if kinds == {whole, part}), None)
    if language is None and len(kinds) != 1:
        return None
    entry = _entry_point(intake, [path for path in languages if languages[path] in kinds])
    ordered = [entry, *(path for path in paths if path != entry)]
    files = [intake.store_as(path, path.removeprefix(f"{folder}/")) for path in ordered]
    return intake.build(Program, folder, language=language or kinds.pop(), files=files)


def _entry_point(intake: Intake, paths: list[str]) -> str:
    sources = {path: intake.package.read(path) for path in paths}
    imported = {name.decode() for source in sources.values() for name in _IMPORT.findall(source)}

    def unlikeliness(path: str) -> tuple[bool, bool, bool]:
        stem = base_name(path).rpartition(".")[0]
        return stem.lower() not in ("main", "__main__"), stem in imported, not _MAIN.search(sources[path])

    return min(paths, key=unlikeliness)


def has_build_script(intake: Intake, folder: str) -> bool:
    return f"{folder}/build" in intake.package or f"{folder}/run" in intake.package
