"""A reply that the team sent outside Balcão, as from a phone, and that the channel told us of."""

from datetime import datetime

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.actions.intake import Incoming, lock_conversation
from inbox.contacts.identities import lock_contact
from inbox.models import Activity, Author, Conversation, Delivery, Message
from tenants.models import Organization, Site


@transaction.atomic
def record_echo(organization: Organization, site: Site, echo: Incoming) -> Message:
    """`echo.sender` is the customer. Like any reply it silences the AI, but it is not sent."""
    contact = lock_contact(organization, site, echo.sender)
    sent_at = echo.sent_at or timezone.now()
    conversation = lock_conversation(organization, site, contact, echo, sent_at)
    was_resolved_since = conversation.resolved_at and conversation.resolved_at >= sent_at
    if (
        echo.wants_answer is not False
        and not was_resolved_since
        and not contact.is_blocked_on(site.pk)
    ):
        _take_over(conversation, sent_at)
    message = state.add_message(
        conversation,
        Author.OPERATOR,
        echo.text,
        files=echo.files,
        external_id=echo.external_id,
        sent_at=sent_at,
        delivery=Delivery.SENT.value,
        particulars={"is_echo": True},
    )
    record("message.replied", message, actor=SYSTEM, conversation_id=conversation.pk)
    state.save_and_announce(conversation)
    return message


def _take_over(conversation: Conversation, sent_at: datetime) -> None:
    if conversation.taken_over_at is None:
        conversation.taken_over_at = timezone.now()
        state.add_activity(conversation, Activity.TOOK_OVER)
        record("conversation.taken_over", conversation, actor=SYSTEM)
    state.give_to_people(conversation)
    # What the customer wrote after it is still waiting, even if it reached us first.
    read = conversation.unanswered().filter(sent_at__lte=sent_at)
    through = read.aggregate(id=Max("id", default=conversation.answered_through))["id"]
    state.mark_answered(conversation, through)
