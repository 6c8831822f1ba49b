import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.db import connection, transaction

from audit.trail import SYSTEM, record
from retrieval.actions import Upload, put_document
from retrieval.ingestion.steps import advance
from retrieval.ingestion.work import work_on
from retrieval.models import Document, Revision
from tenants.models import Organization

WAIT_SECONDS = 0.2


def finish_now(document: Document) -> None:
    """Does the document's steps in this process. The worker may take some of them meanwhile."""
    _finish(document, lambda revision: work_on(revision.pk))


def ingest_now(organization: Organization, upload: Upload, **audience: Any) -> Document:
    """Adds a document and processes it. Inside a transaction, its external id must be new."""
    if not connection.in_atomic_block:
        document = put_document(organization, upload, actor=SYSTEM, **audience)
        finish_now(document)
        return document
    # No one else can see these rows, and the usual locks, on the external id and the revision,
    # would pile up until the transaction ends: a few thousand fill the server's lock table.
    document = put_document(organization, replace(upload, external_id=""), actor=SYSTEM, **audience)
    Document.objects.filter(id=document.pk).update(external_id=upload.external_id)
    _finish(document, advance)
    return document


@transaction.atomic
def discard_unread(document: Document) -> None:
    """Takes back a new document whose file failed, and so has no revision left."""
    record("document.deleted", document, actor=SYSTEM)
    document.delete()


def _finish(document: Document, take_step: Callable[[Revision], bool]) -> None:
    unfinished = Revision.objects.filter(document=document, work_due_at__isnull=False)
    while revision := unfinished.defer("text").first():
        if not take_step(revision):
            time.sleep(WAIT_SECONDS)
    document.refresh_from_db()
