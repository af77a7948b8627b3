import codecs
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from contests.models import Contest, Submission
from contests.services.feedback import feedback_on
from contests.services.organising import add_problem
from judge.jobs import working
from judge.jobs.models import Job
from judge.jobs.stores import site_blobs
from judge.programs import File, Program
from tests.site_fixtures import DOUBLER, HIDDEN_ANSWER, HIDDEN_INPUT, doubling_spec, published, send

pytestmark = pytest.mark.usefixtures("contest")
POLL = {"HX-Request": "true"}


def move(**times):
    Contest.objects.update(**{name: timezone.now() + timedelta(minutes=when) for name, when in times.items()})


def test_a_submission_is_pending_and_then_judged(contestant, work_off):
    address = send(contestant).url
    assert "Pending" in contestant.get(address, headers=POLL).text
    work_off()
    result = contestant.get(address, headers=POLL).text
    assert "Accepted" in result
    assert "hx-get" not in result
    assert Submission.objects.get().judging.score == 100


def test_a_job_that_ends_while_its_page_is_drawn_does_not_stop_the_polling(contestant, work_off):
    send(contestant)
    read_before_the_end = Submission.objects.get().judging
    work_off()
    assert feedback_on(read_before_the_end, for_jury=False).is_moving


def test_the_result_arrives_test_by_test(contestant, site_engine, monkeypatch):
    monkeypatch.setattr(working, "STEP_SECONDS", 0)
    address, passed = send(contestant).url, []
    while working.work_once(site_engine, "test"):
        passed.append(contestant.get(address, headers=POLL).text.count('<li class="good"'))
    assert passed == [1, 2, 3]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"source": " \n"}, "The source is empty"),
        ({"source": "kept " * 60_000}, "larger than the limit of 256 KiB"),
        ({"source": "kept", "language": "cobol"}, "cobol is not a language that is judged here"),
        ({"source": "", "file": ("a.out", b"\x7fELF\0\0")}, "binary file"),
        ({"source": "", "file": ("a.py", b"")}, "The source is empty"),
        ({"source": "", "file": ("a.cpp", b"int main() {}")}, "a.cpp does not look like a file of Python 3"),
        ({"source": "kept", "file": ("a.py", b"1")}, "both a pasted source and a file"),
    ],
    ids=["empty", "huge", "language", "binary", "empty file", "wrong language", "both"],
)
def test_a_bad_submission_is_explained_and_the_form_keeps_what_was_typed(contestant, fields, cause):
    if "file" in fields:
        fields = {**fields, "file": SimpleUploadedFile(*fields["file"])}
    page = send(contestant, **fields).text
    assert cause in page
    assert fields["source"] + "</textarea>" in page
    assert not Submission.objects.exists()


@pytest.mark.parametrize(
    "content", [b"# \xca\xfd\n" + DOUBLER.encode(), codecs.BOM_UTF8 + f"# 数\r\n{DOUBLER}".encode()]
)
def test_pitfall_21_a_source_in_any_encoding_is_judged_shown_and_kept(contestant, work_off, content):
    address = send(contestant, "", file=SimpleUploadedFile("a.py", content)).url
    work_off()
    page = contestant.get(address).text
    assert ("Accepted" in page, "数" in page) == (True, True)
    assert contestant.get(f"{address}source").getvalue() == content


def test_pitfall_22_nul_bytes_reach_neither_the_database_nor_the_page(contestant, work_off):
    address = send(contestant, "import os\nos.write(1, b'\\0\\xff')").url
    work_off()
    assert "\0" not in "".join(test["message"] for test in Submission.objects.get().judging.tests)
    assert r"found &quot;\x00\xff" in contestant.get(address).text.lower()


def test_a_contestant_sees_nothing_of_a_hidden_test(contestant, organiser, work_off):
    echo = send(contestant, "print(input())").url
    crash = send(contestant, "raise Exception(input())").url
    work_off()
    own = "".join(contestant.get(address).text for address in (echo, crash, "/contests/round/problems/A/"))
    public = own + organiser.get("/contests/round/transcript.html").text
    for secret in (HIDDEN_INPUT, HIDDEN_ANSWER, "trap-name"):
        assert secret not in public
        assert secret in organiser.get(echo).text
    assert "expected &quot;42&quot;" in own  # the sample's


def test_a_contestant_sees_no_other_source_and_no_jury_page(contestant, sign_in, client, setter):
    address = send(sign_in("other"), "# my idea\n" + DOUBLER).url
    for path in (address, f"{address}source"):
        assert [each.get(path).status_code for each in (contestant, setter, client)] == [404, 404, 302]
    assert address not in contestant.get("/contests/round/submissions/").text
    for path in (
        "/problems/",
        "/problems/doubling/",
        "/contests/round/manage/",
        "/contests/round/transcript.html",
    ):
        assert contestant.get(path).status_code == 403


def test_nobody_but_the_jury_sees_a_problem_before_the_start(contestant, organiser, client):
    move(starts_at=10)
    for path in ("", "scoreboard/", "scoreboard.csv", "submissions/"):
        assert "Doubling" not in contestant.get(f"/contests/round/{path}").text
    assert [each.get("/contests/round/problems/A/").status_code for each in (contestant, client)] == [
        404,
        404,
    ]
    assert send(contestant).status_code == 404
    assert contestant.get("/contests/round/", headers=POLL).status_code == 204
    assert "Doubling" in organiser.get("/contests/round/problems/A/").text
    move(starts_at=-1)
    assert contestant.get("/contests/round/", headers=POLL)["HX-Refresh"] == "true"


def test_only_attachments_and_the_statements_own_images_are_public(contest, client):
    stored = {
        name: File(path=name, digest=site_blobs().put(name.encode()))
        for name in ("a.svg", "spoiler.png", "x.tex")
    }
    statement = {"text": "![](a.svg)", "tutorial": "![](spoiler.png)", "files": list(stored.values())}
    attachment = File(path="tool.html", digest=site_blobs().put(b"<script>"))
    add_problem(contest, published(doubling_spec(statements=[statement], attachments=[attachment])))
    answers = {
        name: client.get(f"/contests/round/problems/B/files/{name}") for name in (*stored, "tool.html")
    }
    assert [answer.status_code for answer in answers.values()] == [200, 404, 404, 200]
    assert all(
        answers[name]["Content-Disposition"].startswith("attachment") for name in ("a.svg", "tool.html")
    )


def test_a_late_source_is_refused_but_not_lost(contestant):
    move(ends_at=-1)
    Contest.objects.update(allows_practice=False)
    page = send(contestant, "# too late").text
    assert ("not running" in page, "# too late" in page) == (True, True)


def test_a_judge_error_stays_pending_alerts_the_jury_and_can_be_retried(
    contest, contestant, organiser, work_off
):
    checker = site_blobs().path(digest := site_blobs().put(b"exit(0)  # goes missing"))
    programs = [
        {"kind": "checker", "name": "c", "path": "c.py", "program": Program.single("python3", "c.py", digest)}
    ]
    add_problem(contest, published(doubling_spec(programs=programs, checking={"use_checker": True})))
    aside = checker.rename(checker.with_name("aside"))
    address = send(contestant, label="B").url
    work_off()
    assert Job.objects.get().attempt == 3
    assert "the jury has been told" in contestant.get(address).text
    assert "is missing" not in contestant.get(address).text
    assert "1 pending" in contestant.get("/contests/round/scoreboard/").text
    assert "1 submission could not be judged" in organiser.get("/contests/round/").text
    assert "is missing" in organiser.get(address).text

    aside.rename(checker)
    organiser.post("/contests/round/manage/retry/")
    work_off()
    assert "Accepted" in contestant.get(address).text
