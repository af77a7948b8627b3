"""Finds work that was lost, with a dead worker or with a message, and sends it again."""

import logging
import threading
from datetime import timedelta

from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from judge.jobs import queue
from judge.jobs.models import Job, Worker

_INTERVAL_SECONDS = 1.0
_FORGET_WORKERS_AFTER = timedelta(days=1)

logger = logging.getLogger(__name__)


def sweep_once() -> None:
    running = Job.objects.filter(status=Job.Status.RUNNING)
    for job in running.filter(lease_until__lt=timezone.now()):
        with transaction.atomic():
            if queue.held(job).select_for_update().filter(lease_until__lt=timezone.now()).first():
                queue.fail(job, f"The worker {job.worker} stopped answering.")
    # Busy workers send for the next job themselves, so only idle ones can be missing a message.
    idle = Worker.objects.alive().exclude(name__in=running.values("worker")).count()
    for _ in range(Job.objects.runnable()[:idle].count()):
        queue.wake_a_worker()
    if forgotten := Worker.objects.filter(seen_at__lt=timezone.now() - _FORGET_WORKERS_AFTER):
        forgotten.delete()


def sweep_until(stop: threading.Event) -> None:
    while not stop.wait(_INTERVAL_SECONDS):
        try:
            sweep_once()
        except DatabaseError as error:
            logger.warning("The sweep could not use the database: %s", error)
            connection.close()
