"""The documents behind a wrong answer, and who else was answered from them."""

from dataclasses import dataclass

from django.db.models import Count, Max

from inbox.models import Citation, Conversation, Message
from retrieval.models import Document
from tenants.models import Grant

CONVERSATIONS_LISTED = 50


@dataclass(frozen=True)
class Source:
    document: Document
    passages: list[str]
    # The newest message that cited it in each other conversation, newest first.
    other_answers: list[Message]
    other_conversation_count: int


def sources_of(answer: Message, viewer: Grant) -> list[Source]:
    passages: dict[Document, list[str]] = {}
    for citation in Citation.objects.visible_to(viewer).filter(message=answer):
        if citation.document:
            passages.setdefault(citation.document, []).append(citation.passage)
    return [_source(document, cited, answer, viewer) for document, cited in passages.items()]


def _source(document: Document, passages: list[str], answer: Message, viewer: Grant) -> Source:
    others = Conversation.objects.visible_to(viewer).exclude(id=answer.conversation_id)
    citations = Citation.objects.visible_to(viewer).filter(
        document=document, message__conversation__in=others
    )
    newest = citations.values("message__conversation").annotate(newest=Max("message"))
    ids = list(newest.order_by("-newest").values_list("newest", flat=True)[:CONVERSATIONS_LISTED])
    answers = Message.objects.filter(id__in=ids).select_related("conversation__contact")
    count = citations.aggregate(n=Count("message__conversation", distinct=True))["n"]
    return Source(document, passages, list(answers.order_by("-id")), count)
