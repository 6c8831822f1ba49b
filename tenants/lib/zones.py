"""Time zones as people name them, in the active language."""

from functools import cache
from zoneinfo import ZoneInfo

from babel.dates import get_timezone_location, get_timezone_name
from django.utils.translation import get_language, to_locale


def name_of_zone(zone: str) -> str:
    """As in "Horário de Brasília"."""
    if not _is_a_place(zone):
        return zone
    return get_timezone_name(ZoneInfo(zone), locale=_locale())


def place_of_zone(zone: str) -> str:
    """As in "America/São Paulo"."""
    return _place(zone, _locale()) if _is_a_place(zone) else zone


@cache
def _place(zone: str, locale: str) -> str:
    city = get_timezone_location(ZoneInfo(zone), locale=locale, return_city=True)
    return f"{zone.rpartition('/')[0].replace('_', ' ')}/{city}"


def _is_a_place(zone: str) -> bool:
    """Unlike UTC and Etc/GMT+3."""
    return "/" in zone and not zone.startswith("Etc/")


def _locale() -> str:
    return to_locale(get_language() or "en")
