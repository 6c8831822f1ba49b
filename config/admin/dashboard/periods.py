from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _


@dataclass(frozen=True)
class Period:
    """Whole days or months in the viewer's time zone, ending with the present one."""

    slug: str
    label: Any
    length: int
    unit: str = "day"

    @property
    def steps(self) -> list[date]:
        today, ages = timezone.localdate(), range(self.length)[::-1]
        if self.unit == "day":
            return [today - timedelta(days=age) for age in ages]
        months = (divmod(today.year * 12 + today.month - 1 - age, 12) for age in ages)
        return [date(year, month + 1, 1) for year, month in months]

    @property
    def start(self) -> datetime:
        return timezone.make_aware(datetime.combine(self.steps[0], time()))


USUAL = Period("30d", _("30 days"), 30)
PERIODS = [
    Period("today", _("Today"), 1),
    Period("7d", _("7 days"), 7),
    USUAL,
    Period("90d", _("90 days"), 90),
    Period("12m", _("12 months"), 12, "month"),
]


def period_named(slug: str | None) -> Period:
    return next((period for period in PERIODS if period.slug == slug), USUAL)
