"""What contestants really write must pass, in both modes. `test_as_a_user.py` runs this file again."""

import pytest

from judge.task import Interactor
from tests.judging import c_main, program, run, run_c

FILES = {"input_file": "a.in", "output_file": "a.out"}
MORE_THAN_THE_HOST_HAS = {"limits": {"memory_mib": 65_536}}

CPP = """#include <cstdio>
#include <cstdlib>
#include <thread>
#include <sys/mman.h>
int mostly_unused[400000000];
int main() {
    auto input = (char *)mmap(0, 3, PROT_READ, MAP_SHARED, 0, 0);
    std::thread([&] { mostly_unused[atoi(input)] = 42; }).join();
    printf("%d", mostly_unused[21]);
}"""
JAVA = """import java.nio.file.*;
public class Main { public static void main(String[] args) throws Exception {
    int n = Integer.parseInt(Files.readAllLines(Path.of("a.in")).get(0));
    Files.writeString(Path.of("a.out"), "" + 2 * n); } }"""
C_STACK = """#include <sys/resource.h>
int main(void) { struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) || stack.rlim_cur != 256 << 20) return 1;
    stack.rlim_cur = 1 << 30;
    return setrlimit(RLIMIT_STACK, &stack) || puts("42") < 0; }"""
C_REOPENING = """int n; char text[9] = ""; freopen(NULL, "rb", stdin); freopen(NULL, "wb", stdout);
    fread(text, 1, 8, stdin); printf("%d", 2 * atoi(text));"""

PROGRAMS = {
    "cpp: a thread, mmap and a large array": ("cpp20", CPP, {}),
    "cpp: a huge limit": ("cpp20", CPP, MORE_THAN_THE_HOST_HAS),
    "c: setrlimit": ("c", f"#include <stdio.h>\n{C_STACK}", {}),
    "c: binary streams": ("c", c_main(C_REOPENING), {}),
    "python: setrlimit": (
        "python3",
        "from resource import *\nsetrlimit(RLIMIT_STACK, (-1, -1))\nprint(42)",
        {},
    ),
    "python: streams by name": (
        "python3",
        "print(2 * int(open('/dev/stdin').read()), file=open('/dev/stdout', 'w'), flush=True)",
        {},
    ),
    "python: long integers": ("python3", f"print(len(str({'9' * 5000})) - 4958)", {}),
    "python: files": ("python3", "print(2 * int(open('a.in').read()), file=open('a.out', 'w'))", FILES),
    "java: nio": ("java", JAVA, FILES),
    "java: a huge limit": ("java", JAVA, FILES | MORE_THAN_THE_HOST_HAS),
}


@pytest.fixture
def engine(engine_in_each_mode):
    return engine_in_each_mode


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_is_accepted(engine, name):
    language, source, options = PROGRAMS[name]
    if obstacle := engine.obstacle(language):
        pytest.skip(obstacle)
    result = run(engine, source, language, **options)
    assert (result.verdict, result.message) == ("AC", "")


@pytest.mark.parametrize(("dialect", "replies"), [("verdict", "1"), ("autocode", "sys.argv[2]")])
def test_a_dialogue_is_accepted(engine, dialect, replies):
    source = f"import sys\nprint(21, file=open({replies}, 'w'), flush=True)\nsys.exit(input() != '42')"
    interactor = Interactor(program=program(engine, source, "python3"), dialect=dialect)
    result = run_c(engine, 'int n; scanf("%d", &n); printf("%d\\n", 2 * n);', interactor=interactor)
    assert result.verdict == "AC"


def test_a_checker_in_python_says_nothing_but_its_own_words(engine):
    checker = program(engine, "raise SystemExit('my words')", "python3")
    assert run_c(engine, "", checkers=[{"program": checker}]).message == "my words"
