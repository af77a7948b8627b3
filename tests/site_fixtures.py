"""Users, a problem and a running contest, for the tests that use the database."""

from datetime import timedelta

import pytest
from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from autocode_site.accounts.models import User
from autocode_site.config import Config
from contests.models import Contest
from contests.services.organising import add_problem
from judge.engine import Engine
from judge.jobs.models import Job
from judge.jobs.stores import site_blobs
from judge.jobs.working import work_once
from problems.services.drafts import create_problem
from problems.services.revisions import record_revision
from problems.spec import ProblemSpec, TestSpec

DOUBLER = "print(2 * int(input()))"
HIDDEN_INPUT, HIDDEN_ANSWER = "7654321", "15308642"


def doubling_spec(**changes):
    """A sample worth nothing, then two hidden tests worth 40 and 60."""
    put = site_blobs().put
    tests = [
        TestSpec(
            name=name,
            input=put(f"{n}\n".encode()),
            answer=put(f"{2 * n}\n".encode()),
            points=points,
            sample=not points,
        )
        for name, n, points in [("example", 21, 0), ("small", 3, 40), ("trap-name", int(HIDDEN_INPUT), 60)]
    ]
    statements = [{"text": "Print $2n$."}]
    return ProblemSpec(
        **{"title": "Doubling", "statements": statements, "tests": tests, "profile": "tests_only", **changes}
    )


def published(spec, owner=None):
    problem = create_problem(spec, owner)
    record_revision(problem, spec, owner, "")
    return problem


@pytest.fixture
def site_db(transactional_db):
    """Real commits, since jobs are sent on commit and renew their leases from another thread."""
    cache.clear()


@pytest.fixture
def sign_in(site_db):
    def client_of(username, role="contestant"):
        client = Client()
        client.user = User.objects.filter(username=username).first() or User.objects.create_user(
            username, role=role
        )
        client.force_login(client.user)
        return client

    return client_of


@pytest.fixture
def organiser(sign_in):
    return sign_in("olga", "organiser")


@pytest.fixture
def setter(sign_in):
    return sign_in("sam", "setter")


@pytest.fixture
def contestant(sign_in):
    return sign_in("cleo")


@pytest.fixture
def problem(setter):
    return published(doubling_spec(), setter.user)


@pytest.fixture
def contest(problem):
    now = timezone.now()
    contest = Contest.objects.create(
        slug="round", title="Round", starts_at=now - timedelta(hours=1), ends_at=now + timedelta(hours=1)
    )
    add_problem(contest, problem)
    return contest


@pytest.fixture(scope="session")
def site_engine(shared_folder):
    with Engine(site_blobs(), shared_folder / "cache", Config().aids) as engine:
        yield engine


@pytest.fixture
def work_off(site_db, site_engine):
    """Does what a worker would, in this process, until the queue is empty."""

    def work():
        for _ in range(1000):
            Job.objects.update(not_before=timezone.now())
            if not work_once(site_engine, "test"):
                return
        raise AssertionError("the queue never emptied")

    return work


def send(client, source=DOUBLER, language="python3", label="A", slug="round", **more):
    return client.post(
        f"/contests/{slug}/problems/{label}/", {"source": source, "language": language, **more}
    )
