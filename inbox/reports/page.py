"""The admin's page of reports."""

import functools
import json
import math
from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.http import urlencode
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from inbox.reports.breakdowns import BREAKDOWNS
from inbox.reports.charts import (
    AMBER,
    CHART_OPTIONS,
    SIDEWAYS_OPTIONS,
    TEAL,
    bar_chart,
    stacked_bars,
)
from inbox.reports.forms import ReportForm
from inbox.reports.measures import CONVERSATIONS, RESOLVED, RESOLVED_NOW
from inbox.reports.periods import PERIODS, Period
from inbox.reports.report import Report, Row
from inbox.reports.results import csv_response
from tenants.admin_base import member_of

MOST_BARS, LONGEST_BAR_NAME = 12, 18
SHADES = 5

View = Callable[[HttpRequest], HttpResponse]


def in_organizations_zone(view: View) -> View:
    """And not the viewer's own, so that every admin and the API count the same days."""

    @functools.wraps(view)
    def zoned(request: HttpRequest) -> HttpResponse:
        with timezone.override(member_of(request).organization.time_zone):
            return view(request)

    return zoned


@in_organizations_zone
def reports(request: HttpRequest) -> HttpResponse:
    form = ReportForm(request.GET)
    period, report = form.period(), form.report(member_of(request))
    if request.GET.get("format") == "csv" and form.is_valid():
        return csv_response(report, for_spreadsheet=True)
    days = {"since": period.first_day.isoformat(), "until": period.last_day.isoformat()}
    context = {
        **admin.site.each_context(request),
        "title": _("Reports"),
        "form": ReportForm(days) if form.is_valid() else form,
        "report": report,
        "breakdowns": BREAKDOWNS.values(),
        "periods": PERIODS,
        "period": period,
    }
    if form.is_valid():
        # With the days spelled out, a link still leads to the same conversations tomorrow.
        lists = reverse("report_conversations", query={"by": report.breakdown.slug, **days})
        context |= _figures(report, period, lambda **query: f"{lists}&{urlencode(query)}")
    return render(request, "admin/reports/report.html", context)


def _figures(report: Report, period: Period, link: Callable[..., str]) -> dict[str, Any]:
    def cells(figures: dict[str, Any], **row: Any) -> list[dict[str, Any]]:
        return [
            {
                "measure": measure,
                "text": measure.show(figures[measure.name]),
                "url": figures[measure.name] is not None and link(figure=measure.name, **row),
            }
            for measure in report.measures
        ]

    rows = report.rows()
    return {
        "totals": cells(report.totals()),
        "rows": [(row.name, cells(row.figures, key=row.key)) for row in rows],
        "hours": _hours(report, link),
        "chart_options": json.dumps(CHART_OPTIONS),
        "sideways_options": json.dumps(SIDEWAYS_OPTIONS),
        **_charts(report, period, rows),
    }


def _charts(report: Report, period: Period, rows: list[Row]) -> dict[str, Any]:
    series = [("resolved", str(RESOLVED_NOW.label), TEAL), ("others", _("Not resolved"), AMBER)]
    sums = {"resolved": RESOLVED_NOW.aggregate, "others": Count("id", filter=~RESOLVED)}
    steps = period.by_step(report.conversations(), "created_at", **sums)
    busiest = [row for row in rows[:MOST_BARS] if row.figures["conversations"]]
    bars = [
        row.figures | {"others": row.figures["conversations"] - row.figures["resolved"]}
        for row in busiest
    ]
    names = [Truncator(row.name).chars(LONGEST_BAR_NAME) for row in busiest]
    return {
        "steps_chart": bar_chart(period, steps, series),
        "rows_chart": busiest and stacked_bars(names, bars, series),
    }


def _hours(report: Report, link: Callable[..., str]) -> list[tuple[Any, list[Any]]]:
    counts = report.hours()
    most = max(counts.values(), default=1)

    def cell(weekday: int, hour: int) -> dict[str, Any] | None:
        if not (count := counts.get((weekday, hour))):
            return None
        url = link(figure=CONVERSATIONS.name, weekday=weekday, hour=hour)
        return {"count": str(count), "shade": str(math.ceil(SHADES * count / most)), "url": url}

    return [
        (name, [cell(number + 1, hour) for hour in range(24)])
        for number, name in WEEKDAYS_ABBR.items()
    ]
