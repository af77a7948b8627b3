"""What people do on the site, for the tests that drive Chromium."""

import re

from playwright.sync_api import expect

PASSWORD = "three tall trees"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    pattern = re.escape(name).replace("/", r"\/")  # Playwright puts it between slashes
    page.get_by_role("link", name=re.compile(rf"\b{pattern}")).first.click()


def fill(page, **values):
    """By the start of each field's label, with underscores for blanks."""
    for label, value in values.items():
        page.get_by_label(label.replace("_", " ")).first.fill(str(value))


def become_first_organiser(page, site):
    page.goto(site.printed(r"(http\S+/setup/\S+)"))
    fill(page, Username="olga", Password=PASSWORD, Password_confirmation=PASSWORD)
    press(page, "Create account")


def sign_in(page, username, password):
    page.goto("/accounts/sign-in/")
    fill(page, Username=username, Password=password)
    press(page, "Sign in")


def create_problem(page, title, start_from):
    page.goto("/problems/")
    follow(page, "New problem")
    fill(page, Title=title)
    page.get_by_label(start_from).check()
    press(page, "Create problem")


def run_what_is_due(page):
    page.evaluate("document.body.addEventListener('work-ended', () => document.body.dataset.ended = 'yes')")
    press(page, "Run what is due")
    expect(page.locator("body")).to_have_attribute("data-ended", "yes", timeout=240_000)


def publish(page):
    press(page, "Publish a revision")
    expect(page.get_by_text("Published as revision 1")).to_be_visible()
