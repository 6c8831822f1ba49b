from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.access import teams_of
from inbox.models.rules import ResponseTarget, Rule
from inbox.routing import actions
from inbox.routing.serializers import RuleSerializer, SlaSerializer, TeamSerializer, as_columns
from tenants.api.base import ApiView
from tenants.errors import NotFound
from tenants.models import Grant, Role


@dataclass(frozen=True)
class Resource:
    """What tells the routes of teams, rules and targets apart."""

    path: str
    description: str
    serializer: Any
    rows: Callable[[Grant], QuerySet[Any]]
    save: Callable[[Grant, int | None, dict[str, Any]], Any]
    delete: Callable[[Grant, int], None]
    read_role: Role = Role.ADMIN


def _routes_of(resource: Resource) -> list[tuple[str, Any]]:
    serializer = resource.serializer

    class Base(ApiView):
        serializer_class = serializer
        read_role = resource.read_role

        def save(self, row_id: int | None) -> Any:
            body = self.body(serializer, partial=row_id is not None)
            with transaction.atomic():  # a rule that is refused leaves no new label
                return resource.save(self.key, row_id, as_columns(self.key, body))

    @extend_schema(description=resource.description)
    class ListView(Base):
        @extend_schema(operation_id=f"{resource.path}_list", responses=serializer(many=True))
        def get(self, request: Request) -> Response:
            return self.page(resource.rows(self.key))

        @extend_schema(responses={201: serializer})
        def post(self, request: Request) -> Response:
            return self.one(self.save(None), 201)

    @extend_schema(description=resource.description)
    class OneView(Base):
        def get(self, request: Request, id: int) -> Response:
            return self.one(self.find(id))

        def patch(self, request: Request, id: int) -> Response:
            return self.one(self.save(self.find(id).pk))

        @extend_schema(responses={204: None})
        def delete(self, request: Request, id: int) -> Response:
            resource.delete(self.key, self.find(id).pk)
            return Response(status=204)

        def find(self, row_id: int) -> Any:
            if row := resource.rows(self.key).filter(id=row_id).first():
                return row
            raise NotFound

    return [(resource.path, ListView.as_view()), (f"{resource.path}/<int:id>", OneView.as_view())]


RESOURCES = [
    Resource(
        "teams",
        "Members who share a queue.",
        TeamSerializer,
        lambda key: teams_of(key).prefetch_related("memberships"),
        actions.save_team,
        actions.delete_team,
        read_role=Role.OPERATOR,
    ),
    Resource(
        "rules",
        "Every rule that applies is run, in order of `position`. The last one wins.",
        RuleSerializer,
        Rule.within,
        actions.save_rule,
        actions.delete_rule,
    ),
    Resource(
        "slas",
        "Response targets. A conversation has the first that applies, in order of `position`.",
        SlaSerializer,
        ResponseTarget.within,
        actions.save_target,
        actions.delete_target,
    ),
]
routes = [route for resource in RESOURCES for route in _routes_of(resource)]
