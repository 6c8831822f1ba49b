"""What an admin does with a person's data. Each reaches only as far as the admin's sites."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Any

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import SYSTEM, Actor, record
from inbox.actions import state
from inbox.models import Author, Contact, Conversation, Message, Status
from inbox.privacy.deletion import atomic_despite_deadlocks, delete_for_good, lock_contacts
from inbox.privacy.export import write_export
from inbox.privacy.people import arrivals_of, gateway_contacts_of, person_for
from tenants.errors import Conflict, NotFound
from tenants.models import Grant, Member, Role

# Both come with a list of `conversations`. This one is sent in the erasure, before it deletes,
# with the `contact` and the `site_ids` that it is limited to.
person_erased = Signal()
# A receiver of this one returns the ids of the documents that were written from them.
collect_articles = Signal()


@dataclass(frozen=True)
class Remains:
    """What erasing a person leaves for someone to look at."""

    on_other_sites: bool
    article_ids: list[int]

    def __bool__(self) -> bool:
        return self.on_other_sites or bool(self.article_ids)


def what_would_remain(grant: Grant, contact: Contact) -> Remains:
    theirs = list(Conversation.objects.kept_for(grant).filter(contact=contact))
    answers: list[Any] = collect_articles.send(Contact, conversations=theirs)
    article_ids = sorted({id for _receiver, ids in answers for id in ids})
    return Remains(contact.conversations.count() > len(theirs), article_ids)


def export_person(grant: Grant, contact_id: int) -> IO[bytes]:
    contact = person_for(grant, contact_id)
    file = write_export(grant, contact)
    record("contact.exported", contact, actor=grant.actor)
    return file


@atomic_despite_deadlocks
def erase_person(grant: Grant, contact_id: int) -> Remains:
    """All or nothing: a legal hold on one conversation refuses the whole."""
    lock_contacts([person_for(grant, contact_id).pk])
    contact = person_for(grant, contact_id)  # unless someone else was quicker
    theirs = Conversation.objects.kept_for(grant).filter(contact=contact)
    conversations = list(theirs.select_for_update().order_by("id"))
    if held := [str(each) for each in conversations if each.legal_hold]:
        message = _("Nothing was erased. Lift the legal hold first, on: %(conversations)s.")
        raise Conflict("legal_hold", message % {"conversations": ", ".join(held)})
    remains = what_would_remain(grant, contact)
    _erase(grant, contact, conversations, grant.actor)
    return remains


@atomic_despite_deadlocks
def erase_again(
    contact: Contact,
    site_ids: list[int] | None,
    erased_at: datetime,
    only: Collection[int] | None = None,
) -> bool:
    """What a restored backup holds of an erased person, or `only` these conversations of it.

    Any legal hold on them was lifted before that erasure. A conversation that the person has
    written in since then stays. False if there was nothing to erase.
    """
    reach = Member(organization=contact.organization, role=Role.ADMIN, site_ids=site_ids)
    lock_contacts([contact.pk])
    theirs = Conversation.objects.kept_for(reach).filter(contact=contact)
    theirs = theirs if only is None else contact.conversations.filter(id__in=only)
    since = Message.objects.filter(
        conversation__contact=contact, author=Author.CUSTOMER, created_at__gt=erased_at
    )
    theirs = theirs.filter(created_at__lte=erased_at).exclude(id__in=since.values("conversation"))
    conversations = list(theirs.select_for_update().order_by("id"))
    if not conversations and contact.conversations.exists():
        return False
    _erase(reach, contact, conversations, SYSTEM, is_repeat=True)
    return True


def _erase(
    reach: Grant,
    contact: Contact,
    conversations: list[Conversation],
    actor: Actor,
    is_repeat: bool = False,
) -> None:
    ids, site_ids = [each.pk for each in conversations], reach.site_ids
    record("contact.erased", contact, actor=actor, ids=ids, site_ids=site_ids)
    person_erased.send(
        Contact,
        conversations=conversations,
        contact=contact,
        site_ids=site_ids,
        is_repeat=is_repeat,
    )
    arrivals_of(reach, contact).delete()
    gateway_contacts_of(reach, contact).delete()
    if not conversations:
        contact.delete()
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
