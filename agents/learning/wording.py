"""What a customer asked, without the small talk and the personal details around it."""

from dataclasses import replace

from django.utils import translation

from agents.learning.courtesies import without_courtesies
from agents.learning.offers import asked_through, without_picks
from agents.learning.people import people_in
from agents.learning.redaction import Person, spell_marks
from agents.local.burst import MAX_QUERY_CHARACTERS, last_question, read_burst
from agents.local.queries import first_query
from agents.local.remarks import without_preamble
from agents.models import Question
from agents.replies.history import turns_through
from agents.turns import Chat, Turn


def wording_of(question: Question) -> str:
    """Empty if nothing was asked, as when the customer only sent a picture."""
    conversation = question.conversation
    person = people_in([conversation])[conversation.pk]
    language = conversation.organization.language
    turns = without_picks(turns_through(conversation, asked_through(question)))
    with translation.override(language):
        chat = Chat(_cleaned(turns, person), language)
    # After "that did not help", the question is the one before.
    asked = first_query(read_burst(chat)) or last_question(chat)
    if not asked and question.was_answered_wrongly:  # perhaps it was mistaken for small talk
        asked = " ".join(" ".join(chat.pending).split())[:MAX_QUERY_CHARACTERS]
    asked = without_preamble(asked) if asked else ""
    return asked[:1].upper() + asked[1:]


def _cleaned(turns: list[Turn], person: Person) -> tuple[Turn, ...]:
    """The customer's closing run of messages is the burst that the agent read."""
    others = [place for place, turn in enumerate(turns) if turn.author != "customer"]
    return tuple(
        replace(
            turn,
            text=spell_marks(without_courtesies(person.mark(turn.text))),
            pending=place > max(others, default=-1),
        )
        for place, turn in enumerate(turns)
        if turn.author == "customer"
    )
