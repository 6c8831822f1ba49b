"""The attachments that await their text. PostgreSQL is the queue, and a worker takes a lease."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError
from django.db.models import F
from django.utils import timezone

from inbox.models import Attachment
from tenants.postgres.functions import across_tenants
from tenants.postgres.pool import release_connection
from tenants.scope import tenant

LEASE = timedelta(seconds=30)
RENEWAL_SECONDS = 10


def due_attachments(*, speech: bool) -> list[tuple[int, ...]]:
    """Each as its organization's id and its own."""
    return list(across_tenants("attachments_to_read", timezone.now(), speech))


def claim(attachment_id: int) -> Attachment | None:
    """The number of attempts tells this lease from a later one."""
    now = timezone.now()
    due = Attachment.objects.filter(id=attachment_id, text_due_at__lte=now)
    attachment = due.select_related("organization", "message__conversation").first()
    if attachment is None:
        return None
    unclaimed = due.filter(text_attempts=attachment.text_attempts)
    if not unclaimed.update(text_due_at=now + LEASE, text_attempts=F("text_attempts") + 1):
        return None
    attachment.text_attempts += 1
    return attachment


@contextmanager
def renewed(attachment: Attachment) -> Iterator[None]:
    done = threading.Event()
    held = Attachment.objects.filter(
        id=attachment.pk, text_attempts=attachment.text_attempts, text_due_at__isnull=False
    )

    def renew() -> None:
        while not done.wait(RENEWAL_SECONDS):
            with tenant(attachment.organization_id), suppress(DatabaseError):
                held.update(text_due_at=timezone.now() + LEASE)
            release_connection()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
