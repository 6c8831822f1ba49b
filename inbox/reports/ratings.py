"""Customers' ratings with their comments, as a page and in the API."""

from datetime import datetime

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from inbox.models import Conversation
from inbox.reports.periods import PERIODS, period_named
from inbox.reports.report import started
from tenants.admin_base import member_of
from tenants.models import Grant

PAGE_SIZE = 50
SCORES = ["5", "4", "3", "2", "1"]


def rated(viewer: Grant, start: datetime, end: datetime) -> QuerySet[Conversation]:
    """Those that the dashboard's average is of, the last to be rated first."""
    found = started(viewer, start, end).filter(rating__isnull=False)
    detailed = found.select_related("contact", "assignee__user")
    return detailed.order_by(F("rated_at").desc(nulls_last=True), "-id")


def ratings(request: HttpRequest) -> HttpResponse:
    period = period_named(request.GET.get("period"))
    found = rated(member_of(request), period.start, period.end)
    score = request.GET.get("rating", "")
    if score in SCORES:
        found = found.filter(rating=int(score))
    if "commented" in request.GET:
        found = found.exclude(rating_comment="")
    context = {
        **admin.site.each_context(request),
        "title": _("Ratings"),
        "periods": PERIODS,
        "period": period,
        "scores": SCORES,
        "score": score if score in SCORES else "",
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "admin/reports/ratings.html", context)
