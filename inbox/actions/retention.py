"""The daily sweep: archive what has gone quiet, delete what has stayed archived."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.models import Contact, Conversation
from tenants.access import each_organization
from tenants.models import Organization
from tenants.scope import tenant

BATCH = 200


@dataclass(frozen=True)
class Swept:
    archived: int
    deleted: int


def sweep_all(*, dry_run: bool = False) -> Iterator[tuple[Organization, Swept]]:
    for organization in each_organization():
        with tenant(organization.pk):
            swept = sweep(organization, dry_run=dry_run)
        yield organization, swept


def sweep(organization: Organization, *, dry_run: bool = False) -> Swept:
    now = timezone.now()
    conversations = Conversation.objects.filter(organization=organization)
    expired = conversations.filter(
        archived_at__lt=now - timedelta(days=organization.inbox_retention_grace_days)
    )
    quiet = conversations.filter(
        archived_at=None,
        last_message_at__lt=now - timedelta(days=organization.inbox_retention_days),
    )
    if dry_run:
        return Swept(archived=quiet.count(), deleted=expired.count())
    # Deleting comes first, so that one sweep never does both to the same conversation.
    deleted = sum(iter(lambda: _delete_batch(expired), 0))
    swept = Swept(archived=sum(iter(lambda: _archive_batch(quiet), 0)), deleted=deleted)
    record("retention.swept", organization, actor=SYSTEM, **asdict(swept))
    return swept


@transaction.atomic
def _archive_batch(quiet: QuerySet[Conversation]) -> int:
    # The lock rechecks the filter, so a customer who has just written is left alone.
    batch = list(quiet.select_for_update(no_key=True, skip_locked=True)[:BATCH])
    for conversation in batch:
        state.stop_ai(conversation)
        conversation.archived_at = timezone.now()
        state.save_and_announce(conversation)
    return len(batch)


@transaction.atomic
def _delete_batch(expired: QuerySet[Conversation]) -> int:
    batch = dict(expired.values_list("id", "contact_id")[:BATCH])
    contacts = Contact.objects.filter(id__in=batch.values())
    # Intake locks the contact too, so nobody is deleted while their new message is being stored.
    list(contacts.select_for_update().order_by("id"))
    expired.filter(id__in=batch).delete()
    contacts.filter(conversations=None).delete()
    return len(batch)
