"""Each conversation has one queue per destination. Only its first row is due, which keeps order.

Whoever adds to a queue or moves it on holds the conversation's lock.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from inbox.models import Conversation, Delivery, Dispatch
from inbox.outbox import destinations
from tenants.lib.after_commit import enqueue
from tenants.models import ServiceKind
from tenants.outages.breaker import Breaker
from tenants.postgres.locks import lock

SEND_TASK = "inbox.outbox.tasks.send_due"
# Requests in flight to one destination. A stalled one uses up its own share and nobody else's.
PER_WEBHOOK = 16
PER_ACCOUNT = 32
REQUEST_SECONDS = 10
FILE_SECONDS = 60
LEASE = timedelta(seconds=REQUEST_SECONDS + 15)
LEASE_WITH_FILE = LEASE + timedelta(seconds=FILE_SECONDS)


@dataclass(frozen=True)
class Claim:
    dispatch: Dispatch
    was_abandoned: bool  # by a worker that may have sent it
    is_out_of_time: bool = False  # its destination is paused, and it can wait no longer


def add(conversation: Conversation, **fields: Any) -> None:
    dispatch = Dispatch(
        organization_id=conversation.organization_id, conversation=conversation, **fields
    )
    _append(dispatch)


def add_again(dispatch: Dispatch) -> None:
    dispatch.status, dispatch.queued_at, dispatch.attempts = Delivery.PENDING, timezone.now(), 0
    dispatch.problem, dispatch.code, dispatch.alert_at = "", None, None
    _append(dispatch)


def move_on(ended: Dispatch) -> None:
    if following := _queue_of(ended).order_by("id").first():
        make_due(following)


def make_due(first: Dispatch) -> None:
    first.due_at = timezone.now()
    first.save(update_fields=["due_at"])
    _wake(first)


def wake(organization_id: int, webhook_id: int | None, account_id: int | None) -> None:
    enqueue(SEND_TASK, organization_id, webhook_id, account_id)


@transaction.atomic
def claim(webhook_id: int | None, account_id: int | None) -> Claim | None:
    lock(f"outbox:{webhook_id}:{account_id}")
    now = timezone.now()
    theirs = Dispatch.objects.filter(webhook=webhook_id, account=account_id)
    in_flight = theirs.filter(is_claimed=True, due_at__range=(now, now + LEASE_WITH_FILE))
    share = destinations.customers.requests_at_once(account_id) if account_id else PER_WEBHOOK
    if in_flight.count() >= share:
        return None
    due = theirs.filter(due_at__lte=now).order_by("due_at")
    dispatch = due.select_for_update(skip_locked=True).first()
    if dispatch is None:
        return None
    is_out_of_time, breaker = False, breaker_of(dispatch)
    if not dispatch.is_claimed and breaker.is_paused():
        is_out_of_time = not breaker.may_try()
        if (dispatch := _during_a_pause(due, dispatch, is_out_of_time)) is None:
            return None
    was_abandoned, dispatch.is_claimed = dispatch.is_claimed, True
    is_slow = "attachment_id" in dispatch.payload or "is_slow" in dispatch.payload
    dispatch.due_at = now + (LEASE_WITH_FILE if is_slow else LEASE)
    if not was_abandoned:
        dispatch.attempts, dispatch.attempted_at = dispatch.attempts + 1, now
    dispatch.save(update_fields=["is_claimed", "due_at", "attempts", "attempted_at"])
    return Claim(dispatch, was_abandoned, is_out_of_time)


def _during_a_pause(due: QuerySet[Dispatch], first: Dispatch, to_fail: bool) -> Dispatch | None:
    if to_fail:
        patience = destinations.destination_of(first).retry_policy(first).give_up_after
        due = due.filter(queued_at__lte=timezone.now() - patience)
    # Those that have failed most may be what the server cannot take.
    return due.order_by("attempts", "due_at").select_for_update(skip_locked=True).first()


def breaker_of(dispatch: Dispatch) -> Breaker:
    kind = ServiceKind.WEBHOOK if dispatch.webhook_id else ServiceKind.CHANNEL
    return Breaker(dispatch.organization_id, kind, str(dispatch.webhook_id or dispatch.account_id))


def _append(dispatch: Dispatch) -> None:
    is_first = not _queue_of(dispatch).exists()
    dispatch.due_at = timezone.now() if is_first else None
    dispatch.save()
    if is_first:
        _wake(dispatch)


def _queue_of(dispatch: Dispatch) -> QuerySet[Dispatch]:
    # A customer has one queue, whichever of our numbers each message leaves from.
    return Dispatch.objects.filter(
        conversation_id=dispatch.conversation_id,
        webhook=dispatch.webhook_id,
        status=Delivery.PENDING,
    )


def _wake(dispatch: Dispatch) -> None:
    wake(dispatch.organization_id, dispatch.webhook_id, dispatch.account_id)
