"""Workers that are ready keep a key alive in the broker, for /healthz and the doctor to read."""

import contextlib
import functools
import os
import threading
import time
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
    _beat_once_ready(HEARTBEAT_KEY)


def announce_outbox_worker() -> None:
    _beat_once_ready(OUTBOX_HEARTBEAT_KEY)


def _load_models(**kwargs: Any) -> None:
    try:
        from agents.replies.attempt import warm_up

        warm_up()
    except Exception:
        # Celery would swallow it, and the worker would look ready while failing every reply.
        log.exception("models_did_not_load")
        os._exit(1)


def _beat_once_ready(key: str) -> None:
    def start(**kwargs: Any) -> None:
        threading.Thread(target=_beat_forever, args=[key], name="heartbeat", daemon=True).start()

    signals.worker_ready.connect(start, weak=False)


def _beat_forever(key: str) -> None:
    while True:
        with contextlib.suppress(redis.RedisError):
            broker().set(key, 1, ex=HEARTBEAT_SECONDS * 4)
        time.sleep(HEARTBEAT_SECONDS)
