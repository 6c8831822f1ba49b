"""/healthz: whether the database, the broker, the workers and the models are ready."""

import contextlib

import redis
from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from config.ops.heartbeats import HEARTBEAT_KEY, OUTBOX_HEARTBEAT_KEY, broker
from retrieval.encoders.conversion import is_installed


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    checks = {"database": False, "broker": False, "reply_worker": False}
    # Reported and not required: an installation with no webhook and no channel can do without it.
    optional = {"outbox_worker": False}
    with contextlib.suppress(DatabaseError), connection.cursor() as cursor:
        cursor.execute("SELECT 1")
        checks["database"] = True
    with contextlib.suppress(redis.RedisError):
        checks["reply_worker"] = bool(broker().exists(HEARTBEAT_KEY))
        optional["outbox_worker"] = bool(broker().exists(OUTBOX_HEARTBEAT_KEY))
        checks["broker"] = True
    checks["models"] = all(map(is_installed, [settings.EMBEDDING_MODEL, settings.RERANKER_MODEL]))
    return JsonResponse(checks | optional, status=200 if all(checks.values()) else 503)
