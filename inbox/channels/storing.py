"""Turns an arrival into a message, a status or a change of number, and deletes it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta

import structlog
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from audit.trail import SYSTEM
from inbox.actions import state
from inbox.actions.escalation import bring_a_person
from inbox.actions.intake import HISTORY_AGE, Incoming, receive_message, repeated
from inbox.attachments import MAX_ATTACHED_MEGABYTES, Upload, attach
from inbox.channels import routes
from inbox.channels.arrivals import event_of, is_behind, postpone
from inbox.channels.downloads import Downloads, download_all
from inbox.channels.events import Inbound, Receipt, Renumbering
from inbox.channels.receipts import apply_receipt
from inbox.channels.renumbering import free_recycled_number, renumber
from inbox.contacts.identities import Sender
from inbox.models import Activity, Arrival, Author, ChannelAccount, Conversation, Message, Owner
from tenants.lib.text import bounded_id
from tenants.postgres.pool import release_connection

log = structlog.get_logger(__name__)

# The message waits for this many attempts at its file, and is then stored without it.
ATTEMPTS_BEFORE_STORING = 2
FILE_PATIENCE = timedelta(days=7)
LONGEST_WAIT_SECONDS = 900
QUOTE_LENGTH = 160


def store(arrival: Arrival) -> None:
    arrival_id = arrival.pk
    try:
        _store(arrival)
    except Exception:
        log.exception("arrival_not_stored", arrival_id=arrival_id)
        release_connection()
        for kept in Arrival.objects.filter(id=arrival_id):
            _try_later(kept)


def _try_later(arrival: Arrival) -> None:
    """A full disk must not hold back the words that came with a file, or those behind it."""
    event = event_of(arrival)
    if isinstance(event, Inbound) and event.files:
        with translation.override(arrival.account.organization.language):
            _keep(arrival, event, Downloads(missing=event.files))
    else:
        _back_off(arrival)


def _back_off(arrival: Arrival) -> None:
    postpone(arrival, seconds=min(2 ** (arrival.attempts - 1), LONGEST_WAIT_SECONDS))


def _store(arrival: Arrival) -> None:
    event, account = event_of(arrival), arrival.account
    with translation.override(account.organization.language):
        if isinstance(event, Inbound):
            _take_message(arrival, event)
            return
        if isinstance(event, Renumbering) and is_behind(arrival, event.old_ids):
            postpone(arrival, seconds=1)  # one of those messages may be the contact's first
            return
        with transaction.atomic():
            if isinstance(event, Receipt):
                apply_receipt(account, event)
            else:
                renumber(account, event)
            arrival.delete()


def _take_message(arrival: Arrival, inbound: Inbound) -> None:
    is_stored = repeated(arrival.organization_id, Author.CUSTOMER, inbound.external_id)
    if is_stored and not arrival.message_id:
        arrival.delete()
    else:
        _keep(arrival, inbound, download_all(arrival.account, inbound.files))


@transaction.atomic
def _keep(arrival: Arrival, inbound: Inbound, got: Downloads) -> None:
    """Stores what has come. The arrival stays while a file is still worth trying for."""
    if got.missing and not arrival.message_id and arrival.attempts < ATTEMPTS_BEFORE_STORING:
        _back_off(arrival)
        return
    too_large = _("[Sent a file over %(limit)d MB, which was not kept]")
    text = _with_note(
        inbound.text, too_large % {"limit": MAX_ATTACHED_MEGABYTES}, got.over_the_limit
    )
    shown = _with_note(text, _("[Sent a file that could not be downloaded]"), bool(got.missing))
    if arrival.message_id:
        _attach_late(arrival, shown, got.files)
    else:
        arrival.message = _receive(arrival.account, replace(inbound, text=shown), got.files)
    if got.missing and timezone.now() - arrival.created_at <= FILE_PATIENCE:
        arrival.event |= asdict(replace(inbound, text=text, files=got.missing))
        _back_off(arrival)
    else:
        arrival.delete()


def _with_note(text: str, note: str, applies: bool) -> str:
    return f"{text}\n{note}".strip() if applies else text


def _attach_late(arrival: Arrival, text: str, files: Sequence[Upload]) -> None:
    conversation = Conversation.objects.locked().filter(messages=arrival.message_id).first()
    # Unless our lease has lapsed, and another worker has taken it since.
    ours = Message.objects.filter(arrivals=arrival, arrivals__attempts=arrival.attempts)
    if files and conversation and (message := ours.first()):
        attach(message, files)
        message.text, message.changed_at = text, timezone.now()
        message.save(update_fields=["text", "changed_at"])
        state.save_and_announce(conversation)


def _receive(account: ChannelAccount, inbound: Inbound, files: Sequence[Upload]) -> Message:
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
    )
    message, is_new = receive_message(
        account.organization, account.site, incoming, actor=SYSTEM, expect_new=True
    )
    if is_new:
        conversation = message.conversation  # still locked
        routes.follow(conversation, account, inbound.reply_to, message)
        _quote(message, inbound.refers_to)
        is_late = timezone.now() - message.sent_at > HISTORY_AGE
        if is_late and inbound.wants_answer and conversation.owner == Owner.AI:
            summary = _("The customer’s message took over a day to arrive.")
            bring_a_person(conversation, Activity.ARRIVED_LATE, summary)
        conversation.save()
    return message


def _sender(account: ChannelAccount, inbound: Inbound, sent_at: datetime) -> Sender:
    ids, phone = inbound.sender_ids, inbound.phone
    if known := routes.ids_heard_from_since(account, ids, sent_at):
        ids, phone = known, ""  # an overtaken message must not bring an old number back
    return Sender(account.kind, ids[0], inbound.name, phone, inbound.email, aliases=tuple(ids[1:]))


def _quote(message: Message, external_id: str) -> None:
    if not external_id:
        return
    theirs = Message.objects.filter(
        conversation__contact_id=message.conversation.contact_id,
        conversation__site_id=message.conversation.site_id,
        conversation__archived_at=None,
        private=False,
    )
    quoted = (
        theirs.filter(dispatches__external_id=external_id).first()
        or theirs.filter(external_id=external_id).first()
    )
    if quoted and quoted.text:
        message.particulars = {"quote": " ".join(quoted.text.split())[:QUOTE_LENGTH]}
        message.save(update_fields=["particulars"])
