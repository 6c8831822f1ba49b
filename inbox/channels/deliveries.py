"""The outbox's way to customers, and what the team is shown of each message's fate."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from audit.trail import SYSTEM, record
from inbox.actions import ratings, state
from inbox.actions.escalation import bring_a_person
from inbox.attachments import Upload
from inbox.channels import calls
from inbox.channels.registry import ADAPTERS
from inbox.models import Activity, ChannelAccount, Conversation, Delivery, Dispatch, Message
from inbox.outbox.destinations import CustomerDestination, Part, RetryPolicy
from inbox.outbox.outcomes import Outcome, explain

WORST_FIRST = [
    Delivery.FAILED,
    Delivery.UNKNOWN,
    Delivery.PENDING,
    Delivery.SENT,
    Delivery.DELIVERED,
    Delivery.READ,
]


class ChannelDestination(CustomerDestination):
    def sends_on(self, channel: str) -> bool:
        return channel in ADAPTERS

    def takes_copies(self, channel: str) -> bool:
        return channel in ADAPTERS and ADAPTERS[channel].takes_copies

    def requests_at_once(self, account_id: int) -> int:
        kinds = ChannelAccount.objects.filter(id=account_id).values_list("kind", flat=True)
        return sum(ADAPTERS[kind].requests_at_once for kind in kinds)

    def check_files(self, channel: str, files: Sequence[Upload]) -> None:
        for file in files:
            ADAPTERS[channel].check_file(file)

    def parts(self, message: Message) -> list[Part]:
        return ADAPTERS[message.conversation.channel].parts(message)

    def retry_policy(self, dispatch: Dispatch) -> RetryPolicy:
        assert dispatch.account
        return ADAPTERS[dispatch.account.kind].retry_policy

    def send(self, dispatch: Dispatch) -> Outcome:
        return calls.send(dispatch)

    def status_changed(self, conversation: Conversation, message: Message) -> None:
        _tell_the_team(conversation, message)


def sum_up(message: Message) -> Dispatch:
    """Puts the state of its worst part on the message, so that showing it takes no query."""
    parts = message.dispatches.filter(webhook=None)
    worst = min(parts, key=lambda part: WORST_FIRST.index(Delivery(part.status)))
    message.delivery = worst.status
    message.particulars = (message.particulars or {}) | {
        "problem": worst.problem if worst.status != Delivery.PENDING else "",
        "code": worst.code,
        "details": worst.details,
        "may_resend": may_resend(worst),
    }
    message.save(update_fields=["delivery", "particulars"])
    return worst


def may_resend(part: Dispatch) -> bool:
    """While a status may yet come, not even an operator can send it again."""
    is_given_up = part.status == Delivery.UNKNOWN and part.alert_at is None
    was_removed = not part.payload
    return (part.status == Delivery.FAILED or is_given_up) and not was_removed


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
    if not dispatch.message.is_about_rating:
        bring_a_person(conversation, Activity.UNCONFIRMED, summary)
    record("message.unconfirmed", dispatch.message, actor=SYSTEM, conversation_id=conversation.pk)
    state.save_and_announce(conversation)


def _tell_the_team(conversation: Conversation, message: Message) -> None:
    before = message.delivery
    worst = sum_up(message)
    if message.is_about_rating:
        ratings.follow_delivery(conversation, message)
    elif message.delivery == Delivery.FAILED != before:
        with translation.override(conversation.organization.language):
            why = explain(worst.problem, worst.code, worst.details)
            summary = _("A reply did not reach the customer. %(why)s") % {"why": why}
        bring_a_person(conversation, Activity.UNDELIVERED, summary)
        record("message.undelivered", message, actor=SYSTEM, problem=worst.problem, code=worst.code)
    state.save_and_announce(conversation)
