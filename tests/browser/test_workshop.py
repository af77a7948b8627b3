"""Each kind of problem, from an empty form through all the gates of the full profile to a revision."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    become_first_organiser,
    create_problem,
    fill,
    follow,
    press,
    publish,
    run_what_is_due,
)


def type_source(page, text):
    page.locator(".ace_content").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(text)
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()


@pytest.mark.parametrize("start_from", ["one right answer", "a checker", "an interactor"])
def test_from_an_empty_form_to_published(serve, new_page, start_from):
    site = serve("--workers", "1")
    page = new_page(site)
    become_first_organiser(page, site)
    create_problem(page, "Mine", start_from)

    follow(page, "Plan")
    stress = page.locator("#stress")
    fill(stress, Name="quick", Rounds=60, Types="tiny, random", Greatest_n=20)
    press(stress, "Save")

    follow(page, "Programs")
    follow(page, "files/gen.cpp")
    working = page.locator("textarea[data-editor]").input_value()
    type_source(page, "int main() { oops }")
    follow(page, "Gates")
    run_what_is_due(page)
    expect(page.locator("#gates")).to_contain_text("gen.cpp:1:14: error")
    expect(page.get_by_role("button", name="Publish a revision")).to_be_hidden()

    page.go_back()
    type_source(page, working)
    follow(page, "Gates")
    run_what_is_due(page)
    expect(page.locator("#wrong_solution_kill summary")).to_contain_text("passed")
    follow(page.locator("#rail"), "Wrong solutions are caught")
    expect(page.locator("#wrong_solution_kill .matrix .cell.bad").first).to_be_visible()
    assert int(page.locator("#test-count").inner_text()) > 5
    publish(page)
    follow(page, "Audit")
    expect(page.locator("#audit .large")).to_have_text("✓ Go")
