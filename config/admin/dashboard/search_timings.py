"""How long the searches of documents take: for whoever tunes them, and so not on the dashboard."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from config.admin.dashboard.figures import SEARCH_SAMPLE, Figures
from inbox.reports.periods import PERIODS, period_named
from tenants.admin_base import member_of


def search_timings(request: HttpRequest) -> HttpResponse:
    figures = Figures(member_of(request), period_named(request.GET.get("period")))
    context = {
        **admin.site.each_context(request),
        "title": _("Search timings"),
        "periods": PERIODS,
        "period": figures.period,
        "searches": figures.searches(),
        "search_sample": SEARCH_SAMPLE,
    }
    return render(request, "admin/dashboard/search_timings.html", context)
