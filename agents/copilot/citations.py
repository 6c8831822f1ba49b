"""A cited passage, found again in its document as that is today."""

import re
from dataclasses import dataclass

from inbox.models import Citation, Conversation
from tenants.errors import NotFound
from tenants.models import Grant

SURROUNDING_CHARACTERS = 20_000
ANCHOR_WORDS = 12


@dataclass(frozen=True)
class Reading:
    before: str
    passage: str  # empty if the document no longer says it
    after: str


def citation_for(grant: Grant, citation_id: int) -> Citation:
    reach = Conversation.objects.visible_to(grant)
    cited = Citation.objects.visible_to(grant).filter(id=citation_id, document__isnull=False)
    found = cited.filter(message__conversation__in=reach) | cited.filter(
        draft__conversation__in=reach
    )
    if citation := found.select_related("document__live").first():
        return citation
    raise NotFound


def in_its_document(citation: Citation) -> Reading:
    assert citation.document
    text = citation.document.text
    start, end = _span(citation.passage, text)
    earliest, latest = max(0, start - SURROUNDING_CHARACTERS), end + SURROUNDING_CHARACTERS
    return Reading(
        ("…" if earliest else "") + text[earliest:start],
        text[start:end],
        text[end:latest] + ("…" if latest < len(text) else ""),
    )


def _span(passage: str, text: str) -> tuple[int, int]:
    """By its words, since a passage has lost some of the document's spacing and marks."""
    words = re.findall(r"\w+", passage)
    # Failing the whole, its start or its end: a table's rows are reworded, and texts get edited.
    for part in (words, words[:ANCHOR_WORDS], words[-ANCHOR_WORDS:]):
        if part and (found := re.search(r"\W+".join(part) + r"[.!?)]*", text)):
            return found.span()
    return 0, 0
