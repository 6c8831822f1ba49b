"""A page of a visitor's messages, rendered."""

from typing import Any

from django.db.models import Prefetch, Q
from django.template.loader import render_to_string

from inbox.chat.visitors import Visitor
from inbox.models import Author, Citation, Message
from tenants.models import Classification

PAGE_SIZE = 40


def page_of(visitor: Visitor, *, after: int | None, before: int | None) -> dict[str, Any]:
    """Oldest first. `more` looks forward from `after`, and backward otherwise."""
    messages = visitor.messages().select_related("member__user")
    messages = messages.prefetch_related("attachments", _public_citations(visitor))
    if before is not None:
        messages = messages.filter(id__lt=before)
    if after is None:
        found = list(messages.order_by("-id")[: PAGE_SIZE + 1])
    else:
        found = list(messages.filter(id__gt=after).order_by("id")[: PAGE_SIZE + 1])
    page = sorted(found[:PAGE_SIZE], key=lambda message: message.pk)
    return {
        "messages": [_shown(message, visitor) for message in page],
        "more": len(found) > PAGE_SIZE,
    }


def _public_citations(visitor: Visitor) -> "Prefetch[str]":
    """The agent may be allowed to read more than customers are."""
    public = Citation.objects.filter(
        Q(document__site=None) | Q(document__site=visitor.site),
        classification=Classification.PUBLIC,
        document__classification=Classification.PUBLIC,
    )
    return Prefetch("citations", public.only("message", "title").order_by("id"))


def _shown(message: Message, visitor: Visitor) -> dict[str, Any]:
    is_theirs = message.author == Author.CUSTOMER
    context = {
        "message": message,
        "operator_name": _first_name(message),
        "titles": list(dict.fromkeys(citation.title for citation in message.citations.all())),
    }
    return {
        "id": message.pk,
        "author": message.author,
        "client_id": message.external_id.removeprefix(visitor.namespace) if is_theirs else None,
        "html": render_to_string("chat/message.html", context),
    }


def _first_name(message: Message) -> str:
    name = message.member.user.name if message.member else ""
    return "" if "@" in name else "".join(name.split()[:1])
