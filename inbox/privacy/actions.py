"""What an admin does with a person's data. Each reaches only as far as the admin's sites."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import record
from inbox.actions import state
from inbox.models import Conversation, Status
from inbox.privacy.deletion import atomic_despite_deadlocks, delete_for_good, lock_contacts
from inbox.privacy.export import write_export
from inbox.privacy.people import person_for
from tenants.errors import Conflict, NotFound
from tenants.models import Grant


def export_person(grant: Grant, contact_id: int) -> IO[bytes]:
    contact = person_for(grant, contact_id)
    file = write_export(grant, contact)
    record("contact.exported", contact, actor=grant.actor)
    return file


@atomic_despite_deadlocks
def erase_person(grant: Grant, contact_id: int) -> None:
    """All or nothing: a legal hold on one conversation refuses the whole."""
    lock_contacts([person_for(grant, contact_id).pk])
    contact = person_for(grant, contact_id)  # unless someone else was quicker
    theirs = Conversation.objects.kept_for(grant).filter(contact=contact)
    conversations = list(theirs.select_for_update().order_by("id"))
    if held := [str(each) for each in conversations if each.legal_hold]:
        message = _("Nothing was erased. Lift the legal hold first, on: %(conversations)s.")
        raise Conflict("legal_hold", message % {"conversations": ", ".join(held)})
    record(
        "contact.erased",
        contact,
        actor=grant.actor,
        ids=[each.pk for each in conversations],
        site_ids=grant.site_ids,
    )
    delete_for_good(conversations)


def set_legal_hold(grant: Grant, conversation_id: int, is_held: bool) -> None:
    with _keeping(grant, conversation_id) as conversation:
        if conversation.legal_hold != is_held:
            conversation.legal_hold = is_held
            action = "conversation.held" if is_held else "conversation.released"
            record(action, conversation, actor=grant.actor)


def restore(grant: Grant, conversation_id: int) -> None:
    """Its retention period starts again, or the next sweep would only archive it once more."""
    with _keeping(grant, conversation_id) as conversation:
        if conversation.archived_at is None:
            return
        if conversation.status != Status.RESOLVED and conversation.has_successor():
            conversation.status, conversation.snoozed_until = Status.RESOLVED, None
            conversation.resolved_at = conversation.last_message_at
            state.mark_answered(conversation, conversation.asked_through)
        elif conversation.has_unanswered:
            state.call_the_team(conversation)
        conversation.archived_at, conversation.restored_at = None, timezone.now()
        record("conversation.restored", conversation, actor=grant.actor)


@contextmanager
def _keeping(grant: Grant, conversation_id: int) -> Iterator[Conversation]:
    found = Conversation.objects.kept_for(grant).filter(id=conversation_id)
    with transaction.atomic():
        lock_contacts(list(found.values_list("contact_id", flat=True)))
        conversation = found.locked().first()
        if conversation is None:
            raise NotFound
        yield conversation
        state.save_and_announce(conversation)
