"""Workers that are ready keep a key alive in the broker, for /healthz and the doctor to read."""

import contextlib
import functools
import os
import threading
import time
from collections.abc import Callable
from typing import Any

import redis
import structlog
from celery import signals
from django.conf import settings

log = structlog.get_logger(__name__)

HEARTBEAT_KEY = "balcao:reply-worker"
OUTBOX_HEARTBEAT_KEY = "balcao:outbox-worker"
HEARTBEAT_SECONDS = 2


@functools.cache
def broker() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2)


def announce_reply_worker() -> None:
    """Has this worker load its models before it takes tasks, and then keep up a heartbeat."""
    signals.worker_init.connect(_load_models)
    start_once_ready("heartbeat", _beat_forever, HEARTBEAT_KEY)


def announce_outbox_worker() -> None:
    start_once_ready("heartbeat", _beat_forever, OUTBOX_HEARTBEAT_KEY)


def _load_models(**kwargs: Any) -> None:
    try:
        from agents.replies.attempt import warm_up

        warm_up()
    except Exception:
        # Celery would swallow it, and the worker would look ready while failing every reply.
        log.exception("models_did_not_load")
        os._exit(1)


def start_once_ready(name: str, target: Callable[..., None], *arguments: Any) -> None:
    """On a thread of its own, when this worker begins to take tasks."""

    def start(**kwargs: Any) -> None:
        threading.Thread(target=target, args=arguments, name=name, daemon=True).start()

    signals.worker_ready.connect(start, weak=False)


def _beat_forever(key: str) -> None:
    while True:
        with contextlib.suppress(redis.RedisError):
            broker().set(key, 1, ex=HEARTBEAT_SECONDS * 4)
        time.sleep(HEARTBEAT_SECONDS)
