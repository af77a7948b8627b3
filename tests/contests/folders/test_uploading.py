import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from contests.models import Contest, Participant, Submission
from contests.services.board import board_of
from contests.services.organising import add_problem
from judge.jobs import working
from judge.jobs.models import Job
from tests.folders import zipped
from tests.site_fixtures import DOUBLER, doubling_spec, published, send

UPLOAD = "/contests/round/folders/"
FILES = {
    "考试\\张三\\A.py": DOUBLER,
    "考试\\张三\\doubling.py": "print(6)",
    "考试\\张三\\main.py": DOUBLER,
    "考试\\bob\\a.PY": "print(6)",
    "考试\\bob\\B.py": "",
}


@pytest.fixture(autouse=True)
def second_problem(contest):
    add_problem(contest, published(doubling_spec(title="Again")))


def upload(client, files=FILES):
    content = files if isinstance(files, bytes) else zipped(files, gbk=True)
    return client.post(UPLOAD, {"archive": SimpleUploadedFile("all.zip", content), "cpp": "cpp17"})


def start(client, address, chosen=()):
    numbers = {file.shown: file.number for _, file, _ in client.get(address).context["doubts"]}
    return client.post(address, {f"file-{numbers[name]}": label for name, label in dict(chosen).items()})


def scores():
    rows = board_of(Contest.objects.get(), for_jury=True).rows
    return {row.name: [cell.score if cell.tries else None for cell in row.cells] for row in rows}


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({}, {"张三": [100, None], "bob": [None, None]}),
        (
            {"a.PY": "A", "main.py": "B", "doubling.py": "A", "B.py": "B"},
            {"张三": [40, 100], "bob": [40, None]},
        ),
    ],
)
def test_only_what_is_in_place_or_chosen_is_judged(organiser, work_off, monkeypatch, chosen, expected):
    monkeypatch.setattr(working, "STEP_SECONDS", 0)
    Contest.objects.update(ends_at=timezone.now())
    address = upload(organiser).url
    assert "The source is empty" in organiser.get(address).text
    assert (Participant.objects.count(), Job.objects.count()) == (0, 0)
    start(organiser, address, chosen)
    assert "started or cancelled already" in start(organiser, address).text
    work_off()
    assert scores() == expected
    count = Submission.objects.count()
    assert f"{count} of {count} sources judged" in organiser.get(address).text


def test_two_files_for_one_problem_are_refused(organiser):
    page = start(organiser, upload(organiser).url, {"main.py": "A", "doubling.py": "A"}).text
    assert ("2 files are chosen for A" in page, page.count('value="A" selected')) == (True, 2)
    assert not Job.objects.exists()


@pytest.mark.parametrize("steps", [0, 1, 3, 9])
def test_cancelling_at_any_moment_leaves_the_contest_as_it_was(
    organiser, contestant, work_off, site_engine, monkeypatch, steps
):
    send(contestant)
    work_off()
    monkeypatch.setattr(working, "STEP_SECONDS", 0)
    address = upload(organiser, {f"{name}/B.py": DOUBLER for name in ("ann", "cleo")}).url
    start(organiser, address)
    for _ in range(steps):
        working.work_once(site_engine, "test")
    organiser.post(f"{address}cancel/")
    assert not Job.objects.unfinished().exists()
    assert (scores(), Submission.objects.count()) == ({"cleo": [100, None]}, 1)


def test_a_second_upload_finds_the_same_contestants(organiser, contestant, work_off):
    send(contestant)
    for label in "AB":
        start(organiser, upload(organiser, {f"{name}/{label}.py": DOUBLER for name in ("ann", "cleo")}).url)
        work_off()
    assert (scores(), Participant.objects.count()) == ({"ann": [100, 100], "cleo": [100, 100]}, 2)


def test_a_workspace_brings_its_names_and_source_folders(organiser, work_off):
    files = {
        "w/.verdict/contest.json": {"contestants": [{"id": "a", "name": "Ann", "folder": "players/a"}]},
        "w/.verdict/problems/A/problem.json": {"sourceDir": "players/*/first"},
        "w/players/a/first/x.py": DOUBLER,
        "w/players/a/first/main.py": DOUBLER,
        "w/players/a/B.c": "int main() {}",
    }
    Contest.objects.update(languages=["python3", "cpp17"])
    address = upload(organiser, files).url
    assert "C is not judged in this contest" in organiser.get(address).text
    start(organiser, address)
    work_off()
    assert scores() == {"Ann": [100, None]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Rar!", "is not a zip"),
        (zipped(FILES)[:-30], "truncated"),
        ({"A.cpp": "x"}, "such as players/ann/A.cpp"),
        ({"../ann/A.cpp": "x"}, "leaves the package"),
    ],
    ids=["rar", "truncated", "no folders", "outside"],
)
def test_a_bad_upload_is_explained(organiser, content, cause):
    assert cause in upload(organiser, content).text


def test_contestants_cannot_reach_it(organiser, contestant):
    address = upload(organiser).url
    answers = [upload(contestant), contestant.get(address), contestant.post(f"{address}cancel/")]
    assert [answer.status_code for answer in answers] == [403] * 3
