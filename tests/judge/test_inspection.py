import threading
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.checkers.compare import compare
from judge.checkers.side_by_side import side_by_side
from judge.inspection import inspect_test
from judge.task import Comparator
from tests.judge.test_interactive import ASK, RIGHT, every_dialect, interactor
from tests.judging import c_main, program, task

LINES, TOKENS = Comparator(), Comparator(kind="tokens")
FLOAT = Comparator(kind="float", absolute="0.01")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("beside")

    def write(*texts):
        for name, text in zip("ab", texts, strict=True):
            (folder / name).write_bytes(text.encode("latin-1"))
        return folder / "a", folder / "b"

    return write


def differing(shown):
    return [
        (row.number, *(side and side.rest for side in (row.found, row.expected)))
        for row in shown.rows
        if row.differs
    ]


@pytest.mark.parametrize(
    ("comparator", "output", "answer", "rows"),
    [
        (LINES, "a \r\nb\n\n", "a\nb", []),
        (LINES, "1\n2 35\n4 \n6\n", "1\n2 34\n4\n5\n", [(2, "35", "34"), (4, "6", "5")]),
        (LINES, "1\n", "1\n2\n", [(2, None, "2")]),
        (LINES, "", "1\n", [(1, None, "1")]),
        (LINES, "\0\xff", "1", [(1, r"\x00\xff", "1")]),
        (TOKENS, "1   2 9\n4  5\n", "1 2 3\n4 5\n", [(1, "9", "3")]),
        (FLOAT, "1.001\n2.001 3.5\n4.001\n", "1\n2 3\n4\n", [(2, "3.5", "3")]),
    ],
)
def test_only_real_differences_are_marked(files, comparator, output, answer, rows):
    assert differing(side_by_side(comparator, *files(output, answer))) == rows


@given(
    st.sampled_from([LINES, TOKENS, FLOAT]), st.text("12 \r\n", max_size=12), st.text("12 \n", max_size=12)
)
def test_a_row_is_marked_exactly_when_the_comparator_objects(files, comparator, output, answer):
    paths = files(output, answer)
    assert bool(differing(side_by_side(comparator, *paths))) == bool(compare(comparator, *paths))


@pytest.mark.parametrize("comparator", [LINES, FLOAT])
@pytest.mark.parametrize(("gap", "line"), [("\n", 2_000_001), (" ", 1)])
def test_a_large_output_opens_at_its_difference_in_little_memory(files, comparator, gap, line):
    same = f"1234{gap}" * 2_000_000
    paths = files(f"{same}7{gap}{same}", f"{same}8{gap}{same}")
    tracemalloc.start()
    try:
        shown = side_by_side(comparator, *paths)
        assert tracemalloc.get_traced_memory()[1] < 12 << 20
    finally:
        tracemalloc.stop()
    [(number, found, expected)] = differing(shown)
    assert (number, found[0], expected[0]) == (line, "7", "8")
    assert len(shown.model_dump_json()) < 10_000


def inspect(engine, body, **options):
    chosen = task(engine, **options)
    return inspect_test(engine, chosen, program(engine, c_main(body), "c"), chosen.tests[0], keep_output=True)


def test_what_a_crashed_program_wrote_is_kept(engine):
    run = inspect(engine, 'puts("41"); fputs("oops", stderr); return 1;')
    assert (run.result.verdict, run.stderr, differing(run.lines)) == ("RE", "oops", [(1, "41", "42")])
    assert engine.blobs.path(run.output).read_text() == "41\n"


@every_dialect
def test_a_dialogue_is_recorded_in_order(engine, dialect):
    run = inspect(engine, RIGHT, interactor=interactor(engine, dialect))
    assert run.result.verdict == "AC"
    assert [(turn.speaker[0], turn.text) for turn in run.turns] == [
        ("i", "go\n"),
        ("s", "? 21\n"),
        ("i", "42\n"),
        ("s", "! 42\n"),
    ]


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("", "WA"),
        (ASK + "abort();", "RE"),
        ('int n; scanf("%*s"); puts("? 1"); scanf("%d", &n);', "TLE"),
        ('for (;;) puts("? 1");', "TLE"),
    ],
    ids=["silent", "crash", "no flush", "flood"],
)
def test_recording_ends_with_the_run_however_that_ends(engine, body, verdict):
    run = inspect(engine, body, interactor=interactor(engine, "icpc"), limits={"time_ms": 100})
    assert run.result.verdict == verdict
    assert not [thread for thread in threading.enumerate() if "_relay" in thread.name]


def test_a_long_dialogue_keeps_its_two_ends(engine):
    asking = 'for (int i = 0; i < 1000; i++) { puts("? 1"); fflush(stdout); scanf("%*d"); }'
    run = inspect(engine, f'scanf("%*s"); {asking} puts("! 42");', interactor=interactor(engine, "icpc"))
    assert (len(run.turns), run.turns[-1].number, run.turns[-1].text) == (300, 2002, "! 42\n")
    assert [turn.skipped for turn in run.turns if turn.skipped] == [1702]
