"""Each request gets a thread of its own, so that a slow one holds up no Celery task.

Claims bound their number, per destination. An idle thread holds no database connection.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import structlog
from celery import signals
from django.db import connection

from tenants.scope import tenant

log = structlog.get_logger(__name__)

Job = TypeVar("Job")
NAME = "outbox"

_stopping = threading.Event()


@signals.worker_shutting_down.connect
def _claim_no_more(**kwargs: Any) -> None:
    _stopping.set()


def work_through(
    organization_id: int, claim: Callable[[], Job | None], perform: Callable[[Job], None]
) -> None:
    def next_job() -> Job | None:
        return None if _stopping.is_set() else claim()

    def keep_working(job: Job | None) -> None:
        while job:
            perform(job)
            job = next_job()

    with tenant(organization_id):
        while job := next_job():
            start(organization_id, keep_working, job)


def start(organization_id: int, work: Callable[..., None], *arguments: Any) -> None:
    def run() -> None:
        with tenant(organization_id):
            try:
                work(*arguments)
            except Exception:  # its lease lapses, and the sweep finds it
                log.exception("outbox_thread_failed")
            finally:
                connection.close()

    # Not a daemon: a worker that is told to stop lets its requests finish.
    threading.Thread(target=run, name=NAME, daemon=False).start()
