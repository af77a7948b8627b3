"""Real programs under real limits."""

import pytest

from judge.judging import Paused, judge
from judge.task import Checker, Task
from tests.judging import c_main, case, program, run, run_c, task

QUICK = {"time_ms": 200}


@pytest.mark.parametrize(
    ("body", "verdict", "words"),
    [
        ('puts("42");', "AC", ""),
        ('puts("41");', "WA", 'expected "42", found "41"'),
        ("for (volatile int i = 0;; i++);", "TLE", "0.2 s of processor time"),
        ("sleep(60);", "TLE", "idle"),
        ('puts("42"); return 3;', "RE", "exit code 3"),
        ("abort();", "RE", "SIGABRT"),
        ("this is not C", "CE", "main.c:"),
    ],
)
def test_verdict(engine, body, verdict, words):
    result = run_c(engine, body, limits=QUICK)
    assert result.verdict == verdict
    assert words in result.message
    assert (result.score, result.max_score) == (100 if verdict == "AC" else 0, 100)


def test_time_is_processor_time_not_wall_time(engine):
    result = run_c(engine, 'usleep(400000); puts("42");', limits=QUICK)
    assert result.verdict == "AC"
    assert result.time_ms < 200


def test_the_time_of_all_threads_is_charged(engine):
    spin = """#include <time.h>
    void *spin(void *_) { struct timespec t;
        do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_nsec < 120000000); return 0; }"""
    body = """pthread_t t[3]; for (int i = 0; i < 3; i++) pthread_create(t + i, 0, spin, 0);
    for (int i = 0; i < 3; i++) pthread_join(t[i], 0); puts("42");"""
    assert run_c(engine, body, spin, limits=QUICK).verdict == "TLE"
    assert run_c(engine, body, spin).time_ms >= 360


def test_pitfall_22_a_nul_byte_in_the_output_is_escaped(engine):
    result = run_c(engine, "putchar(0); putchar(255);")
    assert result.verdict == "WA"
    assert r"\x00\xff" in result.message.lower()


def test_pitfall_22_a_nul_byte_on_standard_error_is_escaped(engine):
    result = run_c(engine, "fputc(0, stderr); fputc(255, stderr); return 1;")
    assert r"\x00\xff" in result.message.lower()
    assert "xff" not in result.tests[0].hint.lower()


@pytest.mark.parametrize("ending", ["return n;", "raise(n + 20);"])
def test_the_way_a_program_ends_cannot_carry_a_hidden_test_to_the_contestant(engine, ending):
    one, other = (run_c(engine, 'int n; scanf("%d", &n);' + ending, given=n).tests[0] for n in ("21", "22"))
    assert one.message != other.message
    assert one.hint == other.hint != ""


def test_a_subtask_skipped_for_a_graders_partial_score_is_not_the_verdict(engine):
    grader = program(engine, c_main('puts("AC 5");'), "c")
    groups = [
        {"name": "trial", "tests": ["1"], "counts": False, "rule": {"grader": grader}},
        {"name": "rest", "tests": ["2", "3"], "depends_on": ["trial"]},
    ]
    result = judge(
        engine, three_tests(engine, scoring={"groups": groups}), program(engine, WRONG_ON_TWO, "c")
    )
    assert (result.verdict, result.score) == ("PC", 0)


def test_pitfall_25_a_large_array_is_mle_and_a_null_pointer_is_re(engine):
    limits = {"memory_mib": 512, "time_ms": 20_000}
    array = "volatile long long a[100000000];"
    assert (
        run_c(engine, "for (int i = 0; i < 100000000; i += 512) a[i] = i;", array, limits=limits).verdict
        == "MLE"
    )
    assert run_c(engine, 'a[5] = 42; printf("%lld", a[5]);', array, limits=limits).verdict == "AC"
    crash = run_c(engine, "*(volatile int *)0 = 1;", limits=limits)
    assert (crash.verdict, "SIGSEGV" in crash.message) == ("RE", True)


def test_an_allocation_too_large_for_any_host_is_mle(engine):
    source = (
        "#include <vector>\nint main(int n, char **) { std::vector<char> v((1ull << 46) * n); return v[n]; }"
    )
    assert run(engine, source).verdict == "MLE"


def test_pitfall_27_memory_includes_neither_the_judge_nor_the_page_cache(engine):
    ballast = bytearray(b"x") * (200 << 20)
    assert run_c(engine, 'puts("42");').memory_kb < 5000
    body = 'long n = 0; while (getchar_unlocked() != EOF) n++; printf("%ld", n);'
    streamed = run_c(engine, body, given=bytes(ballast[:50_000_000]), answer="50000000\n")
    assert streamed.verdict == "AC"
    assert streamed.memory_kb < 5000


DEEP = "int walk(int n) { volatile char pad[64]; pad[0] = 1; return n ? walk(n - 1) + pad[0] : 0; }"


def test_pitfall_28_the_stack_may_use_the_whole_memory_limit(engine):
    assert run_c(engine, 'printf("%d", walk(1000000));', DEEP, answer="1000000\n").verdict == "AC"


@pytest.mark.parametrize("raising", ["", "syscall(SYS_prlimit64, 0, 3, (long[]){-1, -1}, 0);"])
def test_a_stack_limit_of_its_own_is_applied(engine, raising):
    result = run_c(engine, raising + 'printf("%d", walk(1000000));', DEEP, limits={"stack_mib": 8})
    assert (result.verdict, "stack overflow" in result.message) == ("RE", True)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("c", c_main('for (;;) puts("x");')),
        ("c", c_main('signal(SIGXFSZ, SIG_IGN); for (;;) puts("x");')),
        ("python3", 'while True: print("x" * 99)'),
    ],
    ids=["killed", "ignoring", "python"],
)
def test_pitfall_29_a_flood_of_output_is_ole(engine, language, source):
    assert run(engine, source, language, limits={"output_kib": 64}).verdict == "OLE"


@pytest.mark.parametrize(("size", "verdict"), [(1024, "AC"), (1025, "OLE")])
def test_the_output_limit_is_exact(engine, size, verdict):
    body = 'int n; scanf("%d", &n); printf("%-*d", n, 42);'
    assert run_c(engine, body, given=f"{size}\n", limits={"output_kib": 1}).verdict == verdict


def test_pitfall_29_standard_error_is_capped_and_not_punished(engine):
    flood = "static char x[1 << 16]; for (int i = 0; i < 200; i++) write(2, memset(x, 120, 65536), 65536);"
    assert run_c(engine, flood + 'puts("42");', limits={"output_kib": 1}).verdict == "AC"
    message = run_c(engine, flood + 'fputs("the end", stderr); return 1;').message
    assert message.endswith("the end")
    assert len(message) < 1000


def three_tests(engine, **more):
    tests = [case(engine, str(n), f"{n}\n", f"{2 * n}\n", points=10) for n in (1, 2, 3)]
    return Task(tests=tests, **more)


WRONG_ON_TWO = c_main('int n; scanf("%d", &n); printf("%d", n == 2 ? 0 : 2 * n);')


@pytest.mark.parametrize("threads", [1, 3])
def test_judging_stops_early_unless_asked_for_all_tests(engine, threads):
    all_or_none = three_tests(engine, scoring={"root": {"fold": "min", "points": 100}})
    solution = program(engine, WRONG_ON_TWO, "c")
    early = judge(engine, all_or_none, solution, threads=threads)
    whole = judge(engine, all_or_none, solution, threads=threads, all_tests=True)
    assert [test.verdict for test in early.tests] == ["AC", "WA", "SKIPPED"]
    assert [test.verdict for test in whole.tests] == ["AC", "WA", "AC"]
    assert (
        (early.verdict, early.score, early.decided_by) == (whole.verdict, whole.score, "2") == ("WA", 0, "2")
    )


def test_judging_pauses_at_its_deadline_and_goes_on_from_there(engine):
    known, steps, result = [], 0, None
    while result is None:
        steps += 1
        try:
            result = judge(
                engine, three_tests(engine), program(engine, WRONG_ON_TWO, "c"),
                known=list(known), on_test=known.append, deadline=0,
            )  # fmt: skip
        except Paused:
            continue
    assert (steps, [test.name for test in known], result.score) == (3, ["1", "2", "3"], 20)


def test_a_missing_test_file_is_our_error(engine):
    broken = task(engine)
    broken = broken.replace(tests=[broken.tests[0].replace(answer="0" * 64)])
    result = judge(engine, broken, program(engine, c_main('puts("42");'), "c"))
    assert (result.verdict, "is missing" in result.message) == ("JE", True)


def test_a_judge_error_on_any_test_makes_the_whole_result_je(engine):
    checker = program(
        engine, c_main('int n; fscanf(fopen(argv[1], "r"), "%d", &n); return n == 1 ? 1 : 3;'), "c"
    )
    result = judge(
        engine, three_tests(engine, checkers=[Checker(program=checker)]), program(engine, WRONG_ON_TWO, "c")
    )
    assert (result.verdict, result.score, result.decided_by) == ("JE", 0, "2")
