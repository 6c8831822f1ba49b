"""What the inbox's templates read. Every query here is limited to the member's rights."""

from typing import Any
from uuid import uuid4

from django.db.models import QuerySet

from inbox.access import conversation_for
from inbox.models import Conversation, Draft, Message
from inbox.queues import count_queues, queue_named
from tenants.middleware import MemberRequest
from tenants.models import Member

ROWS_PER_PAGE = 50
MAX_ROWS = 2000
MESSAGES_PER_PAGE = 100
# A single failure is one conversation's problem. More suggest an outage.
FAILURES_FOR_BANNER = 2

Context = dict[str, Any]


def number(request: MemberRequest, name: str) -> int:
    """A count or an id from the query string, or 0."""
    value = request.GET.get(name, "")
    return int(value) if value.isdecimal() and len(value) <= 18 else 0


def listing(request: MemberRequest) -> Context:
    """The list grows rather than pages, because every change may reorder all of it."""
    queue = queue_named(request.GET.get("view"))
    limit = min(number(request, "rows") or ROWS_PER_PAGE, MAX_ROWS)
    rows = list(queue.conversations(request.member)[: limit + 1])
    counts = count_queues(request.member)
    failed = Conversation.objects.visible_to(request.member).failed_and_untouched().count()
    return {
        "queue": queue,
        "counts": counts,
        "inbox_is_empty": not any(count for _, count in counts),
        "rows": rows[:limit],
        "limit": limit,
        "next_limit": limit + ROWS_PER_PAGE if limit < min(len(rows), MAX_ROWS) else None,
        "failed_count": failed if failed >= FAILURES_FOR_BANNER else 0,
    }


def thread(request: MemberRequest, conversation_id: int) -> Context:
    context = thread_state(request, conversation_id)
    messages = readable_messages(request.member, context["conversation"])
    return context | newest_page(messages) | {"external_id": uuid4().hex}


def thread_state(request: MemberRequest, conversation_id: int) -> Context:
    """Everything about a conversation but its messages."""
    conversation = conversation_for(request.member, conversation_id)
    drafts = Draft.objects.filter(conversation=conversation)
    draft = drafts.first() if conversation.has_draft else None
    return {
        "queue": queue_named(request.GET.get("view")),
        "conversation": conversation,
        "draft": draft,
        "draft_citations": draft.citations.visible_to(request.member) if draft else [],
    }


def readable_messages(member: Member, conversation: Conversation) -> QuerySet[Message]:
    return conversation.messages.readable_by(member).select_related("member__user")


def newest_page(messages: QuerySet[Message]) -> Context:
    newest = list(messages.order_by("-id")[: MESSAGES_PER_PAGE + 1])
    return {
        "thread": newest[:MESSAGES_PER_PAGE][::-1],
        "has_older": len(newest) > MESSAGES_PER_PAGE,
    }


def oldest_page(messages: QuerySet[Message]) -> Context:
    oldest = list(messages.order_by("id")[: MESSAGES_PER_PAGE + 1])
    return {"thread": oldest[:MESSAGES_PER_PAGE], "has_newer": len(oldest) > MESSAGES_PER_PAGE}
