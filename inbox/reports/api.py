from datetime import date, datetime, timedelta
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.dateparse import parse_date, parse_datetime
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.reports.breakdowns import BREAKDOWNS, Breakdown
from inbox.reports.periods import USUAL, end_of, start_of, within_range
from inbox.reports.ratings import rated
from inbox.reports.report import Report
from inbox.reports.results import CSV, csv_response, results_of
from tenants.api.base import ApiView
from tenants.errors import Refused

JSON = "application/json"
LIMITS = {
    "from": "The first day, in the organization's time zone. Unless given, 30 days up to `to`.",
    "to": "The last day, which is included. Unless given, today.",
}
PARAMETERS = [
    OpenApiParameter(name, description=f"{text} As 2027-01-31, or an ISO 8601 date and time.")
    for name, text in LIMITS.items()
]


def _figure(description: str) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=description)


class ReportRowSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(allow_null=True, help_text="Null for a channel.")
    name = serializers.CharField()
    conversations = serializers.IntegerField(help_text="Started in the period.")
    resolved = serializers.IntegerField(help_text="Those of them that are resolved now.")
    first_response_seconds = _figure("The median. For operators and teams, of people's replies.")
    resolution_seconds = _figure("The median, from the start to the latest resolution.")
    rating = _figure("The mean, from 1 to 5.")
    sla_met = _figure("From 0 to 1: of those with a response target, the share that missed none.")


class ReportSerializer(serializers.Serializer[Any]):
    results = ReportRowSerializer(many=True)


class ReportView(ApiView):
    breakdown: Breakdown = BREAKDOWNS["operators"]  # each route sets its own
    serializer_class = ReportSerializer
    pagination_class = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # Refusals are JSON for whoever asks for CSV too.
        return super().perform_content_negotiation(request, force or _wants_csv(request))

    @extend_schema(
        parameters=PARAMETERS,
        responses={(200, JSON): ReportSerializer, (200, CSV): OpenApiTypes.STR},
    )
    def get(self, request: Request) -> HttpResponse:
        """Figures of the conversations that started in a period. CSV with `Accept: text/csv`."""
        with self.in_own_time_zone():
            report = Report(self.key, self.breakdown, *_period_of(request))
        wants_csv = _wants_csv(request)
        response = csv_response(report) if wants_csv else Response({"results": results_of(report)})
        response["Vary"] = "Accept"
        return response


class RatingSerializer(serializers.Serializer[Any]):
    conversation_id = serializers.IntegerField(source="id")
    contact_id = serializers.IntegerField()
    assignee_id = serializers.IntegerField(allow_null=True)
    rating = serializers.IntegerField(help_text="From 1 to 5.")
    comment = serializers.CharField(source="rating_comment", allow_blank=True)
    rated_at = serializers.DateTimeField(allow_null=True)


class RatingsView(ApiView):
    serializer_class = RatingSerializer

    @extend_schema(parameters=PARAMETERS, responses=RatingSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The ratings of the conversations that started in a period, with their comments."""
        with self.in_own_time_zone():
            return self.page(rated(self.key, *_period_of(request)))


def _wants_csv(request: Request) -> bool:
    return request.get_preferred_type([JSON, CSV]) == CSV


def _period_of(request: Request) -> tuple[datetime, datetime]:
    first, last = _limit(request, "from"), _limit(request, "to")
    end = last if isinstance(last, datetime) else end_of(last or timezone.localdate())
    if first is None:
        return end - timedelta(days=USUAL.length), end
    start = first if isinstance(first, datetime) else start_of(first)
    if last and start >= end:
        raise Refused("invalid", _("The period must end after it starts."), "to")
    return start, end


def _limit(request: Request, name: str) -> date | datetime | None:
    if not (text := request.query_params.get(name, "").strip()):
        return None
    try:
        if day := parse_date(text):
            return within_range(day)
        if moment := parse_datetime(text):
            zone = moment.tzinfo or timezone.get_current_timezone()
            return datetime.combine(within_range(moment.date()), moment.time(), zone)
    except ValueError:
        pass
    message = _("Write a date as 2027-01-31, or a date and time as 2027-01-31T09:00:00Z.")
    raise Refused("invalid", message, name)


routes = [
    ("reports/ratings", RatingsView.as_view()),
    *(
        (f"reports/{slug}", ReportView.as_view(breakdown=breakdown))
        for slug, breakdown in BREAKDOWNS.items()
    ),
]
