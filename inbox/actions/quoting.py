"""A reply or a note that points at an earlier message."""

from collections.abc import Container
from typing import Any

from django.utils.translation import gettext as _

from inbox.answers.titles import titles_kept_from, without_titles
from inbox.models import Author, Conversation, Kind, Message
from tenants.errors import Refused

QUOTE_LENGTH = 300


def quote_of(conversation: Conversation, message_id: int) -> dict[str, Any]:
    """For the new message's `particulars`. Removing the earlier one takes both away again."""
    public = conversation.messages.filter(private=False, kind__in=[Kind.TEXT, Kind.NOTICE])
    quoted = public.filter(id=message_id, is_removed=False).first()
    if quoted is None:
        message = _(
            "That message cannot be quoted: it is a note, was removed, or is not from here."
        )
        raise Refused("not_quotable", message, "in_reply_to")
    withheld = () if quoted.author == Author.CUSTOMER else titles_kept_from(conversation.contact)
    return {"in_reply_to": quoted.pk, "quote": words_of(quoted, withheld)}


def words_of(quoted: Message | None, withheld_titles: Container[str] = ()) -> str:
    words = quoted and (quoted.words or ", ".join(file.name for file in quoted.attachments.all()))
    return " ".join(without_titles(words or "", withheld_titles).split())[:QUOTE_LENGTH]
