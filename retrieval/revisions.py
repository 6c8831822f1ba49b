"""A revision goes live in one row's update, and is retired in another."""

import functools
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from audit.trail import SYSTEM, apply_changes, record
from retrieval.models import Document, Revision, Status
from tenants.lib.after_commit import enqueue


def wake_worker() -> None:
    enqueue("retrieval.tasks.process_documents")


def retire(revisions: QuerySet[Revision]) -> None:
    """Their files go now. Their passages, which search no longer reads, go in the background."""
    names = list(revisions.values_list("file", flat=True))
    revisions.update(
        document=None, text="", edited_text="", scans={}, work_due_at=timezone.now(), failures=0
    )
    for name in names:
        transaction.on_commit(functools.partial(default_storage.delete, name), robust=True)
    if names:
        wake_worker()


def lock_document_of(revision: Revision) -> Document | None:
    """None if the document was deleted or replaced while this revision was worked on."""
    document = Document.objects.select_for_update().filter(id=revision.document_id or 0).first()
    return document if document and document.revisions.filter(id=revision.pk).exists() else None


def widen_audience(document: Document, revision: Revision) -> None:
    """Gives a locked document the readers that waited for this revision. The caller saves it."""
    revision.refresh_from_db(fields=["audience"])  # it may have changed until the lock was taken
    if changes := apply_changes(document, revision.audience):
        record("document.changed", document, actor=SYSTEM, changes=changes)
    Revision.objects.filter(id=revision.pk).update(audience={})


def fail(revision: Revision, problem: dict[str, Any]) -> None:
    """An earlier revision stays live: a bad replacement loses nothing."""
    if document := lock_document_of(revision):
        document.status, document.problem = Status.FAILED, problem
        document.save()
        retire(document.revisions.filter(id=revision.pk))
        record("document.failed", document, actor=SYSTEM, problem=problem["code"])
