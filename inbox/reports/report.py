"""A report's figures, and the conversations behind each. Nothing here reads messages."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, QuerySet
from django.db.models.functions import ExtractHour, ExtractIsoWeekDay

from inbox.models import Channel, Conversation
from inbox.reports.breakdowns import Breakdown
from inbox.reports.measures import Measure, measures_for
from tenants.models import Grant

DECIMALS = 3
# In the current time zone. Monday is 1.
HOUR_OF_WEEK = {"weekday": ExtractIsoWeekDay("created_at"), "hour": ExtractHour("created_at")}


def started(viewer: Grant, start: datetime, end: datetime) -> QuerySet[Conversation]:
    """Archived ones too, so that a past period's figures last as long as its conversations."""
    kept = Conversation.objects.kept_for(viewer).exclude(channel=Channel.IMPORTED)
    # Old history and a blocked contact's messages never asked for an answer.
    return kept.filter(last_asked_at__isnull=False, created_at__gte=start, created_at__lt=end)


@dataclass(frozen=True)
class Row:
    key: Any
    name: str
    figures: dict[str, Any]


@dataclass(frozen=True)
class Report:
    viewer: Grant
    breakdown: Breakdown
    start: datetime
    end: datetime

    @property
    def measures(self) -> list[Measure]:
        return measures_for(self.breakdown)

    def conversations(self) -> QuerySet[Any]:
        return started(self.viewer, self.start, self.end)

    def conversations_of(self, key: Any) -> QuerySet[Conversation]:
        return self.conversations().alias(key=self.breakdown.key).filter(key=key)

    def conversations_at(self, weekday: int, hour: int) -> QuerySet[Conversation]:
        return self.conversations().alias(**HOUR_OF_WEEK).filter(weekday=weekday, hour=hour)

    def rows(self) -> list[Row]:
        """The busiest first."""
        keyed = self.conversations().values(key=self.breakdown.key).filter(key__isnull=False)
        found = {row["key"]: row for row in keyed.annotate(**self._aggregates())}
        names = self.breakdown.names(self.viewer, list(found))
        rows = [Row(key, name, self._figures(found.get(key, {}))) for key, name in names.items()]
        return sorted(rows, key=lambda row: (-row.figures["conversations"], row.name, row.key))

    def totals(self) -> dict[str, Any]:
        """Of every conversation once, those that are in no row too."""
        return self._figures(self.conversations().aggregate(**self._aggregates()))

    def hours(self) -> dict[tuple[int, int], int]:
        """How many started, by weekday and hour."""
        counted = self.conversations().values(**HOUR_OF_WEEK).annotate(count=Count("id"))
        return {(row["weekday"], row["hour"]): row["count"] for row in counted}

    def _aggregates(self) -> dict[str, Any]:
        # Prefixed, since Django lets no annotation have a column's name, as `rating` would.
        return {f"of_{measure.name}": measure.aggregate for measure in self.measures}

    def _figures(self, found: dict[str, Any]) -> dict[str, Any]:
        figures = {}
        for measure in self.measures:
            value = found.get(f"of_{measure.name}", measure.function.empty_result_set_value)
            figures[measure.name] = None if value is None else round(value, DECIMALS)
        return figures
