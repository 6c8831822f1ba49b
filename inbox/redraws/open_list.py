"""The list that one socket's page shows, with its queries, which take longer to build than run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.http import QueryDict
from django.utils import timezone, translation

from inbox.lists.selection import Selection
from inbox.live.logins import Login
from inbox.models import Conversation
from inbox.notifications.bell import listed_unseen, newest_unseen
from inbox.redraws.statements import count_of, sql_of
from inbox.templatetags.channel_tags import broken_accounts
from inbox.views import address
from tenants.middleware import MemberRequest
from tenants.models import Member

Answer = dict[str, Any]


class Counters(NamedTuple):
    lists: dict[str, list[str]]
    failed: str
    broken_accounts: str
    newest_unseen: str
    listed_unseen: str


@dataclass(frozen=True)
class OpenList:
    """Its fields are all that its queries depend on, so an equal one can stand for it."""

    login: Login
    query: str
    is_saved: bool
    today: date  # for filters such as "yesterday"

    @classmethod
    def of(cls, login: Login, query: str, *, is_saved: bool) -> "OpenList":
        today = timezone.localdate(timezone=ZoneInfo(login.member.time_zone))
        return cls(login, query, is_saved, today)

    @property
    def member(self) -> Member:
        return self.login.member

    @cached_property
    def request(self) -> MemberRequest:
        """The one that the page would make for the same list."""
        request = MemberRequest()
        request.member, request.GET = self.member, QueryDict(self.query)
        return request

    @cached_property
    def selection(self) -> Selection:
        return address.selection(self.request)

    @cached_property
    def sections(self) -> list[str]:
        """Before any search."""
        selection = self.selection
        with self.as_its_member():
            found = [selection.in_section(section) for section in selection.queue.sections]
        return [sql_of(each.order_by().values("id")) for each in found]

    @cached_property
    def counters(self) -> Counters:
        member = self.member
        with self.as_its_member():
            lists = self.selection.beside(is_saved=self.is_saved).to_count()
        return Counters(
            {name: [count_of(each) for each in sections] for name, sections in lists.items()},
            count_of(Conversation.objects.visible_to(member).failed_and_untouched().values("id")),
            sql_of(broken_accounts(member).values("id")),
            sql_of(newest_unseen(member)),
            count_of(listed_unseen(member)),
        )

    @contextmanager
    def as_its_member(self) -> Iterator[None]:
        with translation.override(self.member.language), timezone.override(self.member.time_zone):
            yield


@dataclass(frozen=True, eq=False)
class Ask:
    list: OpenList
    ids: tuple[int, ...] = ()
