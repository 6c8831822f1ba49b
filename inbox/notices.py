"""What a customer is told when a person is called."""

from datetime import datetime

from django.db.models import Q
from django.utils import formats, timezone, translation
from django.utils.translation import gettext as _

from inbox.language import detect_language
from inbox.models import Author, Conversation
from tenants.opening_hours import next_opening

MESSAGES_READ_FOR_LANGUAGE = 10


def customer_language(conversation: Conversation) -> str:
    relevant = conversation.messages.filter(Q(author=Author.CUSTOMER) | ~Q(choices=[]))
    newest = relevant.order_by("-id").values_list("text", "choices")[:MESSAGES_READ_FOR_LANGUAGE]
    # A picked label is in its document's language, which may not be theirs.
    labels = {choice["label"] for _text, choices in newest for choice in choices}
    texts = [text for text, choices in newest if not choices and text not in labels]
    return detect_language(texts[::-1], conversation.organization.language)


def handoff_notice(conversation: Conversation, words: str = "") -> str:
    with translation.override(customer_language(conversation)):
        notice = words or _("I'm passing you to a person on our team. They will reply here.")
        opening = next_opening(conversation.organization, timezone.now())
        return f"{notice} {_back_at(opening)}" if opening else notice


def _back_at(opening: datetime) -> str:
    # Translators: a Django date format, as in "Monday, December 28".
    day = formats.date_format(opening, _("l, F j"))
    return _("Our team is away now, and is back on %(day)s at %(time)s (%(zone)s time).") % {
        "day": day.lower() if translation.get_language() == "pt-br" else day,
        "time": f"{opening:%H:%M}",
        "zone": str(opening.tzinfo).rpartition("/")[2].replace("_", " "),
    }
