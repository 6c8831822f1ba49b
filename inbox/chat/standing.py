"""How a visitor's latest conversation stands, as far as they may know."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from inbox.chat.visitors import Visitor
from inbox.models import Contact, Conversation, Owner, Status
from tenants.models import AgentMode


@dataclass(frozen=True)
class Standing:
    conversation: int | None = None
    ai_is_writing: bool = False
    asks_for_contact: bool = False
    is_resolved: bool = False
    is_rated: bool = False


def standing_of(visitor: Visitor) -> Standing:
    conversation = latest_first(visitor).first()
    if conversation is None or visitor.contact is None:
        return Standing()
    # In draft mode, what the AI writes may never be sent.
    answers_alone = visitor.site.organization.agent_mode == AgentMode.AUTO
    return Standing(
        conversation.pk,
        ai_is_writing=answers_alone and _is_leased(conversation),
        asks_for_contact=_was_handed_off(conversation) and not is_reachable(visitor.contact),
        is_resolved=looks_resolved(conversation, visitor.contact),
        is_rated=is_rated(conversation),
    )


def latest_first(visitor: Visitor) -> QuerySet[Conversation]:
    # An unresolved one has no resolved_at, and descending order puts nulls first.
    return visitor.conversations().order_by("-resolved_at")


def is_reachable(contact: Contact) -> bool:
    return bool(contact.email or contact.phone)


def looks_resolved(conversation: Conversation, contact: Contact) -> bool:
    """A blocked contact's is always resolved. To them it is only unanswered."""
    is_blocked = contact.is_blocked_on(conversation.site_id)
    return conversation.status == Status.RESOLVED and not is_blocked


def is_rated(conversation: Conversation) -> bool:
    """A conversation that was reopened and resolved again may be rated again."""
    rated_at, resolved_at = conversation.rated_at, conversation.resolved_at
    return bool(rated_at and resolved_at and rated_at >= resolved_at)


def _is_leased(conversation: Conversation) -> bool:
    # Not `ai_is_writing`, which turns true a second after the last hint, with no hint of its own.
    return bool(conversation.lease_expires_at and conversation.lease_expires_at > timezone.now())


def _was_handed_off(conversation: Conversation) -> bool:
    """With the AI off, conversations go to the team with no reason given."""
    if conversation.owner != Owner.HUMAN or conversation.status == Status.RESOLVED:
        return False
    return bool(conversation.handoff_reason) or conversation.taken_over_at is None
