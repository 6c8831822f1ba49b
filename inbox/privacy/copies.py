"""The places in the inbox that repeat a message's words, and must lose them with it."""

import re
from collections.abc import Sequence

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Replace
from django.utils import timezone

from inbox.models import Conversation, Mail, Message
from tenants.lib.text import fold

# Quoting wraps lines again and cuts texts short, so a copy is known by a run of this many words.
WORDS_IN_A_ROW = 6


def repeats(text: str, words: Sequence[str]) -> bool:
    """Whether the text holds one of those others, or a sentence's worth of one."""
    here = _plain(text)
    runs_here = _runs(here)
    return any(
        f" {other} " in f" {here} " or not runs_here.isdisjoint(_runs(other))
        for other in filter(None, map(_plain, words))
    )


def forget(conversation: Conversation, message: Message, words: Sequence[str]) -> None:
    # A summary says the same in other words.
    if conversation.handed_off_at and conversation.handed_off_at >= message.created_at:
        conversation.handoff_summary = ""
    if repeats(message.text, [conversation.rating_comment]) and message.text in words:
        conversation.rating_comment = ""
    later = _on_this_site(conversation).filter(id__gt=message.pk)
    for quoting in later.filter(Q(particulars__has_key="quote") | Q(mail__isnull=False)):
        _forget_in(quoting, message, words)


def forget_subject(conversation: Conversation, subject: str) -> None:
    """Each reply in a thread repeats the subject of the mail that set it."""
    others = Conversation.objects.filter(contact_id=conversation.contact_id)
    for rows in others, Mail.objects.filter(conversation__in=others):
        rows.filter(subject__contains=subject).update(subject=Replace(F("subject"), Value(subject)))
    conversation.subject = conversation.subject.replace(subject, "")


def _on_this_site(conversation: Conversation) -> QuerySet[Message]:
    """A quote can point into an earlier conversation of the same person."""
    return Message.objects.filter(
        conversation__contact_id=conversation.contact_id,
        conversation__site_id=conversation.site_id,
        conversation__legal_hold=False,
    )


def _forget_in(message: Message, removed: Message, words: Sequence[str]) -> None:
    particulars = dict(message.particulars or {})
    if message.in_reply_to == removed.pk or repeats(particulars.get("quote", ""), words):
        del particulars["quote"]
        particulars.pop("in_reply_to", None)
    if is_folded_there := repeats(message.quoted, words):
        message.quoted = ""
        particulars.pop("has_html", None)
        Mail.objects.filter(message=message).update(html="")
    if is_folded_there or particulars != (message.particulars or {}):
        message.particulars, message.changed_at = particulars, timezone.now()
        message.save(update_fields=["quoted", "particulars", "changed_at"])


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def _runs(plain: str) -> set[tuple[str, ...]]:
    words = plain.split()
    return set(zip(*(words[start:] for start in range(WORDS_IN_A_ROW)), strict=False))
