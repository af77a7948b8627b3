import csv
import io
import re
import zipfile
from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from autocode_site.accounts.models import User
from contests.models import Contest, Participant, Submission
from contests.services import drawn_board
from tests.crowd import enter, fill, five_hour_contest, outcome
from tests.site_fixtures import DOUBLER, HIDDEN_ANSWER, send

pytestmark = pytest.mark.usefixtures("contest")
SMALL_ONLY = "n = int(input())\nprint(2 * n if n < 100 else 0)"


def rows(client):
    return list(csv.reader(io.StringIO(client.get("/contests/round/scoreboard.csv").text)))


def test_the_best_submission_counts_ties_share_a_rank_and_the_jury_is_left_out(
    sign_in, organiser, setter, client, work_off
):
    attempts = {"ann": [DOUBLER, "1 +"], "dan": [SMALL_ONLY], "bob": ["print(0)", SMALL_ONLY], "eve": ["1 +"]}
    for name, sources in attempts.items():
        for source in sources:
            send(sign_in(name), source)
    assert [send(each).status_code for each in (organiser, setter)] == [302, 302]
    work_off()
    assert rows(client) == [
        ["rank", "team", "score", "A"],
        ["1", "ann", "100", "100"],
        ["2", "bob", "40", "40"],
        ["2", "dan", "40", "40"],
        ["4", "eve", "0", "0"],
    ]


def test_icpc_rules_charge_a_wrong_answer_but_not_a_compile_error(contestant, work_off):
    Contest.objects.update(rules="icpc")
    for source in ("1 +", SMALL_ONLY, DOUBLER, SMALL_ONLY):
        send(contestant, source)
    work_off()
    assert rows(contestant) == [["rank", "team", "solved", "penalty", "A"], ["1", "cleo", "1", "80", "80"]]


def test_a_poll_gets_a_table_only_when_the_board_has_changed(client, contestant, work_off):
    def poll(version):
        return client.get(f"/contests/round/scoreboard/?version={version}", headers={"HX-Request": "true"})

    version = client.get("/contests/round/scoreboard/").context["version"]
    with CaptureQueriesContext(connection) as queries:
        assert poll(version).status_code == 204
    assert len(queries) == 1
    send(contestant)
    pending = poll(version)
    assert "1 pending" in pending.text
    work_off()
    assert "1 try" in poll(re.search(r"version=([\w-]+)", pending.text)[1]).text


@pytest.mark.parametrize("name", ["=1+1", "@x", " -2", "<script>alert(1)</script>"])
def test_a_name_stays_text(contestant, organiser, name):
    User.objects.filter(pk=contestant.user.pk).update(display_name=name)
    send(contestant)
    assert rows(organiser)[1][1] == (name if name.startswith("<") else f"'{name}")
    for path in ("scoreboard/", "submissions/", "transcript.html"):
        assert "<script>alert" not in organiser.get(f"/contests/round/{path}").text


def test_the_transcript_needs_nothing_else_and_holds_no_source(contestant, organiser, work_off):
    send(contestant, "# my idea\n" + SMALL_ONLY)
    work_off()
    response = organiser.get("/contests/round/transcript.html")
    assert response["Content-Disposition"] == 'attachment; filename="round-transcript.html"'
    assert all(words in response.text for words in ("cleo", "Doubling", "Wrong answer"))
    assert not any(
        words in response.text for words in ("http://", "https://", "<link", "<script src", "url(", "my idea")
    )


def test_only_the_jurys_transcript_names_and_quotes_hidden_tests(contestant, organiser, work_off):
    send(contestant, SMALL_ONLY)
    send(contestant, "my_idea = = 1")
    work_off()
    public, jurys = (
        organiser.get(f"/contests/round/transcript.html{end}").text for end in ("", "?view=jury")
    )
    for secret in ("trap-name", HIDDEN_ANSWER, "my_idea"):
        assert (secret in public, secret in jurys) == (False, True)
    assert '["#2","AC",40,40,' in public
    bare = organiser.get("/contests/round/transcript.html?theme=plain&data=no").text
    assert ('data-theme="plain">' in bare, 'href="#cell-' in bare, '"verdict":' in bare) == (
        True,
        False,
        False,
    )
    assert organiser.get("/contests/round/transcript.html?theme=pink").status_code == 400


def test_a_board_is_drawn_once_for_all_readers_and_no_poll_writes(client, contestant, organiser, monkeypatch):
    send(contestant)
    drawn, board_of = [], drawn_board.board_of
    monkeypatch.setattr(drawn_board, "board_of", lambda *a, **k: drawn.append(k) or board_of(*a, **k))
    with CaptureQueriesContext(connection) as queries:
        for reader in (client, contestant, organiser) * 2:
            assert (
                "1 pending" in reader.get("/contests/round/scoreboard/", headers={"HX-Request": "true"}).text
            )
    assert len(drawn) == 1
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_ones_own_row_is_marked_and_only_its_cells_open(client, contestant, organiser, sign_in, work_off):
    send(contestant, SMALL_ONLY)
    send(sign_in("bob"))
    work_off()
    bob, cleo = Participant.objects.order_by("name").values_list("pk", flat=True)

    def seen(reader):
        html = reader.get("/contests/round/scoreboard/").text
        marked = re.findall(r'team-(\d+)" aria-current', html)
        return [int(each) for each in marked], {int(each) for each in re.findall(r' href="(\d+)/A/"', html)}

    assert [seen(each) for each in (contestant, client, organiser)] == [
        ([cleo], {cleo}),
        ([], set()),
        ([], {bob, cleo}),
    ]
    address = f"/contests/round/scoreboard/{cleo}/A/"
    assert [each.get(address).status_code for each in (sign_in("bob"), client)] == [404, 302]
    assert "Wrong answer" in contestant.get(address).text
    assert ["trap-name" in each.get(address).text for each in (contestant, organiser)] == [False, True]


def test_who_and_what_is_on_the_board(client):
    contest = five_hour_contest("c", "ioi", problems=1)
    names = ["guest", "cheat", "ann", "bob"]
    enter(
        contest, [*((name, "A", 60, outcome("AC")) for name in names), ("late", "A", 5 * 3600, outcome("AC"))]
    )
    Participant.objects.filter(name="guest").update(status="unofficial", institution="<b>MIT")
    Participant.objects.filter(name="cheat").update(status="disqualified")
    Submission.objects.filter(participant__name="bob").update(is_practice=True)
    lines = client.get("/contests/c/scoreboard.csv").text.splitlines()[1:]
    assert lines == ["1,ann,100,100", ",guest,100,100", "2,bob,0,", "2,late,0,"]
    assert "Unofficial</span><small>&lt;b&gt;MIT" in client.get("/contests/c/scoreboard/").text
    document = client.get("/contests/c/scoreboard.json").json()
    assert (document["state"], document["standings"][1]["rank"]) == ("provisional", None)
    assert document["standings"][0]["problems"] == {
        "A": {"tries": 1, "pending": 0, "solved_minute": 1, "first": True, "score": 100}
    }


def test_the_titles_of_a_contest_that_needs_registering_are_not_on_its_public_board(client, contestant):
    send(contestant)
    Contest.objects.update(access="registered")
    for path in ("scoreboard/", "scoreboard.json"):
        found = ["Doubling" in each.get(f"/contests/round/{path}").text for each in (contestant, client)]
        assert found == [True, False]


def test_the_zip_has_every_source_under_a_safe_name(contestant, organiser, sign_in, work_off):
    User.objects.filter(pk=contestant.user.pk).update(display_name="=../../李")
    send(contestant)
    work_off()
    send(sign_in("bob"), SMALL_ONLY)
    assert contestant.get("/contests/round/sources.zip").status_code == 403
    archive = zipfile.ZipFile(io.BytesIO(organiser.get("/contests/round/sources.zip").getvalue()))
    first, second = csv.DictReader(io.StringIO(archive.read("submissions.csv").decode()))
    assert re.fullmatch(r"李-\d+/A/\d+\.py", first["file"])
    assert [first[key] for key in ("team", "verdict", "score")] == ["'=../../李", "AC", "100"]
    assert second["verdict"] == "PENDING"
    assert [archive.read(each["file"]).decode().strip() for each in (first, second)] == [DOUBLER, SMALL_ONLY]


@pytest.mark.parametrize("rules", ["icpc", "ioi_subtasks"])
def test_the_number_of_queries_does_not_grow_with_the_teams(organiser, rules):
    contest = five_hour_contest("c", rules)

    def counts(teams):
        fill(contest, teams, 5 * teams)
        found = []
        for path in ("scoreboard/", "scoreboard.csv", "scoreboard.json", "transcript.html", "sources.zip"):
            with CaptureQueriesContext(connection) as queries:
                assert organiser.get(f"/contests/c/{path}").status_code == 200
            found.append(len(queries))
        return found

    counts(2)  # the problems are read once, and then kept
    assert counts(3) == counts(40)


def test_nobody_is_first_among_sources_collected_from_folders(client):
    enter(five_hour_contest("c", "ioi", problems=1), [("ann", "A", 60, outcome("AC"))])
    for is_collected in (False, True):
        Submission.objects.update(is_collected=is_collected)
        cell = client.get("/contests/c/scoreboard.json").json()["standings"][0]["problems"]["A"]
        assert cell["first"] is not is_collected


@pytest.mark.parametrize("score", ["0.000001", "33.333333", "999999999.999999"])
def test_a_score_comes_from_the_database_exactly(score):
    contest = five_hour_contest("c", "ioi", problems=1)
    enter(contest, [("ann", "A", 60, {**outcome("WA"), "score": score})])
    assert drawn_board.board_of(contest).rows[0].score == Fraction(score)
