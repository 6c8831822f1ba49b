"""Pages by id, so that rows added meanwhile are neither skipped nor repeated."""

from typing import Any

from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from tenants.api.fields import id_field

DEFAULT_LIMIT = 50
MAX_LIMIT = 200


class PageQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, default=DEFAULT_LIMIT)
    cursor = id_field(required=False)


class NewestFirst(BasePagination):
    ordering = "-id"
    beyond_cursor = "id__lt"

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        query = PageQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        limit = min(query.validated_data["limit"], MAX_LIMIT)
        if "cursor" in query.validated_data:
            queryset = queryset.filter(**{self.beyond_cursor: query.validated_data["cursor"]})
        rows = list(queryset.order_by(self.ordering)[: limit + 1])
        self.next = None
        if len(rows) > limit:
            url = request.build_absolute_uri()
            self.next = replace_query_param(url, "cursor", rows[limit - 1].pk)
        return rows[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": {"type": "string", "nullable": True}},
        }

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        described = [
            ("limit", 1, f"Rows per page: {DEFAULT_LIMIT} unless given, {MAX_LIMIT} at most."),
            ("cursor", 0, "Set by the `next` link."),
        ]
        return [
            {
                "name": name,
                "in": "query",
                "description": description,
                "schema": {"type": "integer", "minimum": lowest},
            }
            for name, lowest, description in described
        ]


class OldestFirst(NewestFirst):
    ordering = "id"
    beyond_cursor = "id__gt"
