"""Sends Celery tasks and live events once the transaction commits, from a background thread.

A slow or dead broker thus never delays or fails a request. Any of them may be lost: the work
itself is recorded in PostgreSQL, where the periodic sweeps find it.
"""

import asyncio
import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any

import structlog
from celery import current_app
from channels.layers import get_channel_layer
from django.db import transaction
from kombu import Connection

log = structlog.get_logger(__name__)

GATHER_SECONDS = 0.05

_sender = ThreadPoolExecutor(max_workers=1, thread_name_prefix="after-commit")
_room = threading.Semaphore(5000)
# The sender thread's own, so that the channel layer keeps one connection open.
_loop = asyncio.new_event_loop()
_gathered: dict[str, list[dict[str, Any]]] = {}
_gathering = threading.Lock()


def enqueue(task: str, *arguments: Any, at: datetime | None = None) -> None:
    def send() -> None:
        with current_app.producer_or_acquire() as producer:
            _connect_or_fail(producer.connection)
            current_app.send_task(task, arguments, eta=at, producer=producer)

    _after_commit(send)


def broadcast(group: str, event: dict[str, Any]) -> None:
    _after_commit(lambda: _group_send(group, event))


def broadcast_together(group: str, event: dict[str, Any]) -> None:
    """With the group's other events of the same moment, as `{"type": "several", "events": []}`."""

    def gather() -> None:
        with _gathering:
            if group in _gathered:
                _gathered[group].append(event)
            elif _room.acquire(blocking=False):
                _gathered[group] = [event]
                _sender.submit(_deliver_gathered, group, time.monotonic() + GATHER_SECONDS)

    transaction.on_commit(gather, robust=True)


def _deliver_gathered(group: str, due: float) -> None:
    time.sleep(max(0, due - time.monotonic()))
    with _gathering:
        events = _gathered.pop(group)
    _deliver(lambda: _group_send(group, {"type": "several", "events": events}))


def _group_send(group: str, event: dict[str, Any]) -> None:
    _loop.run_until_complete(get_channel_layer().group_send(group, event))


def _connect_or_fail(connection: Connection) -> None:
    # Left alone, kombu would keep trying for seconds while later tasks queue up.
    connection.ensure_connection(max_retries=0)


def _after_commit(send: Callable[[], object]) -> None:
    context = contextvars.copy_context()  # carries the request id into the task

    def dispatch() -> None:
        if _room.acquire(blocking=False):
            _sender.submit(context.run, _deliver, send)

    transaction.on_commit(dispatch, robust=True)


def _deliver(send: Callable[[], object]) -> None:
    try:
        try:
            send()
        except Exception:
            send()  # a connection kept from before the broker restarted fails once
    except Exception as error:
        log.warning("not_sent_after_commit", error_type=type(error).__name__)
    finally:
        _room.release()
