"""What operators replied to a gap's questions, and the article that it suggests. Never stored."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agents.learning.asides import without_asides
from agents.learning.courtesies import FILLER, without_courtesies
from agents.learning.people import people_in
from agents.learning.redaction import Person, spell_marks
from agents.models import Question
from inbox.models import Activity, Author, Kind, Message
from retrieval.language.sentences import split_sentences
from retrieval.language.terms import terms_in_order
from retrieval.questions.likeness import read
from tenants.lib.text import fold

MESSAGES_READ = 100
REPLIES_PER_QUESTION = 5
ANSWERS_PER_DRAFT = 3
# An answer that has this share of its words in the draft already adds nothing.
REPEATED_SHARE = 0.7
ENDINGS = (Activity.HANDED_BACK, Activity.RESOLVED, Activity.AUTO_RESOLVED)
CHARACTERS_COMPARED = 1000
ACKNOWLEDGEMENTS = frozenset(
    """ok okay ta tah certo entendi beleza blz legal show perfeito ah hum hmm sim nao aguardo
    aguardando no alguem ai vlw que maravilha sure yes great cool perfect got see alright anyone
    fine oh nice ll will
    """.split()  # noqa: SIM905
)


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
    replies = [] if question.picked_id else list(_replies(question, person))
    kept = [spell_marks(reply) for reply in replies[:REPLIES_PER_QUESTION]]
    return Exchange(question, person.redact(question.text), tuple(kept))


def _replies(question: Question, person: Person) -> Iterator[str]:
    """What operators said about this question, and not about the customer's next."""
    subjects = _subjects(question.text)
    others: set[str] = set()  # what else the customer has brought up
    has_answer = was_asked = False
    for message in _public_messages_after(question):
        if message.activity in ENDINGS and has_answer:
            return
        if message.author == Author.CUSTOMER and _says_something(words := message.words):
            if has_answer and not was_asked:
                return
            if has_answer or "?" in words:  # or else it adds to the question
                others |= _subjects(words) - subjects
        elif message.author == Author.OPERATOR:
            was_asked = "?" in without_courtesies(person.mark(message.text))
            signer = message.member.user.name if message.member else ""
            reply = without_asides(person.mark(message.text), signer)
            if others:
                reply = _part_about(subjects, reply, others)
            if any(map(str.isalnum, reply)):
                has_answer = True
                yield reply


def _public_messages_after(question: Question) -> Iterator[Message]:
    """And the activity lines, until the agent hands off another matter."""
    later = question.conversation.messages.filter(id__gt=question.message_id, is_history=False)
    # After a wrong answer or an offer, a handoff is likely to be about that very question.
    ends_at_handoff = not (question.was_answered_wrongly or question.was_offered_choices)
    later = later.select_related("member__user").prefetch_related("attachments")
    for message in later.order_by("id")[:MESSAGES_READ]:
        if message.kind == Kind.NOTICE and ends_at_handoff:
            return
        if not message.private or message.kind == Kind.ACTIVITY:
            yield message


def _part_about(subjects: set[str], reply: str, others: set[str]) -> str:
    """Each sentence is about what it names, or else about what the one before it was."""
    lines, is_ours = [], False
    for line in reply.splitlines():
        kept = []
        for sentence in split_sentences(line):
            named = _subjects(sentence)
            if named & (subjects | others):
                is_ours = len(named & subjects) >= len(named & others)
            kept += [sentence] * is_ours
        lines.append(" ".join(kept))
    return "\n".join(lines).strip()


def _says_something(text: str) -> bool:
    """A file with no words does too."""
    words = set(re.findall(r"\w+", fold(text)))
    return not text or not words <= FILLER | ACKNOWLEDGEMENTS


def _subjects(text: str) -> set[str]:
    return set(read(text[:CHARACTERS_COMPARED]).subjects)
