from contextlib import ExitStack
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from tenants.errors import Forbidden
from tenants.models import ApiKey, Role
from tenants.scope import tenant


class ApiView(GenericAPIView[Any]):
    """Runs inside the key's tenant, once the key is known to have the role for the method."""

    read_role = Role.ADMIN
    write_role = Role.ADMIN
    key: ApiKey

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self._scope:
            return super().dispatch(request, *args, **kwargs)

    def check_permissions(self, request: Request) -> None:
        assert isinstance(request.auth, ApiKey)
        self.key = request.auth
        needed = self.read_role if request.method in ("GET", "HEAD") else self.write_role
        if not self.key.has_role(needed):
            message = _("This needs a key with the role %(role)s.") % {"role": needed.value}
            raise Forbidden("wrong_role", message)
        self._scope.enter_context(tenant(self.key.organization_id))

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Response:
        return Response()

    def body(self, serializer_class: type[Serializer[Any]], **options: Any) -> dict[str, Any]:
        with self.in_own_time_zone():
            return _validated(serializer_class(data=self.request.data, **options))

    def query(self, serializer_class: type[Serializer[Any]]) -> dict[str, Any]:
        with self.in_own_time_zone():
            return _validated(serializer_class(data=self.request.query_params))

    def in_own_time_zone(self) -> timezone.override:
        """For reading a request: a time with no offset is the organization's."""
        return timezone.override(self.key.organization.time_zone)

    def one(self, instance: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(instance).data, status)

    def page(self, queryset: QuerySet[Any]) -> Response:
        rows = self.paginate_queryset(queryset)
        return self.get_paginated_response(self.get_serializer(rows, many=True).data)


def _validated(serializer: Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
