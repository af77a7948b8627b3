"""Gates, generation and revisions on the site, with real programs."""

from django.core.files.uploadedfile import SimpleUploadedFile

from judge.jobs.models import Job
from judge.jobs.stores import site_blobs
from problems.models import Revision
from tests.site_fixtures import DOUBLER

GENERATOR = "import sys\nprint(int(sys.argv[1]) % 7 + 10)"


def add(desk, what, source, name=None):
    desk.save("programs/", "new", what=what, file=SimpleUploadedFile(f"{name or what}.py", source.encode()))


def check(desk, work_off):
    desk.post("run/")
    work_off()


def test_a_teacher_with_only_tests_publishes(desk, work_off):
    assert "The gate file_count is due" in desk.post("publish/").text
    assert not Revision.objects.exists()
    check(desk, work_off)
    assert "Revision 1 is published" in desk.post("publish/", note="First").text
    assert "Revision 1 is published" in desk.post("publish/").text
    assert Revision.objects.get().spec == desk.spec


def test_nothing_excuses_a_main_solution_that_fails_its_tests(desk, work_off):
    add(desk, "main", "print(4)")
    check(desk, work_off)
    gate = desk.gates["answer_consistency"]
    assert (gate.state, "expected &quot;2&quot;, found &quot;4&quot;" in desk.get().text) == ("failed", True)
    assert (
        "cannot be waived" in desk.post("gates/answer_consistency/waive/", key=gate.key, reason="please").text
    )
    assert "answer_consistency has failed" in desk.post("publish/").text
    assert not Revision.objects.exists()


def test_an_edit_makes_a_gate_stale_and_undoing_it_restores_the_gate(desk, work_off):
    add(desk, "main", DOUBLER)
    check(desk, work_off)
    jobs = Job.objects.count()
    desk.save("programs/solution/main/", "program", source=DOUBLER + "  # edited")
    assert (desk.gates["answer_consistency"].state, desk.gates["file_count"].state) == ("stale", "passed")
    assert "answer_consistency is due" in desk.post("publish/").text
    desk.save("programs/solution/main/", "program", source=DOUBLER)
    assert (desk.gates["answer_consistency"].state, Job.objects.count()) == ("passed", jobs)


def test_a_waiver_needs_a_reason_and_goes_stale_with_its_gate(desk, work_off):
    add(desk, "main", DOUBLER)
    add(desk, "validator", "exit(input() == '4')")
    desk.save("settings/", "profile", profile="imported")
    check(desk, work_off)
    key = desk.gates["validator"].key
    assert "needs a reason" in desk.post("gates/validator/waive/", key=key, reason=" ").text
    assert "has changed since" in desk.post("gates/validator/waive/", key="0" * 64, reason="why").text
    desk.post("gates/validator/waive/", key=key, reason="Four is fine")
    check(desk, work_off)
    assert "validator is waived: Four is fine" in desk.get("audit/").text
    assert "is published" in desk.post("publish/").text
    desk.save("tests/", "typed", input="5", answer="10")
    assert desk.gates["validator"].state == "stale"


def test_the_plan_drives_generation_and_a_crash_keeps_the_earlier_tests(desk, work_off):
    add(desk, "main", DOUBLER)
    add(desk, "generator", GENERATOR, "gen")
    desk.add_row("plan/", "plan", name="first", seed=3)
    desk.save("tests/", "typed", input="50", answer="")
    desk.post("plan/", generate="", timeout=60)
    work_off()
    made = desk.spec.tests
    assert [site_blobs().path(test.answer).read_text() for test in made[4:]] == ["100\n", "26\n"]
    assert "gen 3 2" in desk.get(f"tests/{made[-1].name}/").text

    desk.save("programs/generator/gen/", "program", source="1 / 0")
    check(desk, work_off)
    assert desk.spec.tests == made
    assert all("ZeroDivisionError" in desk.get(page).text for page in ("", "plan/"))


def test_work_can_be_cancelled(desk, work_off):
    assert "Cancel" in desk.client.post("/problems/sums/run/", headers={"HX-Request": "true"}).text
    assert "No worker is running" in desk.get("rail/").text
    cancelled = desk.client.post("/problems/sums/run/", {"cancel": "yes"}, headers={"HX-Request": "true"})
    assert "work-ended" in cancelled["HX-Trigger"]
    work_off()
    assert (desk.gates["file_count"].state, "work-ended" in desk.get("rail/")["HX-Trigger"]) == (
        "stale",
        True,
    )


def test_a_difference_under_stress_becomes_a_test_in_one_click(desk, work_off):
    add(desk, "main", "n = int(input())\nprint(2 * n + (n == 13))")
    add(desk, "brute", DOUBLER)
    add(desk, "generator", GENERATOR, "gen")
    desk.post("run/", gate="stress")
    work_off()
    assert "Add as a test" in desk.get().text
    digest = desk.gates["stress"].finding.evidence[0].input_digest
    assert desk.get(f"evidence/{digest}/").getvalue() == b"13\n"
    desk.post(f"evidence/{digest}/add/")
    assert (desk.spec.tests[-1].input, desk.spec.tests[-1].answer_from_main) == (digest, True)


def test_any_program_runs_on_any_input(new_desk, work_off):
    desk = new_desk("checker")
    add(desk, "wrong", "print(input()[::-1])", "mirror")
    add(desk, "wrong", "def", "broken")

    def run(program, **fields):
        job = desk.post("try/", program=program, **fields).context["job"]
        work_off()
        return desk.get(f"try/{job.pk}/").text

    assert "\ncba\n</pre>" in run("solution/mirror", input="abc")
    assert "SyntaxError" in run("solution/broken")
    assert ("Not valid" in run("validator/val", input="x"), "✓ Valid" in run("validator/val", test="01")) == (
        True,
        True,
    )
    assert "It ended well" in run("generator/gen", args="1 1 2 5 1 1")
    answer = site_blobs().path(desk.spec.tests[0].answer).read_text()
    assert "Accepted" in run("checker/checker", test="01", output=answer)
    assert "Presentation error" in run("checker/checker", test="01", output="")


def test_revisions_show_their_differences_and_can_be_restored(desk, work_off):
    for seconds in (1, 3):
        desk.save("settings/", "judging", seconds=seconds)
        check(desk, work_off)
        desk.post("publish/")
    page = desk.get("history/2/").text
    assert ("<del>− time_ms: 1000" in page, "<ins>+ time_ms: 3000" in page) == (True, True)
    assert "Nothing differs" in desk.get("history/").text
    desk.post("history/1/restore/")
    assert desk.spec == Revision.objects.get(number=1).spec
    assert Revision.objects.get(number=2).spec.limits.time_ms == 3000


def test_an_interactive_solution_runs_against_the_interactor(new_desk, work_off):
    desk = new_desk("interactive")
    valid = next(each for each in desk.spec.scenarios.validator if each.valid)
    typed = site_blobs().path(valid.input).read_text()
    job = desk.post("try/", program="solution/sol", input=typed).context["job"]
    work_off()
    assert "Accepted" in desk.get(f"try/{job.pk}/").text


def test_a_trial_gives_the_interactor_the_answer_of_its_test(desk, work_off):
    add(desk, "main", "print(2)")
    add(desk, "interactor", "import sys\nsys.exit(open(sys.argv[3]).read().strip() != input())")
    jobs = [desk.post("try/", program="solution/main", test=name).context["job"] for name in "12"]
    work_off()
    assert ["Accepted" in desk.get(f"try/{job.pk}/").text for job in jobs] == [True, False]
