"""While a step runs, a thread renews the job's lease, writes its progress and listens for cancellation."""

import logging
import threading
import time
from typing import Any, Self

from django.db import DatabaseError, connection
from django.utils import timezone

from judge.jobs import queue
from judge.jobs.models import Job

_WRITE_SECONDS = 0.25  # SQLite has one writer
_RENEW_SECONDS = 1.0

logger = logging.getLogger(__name__)


class Lease:
    def __init__(self, job: Job) -> None:
        self.progress: dict[str, Any] = job.progress
        self.is_lost = False
        self._job = job
        self._ended = threading.Event()
        self._keeper = threading.Thread(target=self._keep, daemon=True)

    def publish(self, progress: dict[str, Any]) -> None:
        self.progress = {**self.progress, **progress}

    def __enter__(self) -> Self:
        self._keeper.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended.set()
        self._keeper.join()

    def _keep(self) -> None:
        written, written_at = self._job.progress, time.monotonic()
        while not self._ended.wait(_WRITE_SECONDS) and not self.is_lost:
            progress = self.progress
            if progress is written and time.monotonic() - written_at < _RENEW_SECONDS:
                continue
            try:
                renewed = queue.held(self._job).update(
                    progress=progress, lease_until=timezone.now() + queue.LEASE
                )
            except DatabaseError as error:
                logger.warning("Could not renew the lease of %s: %s", self._job, error)
                connection.close()
            else:
                self.is_lost, written, written_at = not renewed, progress, time.monotonic()
        connection.close()
