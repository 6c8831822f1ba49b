"""Picks the next step from the database, so that no document depends on the broker's memory."""

from datetime import datetime, timedelta

import structlog
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from retrieval.ingestion.steps import advance
from retrieval.models import Revision
from retrieval.providers import cause_of, delay_asked, is_rate_limit
from retrieval.revisions import fail
from retrieval.shifts import shifts_of_one
from tenants.postgres.functions import across_tenants
from tenants.postgres.locks import try_lock
from tenants.scope import tenant

log = structlog.get_logger(__name__)

MAX_FAILURES = 3
# A rate limit passes, and is no fault of the document's.
MAX_RATE_LIMITS = 12
RETRY_DELAY = timedelta(seconds=5)
LONGEST_DELAY = timedelta(hours=1)


def work_on_next_revision() -> bool:
    """Each organization's smallest file comes first. False if there was nothing to do."""
    for organization_id, revision_id in across_tenants("due_revisions", timezone.now()):
        with tenant(organization_id), shifts_of_one.if_free() as is_free:
            if is_free and work_on(revision_id):
                return True
    return False


def work_on(revision_id: int) -> bool:
    due = Revision.objects.filter(id=revision_id, work_due_at__lte=timezone.now()).defer("text")
    with transaction.atomic():
        revision = due.first() if try_lock(f"revision:{revision_id}") else None
        if revision is None:
            return False
        try:
            with transaction.atomic():
                return advance(revision)
        except (OperationalError, InterfaceError):
            raise  # no fault of the document's: the sweep tries again
        except Exception as error:
            log.exception("document_step_failed", revision_id=revision_id)
            _note_failure(revision_id, error)
            return True


def _note_failure(revision_id: int, error: Exception) -> None:
    revision = Revision.objects.defer("text").get(id=revision_id)
    revision.failures += 1
    allowed = MAX_RATE_LIMITS if is_rate_limit(error) else MAX_FAILURES
    asked = timedelta(seconds=min(delay_asked(error), LONGEST_DELAY.total_seconds()))
    if revision.document_id and revision.failures >= allowed:
        fail(revision, {"code": "indexing_failed", "params": {"cause": cause_of(error)}})
    else:
        revision.work_due_at = timezone.now() + max(asked, RETRY_DELAY * revision.failures)
        revision.save(update_fields=["failures", "work_due_at"])
    if asked:
        _hold_back_documents(timezone.now() + asked)


def _hold_back_documents(until: datetime) -> None:
    """The organization's other documents would meet the same limit, and prolong it."""
    waiting = Revision.objects.filter(document__isnull=False, work_due_at__lt=until)
    idle = waiting.select_for_update(skip_locked=True, no_key=True).values("id")
    Revision.objects.filter(id__in=idle).update(work_due_at=until)
