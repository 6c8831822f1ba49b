"""What lets one process be several workers and beat, and hold Django and the models once."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import structlog
from celery.beat import Service
from celery.concurrency.base import apply_target
from celery.concurrency.thread import ApplyResult, TaskPool
from django.conf import settings
from django.db import connection

from config.celery import app

log = structlog.get_logger(__name__)

BACKGROUND_THREADS = 8
# These only claim work: each external request runs on a thread of its own.
OUTBOX_THREADS = 4
BEAT_RESTART_SECONDS = 1


def threads_by_queue() -> dict[str, int]:
    return {
        "replies": settings.REPLY_THREADS,
        "outbox": OUTBOX_THREADS,
        "background": BACKGROUND_THREADS,
    }


class PoolPerQueue(TaskPool):
    """Each queue has threads of its own, so that no reply waits behind a document."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.executors = {
            queue: ThreadPoolExecutor(threads, queue)
            for queue, threads in threads_by_queue().items()
        }

    def on_apply(
        self,
        target: Any,
        args: Any = None,
        kwargs: Any = None,
        callback: Any = None,
        accept_callback: Any = None,
        **unused: Any,
    ) -> ApplyResult:
        task_name = args[0]
        executor = self.executors[app.amqp.router.route({}, task_name)["queue"].name]
        return ApplyResult(
            executor.submit(apply_target, target, args, kwargs, callback, accept_callback)
        )

    def on_stop(self) -> None:
        # All are emptied before any is waited for. The sweeps find again what is dropped.
        for waits in (False, True):
            for executor in self.executors.values():
                executor.shutdown(wait=waits, cancel_futures=True)
        super().on_stop()


def run_beat() -> None:
    """Celery's own embedded beat is another process, or a thread that one error ends for good."""
    while True:
        try:
            Service(app, scheduler_cls=app.conf.beat_scheduler, remote_control=False).start()
        except Exception:
            log.exception("beat_stopped")
        connection.close()
        time.sleep(BEAT_RESTART_SECONDS)
