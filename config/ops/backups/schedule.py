"""Starts `balcao backup --if-due` when there is work for it. A child gives its memory back."""

import subprocess
import sys
import threading
from datetime import timedelta

import structlog
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection
from django.utils import timezone

from config.models import ErasureEntry
from config.ops.backups import status
from config.ops.backups.status import Status
from tenants.postgres.roles import OWNER

log = structlog.get_logger(__name__)

COMMAND = [sys.executable, "-P", "-m", "config", "backup", "--if-due"]
RETRY_AFTER = timedelta(minutes=30)

_running = threading.Lock()


def is_kept_here() -> bool:
    """Under Compose the workers lack the owner's password, and a service of its own keeps it."""
    return bool(settings.BACKUP_PLAN) and OWNER in settings.DATABASES


def keep() -> None:
    """Returns when the child has ended, or at once if there is nothing to do."""
    if not _running.acquire(blocking=False):
        return
    try:
        if _has_work():
            connection.close()  # the child may take hours
            _run_child()
    except DatabaseError:
        log.exception("backup_schedule_failed")
    finally:
        _running.release()
        connection.close()


def _has_work() -> bool:
    now = Status.read()
    if now.failure and timezone.now() < now.failure.at + RETRY_AFTER:
        return False
    return now.is_due or bool(now.failure) or ErasureEntry.objects.filter(is_copied=False).exists()


def _run_child() -> None:
    began_at = timezone.now()
    child = subprocess.run(COMMAND, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if not child.returncode:
        if child.stdout:
            log.info("backup_made", said=(child.stdout + child.stderr).strip())
        return
    failure = Status.read().failure
    if failure and failure.at >= began_at:
        cause = failure.text
    else:  # it could not note it itself
        last_words = child.stderr.strip().rpartition("\n")[2].removeprefix("CommandError: ")
        is_killed = child.returncode < 0
        cause = f"it was ended by signal {-child.returncode}" if is_killed else last_words
        status.note_failure(cause, DEFAULT_DB_ALIAS)
    log.error("backup_failed", cause=cause)
