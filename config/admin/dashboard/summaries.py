"""A period's sums: from the days' summaries where those still hold, and else from the rows."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q

from config.admin.dashboard.sums import Source
from inbox.models import DaySummary
from inbox.reports.periods import Period, start_of
from tenants.models import Grant

Sums = dict[str, Any]


class PeriodSums:
    def __init__(self, viewer: Grant, period: Period) -> None:
        self.viewer, self.period = viewer, period
        self._summaries = list(self._usable_summaries())

    def by_step(self, source: Source) -> dict[date, Sums]:
        totals = {step: source.zeros() for step in self.period.steps}
        for step, summary in self._summaries:
            for site_id, sums in summary.sums[source.name]:
                if self.viewer.sees_site(site_id):
                    add(totals[step], sums)
        rows = source.rows(self.viewer, self.period.start, self.period.end)
        gaps = (
            Q(**{f"{source.moment}__gte": a, f"{source.moment}__lt": b}) for a, b in self._gaps()
        )
        rest = rows.filter(reduce(or_, gaps, Q(pk__in=[])))
        for step, sums in self.period.by_step(rest, source.moment, **source.sums).items():
            add(totals[step], sums)
        return totals

    def _usable_summaries(self) -> Iterator[tuple[date, Any]]:
        """In another time zone than the organization's, some days lie across two steps."""
        if self.viewer.team_limit is not None:  # summaries tell only sites apart
            return
        steps = self.period.steps
        edges = [*map(start_of, steps), self.period.end]
        stored = DaySummary.objects.still_true().filter(
            organization_id=self.viewer.organization_id, start__gte=edges[0], end__lte=edges[-1]
        )
        for summary in stored.order_by("start").values_list("start", "end", "sums", named=True):
            next_edge = bisect_right(edges, summary.start)
            if summary.end <= edges[next_edge]:
                yield steps[next_edge - 1], summary

    def _gaps(self) -> Iterator[tuple[datetime, datetime]]:
        reached = self.period.start
        for _step, summary in self._summaries:
            if reached < summary.start:
                yield reached, summary.start
            reached = summary.end
        if reached < self.period.end:
            yield reached, self.period.end


def add(total: Sums, more: Sums) -> None:
    for name, value in more.items():
        if value:
            total[name] += Decimal(value) if isinstance(value, str) else value  # money, in JSON
