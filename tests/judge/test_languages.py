import codecs
from dataclasses import replace

import pytest

from judge.errors import InputError
from judge.judging import judge
from judge.languages.cache import build
from judge.languages.registry import LANGUAGES
from judge.languages.sources import check_submission, source_text
from judge.languages.workshop import COMPILE_BUDGET, CompileError, Workshop
from judge.programs import File, Program
from tests.judging import c_main, program, run, task


@pytest.fixture
def need(engine):
    def need_language(language):
        if obstacle := engine.obstacle(language):
            pytest.skip(obstacle)

    return need_language


def java(body, name="Main"):
    return f"public class {name} {{ public static void main(String[] args) throws Exception {{ {body} }} }}"


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_runs_and_reports_its_compile_errors(engine, need, language):
    need(language)
    assert run(engine, LANGUAGES[language].doubler, language).verdict == "AC"
    broken = run(engine, "\n\nthis ) is wrong", language)
    assert broken.verdict == "CE"
    assert "3" in broken.message
    assert "/box/" not in broken.message


@pytest.mark.parametrize(("language", "year"), [("cpp14", 2014), ("cpp17", 2017), ("cpp20", 2020)])
def test_each_cpp_standard_is_really_used(engine, language, year):
    source = '#include <cstdio>\nint main() { printf("%ld", __cplusplus / 100); }'
    assert run(engine, source, language, answer=str(year)).verdict == "AC"


@pytest.mark.parametrize(
    "opening",
    [
        "#include <bits/stdc++.h>",
        "#include <bits/stdc++.h>\n#include <bits/stdc++.h>",
        '#pragma GCC optimize("O3")\n#include <bits/stdc++.h>',
    ],
)
def test_the_whole_library_header_with_and_without_its_precompiled_form(engine, opening):
    assert run(engine, opening + "\nint main() { int n; std::cin >> n; std::cout << 2 * n; }").verdict == "AC"


def test_a_macro_before_the_precompiled_header_still_counts(engine):
    source = """#define _GLIBCXX_ASSERTIONS
#include <bits/stdc++.h>
int main(int n, char **) { std::vector<int> v(1); v[n]; puts("42"); }"""
    assert run(engine, source).verdict == "RE"


def test_builds_are_cached_by_content(engine):
    first = engine.build(program(engine, c_main("return 11;"), "c"))
    made = (first.folder / first.entry).stat()
    again = engine.build(program(engine, c_main("return 11;"), "c"))
    assert (again.folder / again.entry).stat().st_mtime_ns == made.st_mtime_ns
    assert engine.build(program(engine, c_main("return 12;"), "c")).folder != first.folder


@pytest.mark.parametrize(
    ("language", "files"),
    [
        (
            "cpp17",
            {
                "-a.cpp": '#include <cstdio>\n#include "lib/b.h"\nint main() { printf("%d", twice(21)); }',
                "lib/b.h": "int twice(int);",
                "lib/b.cpp": "int twice(int n) { return 2 * n; }",
            },
        ),
        ("python3", {"a.py": "import b\nprint(b.twice(21))", "b.py": "def twice(n): return 2 * n"}),
    ],
)
def test_a_program_is_a_set_of_files(engine, language, files):
    stored = [File(path=path, digest=engine.blobs.put(text.encode())) for path, text in files.items()]
    assert judge(engine, task(engine), Program(language=language, files=stored)).verdict == "AC"


@pytest.mark.parametrize(
    "source",
    [
        java("System.out.println(42);", "Solution"),
        "package a.b;\n" + java("System.out.println(42);"),
        "// public class Decoy {\n"
        'class A { public static class B { } static long main = 1L << 40; String s = "{"; }\n'
        "class Z { public static void main(String[] a) { System.out.println(42); } }",
        "class Z { public static void main(String[] a) { System.out.println(42); } }\n"
        "class Library { public static void main(String[] a) { } }",
    ],
    ids=["any name", "package", "no public class", "the first of two"],
)
def test_the_main_class_of_java_is_found(engine, need, source):
    need("java")
    assert run(engine, source, "java").verdict == "AC"


def test_java_without_a_main_method_is_a_compile_error(engine, need):
    need("java")
    assert "public static void main" in run(engine, "class A { void main() { } }", "java").message


SOURCES = {"c": c_main('puts("42");'), "java": java("System.out.println(42);"), "python3": "print(42)"}


@pytest.mark.parametrize("language", SOURCES)
@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
def test_pitfall_21_sources_that_are_not_plain_utf8(engine, need, language, encoding):
    need(language)
    text = f"{'#' if language == 'python3' else '//'} 数据\r\n{SOURCES[language]}"
    assert run(engine, text.encode(encoding), language).verdict == "AC"
    assert source_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("stated", "actual"),
    [("gbk", "gbk"), ("gbk", "utf-8"), ("gbk", "utf-16"), ("utf-8", "gbk"), ("koi8-r",) * 2],
)
def test_pitfall_21_python_that_states_an_encoding_rightly_or_not(engine, stated, actual):
    source = f"#!/usr/bin/python3\n# -*- coding: {stated} -*-\nprint('да')".encode(actual)
    assert run(engine, source, "python3", answer="да").verdict == "AC"


def test_a_western_comment_is_not_read_as_chinese():
    assert source_text("// Björn löser\n".encode("latin-1")) == "// Björn löser\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (codecs.BOM_UTF8 + b" \r\n", "empty"),
        (b"\x7fELF\0\0", "binary"),
        (b"x" * 300_000, "256 KiB"),
    ],
    ids=["empty", "blank", "binary", "huge"],
)
def test_what_cannot_be_a_source_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        check_submission(content)


def test_pitfall_23_an_include_reads_nothing_outside_the_toolchain(engine):
    answer = engine.blobs.path(engine.blobs.put(b"the_secret_answer\n"))
    for path in (answer, "/dev/random", "/etc/passwd"):
        result = run(engine, f'#include "{path}"\nint main() {{}}')
        assert result.verdict == "CE"
        assert "No such file" in result.message or "Permission denied" in result.message
        assert "the_secret_answer" not in result.message


def test_pitfall_23_a_huge_object_file_names_its_limit(engine):
    result = run(engine, "int a[500000000] = {-1};\nint main(int n, char **) { return a[n]; }")
    assert result.verdict == "CE"
    assert "file size limit of 256 MiB" in result.message
    assert run(engine, LANGUAGES["cpp20"].doubler).verdict == "AC"


@pytest.mark.parametrize(
    ("change", "limit"),
    [({"cpu_ms": 200}, "time limit of 0.2 s"), ({"memory_kib": 65_536}, "memory limit of 64 MiB")],
)
def test_pitfall_23_a_macro_bomb_names_its_limit(engine, tmp_path, change, limit):
    macros = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    bomb = program(engine, f"#define M0 1,\n{macros}int a[] = {{M40}};", "c")
    workshop = Workshop(engine.pool, tmp_path, replace(COMPILE_BUDGET, **change))
    with pytest.raises(CompileError, match=limit):
        build(bomb, LANGUAGES["c"], engine.blobs, tmp_path, workshop)


def test_pitfall_24_a_long_log_keeps_its_beginning(engine):
    comparison = "std::make_pair(1ll, 1ll) != std::make_pair(1, 1);"
    result = run(engine, f"#include <regex>\nint main() {{ {comparison * 9} }}", "cpp14")
    assert result.verdict == "CE"
    assert "main.cpp:2" in result.message[:300]
    assert "no match for" in result.message[:400]
    assert 10_000 < len(result.message) < 20_000


def test_a_log_does_not_show_where_the_judge_keeps_its_files(engine):
    result = run(engine, "#define vector 1\n#include <bits/stdc++.h>\nint main() {}")
    assert (result.verdict, "stdc++.h" in result.message, "/box/" in result.message) == ("CE", True, False)


def test_a_compiler_that_rejects_everything_is_our_error(engine, monkeypatch):
    monkeypatch.setattr(LANGUAGES["c"], "flags", ("-no-such-flag",))
    result = run(engine, c_main(""), "c")
    assert (result.verdict, "compiler does not work" in result.message) == ("JE", True)


@pytest.mark.parametrize("memory_mib", [64, 256])
def test_pitfall_26_java_starts_under_a_small_limit(engine, need, memory_mib):
    need("java")
    assert run(engine, SOURCES["java"], "java", limits={"memory_mib": memory_mib}).verdict == "AC"


HOARD = "java.util.List<long[]> all = new java.util.ArrayList<>(); for (;;) all.add(new long[1 << 17]);"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (
            "byte[] a = new byte[200 << 20]; java.util.Arrays.fill(a, (byte) 42); System.out.println(a[7]);",
            "AC",
        ),
        (HOARD, "MLE"),
        (f"new Thread(() -> {{ {HOARD} }}).start();", "MLE"),
        ("throw new Exception();", "RE"),
    ],
    ids=["one large array", "hoard", "hoard in a thread", "exception"],
)
def test_pitfall_26_the_memory_of_java(engine, need, body, verdict):
    need("java")
    assert run(engine, java(body), "java", limits={"time_ms": 10_000}).verdict == verdict


def test_pitfall_28_deep_recursion_in_java(engine, need):
    need("java")
    source = """class Main { static int walk(int n) { return n == 0 ? 0 : walk(n - 1) + 1; }
        public static void main(String[] a) { System.out.println(walk(1000000)); } }"""
    assert run(engine, source, "java", answer="1000000", limits={"time_ms": 10_000}).verdict == "AC"


@pytest.mark.parametrize("language", ["python3", "pypy3"])
def test_what_python_contestants_rely_on(engine, need, language):
    need(language)
    source = """
import bisect, collections, decimal, fractions, heapq, io, os, random, re, sys, threading
data = io.BytesIO(os.read(0, os.fstat(0).st_size))
threading.stack_size(1 << 27)
thread = threading.Thread(target=lambda: print(2 * int(data.readline()), "é"))
thread.start()
thread.join()
exit()
"""
    assert run(engine, source, language, answer="42 é\n").verdict == "AC"
    hoard = "all = []\nwhile True: all.append(b'x' * (len(all) + 2**20))"
    assert run(engine, hoard, language, limits={"memory_mib": 64}).verdict == "MLE"


def test_system_pause_does_not_spoil_a_right_answer(engine):
    assert run(engine, c_main('puts("42"); system("pause");'), "c").verdict == "AC"
