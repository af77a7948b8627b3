from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from contests.drawing import board_context
from contests.rules.board import Column, make_board
from contests.rules.standings import Attempt, Breakdown, Team, total
from contests.rules.statistics import statistics_of
from contests.spreadsheet import board_csv, board_json
from judge.verdicts import Verdict

RULES = ["icpc", "ioi", "ioi_subtasks", "oi"]
PROBLEMS = [Column(label) for label in "ABC"]
TEAMS = [Team(number, name) for number, name in enumerate(["ann", "bob", "cat", "dan"])]


def at(clock, problem, verdict, score=0, team=0):
    minutes, seconds = map(int, clock.split(":"))
    return Attempt(
        team, problem, 1000 * (60 * minutes + seconds), verdict and Verdict(verdict), Fraction(score)
    )


def by_subtask(clock, *scores, layout="one"):
    parts = Breakdown(layout, tuple(map(Fraction, scores)), Fraction(100), 2)
    return at(clock, "A", "AC" if sum(scores) == 100 else "WA", sum(scores))._replace(breakdown=parts)


def rows(rules, *attempts, teams=TEAMS, **options):
    return make_board(rules, teams, PROBLEMS, attempts, **options).rows


def test_the_worked_example_of_the_icpc_rules():
    tries = [("10:59", "A", "WA"), ("12:00", "A", "CE"), ("25:59", "A", "AC"), ("30:00", "A", "WA")]
    tries += [("0:59", "B", "AC"), *[("40:00", "C", "WA")] * 3]
    row = rows("icpc", *(at(*each) for each in tries))[0]
    assert (row.solved, row.penalty, [cell.tries for cell in row.cells]) == (2, 45, [2, 1, 3])
    assert rows("icpc", *(at(*each) for each in tries), penalty_minutes=7)[0].penalty == 32


def test_pitfall_32_each_solve_is_rounded_down_and_a_compile_error_is_free():
    assert rows("icpc", at("0:30", "A", "CE"), at("1:59", "A", "AC"), at("2:59", "B", "AC"))[0].penalty == 3


def test_icpc_ties_go_to_the_earlier_last_solve_and_are_then_shared():
    solves = {0: ("10:00", "30:00"), 1: ("15:00", "25:59"), 2: ("15:30", "25:00")}
    attempts = [
        at(t, p, "AC", team=n) for n, times in solves.items() for t, p in zip(times, "AB", strict=True)
    ]
    teams = [TEAMS[0], Team(1, "bob", "Zurich"), Team(2, "cat", "Aarhus"), TEAMS[3]]
    found = [(row.rank, row.name) for row in rows("icpc", *attempts, teams=teams)]
    assert found == [(1, "cat"), (1, "bob"), (3, "ann"), (4, "dan")]


def test_equal_times_keep_their_order():
    assert rows("icpc", at("5:00", "A", "WA"), at("5:00", "A", "AC"))[0].penalty == 25
    assert rows("icpc", at("5:00", "A", "AC"), at("5:00", "A", "WA"))[0].penalty == 5


@pytest.mark.parametrize(("rules", "score"), [("ioi", 70), ("ioi_subtasks", 100), ("oi", 0)])
def test_which_submissions_count(rules, score):
    cell = rows(rules, by_subtask("1:00", 30, 0), by_subtask("2:00", 0, 70), at("3:00", "A", "CE"))[0].cells[
        0
    ]
    assert (cell.score, cell.tries, cell.is_solved) == (score, 3, score == 100)


def test_subtasks_of_different_revisions_are_not_added_together():
    attempts = by_subtask("1:00", 60, 0), by_subtask("2:00", 0, 70, layout="other")
    assert rows("ioi_subtasks", *attempts)[0].score == 70


def test_a_problem_is_solved_when_its_last_subtask_is():
    attempts = by_subtask("1:00", 30, 0), by_subtask("2:00", 0, 70), by_subtask("9:00", 30, 70)
    assert rows("ioi_subtasks", *attempts)[0].cells[0].minute == 2


def test_an_unofficial_team_takes_no_rank_no_first_solve_and_no_part_in_statistics():
    teams = [Team(0, "guest", is_official=False), *TEAMS[1:3]]
    board = make_board("icpc", teams, PROBLEMS, [at("1:00", "A", "AC"), at("2:00", "A", "AC", team=1)])
    assert [(row.rank, row.cells[0].is_first) for row in board.rows] == [(None, False), (1, True), (2, False)]
    figures = statistics_of(board)
    assert (figures.teams, figures.problems[0].solved, figures.problems[0].first_minute) == (2, 1, 2)


def test_no_solve_is_first_while_an_earlier_try_is_pending():
    solve = at("2:00", "A", "AC")
    assert not rows("icpc", at("1:00", "A", None, team=1), solve)[0].cells[0].is_first
    assert rows("icpc", solve, at("3:00", "A", None, team=1))[0].cells[0].is_first


def test_the_instant_of_the_freeze_is_frozen():
    solve = at("4:00", "A", "AC")
    assert [rows("icpc", solve, freeze_ms=ms)[0].solved for ms in (240_000, 240_001)] == [0, 1]


def test_statistics_average_over_those_who_tried():
    attempts = [at("1:00", "A", "AC", 100), at("1:00", "A", "WA", 25, 1), at("1:00", "B", None, 0, 2)]
    figures = statistics_of(make_board("ioi", TEAMS, PROBLEMS, attempts))
    assert (figures.highest, figures.average, figures.lowest) == (100, Fraction(125, 4), 0)
    found = [(each.attempted, each.solved, each.pending, each.average) for each in figures.problems]
    assert found == [(2, 1, 0, Fraction(125, 2)), (1, 0, 1, None), (0, 0, 0, None)]
    assert {bar.low: bar.teams for bar in figures.distribution if bar.teams} == {0: 3, 100: 1}


@given(st.lists(st.fractions(0, 1000, max_denominator=1000), max_size=8))
@settings(max_examples=50)
def test_total_is_the_sum(scores):
    assert total(scores) == sum(scores)


results = st.sampled_from(
    [
        (Verdict.CE, Fraction(0), None),
        (None, Fraction(0), None),
        *(by_subtask("0:00", *scores)[3:] for scores in [(0, 0), (30, 0), (0, 70), (15, 35), (30, 70)]),
    ]
)
# Few distinct times, so that ties and the very instant of the freeze are common.
tries = st.tuples(st.integers(0, 3), st.sampled_from("AB"), st.integers(0, 8).map(lambda n: n * 45_000))


@given(st.sampled_from(RULES), st.lists(st.tuples(tries, results, results), max_size=20), st.integers(0, 8))
@settings(max_examples=150)
def test_nothing_after_the_freeze_shows(rules, submissions, step):
    freeze_ms = step * 45_000

    def everything_shown(world):
        attempts = [
            Attempt(*each, *(both[world] if each[2] >= freeze_ms else both[0])) for each, *both in submissions
        ]
        board = make_board(rules, TEAMS, PROBLEMS, attempts, state="frozen", freeze_ms=freeze_ms)
        return board, board_csv(board), board_json(board, "", ""), board_context(board, is_offline=True)

    assert everything_shown(0) == everything_shown(1)


@given(st.sampled_from(RULES), st.lists(st.tuples(tries, results), max_size=20))
@settings(max_examples=100)
def test_a_rank_is_one_more_than_the_official_teams_that_did_better(rules, submissions):
    teams = [*TEAMS[:3], Team(3, "guest", is_official=False)]
    found = rows(rules, *(Attempt(*each, *result) for each, result in submissions), teams=teams)

    def merit(row):
        last = max(cell.minute for cell in row.cells)
        return (-row.solved, row.penalty, last) if rules == "icpc" else -row.score

    official = [row for row in found if row.name != "guest"]
    assert [row.rank for row in official] == [
        1 + sum(merit(b) < merit(a) for b in official) for a in official
    ]
    assert list(map(merit, found)) == sorted(map(merit, found))
