"""After an offer of choices, "2" or "nenhuma" stands for the question that led to the offer."""

from collections.abc import Sequence
from itertools import takewhile

from agents.local.picks import answers_offer
from agents.models import Question, Run
from agents.turns import Turn
from inbox.actions.ai import Choice
from inbox.models import Author, Kind, Message

MESSAGES_READ = 50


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
        choices = tuple(Choice(each["label"], each["document_id"]) for each in offer.choices)
        if not (through in picks or any(answers_offer(each.words, choices) for each in burst)):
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
            and turn.author == "customer"
            and turn is not turns[-1]
            and answers_offer(turn.text, before.choices)
        )
    ]


def _is_the_customers(message: Message) -> bool:
    return message.author == Author.CUSTOMER
