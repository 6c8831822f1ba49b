import time
from dataclasses import replace
from typing import Any

from django.db import connection

from audit.trail import SYSTEM
from retrieval.actions import Upload, put_document
from retrieval.ingestion.steps import advance
from retrieval.ingestion.work import work_on
from retrieval.models import Document, Revision
from tenants.models import Organization

WAIT_SECONDS = 0.2


def finish_now(document: Document) -> None:
    """Does the document's steps in this process. The worker may take some of them meanwhile."""
    unfinished = Revision.objects.filter(document=document, work_due_at__isnull=False)
    while revision_id := unfinished.values_list("id", flat=True).first():
        if not work_on(revision_id):
            time.sleep(WAIT_SECONDS)
    document.refresh_from_db()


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
    unfinished = Revision.objects.filter(document=document, work_due_at__isnull=False)
    while revision := unfinished.defer("text").first():
        if not advance(revision):
            time.sleep(WAIT_SECONDS)
    document.refresh_from_db()
    return document
