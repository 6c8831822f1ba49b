"""What every operation of the OpenAPI schema has in common."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers

from tenants.api.request_schema import RequestSchema

REFUSALS = {
    "400": "The request is malformed, or a value in it is not allowed.",
    "401": "The key is missing, unknown or revoked.",
    "403": "The key's role or reach does not allow this.",
    "404": "Something named does not exist, or lies outside the key's reach.",
    "406": "The Accept header rules out JSON.",
    "408": "The body stopped arriving.",
    "409": "The present state does not allow this.",
    "413": "The body or its files are too large.",
    "415": "The body has a content type that this route does not read.",
    "429": "The key has used up its rate.",
    "431": "The address and the headers are too large.",
    "503": "The database or a provider is unavailable. Try again.",
}
ONLY_WITH_A_BODY = ("408", "413", "415")
RETRY_AFTER = {"description": "Seconds to wait.", "schema": {"type": "integer", "minimum": 1}}
REFUSAL_HEADERS = {
    "401": {"WWW-Authenticate": {"required": True, "schema": {"type": "string"}}},
    "429": {"Retry-After": {**RETRY_AFTER, "required": True}},
    "503": {"Retry-After": RETRY_AFTER},
}


class ErrorDetail(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()
    field = serializers.CharField(allow_null=True)


class Error(serializers.Serializer[Any]):
    error = ErrorDetail()


class Schema(RequestSchema):
    def get_description(self) -> str:  # type: ignore[override]
        view: Any = self.view
        role = view.read_role if self.method == "GET" else view.write_role
        own = getattr(view, self.method.lower()).__doc__ or ""
        return f"{' '.join(own.split())}\n\nLeast role: `{role.value}`.".strip()

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        has_body = self.method in ("POST", "PATCH")
        codes = [code for code in REFUSALS if has_body or code not in ONLY_WITH_A_BODY]
        refusals = {code: self._refusal(code) for code in codes}
        return {**super()._get_response_bodies(direction), **refusals}

    def _refusal(self, code: str) -> dict[str, Any]:
        response = self._get_response_for_code(OpenApiResponse(Error, REFUSALS[code]), code)
        return response | ({"headers": REFUSAL_HEADERS[code]} if code in REFUSAL_HEADERS else {})


class BearerKey(OpenApiAuthenticationExtension):
    target_class = "tenants.api.authentication.KeyAuthentication"
    name = "key"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def without_slashed_twins(endpoints: list[Any]) -> list[Any]:
    return [endpoint for endpoint in endpoints if not endpoint[0].endswith("/")]
