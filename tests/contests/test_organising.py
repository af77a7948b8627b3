import io
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone

from contests.models import Clarification, Contest, Judging, Participant, Submission
from contests.services.board import board_of
from contests.services.organising import add_problem
from contests.services.submitting import submit_collected
from judge.jobs import queue
from judge.jobs.models import Job
from judge.jobs.stores import site_blobs
from judge.programs import File
from problems.models import Problem
from problems.services.drafts import spec_of
from tests.site_fixtures import DOUBLER, HIDDEN_INPUT, doubling_spec, published, send

pytestmark = pytest.mark.usefixtures("contest")
HOME = "/contests/round/"
POLL = {"HX-Request": "true"}
SMALL_ONLY = "n = int(input())\nprint(2 * n * (n < 100))"


def end(**changes):
    Contest.objects.update(ends_at=timezone.now(), **changes)


def advance(organiser, step, **more):
    return organiser.post(f"{HOME}manage/advance/", {"step": step, **more}, follow=True).text


def save_settings(organiser, **changes):
    form = organiser.get(f"{HOME}settings/").context["form"]
    values = {field.name: field.value() for field in form} | changes
    return organiser.post(
        f"{HOME}settings/", {k: v for k, v in values.items() if v is not False}, follow=True
    )


def scores():
    return {row.name: row.score for row in board_of(Contest.objects.get(slug="round")).rows}


def another_contest(problem, **details):
    now = timezone.now()
    other = Contest.objects.create(
        slug="other", title="Other", starts_at=now, ends_at=now + timedelta(hours=1), **details
    )
    add_problem(other, problem)
    return other


def test_an_invited_contest_is_unseen_until_one_is_added(organiser, contestant, client):
    save_settings(organiser, access="invited")
    for path in (
        "",
        "problems/A/",
        "scoreboard/",
        "scoreboard.csv",
        "samples.zip",
        "clarifications/",
        "news/",
    ):
        assert contestant.get(HOME + path).status_code == 404
    assert "Round" not in contestant.get("/contests/").text
    assert send(contestant).status_code == 404
    assert "sign-in" in client.get(HOME).url
    organiser.post(f"{HOME}teams/", {"username": "CLEO"})
    assert "in this contest already" in organiser.post(f"{HOME}teams/", {"username": "cleo"}).text
    assert "Round" in contestant.get("/contests/").text
    assert send(contestant).status_code == 302


def test_registering_opens_the_problems(organiser, contestant):
    save_settings(organiser, access="registered")
    organiser.post(f"{HOME}clarifications/", {"problem": "A", "text": "Mind Doubling"})
    for path in ("", "problems/A/", "problem-set/", "scoreboard/", "clarifications/", "news/"):
        assert "Doubling" not in contestant.get(HOME + path).text
    assert (send(contestant).status_code, contestant.get(f"{HOME}samples.zip").status_code) == (404, 404)
    assert contestant.post(f"{HOME}clarifications/", {"text": "Let me in"}).status_code == 403
    contestant.post(f"{HOME}register/", {"name": "Otters", "institution": "Bay"})
    assert send(contestant).status_code == 302
    assert scores() == {"Otters": 0}


def test_a_jury_judges_its_own_contest_and_organises_nothing(problem, organiser, contestant, sign_in):
    another_contest(problem)
    judy, address = sign_in("judy"), send(contestant).url
    send(judy)
    assert "Nobody has the username jdy" in save_settings(organiser, jury_names="jdy").text
    save_settings(organiser, jury_names="Judy, sam")
    assert set(scores()) == {"cleo"}
    assert judy.get(address).status_code == 200
    for path in ("queue/", "rejudges/"):
        assert [each.get(HOME + path).status_code for each in (judy, contestant)] == [200, 403]
        assert judy.get(f"/contests/other/{path}").status_code == 403
    assert contestant.post(f"{address}rejudge/").status_code == 403
    for path in (
        *("settings/", "teams/", "teams/import/", "teams/passwords/", "manage/advance/"),
        *("manage/problems/A/remove/", "manage/problems/A/move/"),
    ):
        assert judy.post(HOME + path).status_code == 403
    save_settings(organiser, jury_names="")
    assert set(scores()) == {"cleo", "judy"}


def test_languages_are_limited_and_their_multipliers_apply(contest, organiser, contestant, work_off):
    add_problem(contest, published(doubling_spec(limits={"time_ms": 100}, tests=doubling_spec().tests[1:2])))
    slow = f"import time\nwhile time.process_time() < 0.3: pass\n{DOUBLER}"
    send(contestant, slow, label="B")
    assert "keep their time limit" in save_settings(organiser, multiplier_python3="25", allow_c=False).text
    send(contestant, slow, label="B")
    work_off()
    assert [each.verdict for each in Judging.objects.order_by("pk")] == ["TLE", "AC"]
    assert "Python 3 2.5 s" in contestant.get(f"{HOME}problems/B/").text
    overview = contestant.get(HOME).text
    assert ("× 25" in overview, "-std=gnu++20 -O2" in overview, "-std=gnu17" in overview) == (
        True,
        True,
        False,
    )
    assert "not a language that is judged here" in send(contestant, "int main() {}", "c").text


def test_an_extension_is_announced_and_a_begun_freeze_keeps_its_moment(contest, organiser, contestant):
    Contest.objects.update(freeze_minutes=70)
    frozen_at = Contest.objects.get().freezes_at
    advance(organiser, "extend", minutes=30)
    extended = Contest.objects.get()
    assert (extended.ends_at - contest.ends_at, extended.freezes_at) == (timedelta(minutes=30), frozen_at)
    assert "extended by 30 minutes" in contestant.get(f"{HOME}news/").text
    assert "greater than or equal to 1" in advance(organiser, "extend", minutes=-5)
    save_settings(organiser, ends_at=extended.ends_at + timedelta(hours=2))
    assert Contest.objects.get().freezes_at <= frozen_at


def test_a_source_from_a_folder_counts_however_the_times_change(contest, organiser, work_off):
    submit_collected(
        contest.participants.create(name="Ann"), contest.problems.get(), "python3", DOUBLER.encode()
    )
    work_off()
    save_settings(organiser, ends_at=timezone.now() - timedelta(minutes=30))
    assert scores() == {"Ann": 100}


def test_questions_are_private_until_the_jury_says_otherwise(organiser, contestant, sign_in, client):
    dan = sign_in("dan")
    version = dan.get(HOME).context["news"].version
    contestant.post(f"{HOME}clarifications/", {"problem": "A", "text": "Is <b>n</b> odd?"})
    assert "1 question waits" in organiser.get(f"{HOME}news/").text
    address = f"{HOME}clarifications/{Clarification.objects.get().pk}/"
    assert contestant.post(address, {"answer": "Yes"}).status_code == 403

    organiser.post(address, {"stock": "No comment."})
    assert "No comment." in contestant.get(f"{HOME}news/").text
    assert dan.get(f"{HOME}news/", {"version": version}).status_code == 204
    assert all("odd?" not in each.get(f"{HOME}clarifications/").text for each in (dan, client))

    organiser.post(address, {"answer": "Not always.", "is_public": "on"})
    assert "Not always." in dan.get(f"{HOME}news/", {"version": version}).text
    page = dan.get(f"{HOME}clarifications/")
    assert ("Is &lt;b&gt;n&lt;/b&gt; odd?" in page.text, "cleo" in page.text) == (True, False)
    assert "Not always." not in dan.get(HOME).text  # it has been read
    assert (
        dan.get(page.wsgi_request.path, {"version": page.context["version"]}, headers=POLL).status_code == 204
    )
    organiser.post(f"{HOME}clarifications/", {"text": "Pizza is here."})
    assert "Pizza is here." in dan.get(HOME).text


def test_finalising_waits_for_everything_and_then_locks_the_results(organiser, contestant, work_off):
    Contest.objects.update(freeze_minutes=10)
    send(contestant)
    queue.fail(queue.claim("broken"), "oops", for_good=True)
    send(contestant)
    contestant.post(f"{HOME}clarifications/", {"text": "Why?"})
    rejudge = organiser.post(f"{HOME}rejudges/").url
    assert "only after the end" in advance(organiser, "unfreeze")

    question = f"{HOME}clarifications/{Clarification.objects.get().pk}/"
    for reason, remedy in [
        ("has not ended", end),
        ("still frozen", lambda: advance(organiser, "unfreeze")),
        ("1 submission is not judged", work_off),
        ("has a judge error", lambda: (organiser.post(f"{HOME}manage/retry/"), work_off())),
        ("1 rejudge is open", lambda: organiser.post(rejudge, {"cancel": ""})),
        ("1 question has no answer", lambda: organiser.post(question, {"answer": "So."})),
    ]:
        assert reason in advance(organiser, "finalise")
        assert Contest.objects.get().finalised_at is None
        remedy()
    advance(organiser, "finalise")
    for path, data in [
        ("rejudges/", {}),
        ("manage/advance/", {"step": "extend", "minutes": 5}),
        (f"teams/{Participant.objects.get().pk}/", {"name": "x", "status": "disqualified"}),
        ("manage/problems/A/remove/", {"depth": "contest", "submissions": 2}),
    ]:
        assert "The results are final" in organiser.post(HOME + path, data, follow=True).text
    assert send(contestant).status_code == 302  # practice goes on
    advance(organiser, "reopen")
    assert organiser.post(f"{HOME}rejudges/").status_code == 302


def test_practice_waits_for_the_unfreeze_and_never_touches_the_board(
    organiser, contestant, sign_in, work_off
):
    send(contestant, SMALL_ONLY)
    end(freeze_minutes=10)
    assert "not running" in send(sign_in("dan")).text
    advance(organiser, "unfreeze")
    send(contestant)
    send(sign_in("dan"))
    work_off()
    assert scores() == {"cleo": 40}
    assert all(mark in contestant.get(HOME).text for mark in ("40 points", "Solved in practice"))
    assert "1 team<" in contestant.get("/contests/").text
    advance(organiser, "extend", minutes=60)
    assert [row.score for row in board_of(Contest.objects.get(), for_jury=True).rows] == [40]


def test_a_tutorial_and_practice_give_nothing_away(contest, organiser, contestant):
    image = File(path="idea.png", digest=site_blobs().put(b"png"))
    statement = {"text": "Go.", "tutorial": "Shift left. ![](idea.png)", "files": [image]}
    entry = add_problem(contest, published(doubling_spec(statements=[statement])))

    def answers():
        return [contestant.get(f"{HOME}problems/B/tutorial/{each}").status_code for each in ("", "idea.png")]

    assert answers() == [404, 404]
    end(freeze_minutes=10)
    assert answers() == [404, 404]
    advance(organiser, "unfreeze")
    assert answers() == [200, 200]
    assert "Shift left." in contestant.get(f"{HOME}problems/B/tutorial/").text
    other = another_contest(entry.problem, rules="oi")
    assert answers() == [404, 404]
    assert "not running" in send(contestant, label="B").text
    other.delete()
    Contest.objects.update(shows_tutorials=False)
    assert answers() == [404, 404]


def test_under_oi_rules_no_page_depends_on_a_result_until_the_end(contestant, work_off):
    Contest.objects.update(rules="oi")
    send(contestant)
    send(contestant, SMALL_ONLY)
    work_off()

    def pages():
        paths = ("", "problems/A/", "submissions/", "submissions/?verdict=AC", "news/")
        texts = [contestant.get(HOME + path).text for path in paths]
        return [
            [line for line in text.splitlines() if "csrf" not in line and "seconds-left" not in line]
            for text in texts
        ]

    before = pages()
    real = list(Judging.objects.all())
    Judging.objects.update(verdict="TLE", score=7, time_ms=999, memory_kb=12345)
    assert pages() == before
    Judging.objects.bulk_update(real, ["verdict", "score"])
    end()
    assert "40 points" in contestant.get(HOME).text


def test_a_disqualified_team_cannot_submit_and_loses_nothing(organiser, contestant):
    send(contestant)
    address = f"{HOME}teams/{Participant.objects.get().pk}/"
    assert "would be lost" in organiser.post(address, {"remove": ""}).text
    organiser.post(address, {"name": "cleo", "status": "disqualified"})
    assert "disqualified" in send(contestant).text
    assert (scores(), Submission.objects.count()) == ({}, 1)


def test_the_handouts_hold_the_samples_and_no_hidden_test(contest, client):
    text = "Sample input\n```\n21\n```\nSample output\n```\n42\n```\n"
    add_problem(contest, published(doubling_spec(title="Twice", statements=[{"text": text}])))
    with zipfile.ZipFile(io.BytesIO(client.get(f"{HOME}samples.zip").getvalue())) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files == {"A/1.in": b"21\n", "A/1.ans": b"42\n", "B/1.in": b"21\n", "B/1.ans": b"42\n"}
    page = client.get(f"{HOME}problem-set/").text
    assert ("A. Doubling" in page, "B. Twice" in page, HIDDEN_INPUT in page) == (True, True, False)
    Contest.objects.update(starts_at=timezone.now() + timedelta(minutes=5))
    assert [client.get(HOME + path).status_code for path in ("samples.zip", "problem-set/")] == [404, 404]


def remove(organiser, depth, submissions=1):
    data = {"depth": depth, "submissions": submissions}
    return organiser.post(f"{HOME}manage/problems/A/remove/", data, follow=True).text


@pytest.mark.parametrize(
    ("depth", "left"), [("contest", [(1, 1, 3)]), ("package", [(0, 0, 3)]), ("data", [])]
)
def test_each_depth_of_removal_loses_what_it_says(contest, organiser, contestant, depth, left):
    send(contestant)
    organiser.post(f"{HOME}rejudges/")
    page = organiser.get(f"{HOME}manage/problems/A/remove/").text
    assert all(loss in page for loss in ("1 submission to it", "1 revision", "3 tests"))
    assert "have come meanwhile" in remove(organiser, depth, submissions=0)
    assert "Problem A is removed" in remove(organiser, depth)
    remains = (
        contest.problems,
        Submission.objects,
        Job.objects.unfinished(),
        contest.rejudges.filter(status="open"),
    )
    assert not any(each.exists() for each in remains)
    specs = [(each, spec_of(each)) for each in Problem.objects.all()]
    assert [(each.revisions.count(), len(spec.statements), len(spec.tests)) for each, spec in specs] == left


def test_removal_never_destroys_another_contests_results(problem, organiser, contestant, work_off):
    other = another_contest(problem)
    send(contestant, slug="other")
    send(contestant)
    work_off()
    for depth in ("package", "data"):
        assert "other contests use it: Other" in remove(organiser, depth)
    assert Submission.objects.count() == 2
    remove(organiser, "contest")
    assert [row.score for row in board_of(other).rows] == [100]
