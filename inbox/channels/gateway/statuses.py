"""What a gateway tells us of our own replies. Each function runs in a transaction."""

import re
import time
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from inbox.channels.events import Receipt
from inbox.channels.gateway.conversations import in_thread
from inbox.channels.gateway.posted import Posted
from inbox.channels.receipts import apply_receipt
from inbox.models import Attachment, Delivery, Dispatch, GatewayContact, Message
from inbox.outbox.destinations import Part
from inbox.outbox.outcomes import Problem, as_details
from tenants.lib.text import bounded_id

# How long after a send its echo or its failure may come.
NEWS_WITHIN = timedelta(minutes=3)
ONE_RUN_OF_SENDS = timedelta(seconds=10)
SIGNED = re.compile(r"\A\W*[^\n]{1,80}:\W*\n")  # as in "*Ana:*", before the text


def message_in(entry: GatewayContact, part_id: int) -> Message | None:
    theirs = Message.objects.filter(conversation__in=in_thread(entry), private=False)
    part = _sent_to(entry).filter(payload__id=part_id).first()
    return theirs.filter(id=(part and part.message_id) or part_id).first()


def take_status(entry: GatewayContact, part_id: int, status: str, details: str) -> None:
    for dispatch in _sent_to(entry).filter(payload__id=part_id):
        _advance(dispatch, status, details)


def take_read(entry: GatewayContact) -> None:
    for dispatch in _sent_to(entry).filter(status__in=[Delivery.SENT, Delivery.DELIVERED]):
        _advance(dispatch, Delivery.READ)


def take_failure(entry: GatewayContact, note: Posted) -> None:
    if note.in_reply_to:
        take_status(entry, note.in_reply_to, Delivery.FAILED, note.text)
        return
    # Evolution does not say which reply failed. It says so at once, so that is the last one sent.
    recent = list(_recent(entry).select_related("message").order_by("-attempted_at"))
    # A request for a rating follows the last reply at once, and must not hide that one's failure.
    for dispatch in sorted(recent, key=_is_about_rating):
        assert recent[0].attempted_at and dispatch.attempted_at
        is_of_the_run = recent[0].attempted_at - dispatch.attempted_at < ONE_RUN_OF_SENDS
        if is_of_the_run and dispatch.problem != Problem.GATEWAY:
            _advance(dispatch, Delivery.FAILED, note.text)
            return


def _is_about_rating(dispatch: Dispatch) -> bool:
    return dispatch.message is not None and dispatch.message.is_about_rating


def take_echo(entry: GatewayContact, posted: Posted) -> Message | None:
    """Our reply, if that is what the phone has just sent. Each reply has one echo at most."""
    echo_id = bounded_id(posted.source_id or "echo")
    if posted.source_id and (known := _sent_to(entry).filter(external_id=echo_id).first()):
        return known.message
    said = {_letters(posted.words), _letters(SIGNED.sub("", posted.words))}
    unechoed = _recent(entry).filter(external_id="").exclude(status=Delivery.FAILED)
    for dispatch in unechoed.order_by("id"):
        if _letters(dispatch.payload["text"]) in said and _has_same_file(dispatch.payload, posted):
            # It proves that the reply left, even if its request timed out.
            _advance(dispatch, Delivery.SENT, external_id=echo_id)
            return dispatch.message
    return None


def _has_same_file(part: Part, posted: Posted) -> bool:
    """WhatsApp may shrink a picture, so a size is compared only where no caption tells."""
    if "attachment_id" not in part or not posted.files:
        return "attachment_id" not in part and not posted.files
    same_size = Attachment.objects.filter(id=part["attachment_id"], size=posted.files[0].size)
    return bool(part["text"]) or same_size.exists()


def _sent_to(entry: GatewayContact) -> QuerySet[Dispatch]:
    sent = Dispatch.objects.filter(conversation__in=in_thread(entry), account_id=entry.account_id)
    return sent.exclude(attempted_at=None)


def _recent(entry: GatewayContact) -> QuerySet[Dispatch]:
    return _sent_to(entry).filter(attempted_at__gt=timezone.now() - NEWS_WITHIN)


def _letters(text: str) -> str:
    """A text comes back with other marks for bold and the like."""
    return re.sub(r"[\s*_~`]", "", text)


def _advance(dispatch: Dispatch, status: str, details: str = "", external_id: str = "") -> None:
    assert dispatch.account
    receipt = Receipt(
        external_id=external_id,
        timestamp=int(time.time()),
        recipient_ids=[],
        reference=str(dispatch.reference),
        status=status,
        problem=Problem.GATEWAY if status == Delivery.FAILED else "",
        details=as_details(details),
    )
    apply_receipt(dispatch.account, receipt)
