"""C++, with a precompiled standard library header and the fast testlib build."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from judge.languages import testlib_header
from judge.languages.base import Toolchain, ask
from judge.languages.gcc import GccLanguage
from judge.languages.sources import Source
from judge.languages.workshop import Argv, CompileError, Workshop
from judge.sandbox.box import place
from judge.store import key_of

TESTLIB = Path(__file__).parent / "include" / "testlib.h"
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)', re.M)
_OLDEST_GCC = {14: 5, 17: 8, 20: 10, 23: 11}


class Cpp(GccLanguage):
    suffix, package = ".cpp", "g++"
    driver, unit_suffixes = "g++", (".cpp", ".cc", ".cxx", ".c++", ".C")
    out_of_memory = (b"std::bad_alloc",)

    def __init__(self, standard: int) -> None:
        self.id, self.title = f"cpp{standard}", f"C++{standard}"
        self.flags = (f"-std=gnu++{standard}", "-O2", "-DONLINE_JUDGE")
        self._standard = standard

    def find_toolchain(self) -> Toolchain | None:
        toolchain = super().find_toolchain()
        major = toolchain and re.match(r"\d+", ask(toolchain.executable, "-dumpversion") or "")
        return toolchain if major and int(major[0]) >= _OLDEST_GCC[self._standard] else None

    def build(self, sources: Sequence[Source], target: Path, workshop: Workshop) -> str:
        sources = [source.without_utf16() for source in sources]
        headers = _INCLUDE.findall(sources[0].content.removeprefix(b"\xef\xbb\xbf"))
        includes = []
        if headers[:1] == [b"bits/stdc++.h"]:  # GCC uses a precompiled header only for the first include
            includes.append(workshop.aid(self._aid_name("stdc++"), self._precompile_library))

        others = [source for source in sources if not _is_our_testlib(source)]
        if (
            b"testlib.h" in headers
            and len(others) == 1
            and not testlib_header.needs_plain_header(others[0].content)
        ):
            aid = workshop.aid(
                self._aid_name("testlib", Path(testlib_header.__file__).read_text()), self._split_testlib
            )
            with suppress(CompileError):  # the plain header has the last word
                return self.compile(others, target, workshop, [*includes, aid], [aid / "testlib.o"])

        uses_testlib = any(b"testlib.h" in source.content for source in sources)
        if uses_testlib and all(source.path != "testlib.h" for source in sources):
            sources = [*sources, Source("testlib.h", TESTLIB.read_bytes())]
        return self.compile(sources, target, workshop, includes)

    def _aid_name(self, what: str, recipe: str = "") -> str:
        compiler = self.toolchain.executable
        key = key_of(self.toolchain.version, str(compiler), compiler.stat().st_mtime, self.flags, recipe)
        return f"{what}-{self.id}-{key[:16]}"

    def _precompile_library(self, workshop: Workshop, target: Path) -> None:
        # GCC silently skips a precompiled header that does not fit, and then reads the one beside it.
        (target / "bits").mkdir()
        place(b"#include_next <bits/stdc++.h>\n", target, "bits/stdc++.h")
        self._precompile(Source("stdc++.h", b"#include <bits/stdc++.h>\n"), workshop, target / "bits")

    def _split_testlib(self, workshop: Workshop, target: Path) -> None:
        """Nearly all of testlib's build time is code generation, so that is done once, into an object."""
        header = TESTLIB.read_bytes()
        with workshop.bench([Source("testlib.cpp", header)]) as bench:
            argv: Argv = [self.toolchain.executable, *self.flags, "-c", "testlib.cpp"]
            bench.run(argv, self.toolchain.runtime)
            bench.keep("testlib.o", target)
        declarations = testlib_header.declarations_only(header.decode()).encode()
        place(declarations, target, "testlib.h")
        self._precompile(Source("testlib.h", declarations), workshop, target)

    def _precompile(self, header: Source, workshop: Workshop, target: Path) -> None:
        with workshop.bench([header]) as bench:
            argv: Argv = [self.toolchain.executable, *self.flags, "-x", "c++-header", header.path]
            bench.run(argv, self.toolchain.runtime)
            bench.keep(f"{header.path}.gch", target)


def _is_our_testlib(source: Source) -> bool:
    unix_text = source.content.replace(b"\r\n", b"\n")
    return source.path == "testlib.h" and testlib_header.KNOWN_SHA256 in (
        hashlib.sha256(source.content).hexdigest(),
        hashlib.sha256(unix_text).hexdigest(),
    )
