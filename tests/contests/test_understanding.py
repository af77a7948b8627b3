"""What each person is shown of a verdict, and trial runs."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from contests.compiler_log import with_lines
from contests.models import Contest, Submission, Trial
from contests.services.feedback import feedback_on
from contests.services.organising import add_problem
from contests.services.rejudging import apply_rejudge, start_rejudge
from judge.jobs import working
from judge.jobs.models import Job
from judge.jobs.stores import site_blobs
from judge.programs import Program
from tests.site_fixtures import DOUBLER, HIDDEN_ANSWER, HIDDEN_INPUT, doubling_spec, published, send

pytestmark = pytest.mark.usefixtures("contest")
POLL = {"HX-Request": "true"}
SMALL_ONLY = "n = int(input())\nprint(2 * n if n < 100 else n)"
NESTED = {
    "groups": [
        {"name": "secret", "rule": {"fold": "sum"}},
        {"name": "easy", "parent": "secret", "tests": ["small"]},
        {"name": "hard", "parent": "secret", "tests": ["trap-name"], "depends_on": ["easy"]},
    ]
}


def attempt(client, source=DOUBLER, label="A", **more):
    fields = {"source": source, "language": "python3", **more}
    return client.post(f"/contests/round/problems/{label}/try/", fields)


def words(response):
    return " ".join(re.sub(r"<[^>]*>", " ", response.text).split())


def test_each_level_of_feedback_shows_less(contest, contestant, organiser, work_off):
    add_problem(contest, published(doubling_spec(scoring=NESTED)))
    address = send(contestant, SMALL_ONLY, label="B").url
    work_off()
    [_, secret] = feedback_on(Submission.objects.get().judging, for_jury=True).tree
    assert [(group.name, group.score) for group in secret.walk()] == [
        ("secret", 40),
        ("easy", 40),
        ("hard", 0),
    ]
    signs = ("Wrong answer", "40 / 100", "Subtask hard", " ms")
    for level, rules, count in [
        ("full", "ioi", 4),
        ("subtasks", "ioi", 3),
        ("verdict", "ioi", 2),
        ("verdict", "icpc", 1),
    ]:
        Contest.objects.update(feedback=level, rules=rules)
        page = words(contestant.get(address, headers=POLL))
        assert [sign for sign in signs if sign in page] == list(signs[:count])
        assert all(sign in words(organiser.get(address)) for sign in signs)
    assert "40 / 100" not in words(contestant.get("/contests/round/submissions/"))


def test_hidden_results_look_alike_whatever_the_hidden_tests_say(
    contest, contestant, site_engine, monkeypatch
):
    """The second sample comes after a hidden test, whose failure would skip it."""
    Contest.objects.update(rules="oi")
    groups = [{"name": "last", "tests": ["late"], "depends_on": ["first"]}]
    spec = doubling_spec()
    scoring = {"groups": [*groups, {"name": "first", "tests": ["example", "small"]}]}
    add_problem(
        contest,
        published(spec.replace(tests=[*spec.tests, spec.tests[0].replace(name="late")], scoring=scoring)),
    )
    monkeypatch.setattr(working, "STEP_SECONDS", 0)
    pages = set()
    for source in (DOUBLER, "print(42)"):
        address = send(contestant, source, label="B").url
        while working.work_once(site_engine, "test"):
            pages.add(re.sub(r"[\d.]+ (ms|MiB)", "", contestant.get(address, headers=POLL).text))
    [page] = pages
    assert ("Hidden until the end" in page, page.count('<li class="good"'), "hx-get" in page) == (
        True,
        1,
        False,
    )
    for path in ("submissions/", "problems/B/"):
        assert not re.search("Accepted|Wrong answer", contestant.get(f"/contests/round/{path}").text)


@pytest.mark.parametrize(("language", "source"), [("python3", "x = 1\n\n<b>"), ("c", "int x;\n\n<b>")])
def test_a_compile_error_links_to_its_line_even_under_oi_rules(contestant, work_off, language, source):
    Contest.objects.update(rules="oi")
    addresses = send(contestant, source, language).url, attempt(contestant, source, language=language).url
    work_off()
    for page in (contestant.get(address).text for address in addresses):
        assert ('href="#L3"' in page, 'id="L3"' in page, "<b>" in page) == (True, True, False)


def test_only_places_in_the_source_are_linked():
    log = (
        "Sum.java:4: error\n --> main.rs:5:1\nmain.kt:6:2: e\n/usr/include/main.c:7:1\nvector:8:1 domain.c:9"
    )
    assert [line for _, line in with_lines(log) if line] == [4, 5, 6]
    assert "".join(text for text, _ in with_lines(log)) == log


def test_a_trial_shows_the_samples_and_is_no_submission(contestant, sign_in, organiser, work_off):
    version = Contest.objects.get().board_version
    address = attempt(contestant, "print(input())").url
    assert "Waiting for a judge" in contestant.get(address).text
    work_off()
    page = contestant.get(address).text
    for text in ("Wrong answer", "<mark>21</mark>", "<mark>42</mark>", "print(input())</textarea>"):
        assert text in page
    assert HIDDEN_INPUT not in page
    assert (Submission.objects.count(), Contest.objects.get().board_version) == (0, version)
    assert not Contest.objects.get().participants.exists()
    assert sign_in("other").get(address).status_code == 404
    assert contestant.get(f"{address}answer.txt").status_code == 404


def test_without_sample_tests_the_statement_lends_its_own(contest, contestant, work_off):
    hidden = [test.replace(name=str(n)) for n, test in enumerate(reversed(doubling_spec().tests[1:]), 1)]
    for text in ("Sample input\n```\n50\n```\nSample output\n```\n100\n```", "None."):
        add_problem(contest, published(doubling_spec(tests=hidden, statements=[{"text": text}])))
    address = attempt(contestant, "print(7)", "B").url
    work_off()
    page = contestant.get(address).text
    assert ("<mark>100</mark>" in page, HIDDEN_INPUT in page) == (True, False)
    refused = attempt(contestant, "", "C", file=SimpleUploadedFile("a.py", b"# kept")).text
    assert ("no sample that can be run" in refused, "# kept</textarea>" in refused) == (True, True)


def test_a_trial_on_ones_own_input(contestant, work_off):
    source = "import sys\nprint(repr(sys.stdin.read()))\nprint('<i>', 6 * 7, file=sys.stderr)"
    address = attempt(contestant, source, own="", input="1\r\n2").url
    work_off()
    page = contestant.get(address, headers=POLL).text
    for text in (r"&#x27;1\n2\n&#x27;", "&lt;i&gt; 42", "not checked"):
        assert text in page


def test_one_trial_at_a_time_and_behind_submissions(contestant, sign_in):
    first = attempt(contestant).url
    refused = attempt(contestant, "# kept").text
    assert ("has not ended" in refused, "# kept</textarea>" in refused, first in refused) == (
        True,
        True,
        True,
    )
    assert attempt(sign_in("other")).status_code == 302
    contestant.post(f"{first}cancel/")
    assert attempt(contestant).status_code == 302
    send(contestant)
    assert Job.objects.runnable().first().kind == "judge submission"


def test_a_trial_is_refused_where_a_submission_would_be(contest, contestant):
    assert "larger than the limit" in attempt(contestant, own="", input="1" * 300_000).text
    Contest.objects.update(languages=["c"])
    assert "python3 is not a language" in attempt(contestant).text
    Contest.objects.update(languages=[], starts_at=contest.ends_at)
    assert attempt(contestant).status_code == 404
    assert not Trial.objects.exists()


def test_only_the_jury_reruns_a_hidden_test(contest, contestant, sign_in, work_off):
    juror = sign_in("jude")
    contest.jury.add(juror.user)
    rerun = send(contestant, SMALL_ONLY).url + "rerun/"
    work_off()
    for number in ("3", "0", "4", "-1", "x", "9" * 30):
        contestant.post(rerun, {"test": number})
    assert not Trial.objects.exists()
    sample, hidden = contestant.post(rerun, {"test": 1}).url, juror.post(rerun, {"test": 3}).url
    work_off()
    assert "Accepted" in contestant.get(sample).text
    assert f"<mark>{HIDDEN_ANSWER}</mark>" in juror.get(hidden).text
    assert juror.get(f"{hidden}output.txt").getvalue().decode() == f"{HIDDEN_INPUT}\n"
    assert Submission.objects.get().judgings.count() == 1
    contest.jury.clear()
    assert [each.get(hidden).status_code for each in (contestant, juror)] == [404, 404]


def test_a_contestant_sees_a_dialogue_but_not_the_interactors_input(contest, contestant, organiser, work_off):
    code = b"import sys\nprint('pong', input()[::-1], flush=True)\n"
    code += b"sys.exit('it was ' + open(sys.argv[1]).read())"
    interactor = {"kind": "interactor", "name": "i", "path": "i.py"}
    interactor["program"] = Program.single("python3", "i.py", site_blobs().put(code))
    spec = doubling_spec(programs=[interactor], checking={"interactive": True})
    add_problem(contest, published(spec.replace(tests=[spec.tests[2].replace(sample=True)])))
    source = "print('ping', flush=True); input()"
    address, tried = send(contestant, source, label="B").url, attempt(contestant, source, "B").url
    work_off()
    rerun = organiser.post(f"{address}rerun/", {"test": 1}).url
    work_off()
    own, jurys = contestant.get(tried).text + contestant.get(address).text, organiser.get(rerun).text
    assert ("pong gnip" in own, HIDDEN_INPUT in own, "trap-name" in own) == (True, False, False)
    assert ("pong gnip" in jurys, f"it was {HIDDEN_INPUT}" in jurys) == (True, True)


def test_the_jury_alone_sees_earlier_judgings(contest, contestant, organiser, work_off):
    address = send(contestant).url
    work_off()
    old = Submission.objects.get().judging
    rejudge = start_rejudge(contest, Submission.objects.all(), "Slow host", organiser.user)
    work_off()
    apply_rejudge(rejudge)
    old.verdict = "TLE"
    old.save()
    page = organiser.get(f"{address}?judging={old.pk}").text
    assert all(text in page for text in ("Slow host", "does not count", "Time limit exceeded"))
    assert not re.search("Slow host|Time limit exceeded", contestant.get(f"{address}?judging={old.pk}").text)
