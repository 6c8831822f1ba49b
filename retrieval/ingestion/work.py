"""Picks the next step from the database, so that no document depends on the broker's memory."""

from datetime import timedelta

import structlog
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from retrieval.ingestion.steps import advance
from retrieval.models import Revision
from retrieval.providers import cause_of
from retrieval.revisions import fail
from tenants.postgres.functions import across_tenants
from tenants.postgres.locks import try_lock
from tenants.scope import tenant

log = structlog.get_logger(__name__)

MAX_FAILURES = 3
RETRY_DELAY = timedelta(seconds=5)


def work_on_next_revision() -> bool:
    """Each organization's smallest file comes first. False if there was nothing to do."""
    for organization_id, revision_id in across_tenants("due_revisions", timezone.now()):
        with tenant(organization_id):
            if work_on(revision_id):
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
            _note_failure(revision_id, cause_of(error))
            return True


def _note_failure(revision_id: int, cause: str) -> None:
    revision = Revision.objects.defer("text").get(id=revision_id)
    revision.failures += 1
    if revision.document_id and revision.failures >= MAX_FAILURES:
        fail(revision, {"code": "indexing_failed", "params": {"cause": cause}})
    else:
        revision.work_due_at = timezone.now() + RETRY_DELAY * revision.failures
        revision.save(update_fields=["failures", "work_due_at"])
