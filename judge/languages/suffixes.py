"""Telling a source's language from its file name. This includes languages that we cannot run."""

import re
from pathlib import PurePosixPath

_BY_SUFFIX = {
    ".c": "c",
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++"), "cpp20"),
    **dict.fromkeys((".py", ".py3"), "python3"),
    ".java": "java",
    ".kt": "kotlin",
    ".rs": "rust",
    # Known by name only, so that a report can say why such a program was not run.
    ".py2": "python2",
    ".cs": "csharp",
    ".ctd": "checktestdata",
    ".fs": "fsharp",
    ".go": "go",
    ".hs": "haskell",
    ".js": "javascript",
    ".lisp": "lisp",
    ".ml": "ocaml",
    ".pas": "pascal",
    ".php": "php",
    ".pl": "prolog",
    ".rb": "ruby",
    ".scala": "scala",
    ".sh": "shell",
    ".viva": "viva",
}


def language_of(file_name: str, head: bytes = b"") -> str | None:
    """`head` is the start of the file: a Python source may name its interpreter on its first line."""
    suffix = PurePosixPath(file_name).suffix
    language = "cpp20" if suffix == ".C" else _BY_SUFFIX.get(suffix.lower())
    if language == "python3" and (shebang := re.match(rb"#![^\n]*\b(python2|pypy2|pypy3)", head)):
        return "pypy3" if shebang[1] == b"pypy3" else "python2"
    return language
