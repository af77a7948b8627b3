"""Problems with named input and output files."""

import pytest

from tests.judging import c_main, run, run_c

FILES = {"input_file": "sum.in", "output_file": "sum.out"}
STREAMS = """#include <fstream>
int main() { int n; std::ifstream("sum.in") >> n; std::ofstream("sum.out") << 2 * n; }"""
DOUBLE = 'int n = 0; scanf("%d", &n); printf("%d", 2 * n);'


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("c", c_main(f'freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout); {DOUBLE}')),
        (
            "c",
            c_main(
                'int n; fscanf(fopen("sum.in", "r"), "%d", &n); fprintf(fopen("sum.out", "w"), "%d", 2 * n);'
            ),
        ),
        (
            "cpp20",
            STREAMS,
        ),
        (
            "cpp20",
            STREAMS.replace("ifstream", "fstream"),
        ),
        ("python3", 'with open("sum.out", "w") as out: print(2 * int(open("sum.in").read()), file=out)'),
    ],
    ids=["freopen", "fopen", "ifstream", "fstream", "python"],
)
def test_named_files(engine, language, source):
    assert run(engine, source, language, **FILES).verdict == "AC"


def test_only_the_output_may_be_a_file(engine):
    assert run_c(engine, f'freopen("sum.out", "w", stdout); {DOUBLE}', output_file="sum.out").verdict == "AC"


def test_pitfall_29_a_missing_output_file_is_explained(engine):
    result = run_c(engine, "", **FILES)
    assert result.verdict == "WA"
    assert "No output file was made: the answer must go into sum.out" in result.tests[0].hint


def test_writing_to_standard_output_is_explained(engine):
    assert "wrote to standard output" in run_c(engine, DOUBLE, **FILES).tests[0].hint


def test_a_wrong_output_name_is_explained(engine):
    result = run_c(
        engine, f'freopen("sum.in", "r", stdin); freopen("Sum.out", "w", stdout); {DOUBLE}', **FILES
    )
    assert result.verdict == "WA"
    assert "The program wrote Sum.out" in result.message
    assert "names Sum.out, but this problem reads sum.in and writes sum.out" in result.tests[0].hint


def test_a_wrong_input_name_is_explained(engine):
    result = run_c(
        engine, f'freopen("input.txt", "r", stdin); freopen("sum.out", "w", stdout); {DOUBLE}', **FILES
    )
    assert "names input.txt" in result.tests[0].hint


def test_files_on_a_problem_without_them_are_explained(engine):
    result = run_c(engine, f'freopen("sum.in", "r", stdin); {DOUBLE}')
    assert "reads standard input and writes standard output" in result.tests[0].hint


def test_names_for_the_authors_own_machine_are_not_blamed(engine):
    local = '\n#ifdef LOCAL\nfreopen("in.txt", "r", stdin);\n#endif\n  // fopen("old.txt", "r");\n'
    assert run_c(engine, local).tests[0].hint == ""


def test_a_file_name_cannot_carry_a_hidden_test_to_the_contestant(engine):
    body = 'char name[99]; fscanf(fopen("sum.in", "r"), "%s", name); fopen(name, "w");'
    test = run_c(engine, body, given="hidden\n", **FILES).tests[0]
    assert "hidden" in test.message
    assert "hidden" not in test.hint


def test_changing_the_input_file_changes_only_a_copy(engine):
    run_c(engine, 'fputs("0", fopen("sum.in", "w"));', **FILES)
    assert run_c(engine, DOUBLE).verdict == "AC"


@pytest.mark.parametrize(
    "body",
    [
        'FILE *out = fopen("sum.out", "w"); for (;;) fputs("x", out);',
        'for (int i = 0; i < 5000; i++) { char name[9]; sprintf(name, "%d", i); close(creat(name, 0600)); }',
        "for (int i = 0; i < 9; i++) { char name[2] = {97 + i}; ftruncate(creat(name, 0600), 60000); }",
    ],
    ids=["one file", "many files", "many bytes"],
)
def test_pitfall_29_the_folder_is_capped(engine, body):
    assert run_c(engine, body, limits={"output_kib": 64, "time_ms": 10_000}, **FILES).verdict == "OLE"
