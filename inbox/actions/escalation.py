"""When a channel lets a customer down, a person takes over. The customer cannot be told so."""

from django.utils import timezone

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.models import Activity, Conversation, HandoffReason, Owner, Status
from inbox.outbox import publishing


def bring_a_person(conversation: Conversation, activity: Activity, summary: str) -> None:
    """The caller holds the conversation's lock, and may change it further."""
    if conversation.archived_at:
        return
    state.add_activity(conversation, activity)
    if conversation.contact.is_blocked_on(conversation.site_id) or (
        conversation.status == Status.RESOLVED and conversation.has_successor()
    ):
        return
    was_with_ai = conversation.owner == Owner.AI
    state.call_the_team(conversation)
    if was_with_ai:
        reason = conversation.handoff_reason = HandoffReason.NEEDS_ACTION
        conversation.handoff_summary, conversation.handed_off_at = summary, timezone.now()
        publishing.conversation_handed_off(conversation)
        record("conversation.handed_off", conversation, actor=SYSTEM, reason=reason)
    state.save_and_announce(conversation)
