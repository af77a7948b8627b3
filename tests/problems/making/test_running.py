import pytest

from judge.errors import InputError
from judge.task import Limits
from problems.running import Bench
from tests.judging import c_main, program
from tests.tiny_problem import SPIN


@pytest.fixture
def bench(engine):
    return Bench(engine, tool_limits=Limits(time_ms=100, output_kib=64))


def test_a_run_shows_both_streams_and_gets_its_arguments_as_they_are(engine, bench):
    body = 'printf("%s|%c\\xff", argv[1], getchar());'
    body += 'for (int i = 0; i < 9999; i++) fputs("e", stderr); return 5;'
    echo = program(engine, c_main(body), "c")
    run = bench.run(echo, engine.blobs.put(b"x"), ["$(id) 'a' *"])
    assert (run.verdict, run.exit_code, run.stdout) == ("RE", 5, "$(id) 'a' *|x\\xff")
    assert run.stderr == "e" * 1999 + "…"
    with pytest.raises(InputError, match="NUL"):
        bench.run(echo, args=["a\0b"])
    assert bench.run(program(engine, "int main( {", "c")).verdict == "CE"


@pytest.mark.parametrize(
    ("body", "protocol", "status"),
    [
        ("", "testlib", "valid"),
        ("", "icpc", "invalid"),
        ("return 42;", "icpc", "valid"),
        ("return 42;", "testlib", "invalid"),
        ("abort();", "testlib", "invalid"),
        ("*(volatile int*)0 = 1;", "testlib", "broken"),
        (SPIN, "testlib", "broken"),
    ],
)
def test_a_validator_is_read_by_its_protocol(problem, bench, body, protocol, status):
    [validator] = problem.put("validator", "val", c_main(body), protocol=protocol).programs_of("validator")
    assert bench.validate(validator, problem.store("1\n")).status == status


def test_a_generated_input_is_cleaned_as_any_test_is(problem, bench):
    [generator] = problem.put("generator", "gen", c_main('printf("2\\r\\n1 2");')).programs_of("generator")
    assert problem.text(bench.generate(generator, []).output) == "2\n1 2\n"
