"""Records which documents Google should hold. The background worker makes it so."""

from collections.abc import Collection
from typing import Any

import structlog
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from retrieval.models import Document, RemoteCopy, RemoteStore, Status
from retrieval.revisions import wake_worker
from tenants.models import Organization, RagBackend

log = structlog.get_logger(__name__)


def refresh(document: Document) -> None:
    """For a locked document whose text or audience changed. The caller saves it."""
    withdraw(document)
    remote = Organization.objects.filter(rag_backend=RagBackend.GOOGLE_FILE_SEARCH)
    is_searched = document.live_id and document.is_published
    if is_searched and remote.filter(id=document.organization_id).exists():
        RemoteCopy.objects.create(
            organization_id=document.organization_id,
            document=document,
            work_due_at=timezone.now(),
        )
        if document.status == Status.READY:
            document.status = Status.PROCESSING
        wake_worker()


def withdraw(document: Document) -> None:
    _withdraw(RemoteCopy.objects.filter(document=document))


def settle(document: Document) -> None:
    """Marks a locked document ready, unless it has failed or a newer revision is on its way."""
    is_current = not document.revisions.filter(work_due_at__isnull=False).exists()
    failed_remotely = document.problem and document.problem["code"] == "file_search_failed"
    if is_current and (document.status == Status.PROCESSING or failed_remotely):
        document.status, document.problem = Status.READY, None


def is_searchable(organization: Organization) -> bool:
    """Search stays local while any upload is under way, so that no document is ever missing."""
    filling = RemoteCopy.objects.filter(
        organization=organization, document__isnull=False, work_due_at__isnull=False
    )
    return RemoteStore.objects.filter(organization=organization).exists() and not filling.exists()


@transaction.atomic
def forget_store(name: str) -> None:
    """For a store that is lost. What it held is uploaded again, to a new one."""
    log.warning("file_search_store_lost", store=name)
    RemoteStore.objects.filter(name=name).delete()
    RemoteCopy.objects.filter(operation__startswith=f"{name}/").update(
        operation="", name="", work_due_at=timezone.now()
    )
    wake_worker()


def follow_settings(organization: Organization, changed: Collection[str], **kwargs: Any) -> None:
    if "rag_backend" not in changed:
        return
    documents = Document.objects.filter(organization=organization, live__isnull=False)
    for document in documents.select_for_update().order_by("id"):
        settle(document)
        refresh(document)
        document.save()


def _withdraw(copies: QuerySet[RemoteCopy]) -> None:
    if copies.update(document=None, work_due_at=timezone.now(), failures=0):
        wake_worker()
