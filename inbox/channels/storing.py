"""Turns an arrival into a message, a status or a change of number, and deletes it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import timedelta

import structlog
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from inbox.actions import state
from inbox.actions.attachment_text import ask_for_text
from inbox.actions.escalation import bring_a_person
from inbox.attachments import Upload, attach
from inbox.channels.arrivals import event_of, is_behind, postpone
from inbox.channels.downloads import Downloads, download_all
from inbox.channels.events import Event, Inbound, Receipt, Renumbering
from inbox.channels.file_notes import noting_missing, noting_too_large
from inbox.channels.receipts import apply_receipt
from inbox.channels.receiving import is_known, receive
from inbox.channels.registry import ADAPTERS
from inbox.channels.renumbering import renumber
from inbox.models import (
    Activity,
    Arrival,
    Author,
    ChannelAccount,
    Conversation,
    Message,
)
from inbox.outbox import publishing
from tenants.postgres.pool import release_connection

log = structlog.get_logger(__name__)

# The message waits for this many attempts at its file, and is then stored without it.
ATTEMPTS_BEFORE_STORING = 2
ATTEMPTS_BEFORE_ALERT = 5  # about 15 seconds
FILE_PATIENCE = timedelta(days=7)
LONGEST_WAIT_SECONDS = 900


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
    """Backs off first, so that the rest may fail too."""
    is_newly_stuck = arrival.attempts >= ATTEMPTS_BEFORE_ALERT and not (
        arrival.is_stuck or arrival.message_id
    )
    arrival.is_stuck |= is_newly_stuck
    _back_off(arrival)
    event = event_of(arrival)
    with translation.override(arrival.account.organization.language):
        if is_newly_stuck:
            log.error("arrival_stuck", arrival_id=arrival.pk, account_id=arrival.account_id)
            if type(event) is Inbound and event.wants_answer:
                _call_a_person(arrival, event)
        elif isinstance(event, Inbound) and event.files:
            # A full disk must not hold back the words that came with a file.
            words = event if arrival.message_id else _if_new(arrival.account, event)
            if isinstance(words, Inbound):
                _keep(arrival, words, Downloads(missing=event.files))


@transaction.atomic
def _call_a_person(arrival: Arrival, inbound: Inbound) -> None:
    """A stand-in with none of the message's content, since any of it may be what fails."""
    note = _("[Sent a message that could not be stored]")
    stand_in = Inbound(
        external_id=f"stuck:{arrival.pk}",
        timestamp=min(inbound.timestamp, int(arrival.created_at.timestamp())),
        sender_ids=inbound.sender_ids,
        reply_to=inbound.reply_to,
        thread_id=inbound.thread_id,
        text=note,
    )
    conversation = receive(arrival.account, stand_in, ()).conversation
    bring_a_person(conversation, Activity.NOT_STORED, str(Activity.NOT_STORED.label))
    state.save_and_announce(conversation)


def _back_off(arrival: Arrival) -> None:
    postpone(arrival, seconds=min(2 ** (arrival.attempts - 1), LONGEST_WAIT_SECONDS))


def _store(arrival: Arrival) -> None:
    account = arrival.account
    event: Event | None = event_of(arrival)
    with translation.override(account.organization.language):
        if isinstance(event, Inbound) and not arrival.message_id:
            event = _if_new(account, event)
        if isinstance(event, Inbound):
            _keep(arrival, event, download_all(arrival, event.files))
            return
        if isinstance(event, Renumbering) and is_behind(arrival, event.old_ids):
            postpone(arrival, seconds=1)  # one of those messages may be the contact's first
            return
        with transaction.atomic():
            if isinstance(event, Receipt):
                apply_receipt(account, event)
            elif event:
                renumber(account, event)
            arrival.delete()


def _if_new(account: ChannelAccount, inbound: Inbound) -> Event | None:
    event = ADAPTERS[account.kind].in_context(account, inbound)
    return None if isinstance(event, Inbound) and is_known(account, event) else event


@transaction.atomic
def _keep(arrival: Arrival, inbound: Inbound, got: Downloads) -> None:
    """Stores what has come. The arrival stays while a file is still worth trying for."""
    ours = Arrival.objects.filter(id=arrival.pk, attempts=arrival.attempts)
    if not ours.select_for_update().exists():
        return  # its sender was erased meanwhile, or our lease lapsed and another worker has it
    if got.missing and not arrival.message_id and arrival.attempts < ATTEMPTS_BEFORE_STORING:
        _back_off(arrival)
        return
    text = noting_too_large(inbound.text, got.over_the_limit)
    shown = noting_missing(text, bool(got.missing))
    if arrival.message_id:
        _attach_late(arrival, replace(inbound, text=shown), got.files)
    else:
        arrival.message = receive(arrival.account, replace(inbound, text=shown), got.files)
    if got.missing and timezone.now() - arrival.created_at <= FILE_PATIENCE:
        arrival.is_stuck = False
        arrival.event |= asdict(replace(inbound, text=text, files=got.missing))
        _back_off(arrival)
    else:
        arrival.delete()


def _attach_late(arrival: Arrival, inbound: Inbound, files: Sequence[Upload]) -> None:
    conversation = Conversation.objects.locked().filter(messages=arrival.message_id).first()
    if (
        files
        and conversation
        and (message := conversation.messages.filter(arrivals=arrival).first())
    ):
        attach(message, files)
        is_blocked = conversation.contact.is_blocked_on(conversation.site_id)
        if message.author == Author.CUSTOMER and not is_blocked:
            ask_for_text(conversation, message)
        message.text, message.changed_at = inbound.text, timezone.now()
        message.save(update_fields=["text", "changed_at"])
        publishing.message_updated(conversation, message)
        may_ask = message.author == Author.CUSTOMER and inbound.wants_answer and not is_blocked
        if may_ask and _would_go_unanswered(conversation, message):
            summary = _("The customer’s file came late, and the AI did not answer it.")
            bring_a_person(conversation, Activity.NOT_FOR_AI, summary)
        state.save_and_announce(conversation)


def _would_go_unanswered(conversation: Conversation, message: Message) -> bool:
    """Its file is what the customer had to say, and a reply was made or begun without it."""
    if message.text and not any(file.may_be_speech for file in message.attachments.all()):
        return False
    if conversation.waits_for_the_team:
        return False
    is_still_due = conversation.unanswered().filter(id=message.pk).exists()
    return not is_still_due or bool(conversation.lease_token)
