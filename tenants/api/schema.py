"""What every operation of the OpenAPI schema has in common."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers


class ErrorDetail(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()
    field = serializers.CharField(allow_null=True)


class Error(serializers.Serializer[Any]):
    error = ErrorDetail()


class Schema(AutoSchema):
    def get_description(self) -> str:  # type: ignore[override]
        view: Any = self.view
        role = view.read_role if self.method == "GET" else view.write_role
        own = getattr(view, self.method.lower()).__doc__ or ""
        return f"{' '.join(own.split())}\n\nLeast role: `{role.value}`.".strip()

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        refusal = OpenApiResponse(Error, "Refused; `error` names the cause.")
        return {
            **super()._get_response_bodies(direction),
            "4XX": self._get_response_for_code(refusal, "400"),
            "503": self._get_response_for_code(OpenApiResponse(Error, "Try again."), "503"),
        }


class BearerKey(OpenApiAuthenticationExtension):
    target_class = "tenants.api.authentication.KeyAuthentication"
    name = "key"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def without_slashed_twins(endpoints: list[Any]) -> list[Any]:
    return [endpoint for endpoint in endpoints if not endpoint[0].endswith("/")]
