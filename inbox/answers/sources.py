"""The sources of an answer that a customer may be told of, and the links to their pages."""

from collections.abc import Iterable

from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _

from inbox.models import Message
from inbox.models.message import CitationQuerySet
from inbox.notices import customer_language
from tenants.models import Site

MOST_LINKS = 3


def public_on(site: Site, cited: CitationQuerySet) -> CitationQuerySet:
    here = Q(document__site=None) | Q(document__site=site)
    return cited.public().filter(here, document__isnull=False).with_urls()


def links_of(message: Message) -> list[str]:
    """Those that its text does not already give."""
    if message.run_id is None:  # only what the AI wrote has sources
        return []
    cited = public_on(message.conversation.site, message.citations.order_by("id"))
    given = {word.strip("<>().,;") for word in message.text.split()}
    urls = dict.fromkeys(citation.url for citation in cited)
    return [url for url in urls if url and url not in given][:MOST_LINKS]


def read_more(links: Iterable[str]) -> str:
    return "\n".join([_("Read more:"), *links])


def with_links(text: str, message: Message) -> str:
    """For a channel that carries only text. `text` is the message's, in that channel's marks."""
    if not (links := links_of(message)):
        return text
    with translation.override(customer_language(message.conversation)):
        return f"{text}\n\n{read_more(links)}"
