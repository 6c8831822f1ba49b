"""Holds JSON to the sizes of the schema first: REST framework checks each item before it counts."""

from typing import Any

from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.fields import Field

MAX_ITEMS = 1000  # of a list or an object whose field names no limit


def check_size(field: Field[Any, Any, Any, Any], value: Any) -> None:
    if isinstance(field, serializers.ListField | serializers.DictField):
        _check_items(field, value)
    elif isinstance(field, serializers.CharField) and isinstance(value, str):
        for validator in _length_limits(field):
            if len(value) > validator.limit_value:
                field.fail("max_length", max_length=validator.limit_value)


def most_items(field: Field[Any, Any, Any, Any]) -> int:
    return min((limit.limit_value for limit in _length_limits(field)), default=MAX_ITEMS)


def _check_items(field: serializers.ListField | serializers.DictField, value: Any) -> None:
    if not isinstance(value, list | dict):
        return  # the field refuses it
    if len(value) > most_items(field):
        message = _("This may have %(limit)d items.") % {"limit": most_items(field)}
        raise serializers.ValidationError(message, code="max_length")
    for item in value.values() if isinstance(value, dict) else value:
        check_size(field.child, item)


def _length_limits(field: Field[Any, Any, Any, Any]) -> list[Any]:
    return [each for each in field.validators if isinstance(each, MaxLengthValidator)]
