"""What else is known of a contact: a small, flat JSON object."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from tenants.errors import Refused
from tenants.lib.text import storable

Attributes = dict[str, str | int | float | bool]
# None removes an attribute. Those that are not named stay.
Changes = Mapping[str, str | int | float | bool | None]

MAX_ATTRIBUTES = 50
MAX_NAME_LENGTH = 100
MAX_VALUE_LENGTH = 1000
MAX_DEPTH = 3
# What someone with a proven id only typed, in the chat of the system that they were imported from.
UNVERIFIED_PHONE = "unverified_phone"
UNVERIFIED_EMAIL = "unverified_email"


def flatten(values: Mapping[str, Any]) -> Attributes:
    """{"a": {"b": 1}} becomes {"a.b": 1}, and a list becomes text. Empty values are left out."""
    return dict(_pairs(values, "", MAX_DEPTH))


def bounded(attributes: Attributes) -> Attributes:
    return {
        name[:MAX_NAME_LENGTH]: value[:MAX_VALUE_LENGTH] if isinstance(value, str) else value
        for name, value in islice(attributes.items(), MAX_ATTRIBUTES)
    }


def checked(given: Mapping[str, Any]) -> Changes:
    """Refuses what `flatten` and `bounded` would have to alter."""
    require_room(given)
    changes = {}
    for key, value in given.items():
        name = " ".join(storable(key).split())
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            message = _("An attribute’s name has 1 to %(limit)d characters.")
            raise Refused("invalid", message % {"limit": MAX_NAME_LENGTH}, "attributes")
        if isinstance(value, list | dict) or len(str(value)) > MAX_VALUE_LENGTH:
            message = _("“%(name)s” must be a number, true, false or up to %(limit)d characters.")
            message %= {"name": name, "limit": MAX_VALUE_LENGTH}
            raise Refused("invalid", message, "attributes")
        changes[name] = None if (plain := _plain(value)) == "" else plain
    return changes


def require_room(attributes: Mapping[str, Any]) -> None:
    if sum(value is not None for value in attributes.values()) > MAX_ATTRIBUTES:
        message = _("A contact may have %(limit)d attributes.") % {"limit": MAX_ATTRIBUTES}
        raise Refused("too_many", message, "attributes")


def updated(attributes: Attributes, changes: Changes) -> Attributes:
    return {name: value for name, value in {**attributes, **changes}.items() if value is not None}


def _pairs(values: Mapping[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        name = prefix + storable(key).strip()
        if isinstance(value, dict):
            yield from _pairs(value, f"{name}.", depth - 1) if depth else ()
        elif name and (plain := _plain(value)) != "":
            yield name, plain


def _plain(value: Any) -> str | int | float:
    if isinstance(value, list):
        return ", ".join(str(_plain(each)) for each in value if not isinstance(each, list | dict))
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return "" if value is None else storable(str(value)).strip()
