"""What the serializers of requests are made of."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from tenants.api.sizes import check_size
from tenants.lib.text import storable

LARGEST_ID = 2**63 - 1
OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}
OPTIONAL_TEXT: dict[str, Any] = {**OPTIONAL, "allow_blank": True}


class Text(serializers.CharField):
    """What people type. Bytes that cannot be stored are cleaned away rather than refused."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation(storable(data) if isinstance(data, str) else data)


class Identifier(serializers.CharField):
    """An id in another system, where it may well be a number, as the schema then says."""


class Phone(Identifier, Text):
    pass


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LARGEST_ID, **options)


class Body(serializers.Serializer[Any]):
    # Where a form may carry files: one of these sets of fields is needed. JSON needs the first.
    alternatives: tuple[tuple[str, ...], ...] = ()

    def to_internal_value(self, data: Any) -> Any:
        if type(data) is dict:  # and not a form, where everything is text
            for name, field in self.fields.items():
                try:
                    check_size(field, data.get(name))
                except serializers.ValidationError as error:
                    raise serializers.ValidationError({name: error.detail}) from None
        return super().to_internal_value(data)


class RefusesUnknownFields(Body):
    """For changes, where ignoring a misspelt name would look like success."""

    def to_internal_value(self, data: Any) -> Any:
        for name in data:
            if name not in self.fields:
                raise serializers.ValidationError({name: _("Unknown field.")}, code="unknown_field")
        return super().to_internal_value(data)


class LeavesOutNulls(Body):
    """Many clients send null for what they do not have."""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in attrs.items() if value is not None}
