"""An organiser grades a zip of folders, and then finds out why one source failed."""

import re

from playwright.sync_api import expect

from tests.folders import write, zipped

RIGHT = "print(2 * int(input()))"
FOLDERS = {
    "期末\\players\\张三\\A.py": RIGHT,
    "期末\\players\\bob\\a.py.txt": "print(2)",
    "期末\\players\\cy\\old\\A.py": RIGHT,
    "期末\\players\\dee\\A.py": "",
    "__MACOSX\\期末\\players\\bob\\._A.py": b"\0\5",
}
MAKE_ORGANISER = (
    "from autocode_site.accounts.models import User; User.objects.create_user('olga', 'pw', role='organiser')"
)


def test_a_zip_of_folders_is_previewed_and_graded(serve, new_page, tmp_path):
    site = serve("--workers", "2")
    tests = write(tmp_path / "double", {"1.in": "1\n", "1.out": "2\n", "2.in": "617\n", "2.out": "1234\n"})
    assert site.command("import", tests).returncode == 0
    assert site.command("manage", "shell", "-c", MAKE_ORGANISER).returncode == 0
    page = new_page(site)
    page.goto("/contests/new/")
    page.get_by_label("Username").fill("olga")
    page.get_by_label("Password").fill("pw")
    page.get_by_role("button", name="Sign in").click()
    for name, text in [
        ("title", "Exam"),
        ("slug", "exam"),
        ("starts_at", "2020-01-01T09:00"),
        ("ends_at", "2020-01-01T12:00"),
    ]:
        page.locator(f"[name={name}]").fill(text)
    page.get_by_role("button", name="Create contest").click()
    page.get_by_role("button", name="Add problem").click()

    page.get_by_role("link", name="Grade folders").click()
    archive = {"name": "exam.zip", "mimeType": "application/zip", "buffer": zipped(FOLDERS, gbk=True)}
    page.get_by_label("Zip of the folders").set_input_files(archive)
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_label("bob: a.py.txt")).to_have_value("A")
    expect(page.get_by_text("The source is empty")).to_be_visible()
    page.get_by_label("cy: old/A.py").select_option(label="Leave out")
    assert "bob" not in site.get("/contests/exam/scoreboard.csv")
    page.get_by_role("button", name="Start judging").click()
    expect(page.get_by_text("2 of 2 sources judged")).to_be_visible()
    rows = [line.split(",")[:3] for line in site.get("/contests/exam/scoreboard.csv").splitlines()[1:]]
    assert rows == [["1", "张三", "100"], ["2", "bob", "50"], ["3", "cy", "0"], ["3", "dee", "0"]]

    page.get_by_role("link", name="See the submissions").click()
    page.get_by_role("row").filter(has_text="bob").get_by_role("link", name=re.compile("^#")).click()
    page.get_by_role("button", name="Rerun test 2").click()
    expect(page.locator(".beside [aria-current] mark")).to_have_text(["2", "1234"])
