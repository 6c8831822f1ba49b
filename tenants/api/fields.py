from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from tenants.text import storable

LARGEST_ID = 2**63 - 1


class Text(serializers.CharField):
    """What people type. Bytes that cannot be stored are cleaned away rather than refused."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation(storable(data) if isinstance(data, str) else data)


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LARGEST_ID, **options)


class RefusesUnknownFields(serializers.Serializer[Any]):
    """For changes, where ignoring a misspelt name would look like success."""

    def to_internal_value(self, data: Any) -> Any:
        for name in data:
            if name not in self.fields:
                raise serializers.ValidationError({name: _("Unknown field.")}, code="unknown_field")
        return super().to_internal_value(data)
