"""Describes requests as they are really read, where drf-spectacular would only come close."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import force_instance
from rest_framework import serializers

from tenants.api.fields import Identifier, RefusesUnknownFields
from tenants.api.sizes import most_items

FORM = "multipart/form-data"
BLANK = {"type": "string", "maxLength": 0}
ANNOTATIONS = ("description", "nullable", "title")
# The format `time` would demand an offset, and these times are local.
TIME_OF_DAY = r"^([01]?[0-9]|2[0-3]):[0-5]?[0-9](:[0-5]?[0-9](\.[0-9]+)?)?$"


class RequestSchema(AutoSchema):
    def _get_parameters(self) -> list[Any]:
        """A parameter with no value counts as left out."""
        return [
            parameter | ({"allowEmptyValue": True} if parameter["in"] == "query" else {})
            for parameter in super()._get_parameters()
        ]

    def _get_request_body(self, direction: Any = "request") -> Any:
        body = super()._get_request_body(direction)
        if body and FORM in body["content"]:
            serializer = force_instance(self.get_request_serializer())
            schema = self._form(serializer)
            if alternatives := getattr(serializer, "alternatives", ()):
                schema["anyOf"] = [{"required": list(names)} for names in alternatives]
            body["content"][FORM] = {"schema": schema}
        return body

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        serializer = force_instance(serializer)
        schema = super()._map_basic_serializer(serializer, direction)
        if direction != "request":
            return schema
        for name, field in serializer.fields.items():
            if isinstance(getattr(field, "child", field), serializers.FileField):
                del schema["properties"][name]
            elif isinstance(field, Identifier):
                schema["properties"][name] = _or(schema["properties"][name], {"type": "integer"})
        if alternatives := getattr(serializer, "alternatives", ()):
            schema["required"] = [*schema.get("required", ()), *alternatives[0]]
        return schema | _strictness(serializer)

    def _map_serializer_field(
        self, field: Any, direction: Any, bypass_extensions: bool = False
    ) -> Any:
        schema = super()._map_serializer_field(field, direction, bypass_extensions)
        if isinstance(field, serializers.TimeField):
            del schema["format"]
            schema["pattern"] = TIME_OF_DAY
        elif direction == "request" and isinstance(field, serializers.ListField):
            schema["maxItems"] = most_items(field)
            if not field.allow_empty:
                schema["minItems"] = 1
        elif direction == "request" and isinstance(field, serializers.DictField):
            schema["maxProperties"] = most_items(field)
        return schema

    def _form(self, serializer: Any, prefix: str = "") -> dict[str, Any]:
        """A form has no nulls and no nesting: it leaves a field blank, and names `contact.name`."""
        properties: dict[str, Any] = {}
        required: list[str] = []
        for name, field in serializer.fields.items():
            if isinstance(field, serializers.Serializer):
                inner = self._form(field, f"{name}.")
                properties |= inner["properties"]
                required += inner.get("required", []) if field.required else []
                continue
            schema = self._map_serializer_field(field, "request")
            self._insert_field_validators(field, schema)
            if not isinstance(field, serializers.BooleanField):  # which reads the word "null"
                schema.pop("nullable", None)
            if field.required:
                required.append(prefix + name)
            elif isinstance(field, serializers.CharField):
                schema.pop("minLength", None)
            elif not isinstance(getattr(field, "child", field), serializers.FileField):
                schema = _or(schema, BLANK)
            properties[prefix + name] = schema
        form = {"type": "object", "properties": properties} | _strictness(serializer)
        return form | ({"required": required} if required and self.method != "PATCH" else {})


def _strictness(serializer: Any) -> dict[str, Any]:
    return {"additionalProperties": False} if isinstance(serializer, RefusesUnknownFields) else {}


def _or(schema: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    annotations = {name: value for name, value in schema.items() if name in ANNOTATIONS}
    own = {name: value for name, value in schema.items() if name not in ("description", "title")}
    return annotations | {"anyOf": [own, other]}
