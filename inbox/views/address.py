"""Reading the query string. Nonsense there is ignored, as a mistyped address should be."""

import re

from inbox.lists.queues import queue_named
from inbox.lists.search import MAX_SEARCH_LENGTH
from inbox.lists.selection import Selection
from inbox.models import Priority
from tenants.lib.text import storable
from tenants.middleware import MemberRequest

_NUMBER = re.compile(r"-?[0-9]{1,18}")


def number(request: MemberRequest, name: str) -> int:
    """A count or an id, or 0."""
    return max([0, *numbers(request.GET.get(name, ""))[:1]])


def numbers(text: str) -> list[int]:
    return [int(part) for part in text.split(",") if _NUMBER.fullmatch(part)]


def words(request: MemberRequest, name: str) -> str:
    return storable(request.GET.get(name, "")).strip()[:MAX_SEARCH_LENGTH]


def selection(request: MemberRequest) -> Selection:
    priority = request.GET.get("priority", "")
    return Selection(
        request.member,
        queue_named(request.GET.get("view")),
        words=words(request, "q"),
        site=words(request, "site"),
        label=number(request, "label") or None,
        team=number(request, "team") or None,
        priority=priority if priority in Priority.values else "",
    )
