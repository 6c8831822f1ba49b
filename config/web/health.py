"""/healthz: whether the database, the broker, the workers and the models are ready."""

import contextlib
import threading
import time
from collections.abc import Callable

import redis
from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from config.ops.heartbeats import HEARTBEAT_KEY, OUTBOX_HEARTBEAT_KEY, broker
from retrieval.encoders.conversion import is_installed
from tenants.lib import disk

PATIENCE_SECONDS = 2
# Or the requests that queued behind one slow failure would each wait for another.
FAILURE_STANDS_SECONDS = 0.5

Passed = set[str]


class Attempt(threading.Thread):
    """A frozen server keeps its sockets open and says nothing, so no socket timeout ends this."""

    def __init__(self, check: Callable[[], Passed]) -> None:
        super().__init__(name="health-check", daemon=True)
        self._check, self._deadline = check, time.monotonic() + PATIENCE_SECONDS
        self._passed: Passed = set()
        self._stands_until = 0.0

    def run(self) -> None:
        self._passed = self._check()
        if not self._passed:
            self._stands_until = time.monotonic() + FAILURE_STANDS_SECONDS

    def stands(self) -> bool:
        return self.is_alive() or time.monotonic() < self._stands_until

    def passed(self) -> Passed:
        self.join(self._deadline - time.monotonic())
        return self._passed


class Probe:
    """One attempt at a time. Requests share it, and do not wait for one that is overdue."""

    def __init__(self, check: Callable[[], Passed]) -> None:
        self._check, self._lock = check, threading.Lock()
        self._attempt: Attempt | None = None

    def attempt(self) -> Attempt:
        with self._lock:
            if self._attempt is None or not self._attempt.stands():
                self._attempt = Attempt(self._check)
                self._attempt.start()
            return self._attempt


def _ask_database() -> Passed:
    with contextlib.suppress(Error), contextlib.closing(connection), connection.cursor() as cursor:
        cursor.execute("SELECT 1")
        return {"database"}
    return set()


def _ask_broker() -> Passed:
    keys = {"reply_worker": HEARTBEAT_KEY, "outbox_worker": OUTBOX_HEARTBEAT_KEY}
    with contextlib.suppress(redis.RedisError):
        return {"broker", *(name for name, key in keys.items() if broker().exists(key))}
    return set()


PROBES = Probe(_ask_database), Probe(_ask_broker)


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    attempts = [probe.attempt() for probe in PROBES]
    passed = {name for attempt in attempts for name in attempt.passed()}
    checks = {name: name in passed for name in ("database", "broker", "reply_worker")}
    checks["models"] = all(map(is_installed, [settings.EMBEDDING_MODEL, settings.RERANKER_MODEL]))
    # Reported and not required: pages can be read on a full disk, and an installation with no
    # webhook and no channel can do without that worker.
    optional = {
        "outbox_worker": "outbox_worker" in passed,
        "disk": disk.free_bytes(settings.HOME.path) >= disk.KEPT_FROM_FILES,
    }
    return JsonResponse(checks | optional, status=200 if all(checks.values()) else 503)
