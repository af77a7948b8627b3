"""A live ICPC round, from a list of teams to the final results, with a real worker."""

import csv
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.browser.steps import become_first_organiser, fill, follow, press, sign_in

HOME = "/contests/cup/"
TEAMS = "Team;University;Login\r\nOtters;Liège;otters\r\n=Moles;Köln;moles\r\n".encode("cp1252")
DOUBLER = "print(2 * int(input()))"


def import_problem(site, folder, second_answer):
    folder.mkdir(exist_ok=True)
    for name, text in {"1.in": 1, "1.out": 2, "2.in": 50, "2.out": second_answer}.items():
        (folder / name).write_text(f"{text}\n")
    result = site.command("import", folder)
    assert result.returncode == 0, result.stdout + result.stderr


def from_now(**span):
    moment = (datetime.now(UTC) + timedelta(**span)).replace(tzinfo=None)
    return moment.isoformat(timespec="seconds").removesuffix(":00")  # as a browser writes it


def change_settings(page, **values):
    page.goto(f"{HOME}settings/")
    for name, value in values.items():
        page.locator(f"[name={name}]").fill(str(value))
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()


def submit(page, source, verdict):
    page.goto(f"{HOME}problems/A/")
    page.get_by_label("Language", exact=True).select_option("python3")
    page.locator("[name=source]").fill(source)
    press(page, "Submit")
    expect(page.locator("#result .large")).to_contain_text(verdict)


def exported(page):
    page.goto(f"{HOME}scoreboard/")
    with page.expect_download() as download:
        follow(page, "CSV")
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    return [(row["rank"], row["team"], row["solved"]) for row in rows]


def test_an_icpc_round(serve, new_page, tmp_path):
    site = serve("--workers", "1")
    import_problem(site, tmp_path / "doubling", second_answer=101)  # which is wrong
    jury, otters, moles = (new_page(site, timezone_id="UTC") for _ in range(3))
    become_first_organiser(jury, site)
    jury.goto("/contests/new/")
    fill(jury, Title="Cup", Short_name="cup", Start=from_now(hours=-2), End=from_now(hours=3))
    jury.get_by_label("Rules").select_option("icpc")
    jury.get_by_label("Who takes part").select_option("invited")
    press(jury, "Create contest")
    press(jury, "Add problem")

    follow(jury, "Teams")
    follow(jury, "Import teams")
    jury.get_by_label("A CSV file").set_input_files(
        {"name": "t.csv", "mimeType": "text/csv", "buffer": TEAMS}
    )
    press(jury, "Preview")
    press(jury, "Import 2 teams")
    expect(jury.locator(".slips section")).to_have_count(2)
    for page, slip in zip((otters, moles), jury.locator(".slips section").all(), strict=True):
        sign_in(page, *slip.locator("code").all_inner_texts())
        follow(page, "Cup")

    submit(otters, DOUBLER, "Wrong answer")
    follow(otters, "Clarifications")
    fill(otters, Text="Is test 2 right?")
    press(otters, "Ask")
    follow(jury, "1 question waits for an answer")
    jury.get_by_role("link", name="Answer", exact=True).click()
    jury.get_by_role("textbox", name="Answer").fill("We are looking into it.")
    jury.get_by_label("to everybody").check()
    press(jury, "Send")
    expect(otters.locator("article")).to_contain_text("We are looking into it.")
    expect(moles.get_by_role("alert")).to_contain_text("We are looking into it.")

    change_settings(jury, ends_at=from_now(hours=1), freeze_minutes=60)
    submit(moles, DOUBLER, "Wrong answer")
    import_problem(site, tmp_path / "doubling", second_answer=100)
    follow(jury, "Manage")
    press(jury, "Preview revision 2")
    expect(jury.locator(".diff ins")).to_contain_text("100")
    expect(jury.locator("#ranks tbody tr")).to_have_count(2)
    press(jury, "Apply and move")
    expect(jury.get_by_text("The rejudge is applied.")).to_be_visible()
    assert exported(moles) == [("1", "Otters", "1"), ("2", "'=Moles", "0")]
    expect(moles.locator("#board")).to_contain_text("frozen")
    expect(moles.locator("#standings")).to_contain_text("Köln")

    change_settings(jury, ends_at=from_now())
    follow(jury, "Manage")
    expect(jury.get_by_role("button", name="Finalise")).to_be_disabled()
    press(jury, "Unfreeze")
    press(jury, "Finalise")
    expect(moles.locator("#board")).to_contain_text("Final results")
    expect(moles.locator("#phase")).to_contain_text("Ended")
    assert sorted(row[1:] for row in exported(moles)) == [("'=Moles", "1"), ("Otters", "1")]
    follow(jury, "Scoreboard")
    with jury.expect_download() as download:
        follow(jury, "Transcript")
    assert "Otters" in download.value.path().read_text()
