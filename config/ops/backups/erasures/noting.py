"""Adds each erasure to the record, in the erasure's own transaction."""

from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, transaction
from django.utils import timezone

from audit.models import Event
from config.models import ErasureEntry
from config.ops.backups.erasures import record
from config.ops.backups.erasures.record import Erasure, Row
from inbox.models import Channel, Contact, Conversation, Message
from tenants.lib.after_commit import enqueue
from tenants.scope import current_organization_id

COPYING_TASK = "config.ops.backups.tasks.keep_schedule"
# Their messages wait as arrivals, or in a mailbox, before they belong to a contact.
DELIVERING_CHANNELS = (Channel.WHATSAPP, Channel.EMAIL)


def note_erasure(
    conversations: list[Conversation],
    contact: Contact,
    site_ids: list[int] | None,
    is_repeat: bool = False,
    **kwargs: Any,
) -> None:
    if is_repeat:  # it may take only part of a contact, and a later restore would take all
        return
    delivered = Message.objects.filter(
        conversation__in=[each for each in conversations if each.channel in DELIVERING_CHANNELS]
    )
    external_ids = filter(None, delivered.values_list("external_id", flat=True))
    erasure = Erasure(
        organization_id=contact.organization_id,
        erased_at=timezone.now(),
        contact=Row(id=contact.pk, created_at=contact.created_at),
        conversations=[Row(id=each.pk, created_at=each.created_at) for each in conversations],
        site_ids=site_ids,
        merged_ids=_merged_into(contact),
        message_digests=list(map(record.digest_of, external_ids)),
    )
    ErasureEntry.objects.create(key=erasure.key, content=erasure.model_dump(mode="json"))
    transaction.on_commit(keep_in_home, robust=True)  # or else the next backup copies it
    if settings.BACKUP_PLAN:
        enqueue(COPYING_TASK)


def was_erased(external_id: str, **kwargs: Any) -> bool:
    digests = [record.digest_of(external_id)]
    ours = ErasureEntry.objects.filter(content__organization_id=current_organization_id())
    return ours.filter(content__message_digests__contains=digests).exists()


def keep_in_home() -> None:
    if (known := record.in_database(DEFAULT_DB_ALIAS)).erasures:
        record.copy_to_home(known, settings.SECRET_KEY)


def _merged_into(contact: Contact) -> list[int]:
    merges = Event.objects.filter(
        organization_id=contact.organization_id,
        action="contact.merged",
    )
    found: set[int] = set()
    targets = {contact.pk}
    while targets:
        merged = merges.filter(target_id__in=targets).values_list("data__merged_id", flat=True)
        targets = set(merged) - found
        found |= targets
    return sorted(found)
