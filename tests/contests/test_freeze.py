"""What the real pages and exports show of frozen, hidden and unfinished results."""

import random
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from contests.models import Contest, Participant
from contests.services.board import board_of, standings_with, touch_board
from tests.crowd import enter, finish, five_hour_contest, outcome, random_outcome

FREEZE = 240 * 60
AC, WA, CE, WAITING = outcome("AC"), outcome("WA", [0, 1]), outcome("CE"), outcome("")


@pytest.fixture
def shown(client, contestant, organiser):
    """All that is public, as a visitor and as team "cleo" see it."""

    def collect(contest):
        Participant.objects.filter(name="cleo", contest=contest).update(user=contestant.user)
        base = contest.get_absolute_url()
        pages = {
            **{path: client.get(base + path) for path in ("", "scoreboard.csv", "scoreboard.json")},
            "board": client.get(base + "scoreboard/", headers={"HX-Request": "true"}),
            "own board": contestant.get(base + "scoreboard/", headers={"HX-Request": "true"}),
            "transcript": organiser.get(base + "transcript.html"),
        }
        assert {page.status_code for page in pages.values()} == {200}
        clocks = r"Exported</dt><dd>[^<]*|data-seconds-left[^/]*"
        return {name: re.sub(clocks, "", page.text) for name, page in pages.items()}

    return collect


def change(contest, **fields):
    Contest.objects.filter(pk=contest.pk).update(**fields)
    touch_board(contest.pk)
    contest.refresh_from_db()


def test_pitfall_30_attempt_counts_do_not_leak_verdicts(shown):
    contest = five_hour_contest("c", "icpc", freeze_minutes=60)
    judgings = enter(contest, [("cleo", "A", FREEZE, WAITING), ("cleo", "A", FREEZE + 60, WAITING)])
    before = shown(contest)
    for page in ("board", "own board", "transcript"):
        assert "?<small>2 pending</small>" in before[page]
        assert "frozen with 60 minutes to go" in before[page]
    assert '"A": {"tries": 0, "pending": 2' in before["scoreboard.json"]
    for results in ([CE, AC], [AC, WA]):
        for judging, result in zip(judgings, results, strict=True):
            finish(judging, result)
        assert shown(contest) == before


def test_pitfall_31_a_frozen_first_solve_shows_nowhere_until_the_board_thaws(shown, organiser):
    contest = five_hour_contest("c", "icpc", minutes_ago=310, freeze_minutes=60)
    _, late = enter(contest, [("bob", "A", 600, WA), ("cleo", "A", FREEZE + 60, WA)])
    rejected = shown(contest)
    finish(late, AC)
    assert shown(contest) == rejected
    assert "★ 241" in organiser.get("/contests/c/scoreboard/?view=jury").text
    assert "1,cleo,1,241" in organiser.get("/contests/c/scoreboard.csv?view=jury").text
    assert shown(contest) == rejected  # the jury's drawing is kept apart

    change(contest, is_unfrozen=True)
    thawed = shown(contest)
    for page in ("board", "own board", "transcript"):
        assert all(words in thawed[page] for words in ("★ 241", "<td>1 / 2</td>", "results are not final"))
        assert "1 pending" not in thawed[page]
    assert not re.search(r'"pending": [1-9]', thawed["scoreboard.json"])
    change(contest, finalised_at=timezone.now())
    assert "not final" not in "".join(shown(contest).values())


def test_pitfall_32_penalty_is_rounded_for_each_solve_and_a_compile_error_is_free(shown):
    contest = five_hour_contest("c", "icpc")
    enter(contest, [("cleo", "A", 30, CE), ("cleo", "A", 119, AC), ("cleo", "B", 179, AC)])
    pages = shown(contest)
    assert pages["scoreboard.csv"].splitlines()[1] == "1,cleo,2,3,1,2"
    assert '"solved": 2, "penalty": 3' in pages["scoreboard.json"]
    for page in ("board", "transcript"):
        assert '<td class="figure total">2</td><td class="figure">3</td>' in pages[page]


def test_a_submission_from_before_the_freeze_shows_however_late_it_is_judged(shown):
    contest = five_hour_contest("c", "icpc", freeze_minutes=60)
    finish(enter(contest, [("cleo", "A", FREEZE - 0.001, WAITING)])[0], AC)
    assert "1,cleo,1,239" in shown(contest)["scoreboard.csv"]


def test_oi_hides_every_result_until_the_end_and_then_counts_the_last(shown, contestant):
    contest = five_hour_contest("c", "oi")
    first, last = enter(contest, [("cleo", "A", 0, WAITING), ("cleo", "A", 60, WAITING)])
    before = shown(contest)
    finish(first, AC)
    finish(last, WA)
    assert shown(contest) == before

    def own_pages():
        paths = ["", "problems/A/", "submissions/", f"submissions/{last.submission_id}/"]
        paths.append(f"scoreboard/{last.submission.participant_id}/A/")
        pages = [contestant.get(f"/contests/c/{path}") for path in paths]
        assert {page.status_code for page in pages} == {200}
        return [re.sub(r"[A-Za-z0-9]{64}|data-seconds-left[^/]*", "", page.text) for page in pages]

    own = own_pages()
    finish(first, outcome("TLE"))
    finish(last, AC)
    assert own_pages() == own
    finish(first, AC)
    finish(last, WA)
    # Only the clock moves: nothing tells the board.
    Contest.objects.update(ends_at=timezone.now() - timedelta(seconds=1))
    assert ">10<small>2 tries" in shown(contest)["board"]


@pytest.mark.parametrize("path", ["scoreboard/", "scoreboard.csv", "scoreboard.json", "transcript.html"])
def test_the_jurys_view_is_the_jurys(contest, contestant, client, path):
    assert contestant.get(f"/contests/round/{path}?view=jury").status_code == 403
    assert client.get(f"/contests/round/{path}?view=jury").status_code in (302, 403)


def random_tries(rng, count):
    moments = [0, 60, 61, 3000, FREEZE - 1, FREEZE, FREEZE + 60]
    return [(rng.choice(["cleo", "bob", "eve"]), rng.choice("AB"), rng.choice(moments)) for _ in range(count)]


@pytest.mark.parametrize("rules", ["icpc", "ioi", "ioi_subtasks", "oi"])
def test_no_result_after_the_freeze_changes_anything_public(shown, rules):
    rng, contest = random.Random(rules), five_hour_contest("c", rules, minutes_ago=310, freeze_minutes=60)
    tries = random_tries(rng, 24)
    judgings = enter(contest, [(*each, random_outcome(rng)) for each in tries])
    public, jurys = shown(contest), []
    for _ in range(4):
        for judging in (judging for judging, each in zip(judgings, tries, strict=True) if each[2] >= FREEZE):
            finish(judging, rng.choice([random_outcome(rng)] * 4 + [WAITING, outcome("JE")]))
        assert shown(contest) == public
        jurys.append(board_of(contest, for_jury=True).rows)
    assert any(rows != jurys[0] for rows in jurys)


@pytest.mark.parametrize("rules", ["icpc", "ioi", "ioi_subtasks", "oi"])
def test_the_order_in_which_judgings_finish_never_changes_the_standings(client, site_db, rules):
    rng, contest = random.Random(rules), five_hour_contest("c", rules, minutes_ago=310)
    tries = [(*each, random_outcome(rng)) for each in random_tries(rng, 14)]
    work = [(judging, each[3]) for judging, each in zip(enter(contest, tries), tries, strict=True)]

    def poll():
        return client.get("/contests/c/scoreboard/", headers={"HX-Request": "true"}).text

    expected = poll()
    for _ in range(3):
        for judging, _ in work:
            finish(judging, WAITING)
        assert poll() != expected
        for judging, result in rng.sample(work, len(work)):
            poll()  # so that every state on the way is drawn and kept
            finish(judging, {**result, "finished_at": timezone.now()})
        assert poll() == expected


@pytest.mark.parametrize("rules", ["icpc", "ioi_subtasks"])
def test_a_preview_equals_the_standings_that_it_would_make(site_db, rules):
    rng, contest = random.Random(5), five_hour_contest("c", rules, freeze_minutes=60)
    judgings = enter(contest, [(*each, outcome("WA", [2])) for each in random_tries(rng, 12)])
    before, results = (
        board_of(contest, for_jury=True).rows,
        {each: random_outcome(rng) for each in judgings[::2]},
    )
    for judging, result in results.items():
        vars(judging).update(result)
    preview = standings_with(contest, {judging.submission_id: judging for judging in results})
    assert board_of(contest, for_jury=True).rows == before != preview
    for judging, result in results.items():
        finish(judging, result)
    assert board_of(contest, for_jury=True).rows == preview
