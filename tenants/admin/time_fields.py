"""Times and waits as people type them: "9h", "18h30", "6 pm", "2,5"."""

from datetime import time
from decimal import Decimal
from typing import Any

from django import forms
from django.db import models
from django.utils.text import capfirst, format_lazy
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextInputWidget

TIME_FORMATS = [
    *("%H:%M", "%H:%M:%S", "%H.%M", "%H"),
    *("%Hh", "%Hhs", "%Hh%M", "%Hh%Mmin", "%H:%Mh"),
    *("%I%p", "%I:%M%p"),
]


class ClockField(forms.TimeField):
    widget = UnfoldAdminTextInputWidget
    input_formats = TIME_FORMATS
    default_error_messages = {"invalid": _("Write a time as 9:00 or 18:30.")}

    def prepare_value(self, value: Any) -> Any:
        return f"{value:%H:%M}" if isinstance(value, time) else value

    def to_python(self, value: Any) -> time | None:
        return super().to_python("".join(value.split()) if isinstance(value, str) else value)


class SecondsField(forms.DecimalField):
    """Typed in seconds, for a column that holds milliseconds."""

    widget = UnfoldAdminTextInputWidget

    def __init__(self, column: "models.Field[Any, Any]") -> None:
        lowest, highest = (_seconds(each.limit_value) for each in column.validators[:2])  # type: ignore[attr-defined]
        label = format_lazy("{} ({})", capfirst(column.verbose_name), _("seconds"))
        super().__init__(
            label=label,
            help_text=column.help_text,
            min_value=lowest,
            max_value=highest,
            localize=True,
        )

    def prepare_value(self, value: Any) -> Any:
        return _seconds(value) if isinstance(value, int) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> int:
        return round(super().clean(value) * 1000)


def _seconds(milliseconds: int) -> Decimal:
    return Decimal(milliseconds) / 1000
