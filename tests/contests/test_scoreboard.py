import csv
import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from autocode_site.accounts.models import User
from contests.models import Contest
from tests.site_fixtures import DOUBLER, send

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
