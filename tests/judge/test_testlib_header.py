import hashlib
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from judge.languages import testlib_header
from judge.languages.testlib_header import KNOWN_SHA256, declarations_only, needs_plain_header

HEADER = Path(testlib_header.__file__).parent / "include" / "testlib.h"
INCLUDE = b'#include "testlib.h"\n'

# One program plays every role, since each plain build takes seconds.
PROGRAM = r"""
#include "testlib.h"
using namespace std;

struct Witness {  // sees testlib's globals before main starts and after it ends
    Witness() { cerr << checkerName << rnd.next(1000) << inf.maxFileSize << '\n'; }
    ~Witness() { cerr << checkerName << TestlibFinalizeGuard::alive << '\n'; }
} witness;

void check(int argc, char **argv) {
    setName("sum of %d", 2);
    registerTestlibCmd(argc, argv);
    long long expected = ans.readLong(), found = ouf.readLong(-100LL, 100LL, "sum");
    if (found == 0) return;
    if (found == 1) quitp(0.5);
    if (found == 2) quitp(12.5, "%s of it", format("%d%%", 50).c_str());
    if (found == 3) quitf(_pc(40), "partly");
    if (found == 4) expectedButFound(_wa, 1.5, 2.5, "the %d%s", 2, englishEnding(2).c_str());
    ensuref(found != 5, "found %lld", found);
    if (found != expected) expectedButFound(_wa, expected, found);
    quitf(_ok, "%s", vtos(found / 2.0).c_str());
}

void validate(int argc, char **argv) {
    registerValidation(argc, argv);
    setTestCase(1);
    int n = inf.readInt(1, validator.group() == "small" ? 2 : 9, "n");
    inf.readEoln();
    inf.readInts(n, 0, 5, "a");
    inf.readEoln();
    if (inf.readLine("[a-z]{1,5}", "word") != "stop") inf.readEof();
}

void generate(int argc, char **argv) {
    registerGen(argc, argv, 1);
    int n = opt<int>("n", 3);
    vector<int> order = rnd.perm(n, 1);
    shuffle(order.begin(), order.end());
    println(order);
    println(rnd.next("[a-f]{%d}", n), rnd.wnext(1, 1000, 3), rnd.next(1.0), rnd.next(1LL << 60));
    println("flag", has_opt("loud") && opt<bool>("loud"));
    println(join(split(opt("text", string("a,b")), ','), "+"));
}

void interact(int argc, char **argv) {
    registerInteraction(argc, argv);
    cout << inf.readInt() << endl;
    tout << ouf.readInt(1, 9) << endl;
    quit(_ok, "done");
}

int main(int argc, char **argv) {
    string role = getenv("ROLE");
    if (role == "checker") check(argc, argv);
    if (role == "validator") validate(argc, argv);
    if (role == "generator") generate(argc, argv);
    if (role == "interactor") interact(argc, argv);
}
"""


def compile_in(folder, *arguments):
    subprocess.run(["g++", "-std=gnu++17", "-O2", *arguments], cwd=folder, check=True, timeout=180)


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    plain, fast = tmp_path_factory.mktemp("plain"), tmp_path_factory.mktemp("fast")
    for folder, header in ((plain, HEADER.read_text()), (fast, declarations_only(HEADER.read_text()))):
        (folder / "testlib.h").write_text(header)
        (folder / "main.cpp").write_text(PROGRAM)
    with ThreadPoolExecutor(1) as pool:
        plain_build = pool.submit(compile_in, plain, "main.cpp", "-o", "program")
        compile_in(fast, "-x", "c++", "-c", HEADER, "-o", "testlib.o")
        compile_in(fast, "-x", "c++-header", "testlib.h")
        compile_in(fast, "-Werror=invalid-pch", "testlib.o", "main.cpp", "-o", "program")
        plain_build.result()
    return plain / "program", fast / "program"


def observe(program, folder, role, arguments, text):
    folder.mkdir()
    for name, content in (("input", "3\n"), ("answer", "7\n"), ("output", text)):
        (folder / name).write_text(content)
    command = ["program", *arguments.split()]
    run = subprocess.run(
        command,
        executable=program,
        cwd=folder,
        env={"ROLE": role},
        input=text.encode(),
        capture_output=True,
        timeout=30,
    )
    return run.returncode, run.stdout, run.stderr, {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("role", "arguments", "text", "exit_code"),
    [
        *[
            ("checker", "input output answer", text, exit_code)
            for text, exit_code in {"7": 0, "8": 1, "999": 1, "4": 1, "x": 2, "": 2, "7 7": 2}.items()
        ],
        ("checker", "input output answer", "0", 3),  # never quits
        ("checker", "input output answer", "1", 7),
        ("checker", "input output answer", "2", 7),
        ("checker", "input output answer", "3", 40),
        ("checker", "input output answer", "5", 3),
        ("checker", "input output answer report -appes", "8", 1),
        ("checker", "--help", "", 3),
        ("validator", "--testOverviewLogFileName log --testMarkupFileName markup", "3\n0 5 1\nab\n", 0),
        ("validator", "--group small", "3\n0 5 1\nab\n", 3),
        ("validator", "", "1\n0 \nab\n", 3),
        ("validator", "", "1\n0\nstop\n", 3),  # never reads the end of the file
        ("generator", "", "", 0),
        ("generator", "-n 20 -loud --text=x,y,z", "", 0),
        ("generator", "-n many", "", 3),
        ("generator", "-unused 1", "", 3),
        ("interactor", "input log", "4\n", 0),
        ("interactor", "input log", "10\n", 1),
        ("never registers", "", "", 3),
    ],
)
def test_both_builds_behave_alike(builds, tmp_path, role, arguments, text, exit_code):
    plain, fast = (observe(path, tmp_path / path.parent.name, role, arguments, text) for path in builds)
    assert fast == plain
    assert plain[0] == exit_code


def test_the_shipped_header_is_the_known_one():
    assert hashlib.sha256(HEADER.read_bytes()).hexdigest() == KNOWN_SHA256


def test_another_header_is_refused():
    with pytest.raises(ValueError, match="known version"):
        declarations_only(HEADER.read_text() + "\n")


def test_diagnostics_keep_their_line_numbers():
    header = HEADER.read_text()
    plain, fast = (text[: text.rindex("#if")].count("\n") for text in (header, declarations_only(header)))
    assert fast == plain


@pytest.mark.parametrize(
    "source",
    [
        PROGRAM.encode(),
        b"\xef\xbb\xbf// \xca\xfd\r\n/* two\r\nlines */ # include <testlib.h>\r\n",
        b"#include <bits/stdc++.h>\n#include <cstdio> // why\n" + INCLUDE,
        INCLUDE + b"#include <math.h>\n#define int long long\n",
    ],
)
def test_ordinary_sources_get_the_fast_header(source):
    assert not needs_plain_header(source)


@pytest.mark.parametrize(
    "before",
    [
        b"#define EJUDGE\n",
        b"#define int long long\n",
        b"#if 0\n",
        b"using namespace std;\n",
        b'#include "settings.h"\n',
        b"#include <math.h>\n",
        b"/* a */ int early; /* b */\n",
        b"// a carriage return ends this\r#define double float\n",
        b"// the include is part of this comment \\\n",
        b"// ",
    ],
)
def test_anything_unusual_before_the_include_needs_the_plain_header(before):
    assert needs_plain_header(before + INCLUDE)


@pytest.mark.parametrize(
    "after",
    [
        b"#ifdef TESTSYS",
        b"#define WA_EXIT_CODE 43",
        b"#define _GLIBCXX_DEBUG",
        b"#ifdef EJU\\\nDGE",
        b'#pragma GCC optimize("Ofast")',
        b"__attribute__((constructor)) void early();",
        b"[[gnu::init_priority(101)]] Table table;",
    ],
)
def test_settings_and_hazards_after_the_include_need_the_plain_header(after):
    assert needs_plain_header(INCLUDE + after)


def test_a_program_without_testlib_is_not_linked_with_it():
    assert needs_plain_header(b"#include <cstdio>\nint main() {}")
