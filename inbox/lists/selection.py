"""What a list shows: one queue or one search, narrowed by filters, for one viewer."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, reduce
from operator import add
from typing import Any
from urllib.parse import urlencode

from django.db.models import IntegerField, Q, QuerySet, Subquery
from django.db.models.expressions import RawSQL

from inbox.lists import search
from inbox.lists.days import last_message_within
from inbox.lists.queues import ALL_OPEN, NEEDS_PERSON, SEARCH_RESULTS, Queue, Section, queues_of
from inbox.models import Conversation
from tenants.models import Grant, Member, Organization

# Counting stops here, so that a list costs the same however long it is.
COUNT_LIMIT = 1000
UNREAD_BY = """
    SELECT count(*) FROM (
        SELECT FROM inbox_message
        WHERE conversation_id = {conversation} AND author = 'customer' AND NOT is_history
        AND id > COALESCE((
            SELECT through FROM inbox_readmark
            WHERE conversation_id = {conversation} AND member_id = {member}
        ), 0) LIMIT 100
    ) unread
"""
UNREAD = UNREAD_BY.format(conversation="inbox_conversation.id", member="%s")


class CountOf(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) counted)"
    output_field: "IntegerField[Any, Any]" = IntegerField()
    empty_result_set_value = 0  # as for a member of no site


def with_details(ids: Collection[int] | QuerySet[Any]) -> QuerySet[Conversation]:
    """With what a row shows to everyone. The caller has picked the ids by the viewer's rights."""
    rows = Conversation.objects.filter(id__in=ids).defer("handoff_summary")
    return rows.select_related("contact", "assignee__user", "team").prefetch_related("labels")


@dataclass(frozen=True)
class Selection:
    viewer: Grant
    view: Queue = ALL_OPEN
    words: str = ""
    site: str = ""
    label: int | None = None
    priority: str = ""
    team: int | None = None
    assignee: int | None = None
    channel: str = ""
    period: str = ""  # a key of `days.RECENT`, which takes the place of the two days below
    since: date | None = None
    until: date | None = None

    @property
    def queue(self) -> Queue:
        if number := search.number_in(self.words):  # the conversation with that number comes first
            return replace(SEARCH_RESULTS, sections=(Section(Q(id=number)), Section(~Q(id=number))))
        return SEARCH_RESULTS if self.words else self.view

    @property
    def filters(self) -> dict[str, Any]:
        chosen = {
            "site": self.site,
            "label": self.label,
            "priority": self.priority,
            "team": self.team,
            "assignee": self.assignee,
            "channel": self.channel,
            "period": self.period,
            "since": self.since and self.since.isoformat(),
            "until": self.until and self.until.isoformat(),
        }
        return {name: value for name, value in chosen.items() if value}

    @property
    def to_save(self) -> dict[str, Any]:
        """What a saved view keeps."""
        return {"view": self.view.slug, **self.filters}

    @property
    def filter_query(self) -> str:
        return urlencode(self.filters)

    @cached_property
    def query(self) -> str:
        words = {"q": self.words} if self.words else {}
        return urlencode({"view": self.view.slug, **self.filters, **words})

    def narrowed(self) -> QuerySet[Conversation]:
        """By the viewer's rights, the filters and the search, whatever the queue."""
        return search.matching(self._filtered(), self.words) if self.words else self._filtered()

    def _filtered(self) -> QuerySet[Conversation]:
        found: QuerySet[Conversation] = Conversation.objects.visible_to(self.viewer)
        if self.site:
            found = found.filter(
                site=Subquery(self.viewer.sites().filter(slug=self.site).values("id"))
            )
        if self.label:
            found = found.filter(labels=self.label)
        if self.team is not None:
            found = found.filter(team=self.team)
        if self.assignee is not None:
            found = found.filter(assignee=self.assignee)
        if self.channel:
            found = found.filter(channel=self.channel)
        found = found.filter(last_message_within(self.period, self.since, self.until))
        if self.priority:
            found = found.filter(priority=self.priority)
        return found

    def in_section(self, section: Section) -> QuerySet[Conversation]:
        """Before the search, which is best done last."""
        found = self._filtered().filter(section.condition)
        if self.queue.is_personal:
            is_member = isinstance(self.viewer, Member)
            found = found.filter(assignee_id=self.viewer.pk) if is_member else found.none()
        return section.order.sort(found)

    def beside(self, *, is_saved: bool) -> "Selection":
        """What the other lists follow. A saved view is a list of its own, and leaves them whole."""
        return Selection(self.viewer) if is_saved else self

    def counts(self) -> dict[str, int]:
        counted = self.to_count()
        counters = {
            f"count_{n}": reduce(add, map(CountOf, sections))
            for n, sections in enumerate(counted.values())
        }
        organization = Organization.objects.filter(id=self.viewer.organization_id)
        counts = organization.annotate(**counters).values_list(*counters).get()
        return {name: min(count, COUNT_LIMIT) for name, count in zip(counted, counts, strict=True)}

    def to_count(self) -> dict[str, list[QuerySet[Any]]]:
        """Each queue's sections, under the filters. `waiting` need a person, under none."""
        lists = {
            queue.slug: replace(self, view=queue, words="") for queue in queues_of(self.viewer)
        }
        lists["waiting"] = Selection(self.viewer, NEEDS_PERSON)
        return {
            name: [each.in_section(part).values("id")[:COUNT_LIMIT] for part in each.queue.sections]
            for name, each in lists.items()
        }

    def rows(
        self, limit: int, *, after: Sequence[int] = (), among: Collection[int] | None = None
    ) -> list[Any]:
        """Conversations, each with its `place`, its `unread` count and what a row shows."""
        rows: list[Any] = []
        for number, section in enumerate(self.queue.sections):
            if len(rows) == limit or (after and number < after[0]):
                continue
            found = self.in_section(section)
            if after and number == after[0]:
                found = section.order.after(found, after[1:])
            if among is not None:
                found = found.filter(id__in=among)
            room = limit - len(rows)
            page = search.first_matching(found, self.words, room) if self.words else found[:room]
            for row in self._detailed(page, section):
                row.section = section
                row.place = self.queue.place_of(row, number)
                rows.append(row)
        return rows

    def _detailed(self, page: QuerySet[Conversation], section: Section) -> QuerySet[Any]:
        # The page is picked first, so that joins and counts are spent on its rows alone.
        rows = with_details(page.values("id"))
        details = {"unread": RawSQL(UNREAD, [self.viewer.pk])}
        if self.words:
            details["match"] = search.newest_match(self.viewer.organization_id, self.words)
        return section.order.sort(rows.annotate(**details))
