"""The conversations behind one figure of a report."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _

from inbox.models import Conversation
from inbox.reports.forms import ListForm
from inbox.reports.page import in_organizations_zone
from inbox.reports.report import Report
from tenants.admin_base import member_of

PAGE_SIZE = 50


@in_organizations_zone
def report_conversations(request: HttpRequest) -> HttpResponse:
    form = ListForm(request.GET)
    if not form.is_valid():
        raise BadRequest
    asked, report = form.cleaned_data, form.report(member_of(request))
    measure = next((each for each in report.measures if each.name == asked["figure"]), None)
    if measure is None:
        raise BadRequest
    found, subject = _narrowed(report, asked)
    found = found.filter(measure.among)
    rest = found.filter(id__lt=asked["before"]) if asked["before"] else found
    page = _with_figures(report, rest)
    context = {
        **admin.site.each_context(request),
        "title": f"{measure.label}: {subject}",
        "report": report,
        "period": form.period(),
        "measure": measure,
        "count": found.count(),
        "rows": page[:PAGE_SIZE],
        "before": page[PAGE_SIZE - 1].pk if len(page) > PAGE_SIZE else None,
    }
    return render(request, "admin/reports/conversations.html", context)


def _narrowed(report: Report, asked: dict[str, Any]) -> tuple[QuerySet[Conversation], str]:
    """The conversations of a row, of an hour of the week or of the totals, and a name for them."""
    if key := asked["key"]:
        found = report.conversations_of(key)
        # An id alone must not give away the name of someone outside the viewer's sites.
        names = report.breakdown.names(report.viewer, [key] if found.exists() else [])
        if key not in names:
            raise Http404
        return found, names[key]
    weekday, hour = asked["weekday"], asked["hour"]
    if weekday and hour is not None:
        found = report.conversations_at(weekday, hour)
        return found, f"{WEEKDAYS[weekday - 1]}, {hour:02}:00–{hour:02}:59"
    return report.conversations(), _("the whole period")


def _with_figures(report: Report, conversations: QuerySet[Conversation]) -> list[Any]:
    """One more than a page, each with what it adds to the medians and the rating."""
    _count, _resolved, response, resolution, rating, _targets = report.measures
    ids = conversations.order_by("-id").values("id")[: PAGE_SIZE + 1]
    page = Conversation.objects.filter(id__in=ids).select_related("contact").order_by("-id")
    rows: list[Any] = list(page.annotate(response=response.value, resolution=resolution.value))
    for row in rows:
        row.figures = [
            response.show(row.response),
            resolution.show(row.resolution),
            rating.show(row.rating),
        ]
    return rows
