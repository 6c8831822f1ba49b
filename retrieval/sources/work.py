"""A background worker's turn at one source."""

import contextlib
import time
from datetime import timedelta

import structlog
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from retrieval.models import Source, SourceStatus
from retrieval.sources import leases, steps, syncs
from retrieval.sources.outcomes import Outcome
from tenants.lib.storage import StorageUnavailable
from tenants.postgres.pool import release_connection
from tenants.scope import tenant

log = structlog.get_logger(__name__)

# A longer pause is not slept through, and one longer still is left for beat's task to find.
LONGEST_SLEEP_SECONDS = 0.5
LONGEST_COUNTDOWN_SECONDS = 60
STORAGE_RETRY = timedelta(seconds=15)


def take_turn(seconds: float) -> bool:
    """False if no source was due, or enough are being synced."""
    source = leases.claim_next()
    if source is None:
        return False
    with tenant(source.organization_id):
        with contextlib.suppress(leases.LeaseLost):
            _work_on(source, time.monotonic() + seconds)
        leases.release(source)
        syncs.wake_worker()
        if 0 < _seconds_until_due(source) <= LONGEST_COUNTDOWN_SECONDS:
            syncs.wake_worker(at=source.work_due_at)
    return True


def _work_on(source: Source, end_of_turn: float) -> None:
    while True:
        _step(source)
        wait = _seconds_until_due(source)
        is_over = time.monotonic() + wait > end_of_turn or wait > LONGEST_SLEEP_SECONDS
        if is_over or source.status != SourceStatus.SYNCING:
            return
        release_connection()
        time.sleep(wait)


def _step(source: Source) -> None:
    try:
        steps.advance(source)
    except (leases.LeaseLost, OperationalError, InterfaceError):
        raise  # if the database failed, the lease lapses and the step is done again
    except StorageUnavailable:
        with leases.holding(source):
            source.work_due_at = timezone.now() + STORAGE_RETRY
    except Exception:
        log.exception("source_step_failed", source_id=source.pk)
        with leases.holding(source):
            syncs.end(source, Outcome.INTERNAL)


def _seconds_until_due(source: Source) -> float:
    return max(((source.work_due_at or timezone.now()) - timezone.now()).total_seconds(), 0)
