"""The agent's part in retention and erasure: what does not go with a conversation by itself."""

import re
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from agents.models import Question, Run
from audit.models import AIInteraction
from inbox.models import Author, Conversation, Message
from tenants.lib.text import fold
from tenants.models import Organization

FEWEST_WORDS = 3
SHARE_OF_WORDS = 0.8


def runs_without_conversation(
    organization: Organization, before: datetime, **kwargs: Any
) -> QuerySet[Run]:
    """Those of the playground and of queries, whose steps hold what somebody typed."""
    return Run.objects.filter(
        organization=organization, conversation=None, made_from=None, started_at__lt=before
    )


def erase_trials(conversations: list[Conversation], **kwargs: Any) -> None:
    """Deletes the runs of test cases and of the playground that searched for this person's words.

    Nothing links those to a conversation if the words were pasted, or the run is from a release
    that kept no link. They are only diagnostics, so deleting one too many costs little.
    """
    if not conversations:
        return
    said = Message.objects.filter(conversation__in=conversations, author=Author.CUSTOMER)
    their_words = _words(" ".join(said.values_list("text", flat=True)))
    since = min(conversation.created_at for conversation in conversations)

    def is_theirs(query: str) -> bool:
        words = _words(query)
        return len(words) >= FEWEST_WORDS and len(words & their_words) >= SHARE_OF_WORDS * len(
            words
        )

    runs = Run.objects.filter(conversation=None, made_from=None, started_at__gte=since)
    searched = runs.values_list("id", "steps__0__query")
    runs.filter(id__in=[id for id, query in searched if is_theirs(str(query or ""))]).delete()
    searches = AIInteraction.objects.filter(
        conversation=None, created_at__gte=since, context__use_case__in=["evaluation", "trial"]
    )
    searches.filter(
        id__in=[id for id, query in searches.values_list("id", "query") if is_theirs(query)]
    ).delete()


def articles_written_from(conversations: list[Conversation], **kwargs: Any) -> list[int]:
    questions = Question.objects.filter(conversation__in=conversations)
    return [id for pair in questions.values_list("gap__article", "corrected") for id in pair if id]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold(text)))
