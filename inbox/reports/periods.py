"""The stretches of time that the dashboard and the reports cover, in the current time zone."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import DateField, F, QuerySet
from django.db.models.functions import Trunc
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

DAY = timedelta(days=1)
# Other days are moved to these. No conversation lies beyond them, and year 1 or 9999 overflows.
EARLIEST, LATEST = date(2000, 1, 1), date(2099, 12, 31)
MOST_DAILY_STEPS = 92


@dataclass(frozen=True)
class Period:
    """Whole days or months, ending with the present one unless `days` has a first and a last."""

    slug: str
    label: Any
    length: int
    unit: str = "day"
    days: tuple[date, date] | None = None

    @classmethod
    def between(cls, first: date, last: date) -> "Period":
        first, last = days = within_range(first), within_range(last)
        if (length := (last - first).days + 1) <= MOST_DAILY_STEPS:
            return cls("", "", length, "day", days)
        return cls("", "", _month_number(last) - _month_number(first) + 1, "month", days)

    @property
    def steps(self) -> list[date]:
        last, ages = self.last_day, range(self.length)[::-1]
        if self.unit == "day":
            return [last - timedelta(days=age) for age in ages]
        months = (divmod(_month_number(last) - age, 12) for age in ages)
        return [date(year, month + 1, 1) for year, month in months]

    @property
    def first_day(self) -> date:
        return self.days[0] if self.days else self.steps[0]

    @property
    def last_day(self) -> date:
        return self.days[1] if self.days else timezone.localdate()

    @property
    def start(self) -> datetime:
        return start_of(self.first_day)

    @property
    def end(self) -> datetime:
        return end_of(self.last_day)

    def by_step(self, rows: QuerySet[Any], moment: str, **sums: Any) -> dict[date, dict[str, Any]]:
        """The sums for each day or month, and zeros for one with no rows."""
        step = Trunc(F(moment), self.unit, output_field=DateField())
        found = {row.pop("step"): row for row in rows.values(step=step).annotate(**sums)}
        return {step: found.get(step, dict.fromkeys(sums, 0)) for step in self.steps}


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


def within_range(day: date) -> date:
    return min(max(day, EARLIEST), LATEST)


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


def end_of(day: date) -> datetime:
    """The first moment that is no longer in it."""
    return start_of(day + DAY)


def _month_number(day: date) -> int:
    return day.year * 12 + day.month - 1
