"""After an offer of choices, "2" or "nenhuma" stands for the question that led to the offer."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from agents.models import Question, Run
from agents.turns import Turn
from inbox.models import Author, Kind, Message
from retrieval.questions.likeness import read
from tenants.lib.text import fold

MESSAGES_READ = 50

_DECLINES = re.compile(
    r"\b(?:nenhum\w*|none|neither|nada (?:disso|a ver)|outr[oa] (?:coisa|assunto|duvida)"
    r"|nao (?:e|eh|era|foi|sao) (?:bem )?(?:isso|nada|ess[ae]s?)|something else"
    r"|not (?:it|that|these|those|what|really)\b)|^(?:nao|no|nope)[,.!]"
)


def asked_through(question: Question) -> int:
    """The last customer message of the burst that asked it."""
    through = question.through
    runs = Run.objects.filter(conversation=question.conversation_id)
    picks = set(runs.exclude(picked_document_id=None).values_list("through", flat=True))
    spoken = question.conversation.messages.filter(private=False, kind=Kind.TEXT, id__lte=through)
    messages = list(spoken.order_by("-id")[:MESSAGES_READ])
    while True:
        burst = list(takewhile(_is_the_customers, messages))
        offer, *messages = messages[len(burst) :] or [None]  # type: ignore[list-item]
        if offer is None or not offer.choices:
            return through
        said = " ".join(message.text for message in reversed(burst))
        labels = [choice["label"] for choice in offer.choices]
        if not (through in picks or _is_about_the_offer(said, labels)):
            return through
        read_then = runs.filter(id=offer.run_id or 0).values_list("through", flat=True).first()
        if read_then is None:
            return through
        through = read_then
        messages = [message for message in messages if message.pk <= through]


def without_picks(turns: Sequence[Turn]) -> list[Turn]:
    """So that "that did not help" after a pick is about the question, and not about "2"."""
    return [
        turn
        for before, turn in zip([None, *turns], turns, strict=False)
        if not (
            before
            and before.choices
            and turn.author == "customer"
            and turn is not turns[-1]
            and _is_about_the_offer(turn.text, [choice.label for choice in before.choices])
        )
    ]


def _is_about_the_offer(said: str, labels: Iterable[str]) -> bool:
    """A customer may also pass an offer by, and ask something new."""
    plain = fold(said).strip()
    is_brief = len(read(said[:300]).subjects) <= ("?" not in said)
    return is_brief or plain in map(fold, labels) or bool(_DECLINES.search(plain))


def _is_the_customers(message: Message) -> bool:
    return message.author == Author.CUSTOMER
