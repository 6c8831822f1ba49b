"""A gateway makes a conversation before its first message, and then keeps its id for hours.

So an id names a contact's thread in an inbox, and intake decides which conversation that is by now.
"""

from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from inbox.actions import state
from inbox.actions.intake import Incoming, lock_conversation
from inbox.channels.gateway import contacts
from inbox.channels.gateway.inboxes import inboxes_of, thread_of
from inbox.contacts import gateway_ids
from inbox.contacts.identities import lock_contact
from inbox.models import Channel, Conversation, GatewayContact, Route
from tenants.errors import NotFound
from tenants.models import Grant


def conversations_of(grant: Grant) -> QuerySet[Conversation]:
    visible = Conversation.objects.visible_to(grant).filter(channel=Channel.GATEWAY)
    return visible.filter(route__account__in=inboxes_of(grant)).select_related("route")


def conversation_for(grant: Grant, conversation_id: int) -> tuple[Conversation, GatewayContact]:
    for conversation in conversations_of(grant).filter(id=conversation_id):
        theirs = contacts.known_to(grant).filter(contact_id=conversation.contact_id)
        if entry := theirs.filter(account_id=conversation.route.account_id).first():
            return conversation, entry
    raise NotFound


def in_thread(entry: GatewayContact) -> QuerySet[Conversation]:
    return Conversation.objects.filter(
        contact_id=entry.contact_id,
        site_id=entry.account.site_id,
        channel=Channel.GATEWAY,
        thread_id=thread_of(entry.account),
        archived_at=None,
    )


def incoming_from(entry: GatewayContact) -> Incoming:
    """With no words yet."""
    is_team_only = not gateway_ids.is_a_person(contacts.aliases_of(entry))
    sender, thread_id = contacts.sender_of(entry), thread_of(entry.account)
    return Incoming(sender, "", thread_id=thread_id, is_team_only=is_team_only)


@transaction.atomic
def current_conversation(entry: GatewayContact, *, is_wanted: bool = True) -> Conversation:
    """Locked. Unless `is_wanted`, one that was resolved long ago will do."""
    inbox, incoming = entry.account, incoming_from(entry)
    contact = lock_contact(inbox.organization, inbox.site, incoming.sender)
    incoming = replace(incoming, wants_answer=is_wanted)
    conversation = lock_conversation(
        inbox.organization, inbox.site, contact, incoming, timezone.now()
    )
    note_route(conversation, entry)
    state.save_and_announce(conversation)
    return conversation


def note_route(conversation: Conversation, entry: GatewayContact) -> None:
    """It has no recipient. That is read from the entry at each send, as a gateway may change it."""
    way_back = {"account": entry.account, "last_sent_at": conversation.last_message_at}
    Route.objects.get_or_create(
        organization_id=entry.organization_id, conversation=conversation, defaults=way_back
    )


def keep_control_reachable(entries: list[GatewayContact]) -> None:
    """Retention archives a quiet conversation, and Evolution makes its control's only at set-up."""
    for entry in entries:
        if gateway_ids.is_control(contacts.aliases_of(entry)) and not in_thread(entry).exists():
            current_conversation(entry, is_wanted=False)
