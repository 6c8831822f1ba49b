"""A customer who writes to a conversation that was resolved. The caller has locked it."""

from datetime import timedelta

from django.utils import timezone

from inbox.actions import state
from inbox.actions.openings import awaits_answer_to_opening
from inbox.models import Activity, Author, Contact, Conversation, Owner
from inbox.ratings.remarks import is_thanks
from tenants.models import Availability


def only_thanks(conversation: Conversation, contact: Contact, text: str, subject: str) -> bool:
    """Such a message is stored, and the conversation stays resolved."""
    if not conversation.resolved_at or not conversation.organization.inbox_return_minutes:
        return False
    helper = conversation.assignee.user.name if conversation.assignee else ""
    names = f"{contact.name} {helper} {conversation.organization.agent_name}"
    is_same_subject = not subject or subject.endswith(conversation.subject)  # after any "Re:"
    return is_same_subject and is_thanks(text, names)


def reopen(conversation: Conversation) -> None:
    if _returns_to_a_person(conversation):
        # What the AI once handed off has been dealt with.
        conversation.handoff_reason = conversation.handoff_summary = ""
        if conversation.assignee and conversation.assignee.availability == Availability.AWAY:
            state.let_go(conversation)
        conversation.news.came_back = True
    elif not awaits_answer_to_opening(conversation):
        state.give_to_ai(conversation)
    state.set_open(conversation)
    state.add_activity(conversation, Activity.REOPENED)


def _returns_to_a_person(conversation: Conversation) -> bool:
    taken_at, resolved_at = conversation.taken_over_at, conversation.resolved_at
    if conversation.owner != Owner.HUMAN or taken_at is None or resolved_at is None:
        return False
    window = timedelta(minutes=conversation.organization.inbox_return_minutes)
    replies = conversation.messages.filter(author=Author.OPERATOR, private=False)
    return (
        timezone.now() - resolved_at < window and replies.filter(created_at__gte=taken_at).exists()
    )
