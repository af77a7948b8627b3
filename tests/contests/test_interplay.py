"""Where rejudging, folder grading, finalising and a second contest meet."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from contests.models import Contest, Grading, Participant, Rejudge, Submission
from contests.services import board, grading, rejudging
from contests.services.finality import obstacles_to_finalising
from contests.services.organising import add_problem
from contests.services.submitting import is_open_for_practice
from problems.services.revisions import record_revision
from tests.crowd import enter, five_hour_contest, outcome
from tests.folders import zipped
from tests.site_fixtures import DOUBLER, doubling_spec, published, send


def grade(organiser, *names):
    archive = SimpleUploadedFile("all.zip", zipped({f"players/{name}/A.py": DOUBLER for name in names}))
    address = organiser.post("/contests/round/folders/", {"archive": archive}).url
    organiser.post(address)
    return address


def another_contest(contest, problem, **settings):
    other = Contest.objects.create(
        slug="other", starts_at=contest.starts_at, ends_at=timezone.now() + timedelta(hours=1), **settings
    )
    add_problem(other, problem)
    return other


def names_on_board():
    return [row.name for row in board.board_of(Contest.objects.get(slug="round")).rows]


def test_finalising_waits_for_folders_that_are_not_entered_yet(contest, organiser, work_off):
    Contest.objects.update(ends_at=timezone.now())
    grade(organiser, "ann")
    organiser.post("/contests/round/manage/advance/", {"step": "finalise"})
    assert Contest.objects.get().finalised_at is None
    work_off()
    assert (obstacles_to_finalising(Contest.objects.get()), names_on_board()) == ([], ["ann"])


def test_two_uploads_that_are_entered_at_once_share_their_contestants(
    contest, organiser, work_off, monkeypatch
):
    grade(organiser, "ann")
    grade(organiser, "ann")
    read = grading.source_of

    def overtaken(*args):
        monkeypatch.undo()
        work_off()  # as a second worker would
        return read(*args)

    monkeypatch.setattr(grading, "source_of", overtaken)
    work_off()
    assert (names_on_board(), Submission.objects.count()) == (["ann"], 2)


def test_taking_back_every_upload_leaves_nobody_behind(contest, organiser, work_off):
    addresses = [grade(organiser, "ann"), grade(organiser, "ann")]
    work_off()
    for address, left in zip(addresses, (["ann"], []), strict=True):
        organiser.post(f"{address}cancel/")
        assert names_on_board() == left


@pytest.mark.parametrize(("others", "status"), [(1, "open"), (0, "cancelled")])
def test_a_rejudge_that_loses_its_first_batch_goes_on_with_the_rest(
    contest, organiser, contestant, work_off, monkeypatch, others, status
):
    monkeypatch.setattr(rejudging, "BATCH", 1)
    grade(organiser, "ann", "bob")
    work_off()
    if others:
        send(contestant)
    organiser.post("/contests/round/rejudges/")
    grading.cancel_grading(Grading.objects.get())
    work_off()
    rejudge = Rejudge.objects.get()
    assert (rejudge.status, rejudge.judgings.count()) == (status, others)


def test_a_juror_neither_reads_nor_settles_a_move(contest, problem, organiser, sign_in):
    juror = sign_in("judy")
    contest.jury.add(juror.user)
    record_revision(problem, doubling_spec(statements=[{"text": "Library words"}]), None, "")
    address = organiser.post("/contests/round/manage/problems/A/move/", {"revision": 2}).url
    for words in ("Library words", 'name="apply"'):
        assert [words in each.get(address).text for each in (organiser, juror)] == [True, False]
    assert [juror.post(address, {step: ""}).status_code for step in ("apply", "cancel")] == [403, 403]
    assert contest.problems.get().revision.number == 1


def test_a_juror_of_the_same_problem_elsewhere_is_on_no_board(contest, problem, contestant, sign_in):
    another_contest(contest, problem).jury.add(sign_in("judy").user)
    send(sign_in("judy"))
    send(contestant)
    assert names_on_board() == ["cleo"]


def test_a_setter_who_joined_before_the_problem_did_cannot_score_with_it(contest, organiser, sign_in):
    late = sign_in("lars", "setter")
    organiser.post("/contests/round/teams/", {"username": "lars"})
    assert not Participant.objects.get().is_jury
    add_problem(contest, published(doubling_spec(), late.user))
    send(late, label="B")
    assert names_on_board() == []


@pytest.mark.parametrize(("feedback", "is_open"), [("verdict", False), ("subtasks", True), ("full", True)])
def test_practice_tells_no_more_than_a_running_contest_would(contest, problem, feedback, is_open):
    Contest.objects.update(ends_at=timezone.now(), feedback="subtasks")
    another_contest(contest, problem, feedback=feedback)
    assert is_open_for_practice(Contest.objects.get(slug="round").problems.get()) is is_open


def test_ones_own_cells_read_only_ones_own_submissions(site_db, monkeypatch):
    contest, made, attempt = five_hour_contest("c", "icpc", problems=1), [], board.Attempt
    enter(contest, [(name, "A", 60, outcome("AC")) for name in ("ann", "bob")])
    monkeypatch.setattr(board, "Attempt", lambda *args: made.append(args) or attempt(*args))
    cells = board.own_cells(contest, contest.participants.first(), board.problems_of(contest), for_jury=False)
    assert (cells["A"].is_solved, len(made)) == (True, 1)


@pytest.mark.parametrize(
    "times", [("0001-01-01T00:00", "0001-01-02T00:00"), ("2030-01-01", "9999-12-31T23:59")]
)
def test_a_mistyped_year_is_refused(organiser, times):
    fields = {"title": "T", "slug": "t", "rules": "icpc", "access": "public"}
    page = organiser.post("/contests/new/", {**fields, "starts_at": times[0], "ends_at": times[1]})
    assert (Contest.objects.exists(), "Check the year" in page.text) == (False, True)
