"""Reading the query string. Nonsense there is ignored, as a mistyped address should be."""

import re
from collections.abc import Collection
from datetime import date

from inbox.lists.days import RECENT
from inbox.lists.queues import queue_named
from inbox.lists.search import MAX_SEARCH_LENGTH
from inbox.lists.selection import Selection
from inbox.models import Channel, Priority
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


def one_of(request: MemberRequest, name: str, known: Collection[str]) -> str:
    value = request.GET.get(name, "")
    return value if value in known else ""


def day(request: MemberRequest, name: str) -> date | None:
    try:
        return date.fromisoformat(request.GET.get(name, ""))
    except ValueError:
        return None


def selection(request: MemberRequest) -> Selection:
    period = one_of(request, "period", RECENT)
    return Selection(
        request.member,
        queue_named(request.GET.get("view")),
        words=words(request, "q"),
        site=words(request, "site"),
        label=number(request, "label") or None,
        team=number(request, "team") or None,
        priority=one_of(request, "priority", Priority.values),
        assignee=number(request, "assignee") or None,
        channel=one_of(request, "channel", Channel.values),
        period=period,
        since=None if period else day(request, "since"),
        until=None if period else day(request, "until"),
    )
