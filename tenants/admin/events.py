"""The audit trail's page. It lives here because `audit` knows nothing of members."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from audit import spreadsheet, wording
from audit.details import details_of
from audit.models import Event
from audit.trail import record
from tenants.admin.event_filters import EventFilters, events_for, older_than
from tenants.admin_base import TenantAdmin, member_of
from tenants.models import Member
from tenants.postgres.pool import release_connection
from tenants.scope import tenant

PAGE_SIZE = 50
EXPORT_BATCH_SIZE = 2000


@admin.register(Event)
class EventAdmin(TenantAdmin):
    """Paged by cursor and never counted, since there is an event for every message."""

    allowed = frozenset({"view"})

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return events_for(member_of(request))

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("", guarded(self.changelist_view), name="audit_event_changelist"),
            path("export/", guarded(self.export), name="audit_event_export"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        member = member_of(request)
        filters = EventFilters(member, request.GET)
        events = list(filters.events()[: PAGE_SIZE + 1])
        team = Member.within(member).select_related("user")
        targets = {("tenants.member", each.pk): str(each) for each in team}
        targets["tenants.organization", member.organization_id] = member.organization.name
        context = {
            **self.admin_site.each_context(request),
            "title": _("Audit trail"),
            "opts": self.opts,
            "filters": filters,
            "rows": [_row(event, filters.names, targets) for event in events[:PAGE_SIZE]],
            "next_before": events[PAGE_SIZE - 1].pk if len(events) > PAGE_SIZE else None,
        }
        return TemplateResponse(request, "admin/audit/events.html", context)

    def export(self, request: HttpRequest) -> HttpResponseBase:
        member = member_of(request)
        filters = EventFilters(member, request.GET)
        if not filters.is_valid():
            return self.changelist_view(request)
        # Typed text stays out of the trail, so the filters go in by name.
        used = [name for name, value in filters.cleaned_data.items() if value]
        record("audit.exported", member.organization, actor=member.actor, filtered_by=used)
        return StreamingHttpResponse(
            _stream(filters.events(), member.organization_id),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": 'attachment; filename="audit.csv"'},
        )


def _row(event: Event, actors: dict[str, str], targets: dict[Any, str]) -> dict[str, Any]:
    target = event.target_type, event.target_id
    return {
        "event": event,
        "what": wording.ACTIONS.get(event.action, event.action),
        "who": actors.get(f"{event.actor_kind}:{event.actor_id}") or wording.actor_name(event),
        "target": targets.get(target) or wording.target_name(*target),
        "details": details_of(event),
    }


def _stream(events: QuerySet[Event], organization_id: int) -> Iterator[str]:
    """It runs after the request has left its tenant, so each batch enters it again."""
    yield spreadsheet.HEADER
    remaining = events
    while True:
        with tenant(organization_id):
            batch = list(remaining[:EXPORT_BATCH_SIZE])
        release_connection()  # the reader may be slow
        if not batch:
            return
        yield spreadsheet.as_csv(batch)
        remaining = older_than(events, batch[-1])
