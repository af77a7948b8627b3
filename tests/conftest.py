import os
import shutil

import pytest
from hypothesis import settings

from autocode_site.config import Config
from judge.engine import Engine
from judge.store import FolderBlobs

pytest_plugins = ["tests.site_fixtures", "tests.served"]

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI every program is installed, so a test that skips is a test that fails."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One folder for all processes of a run, so that each program is built once."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base


@pytest.fixture(scope="session")
def engine(shared_folder):
    with Engine(FolderBlobs(shared_folder / "files"), shared_folder / "cache", Config().aids) as engine:
        yield engine


@pytest.fixture(scope="session")
def need_program():
    def need(name, package):
        return shutil.which(name) or pytest.skip(f"{name} is not installed: apt-get install {package}")

    return need
