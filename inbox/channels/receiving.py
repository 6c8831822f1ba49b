"""Makes a message of what a channel told us, through intake, and notes the way back."""

from collections.abc import Sequence
from datetime import UTC, datetime

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import SYSTEM
from inbox.actions.echoes import record_echo
from inbox.actions.escalation import bring_a_person
from inbox.actions.intake import HISTORY_AGE, Incoming, receive_message, repeated
from inbox.actions.quoting import words_of
from inbox.attachments import Upload
from inbox.channels import routes
from inbox.channels.events import Echo, Inbound
from inbox.channels.registry import ADAPTERS
from inbox.channels.renumbering import free_recycled_number
from inbox.contacts.identities import Sender
from inbox.models import (
    Activity,
    Author,
    ChannelAccount,
    Dispatch,
    Message,
    Owner,
)
from tenants.lib.text import bounded_id


def is_known(account: ChannelAccount, inbound: Inbound) -> bool:
    organization_id, external_id = account.organization_id, inbound.external_id
    if not isinstance(inbound, Echo):
        return bool(repeated(organization_id, Author.CUSTOMER, external_id))
    sent_by_us = Dispatch.objects.filter(organization_id=organization_id, external_id=external_id)
    return bool(repeated(organization_id, Author.OPERATOR, external_id) or sent_by_us.exists())


def receive(account: ChannelAccount, inbound: Inbound, files: Sequence[Upload]) -> Message:
    sent_at = datetime.fromtimestamp(inbound.timestamp, UTC)
    sender = _sender(account, inbound, sent_at)
    free_recycled_number(account, [sender.external_id, *sender.aliases])
    incoming = Incoming(
        sender,
        inbound.text,
        external_id=inbound.external_id,
        sent_at=sent_at,
        files=tuple(files),
        wants_answer=inbound.wants_answer,
        subject=inbound.subject,
        thread_id=bounded_id(inbound.thread_id),
        quoted=inbound.quoted,
    )
    if isinstance(inbound, Echo):
        message = record_echo(account.organization, account.site, incoming)
        routes.start(message.conversation, account, inbound.reply_to)
        _note_what_it_is_about(message, inbound)
        message.conversation.save()
        return message
    message, is_new = receive_message(
        account.organization, account.site, incoming, actor=SYSTEM, expect_new=True
    )
    if is_new:
        conversation = message.conversation  # still locked
        routes.follow(conversation, account, inbound.reply_to, message)
        _note_what_it_is_about(message, inbound)
        ADAPTERS[account.kind].remember(message, inbound)
        wants_answer = inbound.wants_answer and not message.is_about_rating
        if inbound.for_a_person and wants_answer and conversation.owner == Owner.AI:
            bring_a_person(conversation, Activity.NOT_FOR_AI, inbound.for_a_person)
        is_late = timezone.now() - message.sent_at > HISTORY_AGE
        if is_late and wants_answer and conversation.owner == Owner.AI:
            summary = _("The customer’s message took over a day to arrive.")
            bring_a_person(conversation, Activity.ARRIVED_LATE, summary)
        conversation.save()
    return message


def _sender(account: ChannelAccount, inbound: Inbound, sent_at: datetime) -> Sender:
    ids, phone = inbound.sender_ids, inbound.phone
    if known := routes.former_ids(account, ids, sent_at) or routes.ids_heard_from_since(
        account, ids, sent_at
    ):
        ids, phone = known, ""  # an overtaken message must not bring an old number back
    details = inbound.name, phone, inbound.email
    return Sender(account.kind, ids[0], *details, tuple(ids[1:]), is_vouched=inbound.is_vouched)


def _note_what_it_is_about(message: Message, inbound: Inbound) -> None:
    quoted = _quoted(message, inbound.refers_to) if inbound.refers_to else None
    words = words_of(quoted)
    # An ad or a product comes with the id of a message that only WhatsApp has.
    if inbound.refers_to and not words and not inbound.origin:
        words = _("[An earlier message, which is not here]")
    about = {"quote": words, "origin": inbound.origin}
    if any(about.values()):
        message.particulars = (message.particulars or {}) | about
        message.save(update_fields=["particulars"])


def _quoted(message: Message, external_id: str) -> Message | None:
    theirs = Message.objects.filter(
        conversation__contact_id=message.conversation.contact_id,
        conversation__site_id=message.conversation.site_id,
        conversation__archived_at=None,
        private=False,
    )
    sent = Q(dispatches__external_id=external_id) | Q(
        dispatches__earlier_ids__contains=[external_id]
    )
    return theirs.filter(external_id=external_id).first() or theirs.filter(sent).first()
