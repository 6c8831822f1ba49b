"""Uploads, polls and deletes remote copies, one call to Google at a time."""

from datetime import timedelta

import structlog
from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from retrieval.file_search import service
from retrieval.file_search.copies import forget_store, settle
from retrieval.models import Document, RemoteCopy, RemoteStore, Status
from retrieval.providers import cause_of, delay_asked
from retrieval.shifts import shifts_of_one
from tenants.lib.after_commit import enqueue
from tenants.postgres.functions import across_tenants
from tenants.postgres.locks import lock, try_lock
from tenants.scope import tenant

log = structlog.get_logger(__name__)

POLL_DELAY = timedelta(seconds=2)
LONGEST_DELAY = timedelta(hours=1)
MAX_UPLOAD_FAILURES = 12  # in a row, which takes over an hour
INDEXING_DEADLINE = timedelta(hours=1)
# An upload that we gave up may still finish, and must then be deleted.
ABANDONED_UPLOAD_DEADLINE = timedelta(days=7)
REFUSALS = (400, 401, 403, 404, 413)


def sync_next_copy() -> bool:
    for organization_id, copy_id in across_tenants("due_remote_copies", timezone.now()):
        with tenant(organization_id), shifts_of_one.if_free() as is_free, transaction.atomic():
            due = RemoteCopy.objects.filter(id=copy_id, work_due_at__lte=timezone.now())
            if is_free and try_lock(f"remote copy:{copy_id}") and (copy := due.first()):
                _sync(copy)
                return True
    return False


def _sync(copy: RemoteCopy) -> None:
    try:
        _step(copy)
    except DatabaseError:
        raise
    except service.StoreLost as lost:
        forget_store(lost.store)
        _retry(copy, lost)
    except Exception as error:  # the SDK's, its HTTP client's and JSON's share no base
        log.warning("file_search_sync_failed", copy_id=copy.pk, cause=cause_of(error))
        _retry(copy, error)


def _retry(copy: RemoteCopy, error: Exception) -> None:
    is_final = isinstance(error, service.UploadRejected)
    is_hopeless = getattr(error, "code", None) in REFUSALS or copy.failures >= MAX_UPLOAD_FAILURES
    # A deletion is never given up: the text would stay with Google.
    if is_final or (copy.document_id and is_hopeless):
        _give_up(copy, cause_of(error), nothing_to_delete=is_final and not copy.name)
    else:
        backoff = POLL_DELAY * 2 ** min(copy.failures, 20)
        delay = max(backoff, timedelta(seconds=delay_asked(error)))
        _come_back(copy, delay, failures=min(copy.failures + 1, 100))


def _step(copy: RemoteCopy) -> None:
    if copy.document is None:
        _remove(copy)
    elif copy.operation:
        _poll(copy)
    else:
        operation, name = service.upload(_store_of(copy.organization_id), copy.document)
        _row(copy).update(operation=operation, name=name, sent_at=timezone.now(), failures=0)


def _remove(copy: RemoteCopy) -> None:
    if copy.name:
        service.delete(copy.name)
    elif copy.operation:  # only it can tell the name
        if timezone.now() - copy.sent_at < ABANDONED_UPLOAD_DEADLINE:
            _poll(copy)
            return
        log.warning("file_search_upload_forgotten", operation=copy.operation)
    copy.delete()


def _poll(copy: RemoteCopy) -> None:
    waited = timezone.now() - copy.sent_at
    if name := service.uploaded_name(copy.operation, copy.name):
        _finish(copy, name)
    elif copy.document_id and waited > INDEXING_DEADLINE:
        _give_up(copy, "timeout", nothing_to_delete=False)
    else:
        _come_back(copy, max(POLL_DELAY, waited / 10), failures=0)


def _finish(copy: RemoteCopy, name: str) -> None:
    document = _lock_document(copy)
    _row(copy).update(name=name)
    if document:
        _row(copy).update(work_due_at=None)
        settle(document)
        document.save()


def _give_up(copy: RemoteCopy, cause: str, *, nothing_to_delete: bool) -> None:
    if document := _lock_document(copy):
        document.status = Status.FAILED
        document.problem = {"code": "file_search_failed", "params": {"cause": cause}}
        document.save()
    if nothing_to_delete:
        _row(copy).delete()
    else:
        _row(copy).update(document=None, failures=0)


def _store_of(organization_id: int) -> str:
    stores = RemoteStore.objects.filter(organization_id=organization_id)
    if not stores.exists():
        lock(f"remote store:{organization_id}")
    store = stores.first() or RemoteStore.objects.create(
        organization_id=organization_id, name=service.create_store(organization_id)
    )
    return store.name


def _lock_document(copy: RemoteCopy) -> Document | None:
    """None if the copy was withdrawn while Google was being called."""
    document = Document.objects.select_for_update().filter(id=copy.document_id or 0).first()
    return document if document and _row(copy).filter(document=document).exists() else None


def _come_back(copy: RemoteCopy, delay: timedelta, **changes: int) -> None:
    due = timezone.now() + min(delay, LONGEST_DELAY)
    _row(copy).update(work_due_at=due, **changes)
    if delay == POLL_DELAY:  # longer waits are left to beat's sweep
        enqueue("retrieval.tasks.process_documents", at=due)


def _row(copy: RemoteCopy) -> QuerySet[RemoteCopy]:
    """Empty if its store was lost meanwhile, and the copy has started over."""
    return RemoteCopy.objects.filter(id=copy.pk, operation=copy.operation)
