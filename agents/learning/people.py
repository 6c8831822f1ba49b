from collections import defaultdict
from collections.abc import Iterable

from django.db.models import F, Window
from django.db.models.functions import Left, RowNumber

from agents.learning.redaction import Person
from inbox.models import Author, Conversation, Message

MESSAGES_READ = 100
CHARACTERS_READ = 2000


def people_in(conversations: Iterable[Conversation]) -> dict[int, Person]:
    """Each conversation's customer, by the conversation's id."""
    contacts = {conversation.pk: conversation.contact for conversation in conversations}
    messages = Message.objects.filter(
        conversation__in=contacts, private=False, author__in=[Author.CUSTOMER, Author.OPERATOR]
    ).annotate(place=Window(RowNumber(), partition_by="conversation", order_by=F("id").desc()))
    said: dict[tuple[int, str], list[str]] = defaultdict(list)
    for id, author, text in messages.filter(place__lte=MESSAGES_READ).values_list(
        "conversation", "author", Left("text", CHARACTERS_READ)
    ):
        said[id, author].append(text)
    return {
        id: Person.of(
            contact.name,
            contact.phone,
            wrote=said[id, Author.CUSTOMER],
            read=said[id, Author.OPERATOR],
        )
        for id, contact in contacts.items()
    }
