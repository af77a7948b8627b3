"""A testlib.h that compiles quickly, because most of its code is compiled only once.

A program that includes the derived header must be linked *after* an object made from the untouched
header with the same compiler and flags. Link order is initialisation order: testlib's globals are then
built before the program's and destroyed after them, as in a plain build, so the finalize guard runs last.

Whatever has no symbol of its own in that object stays in the header: templates, classes with their
in-class bodies, constants, and static or inline functions. The program thus gets its own copy of
testlib's static variables. In the known version these are only scratch buffers that carry nothing
from one call to the next; check that again before changing the hash.
"""

import hashlib
import re
from collections.abc import Iterator

KNOWN_SHA256 = "bb323e3c89285214966076e0d23d5a295c5f6126da7ff198c1276ddb95ecb1a0"  # version 0.9.45

_DIRECTIVE = r"^[ \t]*#(?:\\\n|[^\n])*"
_NOT_CODE = re.compile(
    _DIRECTIVE + r"""|//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.MULTILINE | re.DOTALL
)
_ATTRIBUTE = re.compile(r"(?:__attribute__|__declspec)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|NORETURN")
_STAYS = re.compile(r"template\s*<(?!>)|(?:static|inline|extern|enum)\b")
_CLASS = re.compile(r"(?:class|struct)\s+(\w+)")
_ENDS_IN_MEMBER_NAME = re.compile(r"::~?\w+\s*$")
_CONSTANT = re.compile(r"const\b[^*]*$")  # a pointer to const is itself a variable


def declarations_only(header: str) -> str:
    """The header without the definitions that its object file provides. Line numbers are kept.

    This is no C++ parser: it knows the one version, and raises ValueError for any other.
    """
    if hashlib.sha256(header.encode()).hexdigest() != KNOWN_SHA256:
        raise ValueError("only the known version of testlib.h can be reduced to declarations")
    code = _ATTRIBUTE.sub(_blank, _NOT_CODE.sub(_blank, header))
    pieces = [_declare(header[start:stop], code[start:stop]) for start, stop in _statements(code)]
    return "".join(pieces)


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _statements(code: str) -> Iterator[tuple[int, int]]:
    """Top-level statements, each with the comments and directives before it; then the file's tail."""
    start = depth = 0
    is_function = False
    for mark in re.finditer(r"[{};]", code):
        if mark[0] == "{":
            if depth == 0:
                is_function = _is_function(code[start : mark.start()])
            depth += 1
        elif mark[0] == "}":
            depth -= 1
        if depth == 0 and (mark[0] == ";" or is_function):
            yield start, mark.end()
            start = mark.end()
    yield start, len(code)


def _is_function(head: str) -> bool:
    return head.rstrip().endswith((")", "const", "RAND_THROW_STATEMENT"))


def _declare(text: str, code: str) -> str:
    """Rewrite one statement. `code` is `text` with all but the bare code blanked out."""
    statement = code.strip()
    if statement in ("", ";") or _STAYS.match(statement):
        return text
    if named_class := _CLASS.match(statement):
        if instance := re.search(r"\}\s*(\w+);$", code):
            return f"{text[: instance.start()]}}}; extern {named_class[1]} {instance[1]};"
        return text
    if _ENDS_IN_MEMBER_NAME.search(re.split(r"[(=;]", code)[0]):
        return _erase(text)  # its class has declared it
    if code.endswith("}"):
        body = code.index("{")
        return text[:body] + ";" + _erase(text[body:])
    declarator = re.split(r"[=;]", code)[0]
    if _is_function(declarator) or _CONSTANT.match(declarator.strip()):
        return text
    start, stop = len(code) - len(code.lstrip()), len(declarator)
    return f"{text[:start]}extern {text[start:stop]};{_erase(text[stop:])}"


def _erase(text: str) -> str:
    """Leave only newlines and directives: a macro may be defined here, or an #if be closed."""
    return re.sub(rf"({_DIRECTIVE})|[^\n]+", r"\1", text, flags=re.MULTILINE)


# Looked for everywhere, comments included: a false alarm costs only a slower build.
_HAZARD = re.compile(
    rb"""
    \b(?: EJUDGE | TESTSYS | CONTESTER | PCMS2 | FOOTER | \w*_EXIT_CODE | ENABLE_UNEXPECTED_EOF
        | FOR_WINDOWS | FOR_LINUX | ON_WINDOWS | USE_RND_AS_BEFORE_087 | TESTLIB_THROW_\w+
        | _TESTLIB_H_ | _GLIBCXX_\w+
        | __testlib_format_buffer\w* | FMT_TO_RESULT  # the program has its own copy of this state
        | pragma | _Pragma                            # may change how testlib's code is optimised
        | __attribute\w* | _*gnu_*\s*::               # may change the order of initialisation
    )
    """,
    re.VERBOSE,
)
# Standard headers that leave testlib's own code as it is. Not <math.h>, which adds global overloads.
_HARMLESS_HEADERS = rb"""
    bits/stdc\+\+\.h | (?:assert|ctype|limits|stdint|stdio|stdlib|string)\.h
    | c(?:assert|ctype|float|limits|math|stddef|stdint|stdio|stdlib|string|time)
    | algorithm | array | bitset | chrono | complex | deque | fstream | functional | iomanip | iostream
    | iterator | limits | list | (?:unordered_)?(?:map|set) | memory | numeric | queue | random | sstream
    | stack | string | tuple | utility | vector
"""
_OPENS_WITH_TESTLIB = re.compile(
    rb"""(?: \s | //[^\n]* | /\*.*?\*/ | \#[ \t]*include[ \t]*<(?:%b)> )*+
    \#[ \t]*include[ \t]*(?: "testlib\.h" | <testlib\.h> )"""
    % _HARMLESS_HEADERS,
    re.VERBOSE | re.DOTALL,
)


def needs_plain_header(source: bytes) -> bool:
    """Whether the source might behave differently with the derived header.

    Also true if it does not itself open by including testlib.h: linking testlib's object into a program
    that never registers would make the finalize guard fail it.
    """
    source = re.sub(rb"\r\n?", b"\n", source.removeprefix(b"\xef\xbb\xbf"))
    source = re.sub(rb"\\[ \t\f\v\0]*\n", b"", source)  # GCC joins these lines before all else
    return bool(_HAZARD.search(source)) or not _OPENS_WITH_TESTLIB.match(source)
