"""Figures as people read them."""

from django.utils.formats import number_format

NOTHING = "–"


def count(number: int) -> str:
    return number_format(number, force_grouping=True)


def percent(fraction: float | None) -> str:
    return NOTHING if fraction is None else f"{fraction:.0%}"


def share(part: int, whole: int) -> str:
    return percent(part / whole if whole else None)


def rating(mean: float | None) -> str:
    return NOTHING if mean is None else number_format(round(mean, 1), 1)


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    size, unit = (1, "s") if seconds < 90 else (60, "min") if seconds < 5400 else (3600, "h")
    return f"{number_format(round(seconds / size, 1), 1)} {unit}"
