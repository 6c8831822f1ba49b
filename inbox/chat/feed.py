"""A page of a visitor's messages, rendered."""

from typing import Any

from django.db.models import Prefetch, Q
from django.template.loader import render_to_string

from inbox.answers.offers import offer_in
from inbox.answers.titles import without_titles
from inbox.chat.visitors import Visitor
from inbox.models import Author, Citation, Message
from inbox.models.message import CitationQuerySet
from tenants.models import Site

PAGE_SIZE = 40


def page_of(visitor: Visitor, *, after: int | None, before: int | None) -> dict[str, Any]:
    """Oldest first. `more` looks forward from `after`, and backward otherwise."""
    messages = visitor.messages().select_related("member__user")
    messages = everything = messages.prefetch_related("attachments", *_citations(visitor))
    if before is not None:
        messages = messages.filter(id__lt=before)
    if after is None:
        found = list(messages.order_by("-id")[: PAGE_SIZE + 1])
    else:
        found = list(messages.filter(id__gt=after).order_by("id")[: PAGE_SIZE + 1])
    page = sorted(found[:PAGE_SIZE], key=lambda message: message.pk)
    # Few messages ever change, so each update has them, and the page redraws those that differ.
    changed = everything.exclude(changed_at=None).order_by("-changed_at")[:PAGE_SIZE]
    return {
        "messages": [_shown(message, visitor) for message in page],
        "changed": [_shown(message, visitor) for message in changed] if after else [],
        "more": len(found) > PAGE_SIZE,
    }


def _citations(visitor: Visitor) -> list["Prefetch[str]"]:
    """The agent may be allowed to read more than customers are."""
    cited = Citation.objects.only("message", "title").order_by("id")
    return [
        Prefetch("citations", public_on(visitor.site, cited)),
        Prefetch("citations", cited.not_public(), to_attr="withheld"),
    ]


def public_on(site: Site, cited: CitationQuerySet) -> CitationQuerySet:
    here = Q(document__site=None) | Q(document__site=site)
    return cited.public().filter(here, document__isnull=False)


def _shown(message: Message, visitor: Visitor) -> dict[str, Any]:
    is_theirs = message.author == Author.CUSTOMER
    offer = offer_in(message, visitor.site.organization.language)
    withheld = {citation.title for citation in vars(message)["withheld"]}
    context = {
        "message": message,
        "text": without_titles(offer.lead_in if offer else message.text, withheld),
        "offer": offer,
        "agent_label": visitor.site.organization.agent_label,
        "operator_name": first_name_of_author(message),
        "titles": list(dict.fromkeys(citation.title for citation in message.citations.all())),
    }
    return {
        "id": message.pk,
        "author": message.author,
        "client_id": message.external_id.removeprefix(visitor.namespace) if is_theirs else None,
        "html": render_to_string("chat/message.html", context),
    }


def first_name_of_author(message: Message) -> str:
    name = message.member.user.name if message.member else ""
    return "" if "@" in name else "".join(name.split()[:1])
