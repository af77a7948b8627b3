from datetime import timedelta

import pytest
from django.utils import timezone

from contests.models import Contest, Judging, Rejudge, Submission
from contests.services import rejudging
from contests.services.board import board_of
from contests.services.organising import add_problem
from contests.services.rejudging import apply_rejudge, start_rejudge
from judge.errors import InputError
from judge.jobs import queue
from judge.jobs.models import Job
from judge.jobs.stores import site_blobs
from judge.results import Result
from problems.services.revisions import record_revision
from tests.site_fixtures import DOUBLER, HIDDEN_INPUT, doubling_spec, published, send

pytestmark = pytest.mark.usefixtures("contest")
# Right only on the revision whose last answer is wrong.
ECHOES_THE_TRAP = f"n = int(input())\nprint(n if n == {HIDDEN_INPUT} else 2 * n)"
REJUDGES = "/contests/round/rejudges/"


def revise(problem):
    *others, trap = doubling_spec().tests
    trap = trap.replace(answer=site_blobs().put(f"{HIDDEN_INPUT}\n".encode()))
    return record_revision(problem, doubling_spec(tests=[*others, trap]), None, "")


def start_move(organiser):
    return organiser.post("/contests/round/manage/problems/A/move/", {"revision": 2}).url


def current(*fields):
    return list(Submission.objects.order_by("pk").values_list(*(f"judging__{each}" for each in fields)))


def test_a_move_shows_the_diff_previews_and_then_applies(contest, problem, organiser, sign_in, work_off):
    cleo = sign_in("cleo")
    own = send(cleo).url
    send(sign_in("dan"), ECHOES_THE_TRAP)
    work_off()
    revise(problem)
    address = start_move(organiser)
    assert "no new verdict yet" in organiser.post(address, {"apply": ""}, follow=True).text
    work_off()

    page = organiser.get(address).text
    for shown in (f"+ {HIDDEN_INPUT}", "Wrong answer", "1 → 2", "2 → 1", "100 → 40", "40 → 100"):
        assert shown in page
    assert current("verdict", "revision__number") == [("AC", 1), ("WA", 1)]
    assert "Wrong answer" not in cleo.get(own).text
    assert contest.problems.get().revision.number == 1

    organiser.post(address, {"apply": ""})
    assert current("verdict", "revision__number") == [("WA", 2), ("AC", 2)]
    assert current("replaced__verdict", "replaced__revision__number") == [("AC", 1), ("WA", 1)]
    assert contest.problems.get().revision.number == 2
    assert [row.name for row in board_of(contest).rows] == ["dan", "cleo"]
    assert len(organiser.get(address).context["page"]) == 2
    assert "already" in organiser.post(address, {"apply": ""}, follow=True).text


def test_submissions_between_preview_and_apply_end_on_the_new_revision(
    problem, organiser, contestant, work_off
):
    revise(problem)
    address = start_move(organiser)
    send(contestant)
    work_off()
    send(contestant)
    in_flight = queue.claim("slow")
    assert "2 submissions have come since" in organiser.get(address).text
    organiser.post(address, {"apply": ""})
    queue.finish(in_flight, Result(verdict="AC", score=100, max_score=100).model_dump(mode="json"))
    assert current("verdict") == [("",), ("",)]
    send(contestant)
    work_off()
    assert current("verdict", "revision__number") == [("WA", 2)] * 3


def test_no_preview_on_the_old_revision_outlives_a_move(problem, organiser, contestant, work_off):
    send(contestant)
    older = organiser.post(REJUDGES).url
    revise(problem)
    move = start_move(organiser)
    assert "First apply or cancel" in organiser.post(REJUDGES).text
    work_off()
    organiser.post(move, {"apply": ""})
    organiser.post(older, {"apply": ""})
    assert current("verdict", "revision__number") == [("WA", 2)]


def test_a_cancelled_move_changes_nothing(contest, problem, organiser, contestant, work_off):
    send(contestant)
    work_off()
    revise(problem)
    organiser.post(start_move(organiser), {"cancel": ""})
    assert not Job.objects.unfinished().exists()
    assert list(Judging.objects.values_list("verdict", flat=True)) == ["AC"]
    assert contest.problems.get().revision.number == 1


def test_a_preview_with_a_judge_error_cannot_be_applied_until_it_is_retried(organiser, contestant, work_off):
    send(contestant)
    work_off()
    address = organiser.post(REJUDGES).url
    queue.fail(queue.claim("broken"), "the disk is full", for_good=True)
    assert "the disk is full" in organiser.post(address, {"apply": ""}, follow=True).text
    assert (Rejudge.objects.get().status, current("verdict")) == ("open", [("AC",)])
    organiser.post(address, {"retry": ""})
    work_off()
    organiser.post(address, {"apply": ""})
    assert Rejudge.objects.get().status == "applied"


def test_the_list_and_the_rejudge_choose_the_same_submissions(contest, organiser, sign_in, work_off):
    add_problem(contest, published(doubling_spec()))
    send(sign_in("cleo"))
    send(sign_in("cleo"), "print(0)", label="B")
    send(sign_in("dan"), "oops", "c")
    work_off()
    send(sign_in("dan"), label="B")
    first, second, third, fourth = Submission.objects.order_by("pk")
    Submission.objects.filter(pk=first.pk).update(received_at=contest.starts_at + timedelta(minutes=5))
    Judging.objects.filter(submission=second).update(worker="hot:12")
    for choice, expected in [
        ({"problem": "B"}, {second, fourth}),
        ({"team": first.participant_id}, {first, second}),
        ({"language": "c"}, {third}),
        ({"verdict": "WA"}, {second}),
        ({"verdict": "rejected"}, {second, third}),
        ({"verdict": "pending"}, {fourth}),
        ({"host": "hot"}, {second}),
        ({"since": 5, "before": 6}, {first}),
        ({"before": 5}, set()),
        ({"problem": "A", "verdict": "AC"}, {first}),
        ({"problem": "Z"}, set()),
        ({"since": "9" * 30}, set()),
        ({}, {first, second, third, fourth}),
    ]:
        assert set(organiser.get("/contests/round/submissions/", choice).context["page"]) == expected
        answer = organiser.post(REJUDGES, choice)
        assert (answer.status_code == 302) == bool(expected)
        if expected:
            assert {each.submission for each in Rejudge.objects.first().judgings.all()} == expected


def test_single_rejudges_are_capped_for_each_contest(contest, problem, organiser, contestant, work_off):
    Contest.objects.update(max_rejudges=1)
    other = Contest.objects.create(slug="other", starts_at=contest.starts_at, ends_at=contest.ends_at)
    add_problem(other, problem)
    elsewhere = send(contestant, slug="other").url
    single = send(contestant).url + "rejudge/"

    def rejudge(address, action="apply"):
        preview = organiser.post(address).url
        work_off()
        organiser.post(preview, {action: ""})
        return list(Submission.objects.order_by("pk").values_list("rejudge_count", flat=True))

    assert rejudge(single, "cancel") == [0, 0]
    assert rejudge(single) == [0, 1]
    assert "cap of 1" in organiser.post(single, follow=True).text
    assert rejudge(elsewhere + "rejudge/") == [1, 1]
    assert rejudge(REJUDGES) == [1, 0]
    assert [each.judgings.count() for each in Submission.objects.order_by("pk")] == [2, 3]


def test_pitfall_33_rejudges_neither_race_nor_starve(contest, contestant, django_assert_max_num_queries):
    teams = [contest.participants.create(name=f"Team {n}") for n in range(25)]
    details = {"language": "python3", "source": site_blobs().put(DOUBLER.encode()), "size": 1}
    entry, now = contest.problems.get(), timezone.now()
    Submission.objects.bulk_create(
        Submission(participant=teams[n % 25], problem=entry, received_at=now, **details) for n in range(500)
    )
    wrong, right = (
        Result(verdict=each, score=0, max_score=0).model_dump(mode="json") for each in ("WA", "AC")
    )

    older = start_rejudge(contest, Submission.objects.all(), "older", None)
    queue.finish(queue.claim("quick"), wrong)
    late = queue.claim("slow")
    with django_assert_max_num_queries(80):
        newer = start_rejudge(contest, Submission.objects.all(), "newer", None)
    send(contestant)
    assert Job.objects.runnable().first() == Submission.objects.latest("pk").judging.job

    queue.finish(late, wrong)
    while job := queue.claim("quick"):
        queue.finish(job, right)
    with pytest.raises(InputError, match="already"):
        apply_rejudge(older)
    apply_rejudge(newer)
    assert current("verdict") == [("AC",)] * 501
    assert set(Judging.objects.all()) == {
        each.judging for each in Submission.objects.select_related("judging")
    }
    assert not Job.objects.filter(status="failed").exists()


def test_a_large_rejudge_is_queued_in_batches(organiser, contestant, work_off, monkeypatch):
    monkeypatch.setattr(rejudging, "BATCH", 1)
    for _ in range(3):
        send(contestant)
    queue.cancel(Job.objects.all())
    cancelled = organiser.post(REJUDGES).url
    assert "still starting" in organiser.post(REJUDGES).text
    organiser.post(cancelled, {"cancel": ""})
    work_off()

    address = organiser.post(REJUDGES).url
    held_up = queue.claim("slow")
    work_off()
    assert "1 of 3 judged" in organiser.post(address, {"apply": ""}, follow=True).text
    assert current("verdict") == [("",)] * 3
    queue.pause(held_up, {"next": 0}, {})  # as if a batch were queued twice
    work_off()
    organiser.post(address, {"apply": ""})
    assert (current("verdict"), Judging.objects.count()) == ([("AC",)] * 3, 6)


def test_the_queue_lists_live_work_first(organiser, contestant):
    send(contestant)
    organiser.post(REJUDGES)
    send(contestant)
    queue.claim("busy:1")
    page = organiser.get("/contests/round/queue/")
    assert [each.rejudge_id is None for each in page.context["judgings"]] == [True, True, False]
    assert ("1 running, 2 waiting" in page.text, "busy:1" in page.text) == (True, True)
