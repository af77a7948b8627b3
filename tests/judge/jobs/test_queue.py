import threading
from datetime import timedelta

import pytest
from celery import current_app
from django.db import connection, transaction
from django.utils import timezone

from judge.errors import InputError, JudgeError
from judge.jobs import queue
from judge.jobs.heartbeat import beat, offered_languages
from judge.jobs.kinds import KINDS, JobKind
from judge.jobs.models import Job, Worker
from judge.jobs.sweep import sweep_once
from judge.jobs.working import work_once
from judge.steps import Done
from tests.served import eventually

pytestmark = pytest.mark.usefixtures("site_db")


@pytest.fixture
def add(monkeypatch):
    def enqueue(step=lambda job, context, publish: Done("done"), owner="a", priority=0, **hooks):
        kind = JobKind(f"kind {len(KINDS)}", step, **hooks)
        monkeypatch.setitem(KINDS, kind.name, kind)
        return queue.enqueue(kind, {}, owner=owner, priority=priority)

    return enqueue


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(current_app._get_current_object(), "send_task", messages.append)
    return messages


def status(job):
    job.refresh_from_db()
    return job.status


def expire_leases():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    sweep_once()
    Job.objects.update(not_before=timezone.now())


def test_live_work_comes_first_then_each_owners_turn_then_age(add):
    background = add(priority=20)
    flood = [add(owner="flood") for _ in range(3)]
    other = add(owner="other")
    assert [queue.claim("w") for _ in range(6)] == [flood[0], other, flood[1], flood[2], background, None]


def test_a_newcomer_joins_the_current_round_and_starves_nobody(add):
    flood = [add(owner="flood") for _ in range(3)]
    queue.finish(queue.claim("w"), None)
    late = [add(owner="late") for _ in range(2)]
    assert [queue.claim("w") for _ in range(4)] == [flood[1], late[0], flood[2], late[1]]


def test_each_job_is_claimed_once_however_many_workers_race(add):
    jobs, claimed = [add() for _ in range(30)], []

    def race():
        while job := queue.claim("w"):
            claimed.append(job.pk)
        connection.close()

    racers = [threading.Thread(target=race) for _ in range(4)]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join()
    assert sorted(claimed) == [job.pk for job in jobs]


def test_pitfall_34_a_message_is_sent_only_on_commit(add, sent):
    with transaction.atomic():
        add()
        assert sent == []
    assert sent == [queue.WORK_TASK]


def test_a_failed_send_loses_nothing(add, monkeypatch, site_engine):
    with monkeypatch.context() as patch:
        patch.setattr(current_app._get_current_object(), "send_task", lambda name: 1 / 0)
        job = add()
    assert work_once(site_engine, "w")
    assert (status(job), job.result) == ("done", "done")


def test_the_sweep_sends_again_only_for_idle_workers(add, sent):
    add(), add(), add()
    Worker.objects.create(name="busy"), Worker.objects.create(name="idle")
    queue.claim("busy")
    sent.clear()
    sweep_once()
    assert len(sent) == 1


def test_a_late_result_from_an_older_attempt_is_dropped(add):
    ended = []
    job = add(on_done=lambda job: ended.append(job.result))
    frozen = queue.claim("frozen")
    expire_leases()
    current = queue.claim("current")
    queue.finish(frozen, "late")
    assert status(job) == "running"
    queue.finish(current, "in time")
    queue.finish(current, "twice")
    assert (status(job), job.result, ended) == ("done", "in time", ["in time"])


def test_the_sweep_leaves_a_held_lease_alone(add):
    job = add()
    queue.claim("w")
    sweep_once()
    assert status(job) == "running"


def test_a_job_that_kills_its_worker_each_time_ends_as_failed(add):
    failed = []
    job = add(on_failed=failed.append)
    for _ in range(3):
        assert queue.claim("w") == job
        expire_leases()
    assert (status(job), failed, job.error) == ("failed", [job], "The worker w stopped answering.")


@pytest.mark.parametrize(
    ("error", "tries"), [(JudgeError("no\0"), 3), (KeyError("no"), 3), (InputError("no"), 1)]
)
def test_our_failures_are_retried_twice_and_bad_input_is_not(add, work_off, error, tries):
    def step(job, context, publish):
        raise error

    job = add(step)
    work_off()
    assert (status(job), job.attempt, "no" in job.error, "\0" in job.error) == ("failed", tries, True, False)


def test_a_long_job_keeps_its_state_and_lets_others_in_between_steps(add, work_off):
    order = []

    def count(job, context, publish):
        order.append("long")
        return Done(None) if job.state.get("n") == 2 else {"n": job.state.get("n", 0) + 1}

    add(count, owner="a")
    add(lambda *_: Done(order.append("short")), owner="b")
    work_off()
    assert order == ["long", "short", "long", "long"]


def test_a_running_step_shows_progress_renews_its_lease_and_hears_of_cancellation(add, work_off):
    seen = []

    def step(job, context, publish):
        row = Job.objects.filter(pk=job.pk)
        first_lease = row.get().lease_until
        context.report(1, 2, "half")
        seen.append(eventually(lambda: row.get().progress))
        seen.append(row.get().lease_until > first_lease)
        queue.cancel(row)
        eventually(context.should_pause)

    job = add(step)
    work_off()
    assert (status(job), seen, job.failures) == (
        "cancelled",
        [{"done": 1, "total": 2, "label": "half"}, True],
        0,
    )


def test_only_the_languages_of_workers_are_offered(site_engine):
    assert "kotlin" in offered_languages()
    beat(site_engine)
    assert "cpp20" in Worker.objects.alive().get().languages
    Worker.objects.update(languages={"c": "gcc"})
    assert offered_languages() == ["c"]
