"""The one Celery task, and the life of a worker process."""

import logging
import threading
import time
from functools import cache
from typing import Any

from celery import shared_task
from celery.signals import worker_process_init, worker_process_shutdown
from django.db import connection
from django.db.models import F

from judge.engine import Engine
from judge.jobs import queue
from judge.jobs.heartbeat import beat, worker_name
from judge.jobs.models import HEARTBEAT, Job, Worker
from judge.jobs.stores import site_engine
from judge.jobs.working import work_once

logger = logging.getLogger(__name__)
_opening = threading.Lock()
_open_engine = cache(site_engine)


def _engine() -> Engine:
    with _opening:
        return _open_engine()


@shared_task(name=queue.WORK_TASK)  # type: ignore[untyped-decorator]
def work() -> None:
    # Each step sends for the next, so one message is enough to empty the queue.
    if work_once(_engine(), worker_name()) and Job.objects.runnable().exists():
        queue.wake_a_worker()


@worker_process_init.connect  # type: ignore[untyped-decorator]
def _start_beating(**_: Any) -> None:
    threading.Thread(target=_beat_for_ever, daemon=True).start()


@worker_process_shutdown.connect  # type: ignore[untyped-decorator]
def _sign_off(**_: Any) -> None:
    Worker.objects.filter(name=worker_name()).update(seen_at=F("seen_at") - 4 * HEARTBEAT)
    _engine().close()


def _beat_for_ever() -> None:
    while True:
        try:
            beat(_engine())
        except Exception:
            logger.exception("The heartbeat failed")
            connection.close()
        time.sleep(HEARTBEAT.total_seconds())
