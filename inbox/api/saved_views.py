"""The views that the whole team has. An operator's own are not in the API."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.access import colleagues_of, labels_of, teams_of
from inbox.actions import saved_views
from inbox.lists.days import RECENT
from inbox.lists.queues import ALL_OPEN, QUEUES, queue_named
from inbox.lists.selection import Selection
from inbox.models import Channel, Priority, SavedView
from inbox.models.saved_view import MAX_NAME_LENGTH
from tenants.access import site_for
from tenants.api.base import ApiView
from tenants.api.fields import RefusesUnknownFields, Text, id_field
from tenants.errors import Refused
from tenants.models import Grant, Role


class FiltersSerializer(RefusesUnknownFields):
    view = serializers.ChoiceField([queue.slug for queue in QUEUES], required=False)
    site = serializers.CharField(max_length=50, required=False)
    team_id = id_field(source="team", required=False)
    assignee_id = id_field(source="assignee", required=False)
    label_id = id_field(source="label", required=False)
    priority = serializers.ChoiceField(Priority.values, required=False)
    channel = serializers.ChoiceField(Channel.values, required=False)
    period = serializers.ChoiceField(list(RECENT), required=False)
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            self.fail("invalid", datatype=type(data).__name__)
        return super().to_internal_value(data)


class SavedViewSerializer(RefusesUnknownFields):
    id = serializers.IntegerField(read_only=True)
    name = Text(max_length=MAX_NAME_LENGTH)
    filters = FiltersSerializer(help_text="As on GET /conversations. A change replaces them all.")


def _checked(key: Grant, filters: dict[str, Any]) -> dict[str, Any]:
    known = {"team": teams_of(key), "assignee": colleagues_of(key), "label": labels_of(key)}
    for name in known.keys() & filters:
        if not known[name].filter(pk=filters[name]).exists():
            raise Refused("invalid", _("Nothing has this id."), f"filters.{name}_id")
    if "site" in filters:
        filters["site"] = site_for(key, filters["site"]).slug
    if "period" in filters and filters.keys() & {"since", "until"}:
        raise Refused("invalid", _("Give a period or days, and not both."), "filters.period")
    queue = queue_named(filters.pop("view", ALL_OPEN.slug))
    return Selection(key, queue, **filters).to_save


class Base(ApiView):
    serializer_class = SavedViewSerializer
    read_role = Role.OPERATOR

    def save(self, view: SavedView) -> SavedView:
        body = self.body(SavedViewSerializer, partial=view.pk is not None)
        view.name = body.get("name", view.name)
        if "filters" in body:
            view.filters = _checked(self.key, dict(body["filters"]))
        saved_views.save_view(self.key, view)
        return view


class SavedViewsView(Base):
    @extend_schema(operation_id="saved_views_list", responses=SavedViewSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(SavedView.objects.usable_by(self.key))

    @extend_schema(responses={201: SavedViewSerializer})
    def post(self, request: Request) -> Response:
        return self.one(self.save(SavedView(organization_id=self.key.organization_id)), 201)


class SavedViewView(Base):
    def get(self, request: Request, id: int) -> Response:
        return self.one(saved_views.view_for(self.key, id))

    def patch(self, request: Request, id: int) -> Response:
        return self.one(self.save(saved_views.view_for(self.key, id)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        saved_views.delete_view(self.key, saved_views.view_for(self.key, id))
        return Response(status=204)


routes = [
    ("saved-views", SavedViewsView.as_view()),
    ("saved-views/<int:id>", SavedViewView.as_view()),
]
