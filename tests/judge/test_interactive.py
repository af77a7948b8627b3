import pytest

from judge.judging import judge
from judge.task import Checker, Interactor, Task
from tests.judging import c_main, case, program, run_c

# The game in each dialect: the interactor says "go", answers "? n" with 2n, and wants "! 42".
TESTLIB = """#include "testlib.h"
int main(int argc, char *argv[]) {
    registerInteraction(argc, argv);
    OUT << "go" << std::endl;
    while (ouf.readToken() == "?") OUT << 2 * ouf.readInt(0, 100, "n") << std::endl;
    int found = ouf.readInt();
    LOG;
    if (found == 41) quitp(50, "close");
    quitf(found == ans.readInt() ? _ok : _wa, "got %d", found);
}"""
PLAIN = """int expected, n; char word[9]; fscanf(fopen(argv[2], "r"), "%d", &expected);
    puts("go"); fflush(stdout);
    while (scanf("%8s %d", word, &n) == 2 && n >= 0) {
        if (*word == '!') return n == expected ? RIGHT : WRONG;
        printf("%d\\n", 2 * n); fflush(stdout);
    }
    return WRONG;"""
INTERACTORS = {
    "testlib": (TESTLIB.replace("OUT", "std::cout").replace("LOG", "tout << found"), "cpp20"),
    "autocode": (TESTLIB.replace("OUT", "tout").replace("LOG", ""), "cpp20"),
    "icpc": (c_main(PLAIN, "enum { RIGHT = 42, WRONG = 43 };"), "c"),
    "verdict": (c_main(PLAIN, "enum { RIGHT, WRONG };"), "c"),
}
ASK = 'int n; scanf("%*s"); puts("? 21"); fflush(stdout); scanf("%d", &n);'
RIGHT = ASK + 'printf("! %d\\n", n);'
SPIN = "#include <time.h>\nvoid spin(int ms) { clock_t end = clock() + ms * 1000L; while (clock() < end); }"
every_dialect = pytest.mark.parametrize("dialect", INTERACTORS)


def interactor(engine, dialect):
    return Interactor(program=program(engine, *INTERACTORS[dialect]), dialect=dialect)


def custom(engine, body, dialect="icpc"):
    return Interactor(program=program(engine, c_main(body, SPIN), "c"), dialect=dialect)


def verdicts_of_100_runs(engine, dialect, solution):
    tests = [case(engine, str(number), points=1) for number in range(100)]
    result = judge(engine, Task(tests=tests, interactor=interactor(engine, dialect)), solution, threads=2)
    return {test.verdict for test in result.tests}


@every_dialect
@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (RIGHT, "AC"),
        (ASK + 'puts("! 7");', "WA"),
        (RIGHT + "return 1;", "RE"),
        (RIGHT + "fflush(stdout); for (volatile int i = 0;; i++);", "TLE"),
        (RIGHT + 'fflush(stdout); usleep(50000); puts("");', "AC"),
        (RIGHT + "fflush(stdout); while (getchar() != EOF);", "AC"),
    ],
    ids=["right", "wrong", "crash after", "loop after", "writes after", "reads to the end"],
)
def test_each_dialect(engine, dialect, body, verdict):
    assert (
        run_c(engine, body, interactor=interactor(engine, dialect), limits={"time_ms": 200}).verdict
        == verdict
    )


@every_dialect
def test_pitfall_01_a_rejection_that_comes_first_decides(engine, dialect):
    body = 'int n; scanf("%*s"); puts("? -2"); fflush(stdout); if (scanf("%d", &n) != 1) abort();'
    assert verdicts_of_100_runs(engine, dialect, program(engine, c_main(body), "c")) == {"WA"}


@pytest.mark.parametrize("dialect", ["testlib", "icpc"])
def test_pitfall_01_a_crash_that_comes_first_stays_re(engine, dialect):
    assert verdicts_of_100_runs(engine, dialect, program(engine, c_main(ASK + "abort();"), "c")) == {"RE"}


def test_pitfall_01_crashing_on_the_word_of_rejection_is_wa(engine):
    slow_to_leave = custom(engine, 'puts("-1"); fflush(stdout); spin(300); return 43;')
    assert run_c(engine, "getchar(); abort();", interactor=slow_to_leave).verdict == "WA"


@every_dialect
def test_pitfall_02_leaving_early_is_wa(engine, dialect):
    assert verdicts_of_100_runs(engine, dialect, program(engine, c_main(""), "c")) == {"WA"}


def test_pitfall_02_an_interactor_with_much_to_say_meets_no_broken_pipe(engine):
    talker = "import sys\nprint(*range(100000), flush=True)\nsys.exit(42 if sys.stdin.read() else 43)"
    talking = Interactor(program=program(engine, talker, "python3"), dialect="icpc")
    assert run_c(engine, "", interactor=talking).verdict == "WA"


def test_pitfall_02_the_solution_leaves_before_the_interactor_opens_its_pipe(engine):
    body = 'usleep(200000); FILE *tout = fopen(argv[2], "w"); fprintf(tout, "%300000d", 1); return 1;'
    late = custom(engine, body, "autocode")
    assert run_c(engine, "", interactor=late, limits={"time_ms": 100}).verdict == "WA"


def test_both_sides_share_one_core_where_turns_are_cheap(engine):
    cores = "cpu_set_t ours; sched_getaffinity(0, sizeof ours, &ours);"
    mark = "(CPU_COUNT(&ours) == 1 ? sched_getcpu() : -1)"
    asking = custom(
        engine, f'{cores} int core; scanf("%d", &core); return core >= 0 && core == {mark} ? 42 : 43;'
    )
    assert run_c(engine, f'{cores} printf("%d", {mark});', interactor=asking).verdict == "AC"


@pytest.mark.parametrize("dialect", ["testlib", "autocode"])
def test_pitfall_03_a_deadlock_is_tle(engine, dialect):
    body = 'int n; scanf("%*s"); printf("? 1\\n"); scanf("%d", &n);'
    result = run_c(engine, body, interactor=interactor(engine, dialect), limits={"time_ms": 100})
    assert (result.verdict, "flushed" in result.tests[0].hint) == ("TLE", True)


@pytest.mark.parametrize(("wait", "ms"), [("getchar();", 2), ("", 20)], ids=["in step", "flooding"])
def test_pitfall_04_an_endless_loop_against_a_slow_interactor_is_tle(engine, wait, ms):
    slow = custom(
        engine,
        f'char line[99]; while (fgets(line, 99, stdin)) {{ spin({ms}); write(1, "1", 1); }} return 43;',
    )
    body = f'for (;;) {{ puts("READ 0"); fflush(stdout); {wait} }}'
    assert run_c(engine, body, interactor=slow, limits={"time_ms": 100}).verdict == "TLE"


def test_pitfall_04_the_interactors_time_is_not_the_solutions(engine):
    slow = custom(engine, 'spin(2000); puts("1"); fflush(stdout); return getchar() == 49 ? 42 : 43;')
    result = run_c(engine, "putchar(getchar());", interactor=slow, limits={"time_ms": 100})
    assert result.verdict == "AC"
    assert result.time_ms < 100


def test_an_interactor_that_hangs_is_our_error(engine):
    result = run_c(
        engine, "getchar();", interactor=custom(engine, "for (;;) spin(9);"), limits={"time_ms": 100}
    )
    assert result.verdict == "JE"


def test_an_interactor_that_crashes_is_our_error(engine):
    result = run_c(engine, "if (getchar() == EOF) abort();", interactor=custom(engine, "abort();"))
    assert (result.verdict, "The interactor failed" in result.message) == ("JE", True)


def test_an_interactor_may_close_its_output_and_go_on_reading(engine):
    closing = custom(engine, 'puts("1"); fclose(stdout); return getchar() == 50 ? 42 : 43;')
    assert run_c(engine, 'while (getchar() != EOF); puts("2");', interactor=closing).verdict == "AC"


def test_a_flood_after_the_dialogue_is_ole(engine):
    body = RIGHT + 'for (;;) puts("x");'
    assert (
        run_c(engine, body, interactor=interactor(engine, "icpc"), limits={"output_kib": 256}).verdict
        == "OLE"
    )


def test_an_interactor_gives_partial_scores(engine):
    result = run_c(engine, ASK + 'puts("! 41");', interactor=interactor(engine, "testlib"))
    assert (result.verdict, result.score) == ("PC", 50)


def test_a_checker_follows_a_testlib_interactor_and_reads_its_log(engine):
    body = 'int n; fscanf(fopen(argv[2], "r"), "%d", &n); fprintf(stderr, "logged %d", n); return 1;'
    checkers = [Checker(program=program(engine, c_main(body), "c"))]
    result = run_c(engine, RIGHT, interactor=interactor(engine, "testlib"), checkers=checkers)
    assert (result.verdict, result.message) == ("WA", "logged 42")
