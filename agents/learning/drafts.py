"""What operators replied to a gap's questions, and the article that it suggests. Never stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.learning.courtesies import without_courtesies
from agents.learning.people import people_in
from agents.learning.redaction import Person, spell_marks
from agents.models import Question
from inbox.models import Activity, Author, Kind
from retrieval.language.terms import terms_in_order

MESSAGES_READ = 100
REPLIES_PER_QUESTION = 5
ANSWERS_PER_DRAFT = 3
# An answer that has this share of its words in the draft already adds nothing.
REPEATED_SHARE = 0.7
ENDINGS = (Activity.HANDED_BACK, Activity.RESOLVED, Activity.AUTO_RESOLVED)


@dataclass(frozen=True)
class Exchange:
    """With the customer's details removed, by what is known of them now."""

    question: Question
    asked: str
    replies: tuple[str, ...]


def exchanges_of(questions: Sequence[Question]) -> list[Exchange]:
    people = people_in(question.conversation for question in questions)
    return [_exchange(question, people[question.conversation_id]) for question in questions]


def draft_text(exchanges: Sequence[Exchange]) -> str:
    answers: list[str] = []
    said: set[str] = set()
    for exchange in exchanges:
        answer = "\n\n".join(exchange.replies)
        terms = set(terms_in_order(answer))
        if answer and (not answers or len(terms & said) < REPEATED_SHARE * len(terms)):
            answers.append(answer)
            said |= terms
    return "\n\n".join(answers[:ANSWERS_PER_DRAFT])


def _exchange(question: Question, person: Person) -> Exchange:
    replies = [spell_marks(without_courtesies(person.mark(text))) for text in _replies(question)]
    kept = [reply for reply in replies if any(map(str.isalnum, reply))]
    return Exchange(question, person.redact(question.text), tuple(kept[:REPLIES_PER_QUESTION]))


def _replies(question: Question) -> list[str]:
    """Public ones, from the question until the conversation moved on."""
    later = question.conversation.messages.filter(id__gt=question.message_id).order_by("id")
    replies: list[str] = []
    for message in later[:MESSAGES_READ]:
        # After a wrong answer, a handoff is likely to be about that very answer.
        is_new_matter = message.kind == Kind.NOTICE and not question.was_answered_wrongly
        if is_new_matter or (replies and message.activity in ENDINGS):
            break
        if message.author == Author.OPERATOR and not message.private and not message.is_history:
            replies.append(message.text)
    return replies
