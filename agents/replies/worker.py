"""A reply worker's one dispatcher, from its first task until it shuts down."""

import threading
from typing import Any

from celery import signals
from django.conf import settings

from agents.replies.attempt import attempt_reply
from agents.replies.dispatcher import Dispatcher

_starting = threading.Lock()
_dispatcher: Dispatcher | None = None


def dispatcher() -> Dispatcher:
    global _dispatcher
    with _starting:
        _dispatcher = _dispatcher or Dispatcher(attempt_reply, settings.REPLY_THREADS)
        return _dispatcher


@signals.worker_shutting_down.connect
def _start_no_more(**kwargs: Any) -> None:
    dispatcher().stop()


@signals.worker_shutdown.connect
def _finish_attempts(**kwargs: Any) -> None:
    dispatcher().join()
