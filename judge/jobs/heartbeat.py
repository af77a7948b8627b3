"""Workers say that they are alive and what they can run. The web process has no other way to know."""

import os
import socket

import psutil
from django.utils import timezone

from judge.engine import Engine
from judge.jobs.models import Worker
from judge.languages.registry import LANGUAGES


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def beat(engine: Engine) -> None:
    languages = {
        name: each.toolchain.version for name, each in LANGUAGES.items() if not engine.obstacle(name)
    }
    description = {
        "host": socket.gethostname(),
        "sandbox": engine.pool.mode,
        "languages": languages,
        "cpu_percent": psutil.cpu_percent(),
        "memory_percent": psutil.virtual_memory().percent,
        "seen_at": timezone.now(),
    }
    Worker.objects.update_or_create(name=worker_name(), defaults=description)


def offered_languages() -> list[str]:
    """Those of the living workers. With none, a submission can wait: so those of the last, or else all."""
    workers = Worker.objects.alive() or Worker.objects.order_by("-seen_at")[:1]
    known = {language for worker in workers for language in worker.languages}
    return [language for language in LANGUAGES if language in known or not workers]
