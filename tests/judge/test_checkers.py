from fractions import Fraction

import pytest

from judge.checkers.testlib import read_testlib
from judge.judging import judge
from judge.languages.cpp import TESTLIB
from judge.programs import File, Program
from judge.task import Checker, Task
from tests.judging import c_main, case, program, run_c

# The test's input says how to end, so that one build serves every test.
TESTLIB_CHECKER = """#include "testlib.h"
int main(int argc, char *argv[]) {
    registerTestlibCmd(argc, argv);
    std::string how = inf.readToken();
    int found = ouf.readInt(), expected = ans.readInt();
    std::cerr << "debug output comes first\\n";
    if (how == "pc") quitf(_pc(inf.readInt()), "x");
    if (how == "points") { setTestCase(3); quitp(inf.readDouble(), "half"); }
    if (how == "fail") quitf(_fail, "the jury is wrong");
    if (found != expected) quitf(_wa, "expected %d, found %d", expected, found);
    quitf(_ok, "fine");
}"""


def checked(engine, checker, output="42", language="cpp20", protocol="testlib", **options):
    checkers = [Checker(program=program(engine, checker, language), protocol=protocol)]
    return run_c(engine, f'puts("{output}");', checkers=checkers, **options)


@pytest.mark.parametrize(
    ("how", "output", "verdict", "message"),
    [
        ("compare", "42", "AC", "fine"),
        ("compare", "41", "WA", "expected 42, found 41"),
        ("compare", "many", "PE", 'Expected integer, but "many" found'),
        ("compare", "42 43", "PE", "Extra information in the output file"),
        ("fail", "42", "JE", "The checker failed: FAIL the jury is wrong"),
    ],
)
def test_testlib_verdicts(engine, how, output, verdict, message):
    result = checked(engine, TESTLIB_CHECKER, output, given=how)
    assert (result.verdict, result.tests[0].message) == (verdict, message)


def test_pitfall_05_quitp_with_a_fraction_and_a_message(engine):
    result = checked(engine, TESTLIB_CHECKER, given="points 0.5", score_unit="fraction")
    assert (result.verdict, result.score, result.message) == ("PC", 50, "half (3 test cases)")


@pytest.mark.parametrize("value", [0, 1, 2, 3, 7, 50])
def test_pitfall_06_old_style_scores_are_not_read_as_verdicts(engine, value):
    result = checked(engine, TESTLIB_CHECKER, given=f"pc {value}")
    assert (result.verdict, result.score) == ("PC", value)


@pytest.mark.parametrize(
    ("unit", "value", "verdict", "score"),
    [
        ("percent", 100, "AC", 5),
        ("percent", 101, "JE", 0),
        ("points", 100, "JE", 0),
        ("points", 2, "PC", 2),
        ("fraction", 100, "JE", 0),
    ],
)
def test_pitfall_07_the_unit_and_the_range_of_points_are_checked(engine, unit, value, verdict, score):
    result = checked(engine, TESTLIB_CHECKER, given=f"points {value}", points=5, score_unit=unit)
    assert (result.verdict, result.score) == (verdict, score)


def test_pitfall_11_a_reported_fraction_is_exact(engine):
    result = checked(
        engine, TESTLIB_CHECKER, given="points 0.58", score_unit="fraction", scoring={"precision": 6}
    )
    assert result.score == 58


@pytest.mark.parametrize(
    ("exit_code", "stderr", "stdout", "verdict", "share"),
    [
        (1, b"wrong answer found 'x\npartially correct (1) x'", b"", "WA", 0),
        (2, b"wrong output format x\nok", b"", "PE", 0),
        (80, b"partially correct (30) built with TESTSYS", b"", "PC", Fraction(3, 10)),
        (7, b"", b"40 from Verdict", "PC", Fraction(2, 5)),
        (7, b"points points_info=abc", b"", "JE", 0),
        (7, b"points nan", b"", "JE", 0),
        (7, b"points -1", b"", "JE", 0),
        (7, b"", b"", "JE", 0),
        (42, b"", b"", "JE", 0),
    ],
)
def test_unusual_endings(exit_code, stderr, stdout, verdict, share):
    decision = read_testlib(exit_code, stderr, stdout, "percent", Fraction(10))
    assert (decision.verdict, decision.share) == (verdict, share)


@pytest.mark.parametrize(
    ("language", "checker", "cause"),
    [
        ("c", "not C", "does not compile"),
        ("c", c_main("*(volatile int *)0 = 1;"), "SIGSEGV"),
        ("c", c_main("for (volatile int i = 0;; i++);"), "processor time"),
        ("python3", "1 / 0", "ZeroDivisionError"),  # exits with 1, as a wrong answer does
    ],
    ids=["compile error", "crash", "hang", "exception"],
)
def test_a_broken_checker_is_never_the_contestants_fault(engine, language, checker, cause):
    result = checked(engine, checker, language=language, limits={"checker_time_ms": 500})
    assert (result.verdict, cause in result.message) == ("JE", True)


def test_pitfall_22_a_nul_byte_in_a_checkers_message_is_escaped(engine):
    assert checked(engine, c_main("fputc(0, stderr); return 1;"), language="c").message == r"\x00"


def test_a_problems_own_testlib_wins(engine):
    header = TESTLIB.read_text().replace('"wrong answer "', '"wrong answer (our own copy) "')
    files = [("check.cpp", TESTLIB_CHECKER), ("testlib.h", header)]
    own = Program(
        language="cpp20", files=[File(path=p, digest=engine.blobs.put(t.encode())) for p, t in files]
    )
    assert "our own copy" in run_c(engine, 'puts("1");', checkers=[Checker(program=own)]).message


def test_the_fast_testlib_build_is_the_one_used(engine, monkeypatch):
    engine.build(program(engine, TESTLIB_CHECKER))
    monkeypatch.setattr("judge.languages.cpp.TESTLIB", None)  # the plain build would need it
    assert checked(engine, TESTLIB_CHECKER + "// not cached").verdict == "AC"


ICPC_VALIDATOR = """
import sys
_, given, answer, feedback, *flags = sys.argv
code, *files = open(given).read().split()
for each in files:
    name, text = each.split("=")
    open(feedback + name, "w").write(text)
with open(feedback + "judgemessage.txt", "w") as message:
    print(sys.stdin.read().strip(), open(answer).read().strip(), *flags, file=message)
sys.exit(int(code))
"""


@pytest.mark.parametrize(
    ("given", "verdict", "score"),
    [
        ("42", "AC", 100),
        ("43", "WA", 0),
        ("0", "JE", 0),
        ("42 score.txt=12.5", "PC", Fraction(25, 2)),
        ("42 score_multiplier.txt=0.25", "PC", 25),
        ("42 score.txt=101", "JE", 0),
        ("42 score.txt=1 score_multiplier.txt=1", "JE", 0),
        ("42 nextpass.in=1", "JE", 0),
    ],
)
def test_icpc_verdicts(engine, given, verdict, score):
    result = checked(
        engine, ICPC_VALIDATOR, language="python3", protocol="icpc", given=given, score_unit="points"
    )
    assert (result.verdict, result.score) == (verdict, score)


def test_an_icpc_validator_gets_its_flags_and_keeps_its_two_messages_apart(engine):
    checker = Checker(program=program(engine, ICPC_VALIDATOR, "python3"), protocol="icpc")
    test = case(engine, given="43 teammessage.txt=Sorry", checker_args=["a b", "$c"])
    result = judge(engine, Task(tests=[test], checkers=[checker]), program(engine, c_main('puts("7");'), "c"))
    assert (result.tests[0].message, result.tests[0].hint) == ("7 42 a b $c", "Sorry")


def test_every_checker_must_accept(engine):
    checkers = [
        Checker(program=program(engine, c_main(f"return {code};"), "c"), protocol="icpc") for code in (42, 43)
    ]
    assert run_c(engine, "", checkers=checkers).verdict == "WA"


def test_a_grader_folds_a_group(engine):
    grader = "import sys\nprint('AC', sys.stdin.read().count('AC ') * int(sys.argv[1]))"
    rule = {"grader": program(engine, grader, "python3"), "grader_args": ["7"], "points": 21}
    tests = [case(engine, name, answer=answer) for name, answer in zip("abc", ("42", "0", "42"), strict=True)]
    result = judge(
        engine, Task(tests=tests, scoring={"root": rule}), program(engine, c_main('puts("42");'), "c")
    )
    assert (result.verdict, result.score, result.max_score) == ("PC", 14, 21)
