"""What a customer is told when a person is called, and while they wait."""

from datetime import datetime

from django.db.models import Q
from django.utils import formats, timezone, translation
from django.utils.translation import gettext as _

from inbox.language import detect_language
from inbox.models import Author, Channel, Conversation
from inbox.models.attachment import words_of_message
from inbox.models.conversation import IS_QUEUED
from inbox.models.message import IS_AUTOMATIC
from tenants.lib.zones import name_of_zone
from tenants.opening_hours import next_opening

MESSAGES_READ_FOR_LANGUAGE = 10
MAX_NAME_LENGTH = 20


def customer_language(conversation: Conversation) -> str:
    relevant = conversation.messages.filter(Q(author=Author.CUSTOMER) | ~Q(choices=[]))
    relevant = relevant.exclude(IS_AUTOMATIC)
    newest = relevant.order_by("-id").values_list(words_of_message(), "choices")
    newest = newest[:MESSAGES_READ_FOR_LANGUAGE]
    # A picked label is in its document's language, which may not be theirs.
    labels = {choice["label"] for _text, choices in newest for choice in choices}
    texts = [text for text, choices in newest if not choices and text not in labels]
    return detect_language([conversation.subject, *texts[::-1]], conversation.organization.language)


def handoff_notice(conversation: Conversation, words: str = "") -> str:
    with translation.override(customer_language(conversation)):
        own = conversation.organization.handoff_notice
        return _with_opening(
            conversation, words or own or usual_handoff_notice(conversation.channel)
        )


def position_notice(conversation: Conversation) -> str:
    with translation.override(customer_language(conversation)):
        if conversation.assignee_id:
            notice = _("We have your message. It is with a person on our team, who will reply.")
        elif ahead := _count_ahead(conversation):
            notice = _("We have your message. You are number %(place)d in line for a person.")
            notice %= {"place": ahead + 1}
        else:
            notice = _("We have your message. You are next in line for a person.")
        return _with_opening(conversation, notice)


def hello(contact_name: str) -> str:
    first_name = next(iter(contact_name.split()), "")
    # A contact may be named by a phone number or an address.
    if first_name.isalpha() and len(first_name) <= MAX_NAME_LENGTH:
        return _("Hello, %(name)s!") % {"name": first_name}
    return _("Hello!")


def _count_ahead(conversation: Conversation) -> int:
    """In its team's queue, which goes by priority and then by the longest wait."""
    queue = Conversation.objects.filter(
        IS_QUEUED, organization_id=conversation.organization_id, archived_at=None
    ).filter(team=conversation.team_id, is_team_only=False)
    rank, since = conversation.priority_rank, conversation.waiting_since
    return queue.filter(
        Q(priority_rank__lt=rank) | Q(priority_rank=rank, waiting_since__lt=since)
    ).count()


def _with_opening(conversation: Conversation, notice: str) -> str:
    opening = next_opening(conversation.organization, timezone.now())
    return f"{notice} {_back_at(opening)}" if opening else notice


def usual_handoff_notice(channel: str = Channel.CHAT) -> str:
    if channel == Channel.EMAIL:
        return _("Your e-mail has been passed to a person on our team, who will reply to it.")
    return _("I'm passing you to a person on our team. They will reply here.")


def _back_at(opening: datetime) -> str:
    # Translators: a Django date format, as in "Monday, December 28".
    day = formats.date_format(opening, _("l, F j"))
    return _("Our team is away now, and is back on %(day)s at %(time)s (%(zone)s).") % {
        "day": day.lower() if translation.get_language() == "pt-br" else day,
        "time": f"{opening:%H:%M}",
        "zone": name_of_zone(str(opening.tzinfo)),
    }
