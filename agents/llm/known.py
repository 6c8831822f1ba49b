"""The texts from which a generative model may take a price, a date or a code."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from agents.llm.passages import as_shown
from agents.llm.prompt import situation_of
from agents.turns import Chat
from agents.work import Work
from inbox.models import Citation
from tenants.postgres.pool import release_connection

EARLIER_CITATIONS = 20


def known_texts(work: Work) -> Iterator[str]:
    """Whatever else a model comes to be given is added here."""
    organization = work.audience.organization
    yield from (organization.name, organization.agent_instructions, work.chat.contact_name)
    now = timezone.now()
    # Midnight may have passed since the prompt was written.
    for moment in (now, now - timedelta(milliseconds=organization.agent_timeout_ms)):
        yield situation_of(organization, moment)
    for hit in map(as_shown, work.passages):
        yield f"{hit.title}\n{hit.text}"
    yield from work.results
    yield from _said_by_people(work.chat)
    yield from _cited_earlier(work)


def _said_by_people(chat: Chat) -> Iterator[str]:
    """The AI's earlier words prove nothing, even when a customer's message quotes them."""
    by_people = [turn for turn in chat.turns if turn.author in ("customer", "operator")]
    by_the_ai = _letters(" ".join(turn.text for turn in chat.turns if turn not in by_people))
    for turn in by_people:
        yield from (turn.text, *turn.files, *turn.file_texts)
        yield from (part for part in turn.about.split(" · ") if _letters(part) not in by_the_ai)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _cited_earlier(work: Work) -> list[str]:
    """So that it may repeat an earlier answer, for as long as that document is unchanged."""
    if work.conversation_id is None:
        return []
    citations = Citation.objects.filter(
        message__conversation_id=work.conversation_id,
        document__is_published=True,
        document__classification__in=work.audience.classifications,
        document__updated_at__lte=F("message__created_at"),
    )
    newest = citations.order_by("-id").values_list("section", "passage")[:EARLIER_CITATIONS]
    try:
        return ["\n".join(each) for each in newest]
    finally:
        release_connection()
