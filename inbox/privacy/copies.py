"""The places in the inbox that repeat a message's words, and must lose them with it."""

import re
from collections.abc import Sequence
from functools import partial

from django.db.models import Q, QuerySet
from django.utils import timezone

from inbox.models import Conversation, Mail, Message
from tenants.lib.text import fold

# Quoting wraps lines again and cuts texts short, so a copy is known by a run of this many words.
WORDS_IN_A_ROW = 6


def repeats(text: str, words: Sequence[str]) -> bool:
    """Whether a text of the same conversation holds one of those others, or much of one."""
    here, lines = _plain(text), set(map(_plain, text.splitlines()))
    return _shares_a_sentence(text, words) or any(
        other in lines or (_is_distinctive(other) and f" {other} " in f" {here} ")
        for other in filter(None, map(_plain, words))
    )


def forget(conversation: Conversation, message: Message, words: Sequence[str]) -> None:
    # A summary says the same in other words.
    if conversation.handed_off_at and conversation.handed_off_at >= message.created_at:
        conversation.handoff_summary = ""
    if conversation.rating_comment in message.text and message.text in words:
        conversation.rating_comment = ""
    later = Message.objects.filter(conversation__in=_on_this_site(conversation), id__gt=message.pk)
    for quoting in later.filter(Q(particulars__has_key="quote") | Q(mail__isnull=False)):
        _forget_in(quoting, message, words)


def forget_subject(conversation: Conversation, subject: str) -> None:
    """Each reply in a thread repeats the subject of the mail that set it, after a "Re:"."""
    thread = _on_this_site(conversation).filter(thread_id=conversation.thread_id)
    for rows in thread, Mail.objects.filter(conversation__in=thread):
        rows.filter(subject__endswith=subject).update(subject="")
    if conversation.subject.endswith(subject):
        conversation.subject = ""


def _on_this_site(conversation: Conversation) -> QuerySet[Conversation]:
    """A quote can point into an earlier conversation of the same person."""
    return Conversation.objects.filter(
        contact_id=conversation.contact_id, site_id=conversation.site_id, legal_hold=False
    )


def _shares_a_sentence(text: str, words: Sequence[str]) -> bool:
    here = _runs(_plain(text))
    return any(not here.isdisjoint(_runs(_plain(other))) for other in words)


def _is_distinctive(plain: str) -> bool:
    """Unlike "ok" or "meu pedido", which any text may hold."""
    return len(plain.split()) > 2 or bool(re.search(r"\d{3}", plain))


def _forget_in(message: Message, removed: Message, words: Sequence[str]) -> None:
    # In another conversation, a few words in common are chance.
    is_near = message.conversation_id == removed.conversation_id
    is_a_copy = partial(repeats if is_near else _shares_a_sentence, words=words)
    particulars = dict(message.particulars or {})
    if message.in_reply_to == removed.pk or is_a_copy(particulars.get("quote", "")):
        del particulars["quote"]
        particulars.pop("in_reply_to", None)
    if is_folded_there := is_a_copy(message.quoted):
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
