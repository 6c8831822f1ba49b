"""What a setting may hold: days, time zones, colours, origins and models' names."""

import functools
import re
import zoneinfo
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from tenants.lib.zones import place_of_zone


class Weekday(models.TextChoices):
    MONDAY = "mon", _("Monday")
    TUESDAY = "tue", _("Tuesday")
    WEDNESDAY = "wed", _("Wednesday")
    THURSDAY = "thu", _("Thursday")
    FRIDAY = "fri", _("Friday")
    SATURDAY = "sat", _("Saturday")
    SUNDAY = "sun", _("Sunday")


def monday_to_friday() -> list[str]:
    return Weekday.values[:5]


def validate_agent_model(value: str) -> None:
    if not re.fullmatch(r"local|(gemini|openai):[\w@][\w@.:/+-]*", value, re.ASCII):
        raise ValidationError(_("Use local, gemini:NAME or openai:NAME."), code="invalid")


@functools.cache
def time_zones() -> list[str]:
    return sorted(zoneinfo.available_timezones())


def time_zone_choices() -> list[tuple[str, str]]:
    return [(zone, place_of_zone(zone)) for zone in time_zones()]


def validate_time_zone(value: str) -> None:
    if value not in time_zones():
        raise ValidationError(_("Use a time zone name such as America/Sao_Paulo."), code="invalid")


def validate_origin(value: str) -> None:
    # It goes into a response header, so nothing but an origin may pass.
    if not re.fullmatch(
        r"https?://(\*\.)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:\d{1,5})?/?", value, re.A | re.I
    ):
        message = _("Write a website as https://shop.example.com, with nothing after the name.")
        raise ValidationError(message, code="invalid")


def validate_colour(value: str) -> None:
    if not re.fullmatch(r"#?([0-9a-f]{3}){1,2}", value, re.I):
        raise ValidationError(_("Write a colour as #0f766a."), code="invalid")


MAX_PERIODS_A_DAY = 4


def validate_weekday_hours(value: Any) -> None:
    def is_time(text: Any) -> bool:
        return isinstance(text, str) and bool(re.fullmatch(r"([01]\d|2[0-3]):[0-5]\d", text, re.A))

    def is_day(periods: Any) -> bool:
        return (
            isinstance(periods, list)
            and len(periods) <= MAX_PERIODS_A_DAY
            and all(isinstance(p, list) and len(p) == 2 and all(map(is_time, p)) for p in periods)
        )

    if not isinstance(value, dict) or not all(
        day in Weekday.values and is_day(periods) for day, periods in value.items()
    ):
        message = _('Give each day up to four periods, as in {"sat": [["09:00", "13:00"]]}.')
        raise ValidationError(message, code="invalid")
