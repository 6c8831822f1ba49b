import os
import time
from collections.abc import Callable
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django_celery_beat.models import PeriodicTask
from redis import RedisError

from config.celery import app
from config.ops.doctor.findings import Findings, first_line, ok, problem, warning
from config.ops.heartbeats import HEARTBEAT_KEY, OUTBOX_HEARTBEAT_KEY, broker

OLDEST_BROKER = 6
PATIENCE_SECONDS = 3
# Beat saves its schedule when it starts, and then only every three minutes.
BEAT_SILENCE = timedelta(minutes=4)
START = "Start `balcao up`, or `balcao {}`."


def broker_() -> Findings:
    try:
        info = broker().info("server")
    except (RedisError, ValueError) as error:
        how = (
            "Check the server and REDIS_URL." if os.environ.get("REDIS_URL") else "Run `balcao up`."
        )
        yield problem("broker", f"{first_line(error)}. {how}")
        return
    kind = "valkey" if "valkey_version" in info else "redis"
    version = str(info[f"{kind}_version"])
    if int(version.partition(".")[0]) < OLDEST_BROKER:
        yield problem("broker", f"{kind.title()} {version} is too old. Use Valkey 8 or later.")
    else:
        yield ok("broker", f"{kind.title()} {version}")


def workers() -> Findings:
    if broker().exists(HEARTBEAT_KEY):
        yield ok("workers", "A reply worker is ready")
    else:
        yield problem("workers", f"No reply worker is ready. {START.format('worker replies')}")
    if _background_takes_a_task():
        yield ok("workers", "A background worker takes tasks")
    else:
        how = START.format("worker background")
        yield problem("workers", f"No background worker takes tasks, so documents wait. {how}")
    if broker().exists(OUTBOX_HEARTBEAT_KEY):
        yield ok("workers", "An outbox worker is ready")
    else:
        how = START.format("worker outbox")
        yield warning("workers", f"No outbox worker, so channels and webhooks wait. {how}")


def beat() -> Findings:
    def saved_lately() -> bool:
        since = timezone.now() - BEAT_SILENCE
        return PeriodicTask.objects.filter(
            Q(last_run_at__gt=since) | Q(date_changed__gt=since)
        ).exists()

    if _comes_true(saved_lately):
        yield ok("beat", "Seen in the last four minutes")
    else:
        yield problem(
            "beat", f"Not seen for four minutes, so no sweep runs. {START.format('beat')}"
        )


def _background_takes_a_task() -> bool:
    # One of Celery's own, which only returns its arguments.
    app.send_task("celery.accumulate", queue="background", expires=60)
    return _comes_true(lambda: not broker().exists("background"))


def _comes_true(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
