"""A dispatch's status only moves forward, and a message shows the worst of its parts."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.models import Activity, Conversation, Delivery, Dispatch, Message
from inbox.outbox import lines
from inbox.outbox.escalation import bring_a_person
from inbox.outbox.outcomes import Outcome, explain

# Sent only means accepted, so a failure can follow it. Proof of arrival outranks a failure.
FORWARD = [
    Delivery.PENDING,
    Delivery.UNKNOWN,
    Delivery.SENT,
    Delivery.FAILED,
    Delivery.DELIVERED,
    Delivery.READ,
]
WORST_FIRST = [
    Delivery.FAILED,
    Delivery.UNKNOWN,
    Delivery.PENDING,
    Delivery.SENT,
    Delivery.DELIVERED,
    Delivery.READ,
]
DOUBT_BEFORE_ALERT = timedelta(minutes=5)


def advance(conversation: Conversation, dispatch: Dispatch, outcome: Outcome) -> None:
    """The caller has locked both."""
    dispatch.external_id = dispatch.external_id or outcome.external_id
    was_first, before = dispatch.due_at is not None, dispatch.status
    for news in [outcome, *_take_early_receipts(dispatch)]:
        if FORWARD.index(news.status) > FORWARD.index(Delivery(dispatch.status)):
            dispatch.status, dispatch.problem, dispatch.code = news.status, news.problem, news.code
    if dispatch.status != before:
        is_unknown = dispatch.status == Delivery.UNKNOWN
        dispatch.alert_at = timezone.now() + DOUBT_BEFORE_ALERT if is_unknown else None
    dispatch.due_at, dispatch.is_claimed = None, False
    dispatch.save()
    if was_first:
        lines.move_on(dispatch)
    if dispatch.account_id and dispatch.message and dispatch.status != before:
        _tell_the_team(conversation, dispatch.message)


def sum_up(message: Message) -> Dispatch:
    """Puts the state of its worst part on the message, so that showing it takes no query."""
    parts = message.dispatches.filter(webhook=None)
    worst = min(parts, key=lambda part: WORST_FIRST.index(Delivery(part.status)))
    message.delivery = worst.status
    message.particulars = (message.particulars or {}) | {
        "problem": worst.problem if worst.status != Delivery.PENDING else "",
        "code": worst.code,
        "may_resend": may_resend(worst),
    }
    message.save(update_fields=["delivery", "particulars"])
    return worst


def may_resend(part: Dispatch) -> bool:
    """While a status may yet come, not even an operator can send it again."""
    is_given_up = part.status == Delivery.UNKNOWN and part.alert_at is None
    return part.status == Delivery.FAILED or is_given_up


@transaction.atomic
def alert_unconfirmed(dispatch_id: int) -> None:
    overdue = Dispatch.objects.filter(id=dispatch_id, alert_at__lte=timezone.now())
    conversation = (
        Conversation.objects.locked().filter(id__in=overdue.values("conversation")).first()
    )
    dispatch = overdue.first()
    if conversation is None or dispatch is None or dispatch.message is None:
        return
    dispatch.message.dispatches.exclude(alert_at=None).update(alert_at=None)
    sum_up(dispatch.message)
    with translation.override(conversation.organization.language):
        summary = _("A reply was sent, and its arrival was never confirmed.")
    bring_a_person(conversation, Activity.UNCONFIRMED, summary)
    record("message.unconfirmed", dispatch.message, actor=SYSTEM, conversation_id=conversation.pk)
    state.save_and_announce(conversation)


def _take_early_receipts(dispatch: Dispatch) -> list[Outcome]:
    early, dispatch.early_receipts = dispatch.early_receipts, []
    return [Outcome(**news) for news in early if news["external_id"] == dispatch.external_id]


def _tell_the_team(conversation: Conversation, message: Message) -> None:
    before = message.delivery
    worst = sum_up(message)
    if message.delivery == Delivery.FAILED != before:
        with translation.override(conversation.organization.language):
            why = explain(worst.problem, worst.code)
            summary = _("A reply did not reach the customer. %(why)s") % {"why": why}
        bring_a_person(conversation, Activity.UNDELIVERED, summary)
        record("message.undelivered", message, actor=SYSTEM, problem=worst.problem, code=worst.code)
    state.save_and_announce(conversation)
