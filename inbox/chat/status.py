"""What the chat shows besides messages: typing, live choices, the contact form and the rating."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from inbox.actions.unseen import gets_replies_by_mail
from inbox.chat.phones import spaced
from inbox.chat.visitors import Visitor
from inbox.contacts.chat_threads import SIGNED_IN, addresses_in
from inbox.models import Activity, Contact, Conversation, Owner, Status
from tenants.models import AgentMode


@dataclass(frozen=True)
class ChatStatus:
    conversation: int | None = None
    ai_is_writing: bool = False
    asks_for_contact: bool = False
    is_resolved: bool = False
    is_rated: bool = False
    # The e-mail or phone that they left, as it was stored.
    reach: str = ""
    mails_replies: bool = False
    # The id of the message whose choices can still be picked.
    offer: int | None = None
    is_with_team: bool = False


def status_of(visitor: Visitor) -> ChatStatus:
    conversation = latest_first(visitor).first()
    if conversation is None or visitor.contact is None:
        return ChatStatus()
    # In draft mode, what the AI writes may never be sent.
    answers_alone = visitor.site.organization.agent_mode == AgentMode.AUTO
    theirs = addresses_in(visitor.contact, visitor.thread_id)
    left = visitor.contact.left_in_chat.get(SIGNED_IN, {}) if visitor.is_signed_in else theirs
    return ChatStatus(
        conversation.pk,
        ai_is_writing=answers_alone and _is_claimed_by_worker(conversation),
        asks_for_contact=_was_handed_off(conversation)
        and not is_reachable(visitor.contact, visitor.thread_id),
        is_resolved=looks_resolved(conversation, visitor.contact),
        is_rated=is_rated(conversation),
        reach=left.get("email") or spaced(left.get("phone", "")),
        mails_replies="email" in theirs and gets_replies_by_mail(visitor.contact),
        offer=_open_offer(conversation, visitor.contact),
        is_with_team=conversation.owner == Owner.HUMAN and conversation.status != Status.RESOLVED,
    )


def latest_first(visitor: Visitor) -> QuerySet[Conversation]:
    # An unresolved one has no resolved_at, and descending order puts nulls first.
    return visitor.conversations().order_by("-resolved_at")


def is_reachable(contact: Contact, thread_id: str = "") -> bool:
    return bool(addresses_in(contact, thread_id))


def looks_resolved(conversation: Conversation, contact: Contact) -> bool:
    """A blocked contact's conversation is kept resolved. They see it as open, so as not to know."""
    is_blocked = contact.is_blocked_on(conversation.site_id)
    return conversation.status == Status.RESOLVED and not is_blocked


def is_rated(conversation: Conversation) -> bool:
    """A conversation that was reopened and resolved again may be rated again."""
    rated_at, resolved_at = conversation.rated_at, conversation.resolved_at
    return bool(rated_at and resolved_at and rated_at >= resolved_at)


def _open_offer(conversation: Conversation, contact: Contact) -> int | None:
    is_their_turn = conversation.owner == Owner.AI and not conversation.has_unanswered
    if not is_their_turn or looks_resolved(conversation, contact):
        return None
    # A hand-back does not bring back an offer that a person had set aside.
    turns = conversation.messages.filter(Q(private=False) | Q(activity=Activity.HANDED_BACK))
    last = turns.only("conversation", "choices").last()
    return last.pk if last and last.choices else None


def _is_claimed_by_worker(conversation: Conversation) -> bool:
    # The page asks only when a live event tells it to, and the claim sends one. Going by
    # `Conversation.ai_is_writing` would miss: that turns true a second later, with no event.
    return bool(conversation.lease_expires_at and conversation.lease_expires_at > timezone.now())


def _was_handed_off(conversation: Conversation) -> bool:
    """Also true if it went to the team because the AI is off, which sets no handoff reason."""
    if conversation.owner != Owner.HUMAN or conversation.status == Status.RESOLVED:
        return False
    return bool(conversation.handoff_reason) or conversation.taken_over_at is None
