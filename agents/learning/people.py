from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import F, Window
from django.db.models.functions import Left, RowNumber

from agents.learning.names.cued import asks_for_a_name
from agents.learning.redaction import Person
from inbox.models import Author, Contact, Conversation, Message
from inbox.models.attachment import words_of_message

MESSAGES_READ = 100
CHARACTERS_READ = 2000
AUTHORS = (Author.CUSTOMER, Author.OPERATOR, Author.AI)


def people_in(conversations: Iterable[Conversation]) -> dict[int, Person]:
    """Each conversation's customer, by the conversation's id."""
    contacts = {conversation.pk: conversation.contact for conversation in conversations}
    messages = Message.objects.filter(
        conversation__in=contacts, private=False, author__in=AUTHORS
    ).annotate(place=Window(RowNumber(), partition_by="conversation", order_by=F("id").desc()))
    said: dict[int, list[tuple[str, str]]] = defaultdict(list)
    for id, author, text in (
        messages.filter(place__lte=MESSAGES_READ)
        .order_by("id")
        .values_list("conversation", "author", Left(words_of_message(), CHARACTERS_READ))
    ):
        said[id].append((author, text))
    return {id: person_in(contact, said[id]) for id, contact in contacts.items()}


def person_in(contact: Contact, said: list[tuple[str, str]]) -> Person:
    return Person.of(
        contact.name,
        contact.phone,
        email=contact.email,
        wrote=[text for author, text in said if author == Author.CUSTOMER],
        read=[text for author, text in said if author == Author.OPERATOR],
        gave_as_name=_replies_about_name(said),
    )


def _replies_about_name(said: list[tuple[str, str]]) -> Iterator[str]:
    was_asked = False
    for author, text in said:
        if author != Author.CUSTOMER:
            was_asked = was_asked or asks_for_a_name(text)
        elif was_asked:
            was_asked = False
            yield text
