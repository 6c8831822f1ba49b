"""The daily sweep: archive what has gone quiet, delete what has stayed archived.

Each batch is a transaction with its own audit event, so the sweep can be killed and run again.
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

import structlog
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import ngettext

from audit.expiry import expire_events
from audit.models import AIInteraction
from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.models import Arrival, Contact, Conversation
from inbox.privacy.deletion import (
    atomic_despite_deadlocks,
    delete_abandoned_files,
    delete_for_good,
    lock_contacts,
)
from tenants.access import each_organization
from tenants.models import Organization
from tenants.scope import tenant

log = structlog.get_logger(__name__)

BATCH = 200

# Lets other apps hand in old rows that belong to no conversation, and so are not deleted with one.
# A receiver gets `organization` and `before`, and returns a queryset of its rows from before then.
collect_expired_rows = Signal()


@dataclass(frozen=True)
class Swept:
    archived: int
    deleted: int
    queries: int = 0
    contacts: int = 0  # those who had no conversation


def sweep_all(*, dry_run: bool = False) -> Iterator[tuple[Organization, Swept]]:
    """One organization's fault holds no other back. It is raised at the end."""
    faults = []
    for organization in each_organization():
        try:
            with tenant(organization.pk):
                swept = sweep(organization, dry_run=dry_run)
        except Exception as error:
            log.exception("retention_failed", organization_id=organization.pk)
            faults.append(error)
        else:
            yield organization, swept
    if faults:
        raise faults[0]


def sweep(organization: Organization, *, dry_run: bool = False) -> Swept:
    cutoff = _days_ago(organization.inbox_retention_days)
    expired = _expired(organization, organization.inbox_retention_grace_days)
    quiet, others = _quiet(organization, cutoff), _without_conversation(organization, cutoff)
    silent = _never_wrote(organization, cutoff)
    if dry_run:
        queries = sum(rows.count() for rows in others)
        return Swept(quiet.count(), expired.count(), queries, silent.count())
    # Deleting comes first, so that one sweep never does both to the same conversation.
    try:
        deleted = _in_batches(lambda: _delete_batch(organization, expired))
    finally:
        archived = _in_batches(lambda: _archive_batch(organization, quiet))
    contacts = _in_batches(lambda: _delete_contacts(organization, silent))
    swept = Swept(archived, deleted, sum(map(_delete_all, others)), contacts)
    delete_abandoned_files(organization.pk)
    expire_events()
    record("retention.swept", organization, actor=SYSTEM, **asdict(swept))
    return swept


def warn_of_shorter_periods(
    organization: Organization, values: dict[str, Any], **kwargs: Any
) -> list[str]:
    warnings = []
    days = values.get("inbox_retention_days", organization.inbox_retention_days)
    if days < organization.inbox_retention_days:
        count = _quiet(organization, _days_ago(days)).count()
        warning = ngettext(
            "With this period, the next daily sweep archives %(count)d conversation.",
            "With this period, the next daily sweep archives %(count)d conversations.",
            count,
        )
        warnings.append(warning % {"count": count})
        if count := _never_wrote(organization, _days_ago(days)).count():
            warning = ngettext(
                "It also deletes %(count)d contact who has no conversation.",
                "It also deletes %(count)d contacts who have no conversation.",
                count,
            )
            warnings.append(warning % {"count": count})
    grace = values.get("inbox_retention_grace_days", organization.inbox_retention_grace_days)
    if grace < organization.inbox_retention_grace_days:
        count = _expired(organization, grace).count()
        warning = ngettext(
            "The next daily sweep deletes %(count)d archived conversation for good.",
            "The next daily sweep deletes %(count)d archived conversations for good.",
            count,
        )
        warnings.append(warning % {"count": count})
    return warnings


def _days_ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)


def _quiet(organization: Organization, cutoff: datetime) -> QuerySet[Conversation]:
    current = Conversation.objects.filter(organization=organization, archived_at=None)
    return current.filter(last_message_at__lt=cutoff, legal_hold=False).exclude(
        restored_at__gte=cutoff
    )


def _expired(organization: Organization, grace_days: int) -> QuerySet[Conversation]:
    return Conversation.objects.filter(
        organization=organization, archived_at__lt=_days_ago(grace_days), legal_hold=False
    )


def _never_wrote(organization: Organization, cutoff: datetime) -> QuerySet[Contact]:
    has_written = Exists(Conversation.objects.filter(contact=OuterRef("pk")))
    return Contact.objects.filter(~has_written, organization=organization, created_at__lt=cutoff)


def _without_conversation(organization: Organization, cutoff: datetime) -> list[QuerySet[Any]]:
    queries = AIInteraction.objects.filter(
        organization=organization, conversation=None, created_at__lt=cutoff
    )
    answers: list[Any] = collect_expired_rows.send(
        Organization, organization=organization, before=cutoff
    )
    stuck = Arrival.objects.filter(organization=organization, message=None, created_at__lt=cutoff)
    return [queries, stuck, *(rows for _receiver, rows in answers if rows is not None)]


def _in_batches(batch: Callable[[], int | None]) -> int:
    """A batch returns None once nothing is left."""
    return sum(iter(batch, None))


@transaction.atomic
def _archive_batch(organization: Organization, quiet: QuerySet[Conversation]) -> int | None:
    # The lock rechecks the filter, so a customer who has just written is left alone.
    batch = list(quiet.select_for_update(no_key=True, skip_locked=True)[:BATCH])
    if not batch:
        return None
    for conversation in batch:
        state.stop_ai(conversation)
        conversation.archived_at = timezone.now()
        state.save_and_announce(conversation)
    record("retention.archived", organization, actor=SYSTEM, ids=[each.pk for each in batch])
    return len(batch)


@atomic_despite_deadlocks
def _delete_batch(organization: Organization, expired: QuerySet[Conversation]) -> int | None:
    candidates = dict(expired.values_list("id", "contact_id")[:BATCH])
    if not candidates:
        return None
    lock_contacts(candidates.values())
    # Checked again under the lock: an admin may just have restored one, or put it on hold.
    batch = list(expired.filter(id__in=candidates).select_for_update().order_by("id"))
    contacts = delete_for_good(batch)
    ids = [each.pk for each in batch]
    record("retention.deleted", organization, actor=SYSTEM, ids=ids, contacts=contacts)
    return len(batch)


@atomic_despite_deadlocks
def _delete_contacts(organization: Organization, silent: QuerySet[Contact]) -> int | None:
    candidates = list(silent.values_list("id", flat=True)[:BATCH])
    if not candidates:
        return None
    lock_contacts(candidates)
    # Checked again under the lock: one of them may just have written.
    count = silent.filter(id__in=candidates).delete()[1].get(Contact._meta.label, 0)
    record("retention.deleted", organization, actor=SYSTEM, ids=[], contacts=count)
    return count


def _delete_all(rows: QuerySet[Any]) -> int:
    count = 0
    while ids := list(rows.values_list("id", flat=True)[:BATCH]):
        rows.filter(id__in=ids).delete()
        count += len(ids)
    return count
