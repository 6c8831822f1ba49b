"""Stores what a gateway posts: a customer's message, a reply from the phone, or its own note."""

from dataclasses import replace

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from audit.trail import record
from inbox.actions import operators, state
from inbox.actions.echoes import record_echo
from inbox.actions.escalation import bring_a_person
from inbox.actions.intake import Incoming, receive_message, repeated
from inbox.attachments import MAX_ATTACHED_BYTES, MAX_FILES, Upload
from inbox.channels.file_notes import noting_missing, noting_too_large
from inbox.channels.gateway import contacts, conversations, statuses
from inbox.channels.gateway.posted import Posted
from inbox.channels.quotes import note_quote
from inbox.contacts import gateway_ids
from inbox.models import Activity, Author, GatewayContact, Kind, Message
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.lib.text import bounded_id
from tenants.models import Grant
from tenants.postgres.locks import lock


@transaction.atomic
def store(grant: Grant, entry: GatewayContact, posted: Posted) -> Message:
    """A repeated `source_id` gives the first message."""
    external_id = posted.key and bounded_id(f"gateway:{entry.account_id}:{posted.key}")
    if external_id:
        lock(external_id)
        first = _stored_as(grant, external_id)
        if first and first.conversation.contact_id != entry.contact_id:  # phones choose their ids
            external_id = bounded_id(f"{external_id}:{entry.contact_id}")
            first = _stored_as(grant, external_id)
        if first:
            return first
    with translation.override(grant.organization.language):
        incoming = replace(_incoming(entry, posted), external_id=external_id)
        if posted.is_from_the_customer:
            return _from_the_customer(grant, entry, posted, incoming)
        if posted.is_from_the_phone:
            return _from_the_phone(grant, entry, posted, incoming)
        return _from_the_gateway(grant, entry, posted, incoming)


def note_deletion(grant: Grant, entry: GatewayContact, message: Message) -> None:
    """As with WhatsApp's own API, the original stays."""
    with translation.override(grant.organization.language):
        text = _("[Deleted a message]")
    kind = "incoming" if message.author == Author.CUSTOMER else "activity"
    line = Posted(
        kind, text, source_id=f"deleted:{message.pk}", in_reply_to=message.pk, is_aside=True
    )
    store(grant, entry, line)


def _stored_as(grant: Grant, external_id: str) -> Message | None:
    authors = Author.CUSTOMER, Author.OPERATOR, Author.SYSTEM
    found = (repeated(grant.organization_id, author, external_id) for author in authors)
    return next(filter(None, found), None)


def _incoming(entry: GatewayContact, posted: Posted) -> Incoming:
    """Evolution never posts a message again, so one that is too large is kept as far as it fits."""
    kept: list[Upload] = []
    for file in posted.files[:MAX_FILES]:
        if sum(each.size for each in [*kept, file]) <= MAX_ATTACHED_BYTES:
            kept.append(file)
    text = noting_too_large(posted.words[:MAX_TEXT_LENGTH], len(kept) < len(posted.files))
    text = noting_missing(text, not all(file.size for file in kept))
    return replace(
        conversations.incoming_from(entry),
        text=text,
        quoted=posted.words[MAX_TEXT_LENGTH:],
        files=tuple(file for file in kept if file.size),
        wants_answer=posted.wants_answer,
    )


def _from_the_customer(
    grant: Grant, entry: GatewayContact, posted: Posted, incoming: Incoming
) -> Message:
    message, _is_new = receive_message(
        grant.organization, entry.account.site, incoming, actor=grant.actor, expect_new=True
    )
    conversations.note_route(message.conversation, entry)
    if posted.in_reply_to:
        note_quote(message, statuses.message_in(entry, posted.in_reply_to))
    return message


def _from_the_phone(
    grant: Grant, entry: GatewayContact, posted: Posted, incoming: Incoming
) -> Message:
    if (
        not posted.source_id
        and not posted.private
        and gateway_ids.is_control(contacts.aliases_of(entry))
    ):
        # Evolution starts pairing by posting "init", and waiting for it to come back.
        conversation = conversations.current_conversation(entry)
        return operators.post_message(grant, conversation.pk, incoming.text, files=incoming.files)[
            0
        ]
    if ours := statuses.take_echo(entry, posted):
        return ours
    message = record_echo(grant.organization, entry.account.site, incoming)
    conversations.note_route(message.conversation, entry)
    return message


def _from_the_gateway(
    grant: Grant, entry: GatewayContact, posted: Posted, incoming: Incoming
) -> Message:
    conversation = conversations.current_conversation(entry, is_wanted=False)
    note = state.add_message(
        conversation,
        Author.SYSTEM,
        incoming.text,
        files=incoming.files,
        private=True,
        kind=Kind.TEXT if posted.private else Kind.ACTIVITY,
        external_id=incoming.external_id,
    )
    record("message.noted", note, actor=grant.actor, conversation_id=conversation.pk)
    if posted.reports_a_lost_message:
        bring_a_person(conversation, Activity.NOT_STORED, str(Activity.NOT_STORED.label))
    state.save_and_announce(conversation)
    if posted.reports_a_failure:
        statuses.take_failure(entry, posted)
    return note
