"""The agent's part in retention and erasure: what does not go with a conversation by itself."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from agents.models import Case, Question, Run
from agents.tools.placeholders import CONTACT_DETAILS
from audit.models import AIInteraction
from inbox.models import Attachment, Author, Contact, Conversation, Message
from tenants.lib.text import fold
from tenants.models import Organization

FEWEST_WORDS = 3
SHARE_OF_WORDS = 0.8
LONG_NUMBER = re.compile(r"\d{7,}")


def runs_without_conversation(
    organization: Organization, before: datetime, **kwargs: Any
) -> QuerySet[Run]:
    """Those of the playground and of queries, whose steps hold what somebody typed."""
    return Run.objects.filter(
        organization=organization, conversation=None, made_from=None, started_at__lt=before
    )


def erase_trials(
    conversations: list[Conversation], contact: Contact | None = None, **kwargs: Any
) -> None:
    """Deletes the runs of test cases and of the playground that searched for this person's words.

    Nothing links those to a conversation if the words were pasted, or the run is from a release
    that kept no link. They are only diagnostics, so deleting one too many costs little.
    """
    if contact:
        _erase_trials_as(contact)
    if not conversations:
        return
    is_theirs = _recogniser(conversations)
    since = min(conversation.created_at for conversation in conversations)
    runs = Run.objects.filter(conversation=None, made_from=None, started_at__gte=since)
    searched = runs.values_list("id", "steps__0__query")
    runs.filter(id__in=[id for id, query in searched if is_theirs(str(query or ""))]).delete()
    searches = AIInteraction.objects.filter(
        conversation=None, created_at__gte=since, context__use_case__in=["evaluation", "trial"]
    )
    searches.filter(
        id__in=[id for id, query in searches.values_list("id", "query") if is_theirs(query)]
    ).delete()


def _erase_trials_as(contact: Contact) -> None:
    """Those in which an admin stood in for them, and so got the shop's data about them."""
    ids = contact.identities.values_list("external_id", flat=True)
    for name in filter(None, {*ids, contact.email, contact.phone}):
        Case.objects.filter(customer=name).delete()
        for detail in CONTACT_DETAILS:
            told = [{"customer": {detail: name}}]
            Run.objects.filter(conversation=None, steps__contains=told).delete()


def _recogniser(conversations: list[Conversation]) -> Callable[[str], bool]:
    """A query is theirs if it is mostly their words, or holds a message or a detail of theirs."""
    said = Message.objects.filter(conversation__in=conversations, author=Author.CUSTOMER)
    read = Attachment.objects.filter(message__in=said).exclude(text=None)
    texts = [*said.values_list("text", flat=True), *read.values_list("text", flat=True)]
    messages = [_words(text) for text in texts if text]
    everything = set().union(*messages)
    contact = conversations[0].contact
    wholes = [words for words in messages if len(words) >= FEWEST_WORDS]
    wholes += filter(None, map(_words, [contact.name, contact.email]))
    numbers = {word for word in everything if LONG_NUMBER.fullmatch(word)}
    numbers |= set(LONG_NUMBER.findall(contact.phone_ending))

    def is_theirs(query: str) -> bool:
        words, digits = _words(query), re.sub(r"\D", "", query)
        return (
            len(words & everything) >= max(FEWEST_WORDS, SHARE_OF_WORDS * len(words))
            or any(whole <= words for whole in wholes)
            or any(number in digits for number in numbers)
        )

    return is_theirs


def articles_written_from(conversations: list[Conversation], **kwargs: Any) -> list[int]:
    questions = Question.objects.filter(conversation__in=conversations)
    named = questions.values_list("gap__article", "corrected", "article")
    return [id for ids in named for id in ids if id]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold(text)))
