"""What the bell knows. It is drawn again with every update of the list, so it is one query."""

from typing import Any

from inbox.models import Notification
from tenants.models import Member

COUNT_LIMIT = 100


def bell_of(member: Member) -> dict[str, Any]:
    unseen = Notification.objects.visible_to(member).unseen()
    newest = list(unseen.order_by("-id").values("id", "conversation", "is_listed")[:COUNT_LIMIT])
    has_more = len(newest) == COUNT_LIMIT
    return {
        "count": unseen.filter(is_listed=True)[:COUNT_LIMIT].count()
        if has_more
        else sum(each["is_listed"] for each in newest),
        "count_limit": COUNT_LIMIT,
        "newest": newest[0]["id"] if newest else 0,
        # So that the page need not report every conversation that is opened.
        "conversation_ids": sorted({each["conversation"] for each in newest}),
        "has_more": has_more,
    }
