"""Who is told of what happens to a conversation. Each runs inside the action's transaction."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.signals import user_logged_out
from django.db.models import Q, QuerySet
from django.utils import timezone

from inbox import signals
from inbox.access import colleagues_on
from inbox.actions.state import member_or_none
from inbox.models import Author, Conversation, Kind, Message, Notification, Occasion
from inbox.models.notification import NotificationQuerySet
from inbox.notifications.actions import notify, withdraw
from inbox.notifications.mentions import mentioned_in
from inbox.notifications.push.subscriptions import unsubscribe
from tenants.models import Grant, Member, Role

# A customer who writes again after this long is news, even if their last message is unseen.
LONGEST_BURST = timedelta(minutes=30)


def connect() -> None:
    """Call it after routing's, whose rules choose the team that a handoff is told to."""
    signals.conversation_assigned.connect(follow_assignment)
    signals.message_added.connect(follow_note)
    signals.target_missed.connect(follow_miss)
    signals.conversation_changing.connect(follow_news)
    user_logged_out.connect(follow_logout)


def follow_assignment(
    conversation: Conversation, member: Member, by: Grant | None, **kwargs: Any
) -> None:
    # Whoever was told that it is theirs, or that it is nobody's, need not look any more.
    withdraw(_about(conversation, Occasion.ASSIGNED, Occasion.HANDED_OFF).unseen())
    notify(conversation, Occasion.ASSIGNED, [member.pk], by=member_or_none(by))


def follow_note(conversation: Conversation, message: Message, **kwargs: Any) -> None:
    is_note = message.private and message.author == Author.OPERATOR and message.kind == Kind.TEXT
    if is_note and (members := mentioned_in(message.text, conversation, message.member)):
        names = [str(member) for member in members]
        message.particulars = (message.particulars or {}) | {"mentioned": names}
        message.save(update_fields=["particulars"])
        ids = [member.pk for member in members]
        notify(conversation, Occasion.MENTIONED, ids, by=message.member)


def follow_miss(conversation: Conversation, kind: str, **kwargs: Any) -> None:
    colleagues = colleagues_on(conversation)
    in_its_team = Q(memberships__team=conversation.team_id or 0)
    responsible = _ids(colleagues.filter(Q(id=conversation.assignee_id) | in_its_team))
    told = responsible or _ids(colleagues.filter(role=Role.ADMIN, is_guest=False))
    notify(conversation, Occasion.TARGET_MISSED, told, target=kind)


def follow_news(conversation: Conversation, **kwargs: Any) -> None:
    """It makes no query for a customer's message in a conversation that is nobody's.

    Only a message that wants an answer is a `question`: not history, nor a blocked contact's.
    """
    news = conversation.news
    if news.question:
        if conversation.assignee_id:
            _tell_of_reply(conversation, conversation.assignee_id)
        elif news.came_back:
            _tell_of_handoff(conversation)
    elif news.was_passed_to_people and conversation.handoff_reason and not conversation.assignee_id:
        _tell_of_handoff(conversation)


def follow_logout(request: Any, **kwargs: Any) -> None:
    if member := getattr(request, "member", None):
        unsubscribe(member, request.session.session_key)


def _tell_of_reply(conversation: Conversation, member_id: int) -> None:
    earlier = _about(conversation, Occasion.REPLIED).filter(member=member_id)
    if not earlier.unseen().filter(created_at__gt=timezone.now() - LONGEST_BURST).exists():
        withdraw(earlier)  # so that one long chat does not fill the list
        notify(conversation, Occasion.REPLIED, [member_id])


def _tell_of_handoff(conversation: Conversation) -> None:
    colleagues = colleagues_on(conversation)
    if conversation.team_id:
        colleagues = colleagues.filter(memberships__team=conversation.team_id)
    withdraw(_about(conversation, Occasion.HANDED_OFF))
    notify(conversation, Occasion.HANDED_OFF, _ids(colleagues))


def _about(conversation: Conversation, *occasions: Occasion) -> NotificationQuerySet:
    return Notification.objects.filter(conversation=conversation, occasion__in=occasions)


def _ids(members: QuerySet[Member]) -> set[int]:
    return set(members.order_by().values_list("id", flat=True))
