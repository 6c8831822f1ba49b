"""What the bell knows. It is drawn again with every update of the list, so it is one query."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from inbox.models import Notification
from tenants.models import Member

COUNT_LIMIT = 100


def bell_of(member: Member) -> dict[str, Any]:
    newest = list(newest_unseen(member))
    return bell_from(newest, listed_unseen(member).count() if has_more(newest) else None)


def newest_unseen(member: Member) -> QuerySet[Any]:
    unseen = Notification.objects.visible_to(member).unseen()
    return unseen.order_by("-id").values_list("id", "conversation", "is_listed")[:COUNT_LIMIT]


def listed_unseen(member: Member) -> QuerySet[Any]:
    unseen = Notification.objects.visible_to(member).unseen()
    return unseen.filter(is_listed=True).values("id")[:COUNT_LIMIT]


def has_more(newest: Sequence[object]) -> bool:
    """If so, those that are listed have to be counted apart."""
    return len(newest) == COUNT_LIMIT


def bell_from(newest: Sequence[tuple[int, int, bool]], listed: int | None) -> dict[str, Any]:
    return {
        "count": sum(is_listed for *_ids, is_listed in newest) if listed is None else listed,
        "count_limit": COUNT_LIMIT,
        "newest": newest[0][0] if newest else 0,
        # So that the page need not report every conversation that is opened.
        "conversation_ids": sorted({conversation_id for _id, conversation_id, _ in newest}),
        "has_more": has_more(newest),
    }
