"""The real `autocode serve`, with its broker, workers and sweep, and Chromium to look at it."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

AUTOCODE = [sys.executable, "-m", "autocode_site"]


def eventually(find, seconds=120):
    """What `find` returns, once that is something. The wait only bounds a failure."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


def environment(home, **more):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("AUTOCODE_", "DJANGO_"))}
    return {**inherited, "AUTOCODE_HOME": str(home), **more}


class Site:
    def __init__(self, home, process, log, env):
        self.home, self.process, self.env, self._log = home, process, env, log
        self.url = self.printed(r"running at (\S+)/ ")

    @property
    def output(self):
        return self._log.read_text()

    def printed(self, pattern):
        def find():
            assert self.process.poll() is None, self.output
            return re.search(pattern, self.output, re.M)

        return eventually(find)[1]

    def get(self, path):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.url + path) as response:
            return response.read().decode()

    def wait_until_idle(self):
        eventually(lambda: json.loads(self.get("/healthz"))["pending_jobs"] == 0, 240)

    def command(self, *args):
        return subprocess.run(
            [*AUTOCODE, *map(str, args)], env=self.env, capture_output=True, text=True, timeout=240
        )


@contextmanager
def serving(home, *args, command=AUTOCODE, **env):
    env = environment(home, **env)
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(
            [*command, "serve", "--port", "0", *args], env=env, stdout=log, stderr=log, cwd=home
        )
        try:
            yield Site(home, process, Path(log.name), env)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(60)
            finally:
                process.kill()
                print(Path(log.name).read_text())


@pytest.fixture
def serve(shared_folder):
    """Starts a site in a new home, or in that of an earlier one. The path is short, for Redis's socket."""
    with ExitStack() as stack:

        def start(*args, home=None, **options):
            if home is None:
                home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="autocode-site-")))
                (shared_folder / "cache").mkdir(exist_ok=True)
                (home / "cache").symlink_to(shared_folder / "cache")
            return stack.enter_context(serving(home, *args, **options))

        yield start


@pytest.fixture
def new_page(need_program):
    """Opens a page with cookies of its own. A script error on any page fails the test.

    Playwright runs an event loop in this thread, under which Django refuses to use the database. So it
    lives for one test only, and that test talks to a served site.
    """
    from playwright.sync_api import expect, sync_playwright

    chromium, errors = need_program("chromium", "chromium"), []
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def open_page(site=None, **options):
            page = browser.new_context(base_url=site and site.url, **options).new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.on("dialog", lambda dialog: dialog.accept())
            return page

        yield open_page
        browser.close()
    assert errors == []
