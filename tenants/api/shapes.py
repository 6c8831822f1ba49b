"""Holds JSON to the types and sizes of the schema, before any field converts or cleans it.

Left to itself, REST framework reads 0 as false and 5 as "5", and checks each item of a list before
it counts them.
"""

from typing import Any

from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework import serializers
from rest_framework.fields import Field

MAX_ITEMS = 1000  # of a list or an object whose field names no limit

# Exact types, since Python counts True as a number.
JSON_TYPES: dict[type, tuple[tuple[type, ...], Any]] = {
    serializers.BooleanField: ((bool,), gettext_lazy("Send true or false, without quotes.")),
    serializers.IntegerField: ((int, float), gettext_lazy("Send a number, without quotes.")),
    serializers.FloatField: ((int, float), gettext_lazy("Send a number, without quotes.")),
    serializers.CharField: ((str,), gettext_lazy("Send text, in quotes.")),
}


def check_shape(field: Field[Any, Any, Any, Any], value: Any) -> None:
    if value is None or (type(value) is int and getattr(field, "takes_numbers", False)):
        return
    for kind, (types, message) in JSON_TYPES.items():
        if isinstance(field, kind) and type(value) not in types:
            raise serializers.ValidationError(message, code="invalid")
    if isinstance(field, serializers.ListField | serializers.DictField):
        _check_items(field, value)
    elif isinstance(field, serializers.CharField):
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
        check_shape(field.child, item)


def _length_limits(field: Field[Any, Any, Any, Any]) -> list[Any]:
    return [each for each in field.validators if isinstance(each, MaxLengthValidator)]
