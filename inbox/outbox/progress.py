"""Records a dispatch's new status. News can come in any order, so a status only moves forward."""

from datetime import timedelta

from django.utils import timezone

from inbox.models import Conversation, Delivery, Dispatch
from inbox.outbox import destinations, queue
from inbox.outbox.outcomes import Outcome

# Sent only means accepted, so a failure can follow it. Proof of arrival outranks a failure.
FORWARD = [
    Delivery.PENDING,
    Delivery.UNKNOWN,
    Delivery.SENT,
    Delivery.FAILED,
    Delivery.DELIVERED,
    Delivery.READ,
]
DOUBT_BEFORE_ALERT = timedelta(minutes=5)


def advance(conversation: Conversation, dispatch: Dispatch, outcome: Outcome) -> None:
    """Ends its turn in the queue. The caller has locked the conversation and the dispatch."""
    dispatch.external_id = dispatch.external_id or outcome.external_id
    was_first, before = dispatch.due_at is not None, dispatch.status
    for news in [outcome, *_take_early_receipts(dispatch)]:
        if FORWARD.index(news.status) > FORWARD.index(Delivery(dispatch.status)):
            dispatch.status, dispatch.problem, dispatch.code = news.status, news.problem, news.code
            dispatch.details = news.details
    if dispatch.status != before:
        is_unknown = dispatch.status == Delivery.UNKNOWN
        dispatch.alert_at = timezone.now() + DOUBT_BEFORE_ALERT if is_unknown else None
    dispatch.due_at, dispatch.is_claimed = None, False
    dispatch.save()
    if was_first:
        queue.move_on(dispatch)
    if dispatch.account_id and dispatch.message and dispatch.status != before:
        destinations.customers.status_changed(conversation, dispatch.message)


def _take_early_receipts(dispatch: Dispatch) -> list[Outcome]:
    early, dispatch.early_receipts = dispatch.early_receipts, []
    return [Outcome(**news) for news in early if news["external_id"] == dispatch.external_id]
