from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tenants.api.base import ApiView
from tenants.api.parsers import BoundedFormParser
from tenants.branding.logo import MAX_MEGABYTES, change_logo, read_logo, serve_logo


class LogoSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text=f"PNG, JPEG, WebP or GIF, up to {MAX_MEGABYTES} MB.")


class LogoView(ApiView):
    parser_classes = [BoundedFormParser]
    pagination_class = None

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> HttpResponse:
        """The logo that the chat and the help centre show."""
        return serve_logo()

    @extend_schema(request=LogoSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Sets the logo, or replaces it."""
        change_logo(self.key, read_logo(self.body(LogoSerializer)["file"]))
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """The site's initials take its place."""
        change_logo(self.key, None)
        return Response(status=204)
