"""The Celery app. A message only wakes a worker: what is to be done is a row in `judge.jobs`."""

import os
import warnings

from celery import Celery
from celery.exceptions import SecurityWarning
from django.conf import settings

from autocode_site.broker import choose_broker

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "autocode_site.settings")
# Celery warns of root, and of a uid without a name, as in containers. Both are supported: messages are
# JSON, and root is what lets the sandbox give each slot a uid of its own.
warnings.filterwarnings("ignore", category=SecurityWarning)

_broker = choose_broker(settings.AUTOCODE)
app = Celery("autocode", include=["judge.jobs.tasks"])
app.conf.update(
    broker_url=_broker.url,
    broker_transport=_broker.transport,
    broker_transport_options=_broker.options,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_cancel_long_running_tasks_on_connection_loss=False,  # a step needs no broker
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_proc_alive_timeout=60,
)
app.set_default()  # for every thread of the web server, not just this one
