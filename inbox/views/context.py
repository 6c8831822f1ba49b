"""What the inbox's templates read. Every query here is limited to the member's rights."""

from typing import Any
from uuid import uuid4

from django.db.models import QuerySet

from inbox import attachments
from inbox.access import colleagues_of, colleagues_on, conversation_for, labels_of, teams_of
from inbox.actions.operators import SENT_DRAFT_PREFIX
from inbox.actions.saved_views import may_share
from inbox.actions.triage import MAX_IN_BULK
from inbox.lists.days import RECENT
from inbox.lists.queues import queues_of
from inbox.lists.selection import COUNT_LIMIT, Selection
from inbox.models import Channel, Conversation, Draft, Message, Priority, SavedView
from inbox.views import address
from inbox.views.address import number
from inbox.views.destinations import destinations
from tenants.middleware import MemberRequest
from tenants.models import Member

ROWS_PER_PAGE = 50
MAX_ROWS = 500
MESSAGES_PER_PAGE = 100
EARLIER_CONVERSATIONS = 10
# A single failure is one conversation's problem. More suggest an outage.
FAILURES_FOR_BANNER = 2

Context = dict[str, Any]


def page(request: MemberRequest) -> Context:
    """The list, and what stands still around it."""
    member = request.member
    return listing(request) | {
        "sites": member.sites().order_by("name"),
        "labels": labels_of(member),
        "teams": [each for each in teams_of(member) if member.sees_team(each.pk)]
        if member.organization.has_teams
        else [],
        "priorities": Priority.choices[::-1],
        "colleagues": colleagues_of(member),
        "channels": Channel.choices,
        "periods": [(slug, label) for slug, (label, *_days) in RECENT.items()],
        "max_in_bulk": MAX_IN_BULK,
    }


def listing(request: MemberRequest) -> Context:
    """A page of rows from `cursor` on or, given `ids`, those of them that are in the list."""
    selection = address.selection(request)
    views = _saved_views(request.member, selection)
    counts = selection.beside(is_saved=bool(views["saved_view"])).counts()
    failed = Conversation.objects.visible_to(request.member).failed_and_untouched().count()
    changed = address.numbers(request.GET.get("ids", ""))[:MAX_ROWS]
    return {
        "selection": selection,
        "queue": selection.queue,
        "counts": [(queue, counts[queue.slug]) for queue in queues_of(request.member)],
        "count_limit": COUNT_LIMIT,
        "waiting_count": counts["waiting"],
        "inbox_is_empty": is_empty(selection, counts),
        "failed_count": failures_to_show(failed),
        **views,
        **(_changed_rows(selection, changed) if changed else _page_of_rows(request, selection)),
    }


def is_empty(selection: Selection, counts: dict[str, int]) -> bool:
    return not selection.filters and not any(counts.values())


def failures_to_show(failed: int) -> int:
    return failed if failed >= FAILURES_FOR_BANNER else 0


def _saved_views(member: Member, selection: Selection) -> Context:
    views = list(SavedView.objects.usable_by(member))
    shown = [each for each in views if each.filters == selection.to_save and not selection.words]
    own_first = sorted(shown, key=lambda view: view.member_id is None)
    return {
        "saved_views": views,
        "saved_view": next(iter(own_first), None),
        "may_share_views": may_share(member),
    }


def _page_of_rows(request: MemberRequest, selection: Selection) -> Context:
    limit = min(number(request, "rows") or ROWS_PER_PAGE, MAX_ROWS)
    try:
        rows = selection.rows(limit + 1, after=address.numbers(request.GET.get("cursor", "")))
    except (ValueError, OverflowError):
        rows = selection.rows(limit + 1)
    return {"rows": rows[:limit], "cursor": rows[limit - 1].place if len(rows) > limit else ""}


def _changed_rows(selection: Selection, ids: list[int]) -> Context:
    return {"rows": selection.rows(len(ids), among=ids)}


def thread(request: MemberRequest, conversation_id: int) -> Context:
    context = thread_state(request, conversation_id)
    messages = readable_messages(request.member, context["conversation"])
    composer = {
        "external_id": uuid4().hex,
        "sent_draft_prefix": SENT_DRAFT_PREFIX,
        "max_files": attachments.MAX_FILES,
        "max_megabytes": attachments.MAX_ATTACHED_MEGABYTES,
    }
    return context | newest_page(messages) | composer


def thread_state(request: MemberRequest, conversation_id: int) -> Context:
    """Everything about a conversation but its messages."""
    conversation = conversation_for(request.member, conversation_id)
    drafts = Draft.objects.filter(conversation=conversation)
    draft = drafts.first() if conversation.has_draft else None
    visible = Conversation.objects.visible_to(request.member)
    others = visible.filter(contact_id=conversation.contact_id).exclude(id=conversation.pk)
    return {
        "selection": address.selection(request),
        "conversation": conversation,
        "draft": draft,
        "draft_citations": draft.citations.visible_to(request.member).with_urls() if draft else [],
        "assignable": colleagues_on(conversation),
        "destinations": destinations(request.member, conversation),
        "priorities": Priority.choices[::-1],
        "labels": labels_of(request.member),
        "its_labels": conversation.labels.all(),
        "is_blocked": conversation.contact.is_blocked_on(conversation.site_id),
        "previous": visible.filter(id=conversation.previous_id).first()
        if conversation.previous_id
        else None,
        "earlier": others.order_by("-id")[:EARLIER_CONVERSATIONS],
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


def last_changed(messages: QuerySet[Message]) -> Context:
    """Few messages ever change, so each update has them, and the page redraws those that differ."""
    return {
        "changed": messages.exclude(changed_at=None).order_by("-changed_at")[:MESSAGES_PER_PAGE]
    }
