"""A box for each day of the week, in which its hours are typed as "09:00-12:00, 13:00-18:00"."""

import re
from contextlib import suppress
from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from unfold.widgets import UnfoldAdminTextInputWidget

from tenants.admin.time_fields import ClockField
from tenants.models.setting_values import MAX_PERIODS_A_DAY, Weekday

CLOSED = "-"
BETWEEN_PERIODS = re.compile(r"[,;]|\s(?:e|and)\s", re.IGNORECASE)
BETWEEN_TIMES = re.compile(r"[-–]|\s(?:[àa]s?|at[ée]|to)\s", re.IGNORECASE)


class WeekWidget(forms.MultiWidget):
    def __init__(self) -> None:
        super().__init__({day: UnfoldAdminTextInputWidget() for day in Weekday.values})

    def decompress(self, value: Any) -> list[str]:
        hours = value or {}
        return [
            (", ".join(map("-".join, hours[day])) or CLOSED) if day in hours else ""
            for day in Weekday.values
        ]

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        texts = value if isinstance(value, list) else self.decompress(value)
        rows = (
            (day.label, box.render(f"{name}_{day.value}", text, None, renderer))
            for day, box, text in zip(Weekday, self.widgets, texts, strict=True)
        )
        boxes = format_html_join("", "<label><span>{}</span>{}</label>", rows)
        return format_html('<div class="week">{}</div>', boxes)


class WeekField(forms.Field):
    widget = WeekWidget

    def to_python(self, value: Any) -> dict[str, list[list[str]]]:
        typed = zip(Weekday, value or (), strict=False)
        return {day.value: _periods(day, text) for day, text in typed if text and text.strip()}


def _periods(day: Weekday, text: str) -> list[list[str]]:
    if text.strip() == CLOSED:
        return []
    typed = [BETWEEN_TIMES.split(period) for period in BETWEEN_PERIODS.split(text)]
    if len(typed) <= MAX_PERIODS_A_DAY and all(len(period) == 2 for period in typed):
        with suppress(forms.ValidationError):
            return [[f"{ClockField().clean(each):%H:%M}" for each in period] for period in typed]
    message = _("%(day)s: write up to four periods, as in 09:00-12:00, 13:00-18:00.")
    raise forms.ValidationError(message % {"day": day.label})
