import time

from retrieval.ingestion.work import work_on
from retrieval.models import Document, Revision

WAIT_SECONDS = 0.2


def finish_now(document: Document) -> None:
    """Does the document's steps in this process. The worker may take some of them meanwhile."""
    unfinished = Revision.objects.filter(document=document, work_due_at__isnull=False)
    while revision_id := unfinished.values_list("id", flat=True).first():
        if not work_on(revision_id):
            time.sleep(WAIT_SECONDS)
    document.refresh_from_db()
