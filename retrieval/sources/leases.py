"""One worker at a time syncs a source, and only a few sources are synced at a time."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from retrieval.models import Source, SourceStatus
from retrieval.sources import syncs
from tenants.postgres.functions import across_tenants
from tenants.postgres.locks import lock
from tenants.scope import tenant

# Longer than a request and the reading of its page can take together.
LEASE_SECONDS = 60
# Half of a background worker's threads, so that slow websites never hold documents up.
AT_ONCE = 2


class LeaseLost(Exception):
    """The source was paused, changed or deleted, or another worker has it now."""


def claim_next() -> Source | None:
    with transaction.atomic():
        lock("claiming sources")
        for organization_id, source_id in across_tenants("due_sources", timezone.now(), AT_ONCE):
            with tenant(organization_id):
                due = Source.objects.filter(id=source_id, work_due_at__lte=timezone.now())
                if source := due.select_for_update(skip_locked=True, no_key=True).first():
                    if source.status != SourceStatus.SYNCING:
                        syncs.begin(source)
                    source.lease_token, source.lease_until = uuid.uuid4(), _expiry()
                    source.save()
                    return source
    return None


@contextmanager
def holding(source: Source) -> Iterator[None]:
    """A transaction in which the source is locked and up to date. It is saved at the end."""
    with transaction.atomic():
        ours = Source.objects.filter(lease_token=source.lease_token).select_for_update(no_key=True)
        try:
            source.refresh_from_db(from_queryset=ours)
        except Source.DoesNotExist:
            raise LeaseLost from None
        yield
        source.lease_until = _expiry()
        source.save()


def renew(source: Source, extra_seconds: int) -> None:
    ours = Source.objects.filter(id=source.pk, lease_token=source.lease_token)
    ours.update(lease_until=_expiry() + timedelta(seconds=extra_seconds))


def release(source: Source) -> None:
    """`lease_until` then says when its last turn ended, which decides whose turn is next."""
    ours = Source.objects.filter(id=source.pk, lease_token=source.lease_token)
    ours.update(lease_token=None, lease_until=timezone.now())


def revoke(source: Source) -> None:
    """For a locked source, which the caller saves. A step under way will store nothing."""
    source.lease_token, source.lease_until = None, timezone.now()


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=LEASE_SECONDS)
